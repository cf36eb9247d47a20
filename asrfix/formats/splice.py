"""Edits, and the one place that applies them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    """`before`, at code points `start` to `end` of the input, becomes `after`."""

    start: int
    end: int
    before: str
    after: str
    confidence: float


@dataclass(frozen=True)
class Correction:
    text: str
    edits: list[Edit]


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that are in order and do not overlap. All else is copied unchanged."""
    pieces, copied = [], 0
    for edit in edits:
        if edit.start < copied or text[edit.start : edit.end] != edit.before:
            raise ValueError(f"{edit} does not fit the text")
        pieces += [text[copied : edit.start], edit.after]
        copied = edit.end
    return "".join([*pieces, text[copied:]])
