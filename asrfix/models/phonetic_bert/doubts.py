"""A place that may be wrong, and what could stand there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from asrfix.lang.zh.pinyin import Floats, Integers

_OPTIONS = 24


class Lead(NamedTuple):
    """Other evidence suggests `text`, or nothing for "", at a `Doubt`'s place.

    An urgent lead gets the place a second pass.
    """

    place: int
    text: str
    urgent: bool


def _likeliest(outcomes: Floats, written: int, led: Sequence[int]) -> Integers:
    count = min(_OPTIONS, len(outcomes) - 1)
    top = np.unique([*np.argpartition(-outcomes, count)[:count].tolist(), *led])
    return np.concatenate([[written], top[top != written]])


@dataclass(frozen=True, eq=False)
class Doubt:
    """An outcome is a character's index or, one past the last of those, nothing.

    Attributes:
        place: 2i + 1 for token i, and 2i for the gap in front of it.
        options: Outcomes, starting with the one that is written.
        first: The options' log-probabilities in the first pass.
        second: The same in the second pass; the first pass's until there has been one.
        led: Outcomes that leads point to, which stay among the options however unlikely.
    """

    place: int
    options: Integers
    first: Floats
    second: Floats
    led: Sequence[int] = ()

    @classmethod
    def of_token(cls, index: int, written: int, outcomes: Floats, led: Sequence[int]) -> "Doubt":
        options = _likeliest(outcomes, written, led)
        return cls(2 * index + 1, options, outcomes[options], outcomes[options], led)

    @classmethod
    def of_gap(cls, index: int, nothing: int, logit: float, led: Sequence[int]) -> "Doubt":
        """The first pass can tell that a character is missing, but not which."""
        stays_empty = -np.logaddexp(0, [logit], dtype=np.float32)
        return cls(2 * index, np.array([nothing]), stays_empty, stays_empty, led)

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
        options = _likeliest(outcomes, self.options[0], self.led)
        characters = outcomes[options[1:]] - np.logaddexp.reduce(outcomes[options[1:]])
        first = np.concatenate([self.first, np.log(max(self.strength, 1e-12)) + characters])
        return Doubt(self.place, options, first, outcomes[options], self.led)
