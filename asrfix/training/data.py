"""Sources of training lines, mixed in constant memory."""

import heapq
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, model_validator
from rapidfuzz.distance import Levenshtein

from asrfix.formats.pairs import Pair, read_pairs, read_sentences
from asrfix.settings import Settings, Share
from asrfix.text.alignment import Tokens


class Source(Settings):
    """Clean `text`, which is noised as it is read, or a folder of `pairs`."""

    text: Path | None = None
    pairs: Path | None = None
    # How often a line is used in an epoch: 0.2 samples a fifth, 2 reads the source twice.
    repeat: PositiveFloat = 1.0
    # Text only: the share of lines cut into unpunctuated utterances.
    spoken: Share = 0.0
    # Text only: the share cut into subtitle cues, and the share given fillers and restarts.
    cues: Share = 0.0
    disfluent: Share = 0.0
    # Text only: the share of lines that are noised. The rest teach leaving right text alone.
    noised: Share = 1.0
    # Pairs only: the share of errors to keep, for a recogniser weaker than the one to correct.
    keep_errors: Share | None = None
    # Pairs only: the share of error-free pairs to keep; above 1, they are copied.
    keep_correct: NonNegativeFloat = 1.0
    # Pairs only: drop those with more tokens on a side, or with sides further apart.
    max_length: PositiveInt | None = None
    max_distance: PositiveInt | None = None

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

    def admits(self, written: Tokens, meant: Tokens) -> bool:
        if self.max_length and max(len(written), len(meant)) > self.max_length:
            return False
        return not self.max_distance or Levenshtein.distance(written, meant) <= self.max_distance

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
