"""Turn clean English into pseudo recogniser output, with words of like sound."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from random import Random

from asrfix.lang.en.dictionary import UNSEEN, pronunciations, word_probability
from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.homophones import Lottery
from asrfix.text.view import in_case_of

_WORD = re.compile(r"(?<![\w'<])[A-Za-z]+(?:'[A-Za-z]+)*(?![\w'>])")
_FILLERS = ("the", "a", "and", "of", "to", "in", "it", "i")
_HOMOPHONE_WEIGHT = 20


def _one_phone_less(phones: str) -> set[str]:
    parts = phones.split()
    return {phones, *(" ".join(parts[:i] + parts[i + 1 :]) for i in range(len(parts)))} - {""}


class EnglishNoiser:
    """Makes errors at a profile's rates, which are per word."""

    def __init__(self, profile: NoiseProfile) -> None:
        self._profile = profile
        self._near: defaultdict[str, list[str]] = defaultdict(list)
        for word, ways in pronunciations().items():
            if word_probability(word) > UNSEEN:
                for key in _one_phone_less(ways[0]):
                    self._near[key].append(word)
        self._observed = {meant.lower(): seen for meant, seen in profile.substituted.items()}
        inserted = dict.fromkeys(_FILLERS, 1) | {
            word.lower(): count for word, count in profile.inserted.items() if _WORD.fullmatch(word)
        }
        self._fillers = Lottery(inserted, inserted.values())
        self._lotteries: dict[str, Lottery | None] = {}

    def noise(self, lines: Sequence[str], rng: Random) -> list[str]:
        noised = (_WORD.sub(partial(self._noised, rng), line) for line in lines)
        return [" ".join(line.split()) for line in noised]

    def _noised(self, rng: Random, found: re.Match[str]) -> str:
        word, line, profile, draw = found[0], found.string, self._profile, rng.random()
        if (draw := draw - profile.substitution_rate) < 0:
            if word.lower() not in self._lotteries:
                self._lotteries[word.lower()] = self._sound_alikes(word.lower())
            lottery = self._lotteries[word.lower()]
            return in_case_of(lottery.draw(rng), word, line) if lottery else word
        if (draw := draw - profile.deletion_rate) < 0:
            return ""
        if draw < profile.insertion_rate:
            extra = word.lower() if rng.random() < profile.repeat_share else self._fillers.draw(rng)
            return f"{word} {in_case_of(extra, '', line)}"
        return word

    def _sound_alikes(self, meant: str) -> Lottery | None:
        ways = pronunciations().get(meant, [])
        keys = {key for phones in ways for key in _one_phone_less(phones)}
        weights = {
            word: math.exp(word_probability(word) / 2)
            * (_HOMOPHONE_WEIGHT if set(ways) & set(pronunciations()[word]) else 1)
            for word in sorted({word for key in keys for word in self._near.get(key, ())} - {meant})
        }
        # Observed confusions gradually take over from the dictionary's.
        unit = (sum(weights.values()) or 1) / 10
        for word, count in self._observed.get(meant, {}).items():
            if _WORD.fullmatch(word) and word.lower() != meant:
                weights[word.lower()] = weights.get(word.lower(), 0) + unit * count
        return Lottery(weights, weights.values()) if weights else None
