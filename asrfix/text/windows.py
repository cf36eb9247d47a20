"""Cut a long line into overlapping windows."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

WINDOW = 64
# Context on each side of the part that a window answers for.
_MARGIN = 10
_SENTENCE_ENDS, _CLOSERS = set("。！？"), set("”’」』）")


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


def sentence_ends(tokens: Sequence[str]) -> Iterator[int]:
    """Where each Chinese sentence ends, its closing quotes included. The last ends the line."""
    ended = False
    for i, token in enumerate(tokens):
        if ended and token not in _SENTENCE_ENDS | _CLOSERS:
            yield i
            ended = False
        ended = ended or token in _SENTENCE_ENDS
    yield len(tokens)


def sentence_windows(tokens: Sequence[str]) -> Iterator[Window]:
    """The windows of each sentence by itself."""
    for first, last in pairwise([0, *sentence_ends(tokens)]):
        limit = last + (last == len(tokens))
        for start, end, owned in windows(last - first):
            moved = range(first + owned.start, min(first + owned.stop, limit))
            yield Window(first + start, first + end, moved)
