"""Find a lexicon's words by their sound."""

import numpy as np
from numpy.typing import NDArray

from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon
from asrfix.lang.zh.pinyin import CHANCE, PinyinInventory, blurred

# Four numbers below 32,768 make one key.
_PLACES = 1 << 15 * np.arange(LONGEST_WORD)
_HALF = LONGEST_WORD // 2


class WordIndex:
    """A word is filed under its blurred syllables, and one of four characters under each half."""

    def __init__(self, lexicon: Lexicon, sounds: PinyinInventory) -> None:
        self._lexicon, self._sounds = lexicon, sounds
        # Characters are numbered from 1, and 0 pads a word.
        numbers = np.zeros(1 << 16, np.int16)
        numbers[list(map(ord, sounds.characters))] = np.arange(len(sounds.characters)) + 1
        kinds = np.unique(list(map(blurred, sounds.syllables)), return_inverse=True)[1]
        self._syllables = np.r_[0, kinds[sounds.readings[:, 0]] + 1].astype(np.int16)
        points = np.array(lexicon.words, f"U{LONGEST_WORD}").view(np.uint32)
        self._words = numbers[points.reshape(-1, LONGEST_WORD)]
        long = np.flatnonzero(self._words[:, -1])
        keys = np.concatenate([self._sound_key(self._words), *_half_keys(self._words[long])])
        order = np.argsort(keys)
        self._keys = keys[order]
        self._ids = np.r_[: len(self._words), long, long][order].astype(np.int32)

    def _sound_key(self, words: NDArray) -> NDArray:
        key: NDArray = self._syllables[words] @ _PLACES[: words.shape[1]]
        return key

    def near(self, text: str, count: int) -> list[tuple[str, float]]:
        """The words likeliest to be heard as the text, and the log-probability of each being so."""
        heard = np.array([[self._sounds.index.get(character, -1) + 1 for character in text]])
        if not heard.all():
            return []
        halves = _half_keys(heard) if len(text) == LONGEST_WORD else ()
        keys = np.concatenate([self._sound_key(heard), *halves])
        bounds = zip(self._keys.searchsorted(keys), self._keys.searchsorted(keys + 1), strict=True)
        ids = np.unique(np.concatenate([self._ids[start:end] for start, end in bounds]))
        if not len(ids):
            return []
        scores = self._lexicon.values[ids]
        for written, meant in zip(heard[0].tolist(), self._words[ids].T, strict=False):
            misheard = self._sounds.confusion_scores(written - 1)[meant - 1] + np.log(CHANCE)
            scores = scores + misheard * (meant != written)
        best = np.argsort(-scores, kind="stable")[:count]
        return [(self._lexicon.words[ids[i]], float(scores[i])) for i in best]


def _half_keys(words: NDArray) -> tuple[NDArray, NDArray]:
    """Negative, to stand apart from keys of sound."""
    return -(words[:, :_HALF] @ _PLACES[:_HALF]), -(words[:, _HALF:] @ _PLACES[_HALF:])
