"""How well a stretch of text divides into known words."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

LONGEST_WORD = 4
_UNKNOWN = math.log(1e-8)


class Lexicon:
    def __init__(self, log_probabilities: Mapping[str, float]) -> None:
        self.log_probabilities = log_probabilities

    @classmethod
    def from_counts(cls, counts: Mapping[str, float]) -> "Lexicon":
        total = sum(counts.values())
        return cls({w: math.log(n / total) for w, n in counts.items() if len(w) <= LONGEST_WORD})

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, NDArray]) -> "Lexicon":
        words = tensors["lexicon.words"].tobytes().decode("gb2312").split()
        return cls(dict(zip(words, tensors["lexicon.log_probabilities"].tolist(), strict=True)))

    def tensors(self) -> dict[str, NDArray]:
        """The words must be in GB2312, which stores a character in two bytes."""
        words, values = zip(*sorted(self.log_probabilities.items()), strict=True)
        return {
            "lexicon.words": np.frombuffer(" ".join(words).encode("gb2312"), np.uint8),
            "lexicon.log_probabilities": np.array(values, np.float16),
        }

    def score(self, text: str, extra: Callable[[str], float] | None = None) -> float:
        """The log-probability of the likeliest division into words.

        `extra` gives probability to add to any run of two or more characters.
        """
        find, best = self.log_probabilities.get, [0.0]
        for end in range(1, len(text) + 1):
            score = best[-1] + find(text[end - 1], _UNKNOWN)
            for start in range(max(end - LONGEST_WORD, 0), end - 1):
                word = find(text[start:end])
                if extra and (more := extra(text[start:end])):
                    word = math.log(more + (math.exp(word) if word else 0))
                if word:
                    score = max(score, best[start] + word)
            best.append(score)
        return best[-1]
