"""Cut a long line into overlapping windows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

WINDOW = 64
# Context on each side of the part that a window answers for.
_MARGIN = 10


class Window(NamedTuple):
    """The model reads tokens `start` to `end`; its edits count if they begin in `owned`."""

    start: int
    end: int
    owned: range


def windows(length: int) -> Iterator[Window]:
    """Every place from 0 to `length` is owned once. An empty line has no windows."""
    # The two outer ends need no margin.
    inner = length - 2 * _MARGIN
    count = max(math.ceil(inner / (WINDOW - 2 * _MARGIN)), 1) if length else 0
    for i in range(count):
        start, end = inner * i // count, inner * (i + 1) // count + 2 * _MARGIN
        first = start + _MARGIN if i else 0
        last = end - _MARGIN if i + 1 < count else length + 1
        yield Window(start, end, range(first, last))
