"""Words with their probabilities, and how well text divides into them."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrfix.lang.zh.pinyin import Floats

LONGEST_WORD = 4
_UNKNOWN = math.log(1e-8)


class Word(NamedTuple):
    start: int
    end: int
    log_probability: float


class Names(NamedTuple):
    """Log-probabilities: of a name with each surname, and of each character in a given name."""

    surnames: Mapping[str, float]
    given: Mapping[str, float]


class Lexicon:
    """A sorted list opens several times faster than a dict of its size, in half the memory."""

    def __init__(self, words: list[str], log_probabilities: Floats, names: Names) -> None:
        self.words, self.values, self.names = words, log_probabilities, names
        self._find, self.divide = lru_cache(50_000)(self._search), lru_cache(2000)(self._divide)

    @classmethod
    def from_counts(cls, counts: Mapping[str, float], names: Names | None = None) -> "Lexicon":
        words = sorted(word for word in counts if len(word) <= LONGEST_WORD)
        shares = np.array([counts[word] for word in words]) / sum(counts.values())
        return cls(words, np.log(shares, dtype=np.float32), names or Names({}, {}))

    @classmethod
    def stored_in(cls, tensors: Mapping[str, NDArray], vocabulary: Mapping[str, Any]) -> "Lexicon":
        words = tensors["lexicon.words"].tobytes().decode("gb2312").split()
        names = Names(*vocabulary.get("names", ({}, {})))
        return cls(words, tensors["lexicon.log_probabilities"], names)

    def tensors(self) -> dict[str, NDArray]:
        """The words must be in GB2312, which stores a character in two bytes."""
        return {
            "lexicon.words": np.frombuffer(" ".join(self.words).encode("gb2312"), np.uint8),
            "lexicon.log_probabilities": self.values.astype(np.float16),
        }

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.get(word) is not None

    def _search(self, text: str) -> tuple[float | None, bool]:
        """Its log-probability if it is a word, and whether any word begins with it."""
        i = bisect_left(self.words, text)
        word = self.words[i] if i < len(self.words) else ""
        return float(self.values[i]) if word == text else None, word.startswith(text)

    def get(self, word: str) -> float | None:
        return self._find(word)[0]

    def _divide(self, text: str) -> tuple[float, list[Word]]:
        """The likeliest division into words, and its log-probability."""
        best, last = [0.0] + [-math.inf] * len(text), [(0, 0.0)] * (len(text) + 1)
        for start in range(len(text)):
            for end in range(start + 1, min(start + LONGEST_WORD, len(text)) + 1):
                value, goes_on = self._find(text[start:end])
                if value is None and end == start + 1:
                    value = _UNKNOWN
                if value is not None and best[start] + value > best[end]:
                    best[end], last[end] = best[start] + value, (start, value)
                if not goes_on:
                    break
        words, end = [], len(text)
        while end:
            words.append(Word(last[end][0], end, last[end][1]))
            end = last[end][0]
        return best[-1], words[::-1]

    def score(self, text: str) -> float:
        return self.divide(text)[0]

    def name_score(self, text: str) -> float:
        """The log-probability of a surname and a given name, or minus infinity."""
        given = sum(self.names.given.get(character, -math.inf) for character in text[1:])
        return self.names.surnames.get(text[0], -math.inf) + given
