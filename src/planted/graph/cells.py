"""What the text in a cell of a table means, whether it comes from a file or a frame."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

NUMBER = re.compile(r"[+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:[eE][+-]?0?\d{1,2})?")
SPREADSHEET_ERROR = r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)"
MISSING = re.compile(rf"(?i)|nan|n/?a|<na>|null|none|[+-]?inf(?:inity)?|{SPREADSHEET_ERROR}")

_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\ufeff\u200b"))
_MARKS = dict.fromkeys(["", "-", "false", "no"], 0.0) | dict.fromkeys(["x", "true", "yes"], 1.0)


def shown(text: str) -> str:
    """A piece of input as a message quotes it: short, and with control characters escaped."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def clean(text: str) -> str:
    """Text without blanks around it, with single spaces within it, and with accents in their composed form."""
    text = text.strip()
    if text.isascii() and text.isprintable() and "  " not in text:  # Nearly all cells, in a fifth of the time.
        return text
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


def name_in(text: str) -> int | str:
    """The name in a clean cell: an integer if it spells one, and otherwise the text."""
    return text if (number := whole_number(text)) is None else number


@lru_cache(maxsize=4096)
def entry_in(text: str) -> float | None:
    """The entry of a matrix, or the weight, in a cell: a number or a mark. NaN if it is missing; None for other text.

    >>> [entry_in(text) for text in ("0,5", "", "X", "FALSE", "N/A", "Ann")]
    [0.5, 0.0, 1.0, 0.0, nan, None]
    """
    text = clean(text).casefold()
    if NUMBER.fullmatch(number := text.replace(",", ".")):
        return float(number)
    return _MARKS.get(text, float("nan") if MISSING.fullmatch(text) else None)
