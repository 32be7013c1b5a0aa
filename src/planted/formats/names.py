"""Vertex names as text: one spelling for each, and safe in a spreadsheet."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from planted.formats.source import Source
from planted.graph.cells import NUMBER, clean, shown, whole_number
from planted.runtime.jit import Array

_FORMULA = re.compile(r"'*[=+\-@]")


def as_numbers(texts: Sequence[str]) -> list[int] | None:
    """Some names as integers, unless one is none, or that would lose zeros (007) or merge 1.000 with 1."""
    numbers = [number for text in texts if (number := whole_number(text)) is not None]
    if len(numbers) < len(texts) or any(re.match(r"[+-]?0\d", text) for text in texts):
        return None
    thousands = {text[:-4] for text in texts if text.endswith(".000")}
    return numbers if thousands.isdisjoint(texts) else None


def integers(values: Any) -> Array | None:
    """A sequence as an array of int64, or None unless it holds only integers that fit."""
    if isinstance(values, range):
        return np.arange(values.start, values.stop, values.step)
    if isinstance(values, np.ndarray):
        fits = values.ndim == 1 and values.dtype.kind in "iu" and np.can_cast(values.dtype, np.int64)
        return values.astype(np.int64, copy=False) if fits else None
    if not set(map(type, values)) <= {int, np.int64, np.int32}:
        return None
    try:
        return np.fromiter(values, np.int64, len(values))
    except OverflowError:
        return None


def lookalike_notes(texts: Iterable[str], what: str) -> list[str]:
    """A note if two of some distinct texts may be one, typed in two ways."""
    first: dict[object, str] = {}
    for text in texts:
        key = Decimal(text) if NUMBER.fullmatch(text) else unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        if first.setdefault(key, text) != text:
            return [f"{shown(first[key])} and {shown(text)} are spelled differently, and count as different {what}"]
    return []


def require_text(source: Source, name: str, line: int | None = None) -> None:
    """Refuse a name with bytes that the encoding of its file does not have."""
    if re.search("[\ud800-\udfff]", name):
        raise source.fault("a name is not UTF-8 text: name the encoding, as in --encoding cp1252", line)


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `as_cell` puts before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_cell(text: str, separator: str) -> str:
    """A name as a cell of a table. Between commas or tabs, one that a spreadsheet would run gets an apostrophe.

    >>> print(as_cell("=1+1", ","), as_cell("-1", ","), as_cell("New York", " "))
    '=1+1 -1 "New York"
    """
    if separator != " " and _FORMULA.match(text) and not NUMBER.fullmatch(text):
        text = "'" + text
    if re.search(r'^[#%]|[",;]', text) or separator in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def spellings(names: Sequence[Hashable]) -> list[str]:
    """Each name as it stands in a text file; ValueError if the file could not tell them all apart."""
    texts = [clean(str(name)) for name in names]
    owner: dict[str, Hashable] = {}
    for name, text in zip(names, texts, strict=True):
        if not text:
            raise ValueError(f"the vertex name {name!r} would be blank in a text file")
        if text in owner:
            raise ValueError(f"the vertex names {owner[text]!r} and {name!r} would be the same in a text file")
        owner[text] = name
    return texts


def cells_of(names: Sequence[Hashable], separator: str) -> Sequence[Hashable]:
    """Each name as a cell of a table. Integers need no spelling, and stay as they are."""
    if isinstance(names, range) or integers(names) is not None:
        return names
    return [as_cell(text, separator) for text in spellings(names)]
