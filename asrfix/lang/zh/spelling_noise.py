"""Misspell Chinese with the characters of confusion sets."""

from random import Random

from asrfix.lang.zh.confusion_sets import ConfusionSets
from asrfix.lang.zh.dictionary import listed_readings, reading_counts
from asrfix.lang.zh.homophones import Lottery

# People write common characters, and far more often by sound than by shape.
_FREQUENCY_POWER, _HOMOPHONE_WEIGHT = 0.75, 3


def _appeal(meant: str, written: str) -> float:
    uses = sum(count for _, count in reading_counts().get(written, ()))
    first, second = ({s[:-1] for s in listed_readings(c)} for c in (meant, written))
    return float((uses + 1) ** _FREQUENCY_POWER * (_HOMOPHONE_WEIGHT if first & second else 1))


class Misspeller:
    """Replaces `rate` of the listed characters; unless `weighted`, by any likeness alike."""

    def __init__(self, sets: ConfusionSets, rate: float, weighted: bool) -> None:
        self._sets, self._rate, self._weighted = sets, rate, weighted
        self._lotteries: dict[str, Lottery] = {}

    def __call__(self, words: list[str], i: int, rng: Random) -> str:
        return "".join(self._other(c, rng) if rng.random() < self._rate else c for c in words[i])

    def _other(self, meant: str, rng: Random) -> str:
        if meant not in self._lotteries:
            others = sorted({c for alikes in self._sets for c in alikes.get(meant, "")}) or [meant]
            weights = (_appeal(meant, c) if self._weighted else 1 for c in others)
            self._lotteries[meant] = Lottery(others, weights)
        return self._lotteries[meant].draw(rng)
