"""A recogniser's candidates for one utterance."""

import math
import reprlib
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any

from asrfix.errors import AsrfixError

LONGEST_LIST = 1000


def _is_list(value: object) -> bool:
    """Arrays and tensors count too."""
    indexed = isinstance(value, Sized) and hasattr(value, "__getitem__")
    return indexed and not isinstance(value, str | bytes | Mapping)


def _is_number(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, ValueError, OverflowError):
        return False


@dataclass(frozen=True)
class NBest:
    """Edits apply to the first text. `scores` are log-probabilities, so higher is better.

    `confidences` holds the recogniser's probability, or None, for each character of the first.
    """

    texts: Sequence[str]
    scores: Sequence[float] | None = None
    confidences: Sequence[float | None] | None = None

    def __post_init__(self) -> None:
        if not (_is_list(self.texts) and all(isinstance(text, str) for text in self.texts)):
            raise AsrfixError("an n-best list must be a list of strings")
        if not 1 <= len(self.texts) <= LONGEST_LIST:
            raise AsrfixError(
                f"an n-best list holds 1 to {LONGEST_LIST} candidates, not {len(self.texts)}"
            )
        if self.scores is not None:
            if not (_is_list(self.scores) and all(map(_is_number, self.scores))):
                raise AsrfixError("a candidate's score must be a finite number, in a list")
            if len(self.scores) != len(self.texts):
                raise AsrfixError(f"{len(self.texts)} candidates have {len(self.scores)} scores")
        if self.confidences is not None:
            if not _is_list(self.confidences) or len(self.confidences) != len(self.texts[0]):
                raise AsrfixError(
                    "confidences need a value, or None, for each character of the first text"
                )
            for value in self.confidences:
                if value is not None and not (_is_number(value) and 0 <= value <= 1):
                    raise AsrfixError(f"a confidence is from 0 to 1, or None, not {value!r}")

    @classmethod
    def of(cls, line: "str | NBest") -> "NBest":
        """Take whatever a caller gives as a line, such as a table's None or NaN."""
        if not isinstance(line, str | NBest):
            raise AsrfixError(f"a line must be a string or an NBest, not {reprlib.repr(line)}")
        return line if isinstance(line, NBest) else cls([line])

    def first(self, count: int | None) -> "NBest":
        scores = None if self.scores is None else self.scores[:count]
        return NBest(self.texts[:count], scores, self.confidences)
