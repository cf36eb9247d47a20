"""Draw characters and words that a recogniser might write in place of the right ones."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from random import Random

import numpy as np

from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.confusion import estimate_sounds
from asrfix.lang.zh.dictionary import pronounce, word_counts
from asrfix.lang.zh.lexicon import LONGEST_WORD

_MOST_CANDIDATES = 80
_RAREST_WORD = 20
_SAME_TONE_WEIGHT = 6
_WORD_TRIES = 3


class Lottery:
    """A weighted choice that is cheap to repeat."""

    def __init__(self, items: Iterable[str], weights: Iterable[float]) -> None:
        self._items, self._totals = list(items), list(accumulate(weights))

    def draw(self, rng: Random) -> str:
        return rng.choices(self._items, cum_weights=self._totals)[0]


class Homophones:
    def __init__(self, profile: NoiseProfile) -> None:
        self.sounds = estimate_sounds(profile)
        self._observed = profile.substituted
        self._by_character: dict[str, Lottery] = {}
        toneless = sorted({syllable[:-1] for syllable in self.sounds.syllables})
        self._misheard = {
            syllable: Lottery(toneless, row)
            for syllable, row in zip(toneless, self.sounds.toneless_confusion.tolist(), strict=True)
        }
        self._words: defaultdict[str, list[str]] = defaultdict(list)
        for word, count in word_counts().items():
            if 1 < len(word) <= LONGEST_WORD and count >= _RAREST_WORD:
                self._words[" ".join(syllable[:-1] for syllable in pronounce(word))].append(word)

    def character(self, meant: str, rng: Random) -> str:
        """Another character, which sounds the same or nearly so."""
        if meant not in self._by_character:
            self._by_character[meant] = self._rank_characters(meant)
        return self._by_character[meant].draw(rng)

    def word(self, meant: str, rng: Random) -> str | None:
        """Another dictionary word of the same length and like sound, if one turns up."""
        said = pronounce(meant)
        for attempt in range(_WORD_TRIES):
            heard = [syllable[:-1] for syllable in said]
            slip = rng.randrange(len(heard))
            if attempt and heard[slip] in self._misheard:
                heard[slip] = self._misheard[heard[slip]].draw(rng)
            if words := [word for word in self._words.get(" ".join(heard), ()) if word != meant]:
                return rng.choices(words, [self._appeal(word, said) for word in words])[0]
        return None

    def _appeal(self, word: str, said: list[str]) -> float:
        same_tones = sum(a[-1] == b[-1] for a, b in zip(pronounce(word), said, strict=True))
        return float(word_counts()[word] * _SAME_TONE_WEIGHT**same_tones)

    def _rank_characters(self, meant: str) -> Lottery:
        sounds, index = self.sounds, self.sounds.index[meant]
        heard = sounds.confusion[:, sounds.readings[index]] @ sounds.reading_shares[index]
        # Recognisers favour common characters, but those with one sound compete for it.
        appeal = sounds.reading_shares * sounds.frequencies[:, None]
        appeal[index] = 0
        rivals = np.bincount(sounds.readings.ravel(), appeal.ravel(), len(heard))
        weights = (appeal * (heard / np.sqrt(rivals + 1e-4))[sounds.readings]).sum(axis=1)
        weights /= weights.sum()
        observed = {c: n for c, n in self._observed.get(meant, {}).items() if c in sounds.index}
        for written, count in observed.items():
            weights[sounds.index[written]] += count / (sum(observed.values()) + 20)
        top = np.argsort(-weights, kind="stable")[:_MOST_CANDIDATES]
        return Lottery((sounds.characters[i] for i in top), weights[top].tolist())
