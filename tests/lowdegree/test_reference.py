"""The quick part of the comparison with independent values that benchmarks/lowdegree.py makes in full."""

import json
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT.parent / "shared" / "reference.json"


@pytest.mark.skipif(not REFERENCE.exists(), reason="the file of reference values is absent")
@pytest.mark.parametrize("check", ["check_moments", "check_advantages", "check_weights"])
def test_reference_values(check, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    results = list(runpy.run_path(ROOT / "benchmarks" / "lowdegree.py")[check](json.loads(REFERENCE.read_text())))
    assert results and all(results)
