"""Sources of training lines, mixed in constant memory."""

import heapq
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from pydantic import PositiveFloat, model_validator

from asrfix.data.pairs import Pair, read_pairs, read_sentences
from asrfix.settings import Settings, Share


class Source(Settings):
    """Clean `text`, which is noised as it is read, or a folder of `pairs`."""

    text: Path | None = None
    pairs: Path | None = None
    # How often a line is used in an epoch: 0.2 samples a fifth, 2 reads the source twice.
    repeat: PositiveFloat = 1.0
    # Text only: the share of lines cut into unpunctuated utterances.
    spoken: Share = 0.0
    # Text only: the share of lines that are noised. The rest teach leaving right text alone.
    noised: Share = 1.0
    # Pairs only: the share of errors to keep, for a recogniser weaker than the one to correct.
    keep_errors: Share | None = None
    # Pairs only: the share of error-free pairs to keep.
    keep_correct: Share = 1.0

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if (self.text is None) == (self.pairs is None):
            raise ValueError("give either `text` or `pairs`")
        return self

    @property
    def files(self) -> list[Path]:
        if self.pairs:
            return [self.pairs / "hyp", self.pairs / "ref"]
        return [self.text] if self.text else []

    @property
    def name(self) -> str:
        return self.pairs.resolve().name if self.pairs else self.files[0].name

    def read(self) -> Iterator[Pair]:
        """Clean text comes as pairs with equal sides."""
        if self.pairs:
            return read_pairs(self.pairs)
        return (Pair(line, line) for line in read_sentences(self.files[0]))


class Drawn(NamedTuple):
    """A line, and how far through the epoch it comes, from 0 to 1."""

    progress: float
    source: Source
    pair: Pair


def _draw(source: Source, size: int, rng: Random) -> Iterator[Drawn]:
    passes = math.ceil(source.repeat)
    for done in range(passes):
        for number, pair in enumerate(source.read(), 1):
            if rng.random() < source.repeat / passes:
                yield Drawn((done + number / size) / passes, source, pair)


def mix(sources: Sequence[Source], sizes: Sequence[int], seed: str) -> Iterator[Drawn]:
    """Interleave the sources, each spread evenly over one epoch."""
    streams = [
        _draw(source, size, Random(f"{seed}/{i}"))
        for i, (source, size) in enumerate(zip(sources, sizes, strict=True))
    ]
    return heapq.merge(*streams, key=lambda drawn: drawn.progress)
