"""Edits, and the one place that applies them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Reason = Literal[
    "low_confidence",
    "number",
    "negation",
    "pronoun",
    "name",
    "protected",
    "no_candidate",
    "transcripts_disagree",
    "spelling_varies",
    "hallucination",
]


@dataclass(frozen=True)
class Edit:
    """`before`, at code points `start` to `end` of the input, becomes `after`."""

    start: int
    end: int
    before: str
    after: str
    confidence: float


@dataclass(frozen=True)
class Alternative:
    text: str
    confidence: float


@dataclass(frozen=True)
class Suggestion:
    """`before`, at code points `start` to `end` of the input, may be wrong but was not changed.

    `alternatives` would replace it, the likeliest first. There may be none.
    """

    start: int
    end: int
    before: str
    reason: Reason
    error_probability: float
    alternatives: list[Alternative]


@dataclass(frozen=True)
class Correction:
    text: str
    edits: list[Edit]
    suggestions: list[Suggestion] = field(default_factory=list)


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that are in order and do not overlap. All else is copied unchanged."""
    pieces, copied = [], 0
    for edit in edits:
        if edit.start < copied or text[edit.start : edit.end] != edit.before:
            raise ValueError(f"{edit} does not fit the text")
        pieces += [text[copied : edit.start], edit.after]
        copied = edit.end
    return "".join([*pieces, text[copied:]])
