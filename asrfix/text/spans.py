"""Positions in a line of tokens, and changes at them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from asrfix.text.alignment import Tokens, token_edits


@dataclass(frozen=True, slots=True)
class Span:
    """Tokens `start` to `end`. An empty span is the gap in front of token `start`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        """Whether the two cannot both change: they share a token, or a gap."""
        same = self.start == other.start and self.end == other.end
        return same or (self.start < other.end and other.start < self.end)

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def sides(self, line: Tokens, reach: int) -> tuple[Tokens, Tokens]:
        """Up to `reach` tokens in front of the span, and after it."""
        return line[max(self.start - reach, 0) : self.start], line[self.end : self.end + reach]

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class TokenEdit(NamedTuple):
    """`old` at `position` becomes `new`. "" marks the missing side; an insertion goes in front."""

    position: int
    old: str
    new: str


class Proposal(NamedTuple):
    """Replace tokens `start` to `end` with `tokens`. An insertion has `start == end`."""

    start: int
    end: int
    tokens: Tokens
    confidence: float


@lru_cache(4096)
def _aligned(old: tuple[str, ...], new: tuple[str, ...]) -> list[tuple[int, str, str]]:
    if len(old) == len(new):
        return [(i, a, b) for i, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]
    return list(token_edits(old, new))


def edits_within(line: Tokens, span: Span, new: tuple[str, ...]) -> list[TokenEdit]:
    """The single-token edits that turn a span into `new`."""
    found = _aligned(tuple(line[span.start : span.end]), new)
    return [TokenEdit(span.start + i, before, after) for i, before, after in found]


def edited(line: Tokens, span: Span, edits: Iterable[TokenEdit]) -> list[str]:
    """The span's tokens once the edits, which lie in it and are in order, are made."""
    tokens: list[str] = []
    copied = span.start
    for position, old, new in edits:
        tokens += [*line[copied:position], *[new] * bool(new)]
        copied = position + bool(old)
    return [*tokens, *line[copied : span.end]]
