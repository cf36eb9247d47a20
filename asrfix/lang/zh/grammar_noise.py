"""Slips of Chinese grammar: a wrong, missing, extra or misplaced word."""

from collections import defaultdict
from random import Random

from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.dictionary import word_counts
from asrfix.lang.zh.homophones import Lottery
from asrfix.text.script import HAN_RUN

_COMMON_COUNT, _FILLERS = 300, 150
_SWAP_SHARE = 0.25
# The numbers of words that change places. Mostly one word has strayed past a few.
_SWAPS = (
    [(1, 1)] * 4 + [(1, 2), (2, 1)] * 2 + [(1, 3), (3, 1), (1, 4), (4, 1), (2, 2), (2, 3), (3, 2)]
)


class ChineseSlips:
    """The profile's rates are per word."""

    def __init__(self, profile: NoiseProfile) -> None:
        self._profile = profile
        counts = {w: n for w, n in word_counts().items() if n >= _COMMON_COUNT and len(w) <= 2}
        # Learners mix up words that share a character, such as 经历 and 经验.
        sharing = defaultdict(list)
        for word in counts:
            for character in word:
                sharing[character].append(word)
        self._relatives = {
            c: Lottery(ws, (counts[w] ** 0.7 for w in ws)) for c, ws in sharing.items()
        }
        fillers = sorted(counts, key=counts.__getitem__)[-_FILLERS:]
        self._fillers = Lottery(fillers, map(counts.__getitem__, fillers))

    def __call__(self, words: list[str], i: int, rng: Random) -> str:
        word, profile, draw = words[i], self._profile, rng.random()
        if not HAN_RUN.fullmatch(word):
            return word
        if (draw := draw - profile.substitution_rate) < 0:
            first, second = rng.choice(_SWAPS)
            both = words[i : i + first + second]
            if rng.random() < _SWAP_SHARE and both[first:] and HAN_RUN.fullmatch("".join(both)):
                words[i : i + first + second] = both[first:] + both[:first]
                return words[i]
            relatives = self._relatives.get(rng.choice(word))
            return relatives.draw(rng) if relatives else word
        if (draw := draw - profile.deletion_rate) < 0:
            return ""
        return word + self._fillers.draw(rng) if draw < profile.insertion_rate else word
