"""Picking cells of a sweep on the command line."""


def selection(text: str) -> dict[str, str]:
    """Keys and their values, typed as ``n=500,method=auto``."""
    pairs = [[side.strip() for side in part.split("=")] for part in text.split(",")]
    if not all(len(pair) == 2 and all(pair) for pair in pairs) or len(dict(pairs)) < len(pairs):
        raise ValueError(f"{text!r} is not a list such as n=500,method=auto, with each key once")
    return dict(pairs)
