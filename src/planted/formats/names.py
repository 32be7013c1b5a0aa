"""Vertex names as text: one spelling for each, and safe in a spreadsheet."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from planted.formats.source import shown
from planted.runtime.jit import Array

NUMBER = re.compile(r"[+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][+-]?0?\d{1,2})?")
SPREADSHEET_ERROR = r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)"
MISSING = re.compile(rf"(?i)|nan|n/?a|<na>|null|none|[+-]?inf(?:inity)?|{SPREADSHEET_ERROR}")

_FORMULA = re.compile(r"'*[=+\-@]")
_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\ufeff\u200b"))


def clean(text: str) -> str:
    """Text without blanks around it, with single spaces within it, and with accents in their composed form."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def whole_number(text: str) -> int | None:
    """The integer that `text` spells in any way, or None.

    >>> [whole_number(text) for text in ("12", "12.0", "1.2e1", "1.2", "x")]
    [12, 12, 12, None, None]
    """
    if text.isdecimal() and len(text) <= 40:
        return int(text)
    if NUMBER.fullmatch(text) and (value := Decimal(text)) == int(value):
        return int(value)
    return None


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
