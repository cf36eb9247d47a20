"""Make learners' errors: those seen in real pairs, and slips by rule."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import rjieba

from asrfix.formats.pairs import Pair
from asrfix.lang.zh.homophones import Lottery
from asrfix.text.alignment import align, spans
from asrfix.text.view import tokenise, without_word_spaces

# Given the words and a position, what stands there instead. It may also change later words.
Slip = Callable[[list[str], int, Random], str]
# A word counts as written rightly this many more times, so that one error makes no rule.
_CAUTION = 4
# Longer stretches are rewritings of a sentence, which fit nowhere else.
_MOST_GROWTH = 3
_STOP = re.compile(r"(?<=\S)[,.;:!?](?= |$)")


def _words(line: str, lang: str) -> list[str]:
    words: list[str] = (
        rjieba.cut(line, False) if lang == "zh" else _STOP.sub(r" \g<0>", line).split()
    )
    return words


def learn_habits(pairs: Iterable[Pair], lang: str) -> dict[str, Lottery]:
    """How learners wrote each word that they sometimes got wrong."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        words = [(word, tokenise(word)) for word in _words(pair.reference, lang)]
        meant = [token for _, tokens in words for token in tokens]
        source = tokenise(pair.hypothesis)
        pieces = spans(align(meant, source), source)
        for word, tokens in words:
            written = [token for span in islice(pieces, len(tokens)) for token in span]
            usable = written != tokens and len(written) <= len(tokens) + _MOST_GROWTH
            seen[word][without_word_spaces(" ".join(written)) if usable else word] += 1
    return {
        word: Lottery([*counts, word], [*counts.values(), _CAUTION])
        for word, counts in seen.items()
        if counts.keys() != {word}
    }


@dataclass(frozen=True)
class LearnerNoiser:
    lang: str
    habits: dict[str, Lottery]
    slip: Slip

    def noise(self, lines: Sequence[str], rng: Random) -> list[str]:
        return [self._noised(_words(line, self.lang), rng) for line in lines]

    def _noised(self, words: list[str], rng: Random) -> str:
        written = []
        for i, word in enumerate(words):
            usual = self.habits[word].draw(rng) if word in self.habits else word
            written.append(usual if usual != word else self.slip(words, i, rng))
        return ("" if self.lang == "zh" else " ").join(filter(None, written))
