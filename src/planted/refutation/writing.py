"""Certificate files."""

import json
from typing import Any

from planted.runtime.files import PathLike, replacing


def write_certificate(certificate: dict[str, Any], path: PathLike) -> None:
    """Write a result's ``certificate`` as JSON, one field a line, whole or not at all."""
    if not isinstance(certificate, dict):
        raise TypeError(f"certificate must be the .certificate of a result, got {type(certificate).__name__}")
    lines = (f"  {json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}" for name, value in certificate.items())
    with replacing(path) as stream:
        stream.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())
