"""Which columns of an edge table hold the two ends of an edge."""

import re
from collections.abc import Iterable

_NOUN = "(?:node|vertex)?(?:id|name|label|index)?"

# Words that are hardly ever the names of vertices, and short ones that often are.
_SURE = ["source target", "from to", "src dst", "src dest", "src tgt", "src trg", "source destination", "source dest"]
_SURE += ["origin destination", "origin dest", "sender receiver", "sender recipient"]
_SURE += ["index variable"]  # What pandas calls them when it melts a matrix.
_DOUBTFUL = ["u v", "i j", "x y", "v1 v2", "n1 n2", "id1 id2", "node1 node2", "vertex1 vertex2", "nodea nodeb"]
_DOUBTFUL += ["start end", "tail head", "source sink", "row col", "row column", "parent child"]


def heading(title: object) -> str:
    """A column's title without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", str(title)).casefold()


def end_columns(titles: Iterable[object], *, doubtful: bool) -> tuple[int, int] | None:
    """The positions of the columns with usual titles for the ends of an edge; None if there are none.

    With `doubtful`, titles such as ``u`` and ``v`` count too, which could as well be vertices.

    >>> end_columns(["weight", "Target ", "Source ID"], doubtful=False)
    (2, 1)
    """
    words = [heading(title) for title in titles]
    bare = [re.sub(f"^{_NOUN}|{_NOUN}$", "", word) for word in words]
    for forms in (words, bare):
        for first, second in map(str.split, _SURE + _DOUBTFUL if doubtful else _SURE):
            if first in forms and second in forms:
                return forms.index(first), forms.index(second)
    return None


def is_untitled(title: str) -> bool:
    """Whether a title is blank, or is what pandas reads a blank one as."""
    return re.fullmatch(r"|Unnamed: [\d.]+", title) is not None


def is_weight_title(title: str) -> bool:
    """Whether a title is a usual one for the weight of an edge."""
    return re.fullmatch("(?:edge)?(?:weight|value|count|freq|cost|score|conflict)s?", heading(title)) is not None
