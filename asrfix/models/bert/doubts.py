"""A place that may be wrong, and what could stand there."""

from dataclasses import dataclass, replace

import numpy as np

from asrfix.text.sounds import Floats, Integers

_OPTIONS = 24


def _likeliest(outcomes: Floats, written: int) -> Integers:
    count = min(_OPTIONS, len(outcomes) - 1)
    top = np.sort(np.argpartition(-outcomes, count)[:count])
    return np.concatenate([[written], top[top != written]])


@dataclass(frozen=True, eq=False)
class Doubt:
    """An outcome is a character's index or, one past the last of those, nothing.

    Attributes:
        place: 2i + 1 for token i, and 2i for the gap in front of it.
        options: Outcomes, starting with the one that is written.
        first: The options' log-probabilities in the first pass.
        second: The same in the second pass; the first pass's until there has been one.
    """

    place: int
    options: Integers
    first: Floats
    second: Floats

    @classmethod
    def of_token(cls, index: int, written: int, outcomes: Floats) -> "Doubt":
        options = _likeliest(outcomes, written)
        return cls(2 * index + 1, options, outcomes[options], outcomes[options])

    @classmethod
    def of_gap(cls, index: int, nothing: int, logit: float) -> "Doubt":
        """The first pass can tell that a character is missing, but not which."""
        stays_empty = -np.logaddexp(0, [logit], dtype=np.float32)
        return cls(2 * index, np.array([nothing]), stays_empty, stays_empty)

    @property
    def is_gap(self) -> bool:
        return self.place % 2 == 0

    @property
    def strength(self) -> float:
        """The first pass's probability that the place needs a change."""
        return float(-np.expm1(self.first[0]))

    def seen_again(self, outcomes: Floats) -> "Doubt":
        if not self.is_gap:
            return replace(self, second=outcomes[self.options])
        options = _likeliest(outcomes, self.options[0])
        characters = outcomes[options[1:]] - np.logaddexp.reduce(outcomes[options[1:]])
        first = np.concatenate([self.first, np.log(self.strength) + characters])
        return Doubt(self.place, options, first, outcomes[options])
