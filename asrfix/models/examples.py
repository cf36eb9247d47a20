"""Aligned training examples, and ways to reshape them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from random import Random

from asrfix.text.alignment import EMPTY, KEPT, NgramCounts, Tokens, align, spans


@dataclass(frozen=True)
class Example:
    """`shown` is the model's input: `source`, with any tokens that MaskCorrect has hidden."""

    source: Tokens
    target: Tokens
    durations: list[int]
    shown: Tokens

    @classmethod
    def of(cls, source: Tokens, target: Tokens, counts: NgramCounts | None = None) -> "Example":
        source = source or [EMPTY]
        return cls(source, target, align(source, target, counts), source)

    def __len__(self) -> int:
        return max(len(self.source), len(self.target))


def cut(example: Example, longest: int) -> Iterator[Example]:
    """Split an example into even parts of at most `longest` source tokens."""
    size = math.ceil(len(example.source) / math.ceil(len(example.source) / longest))
    used = 0
    for start in range(0, len(example.source), size):
        source, durations = (
            example.source[start : start + size],
            example.durations[start : start + size],
        )
        length = sum(map(abs, durations))
        yield Example(source, example.target[used : used + length], durations, source)
        used += length


def thin(source: Tokens, target: Tokens, share: float, rng: Random) -> list[str]:
    """Mend all but about `share` of the runs of errors, so a weak recogniser looks stronger."""
    source = source or [EMPTY]
    durations = align(source, target)
    rows = zip(source, durations, spans(durations, target), strict=True)
    # Some lines keep many errors and some few, as in real output.
    keep = share * rng.expovariate(1)
    thinned: list[str] = []
    for _, run in groupby(rows, key=lambda row: row[1] == KEPT):
        mend = rng.random() >= keep
        for token, _, span in run:
            thinned += span if mend else [token]
    return thinned
