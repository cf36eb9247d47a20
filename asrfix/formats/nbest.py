"""A recogniser's candidates for one utterance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from asrfix.errors import AsrfixError

LONGEST_LIST = 1000


@dataclass(frozen=True)
class NBest:
    """Edits apply to the first text. `scores` are log-probabilities, so higher is better.

    `confidences` holds the recogniser's probability, or None, for each character of the first.
    """

    texts: Sequence[str]
    scores: Sequence[float] | None = None
    confidences: Sequence[float | None] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.texts, str) or not all(isinstance(text, str) for text in self.texts):
            raise AsrfixError("an n-best list must be a list of strings")
        if not 1 <= len(self.texts) <= LONGEST_LIST:
            raise AsrfixError(
                f"an n-best list holds 1 to {LONGEST_LIST} candidates, not {len(self.texts)}"
            )
        if self.scores is not None and len(self.scores) != len(self.texts):
            raise AsrfixError(f"{len(self.texts)} candidates have {len(self.scores)} scores")
        if self.scores is not None and not all(map(math.isfinite, self.scores)):
            raise AsrfixError("a candidate's score must be a finite number")
        if self.confidences is not None and len(self.confidences) != len(self.texts[0]):
            raise AsrfixError("confidences need a value, or None, for each character of the text")

    def first(self, count: int | None) -> "NBest":
        scores = None if self.scores is None else self.scores[:count]
        return NBest(self.texts[:count], scores, self.confidences)
