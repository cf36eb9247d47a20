"""Make learners' errors: those seen in real pairs, and slips by rule."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from asrfix.formats.pairs import Pair
from asrfix.lang.base import Language, Slip
from asrfix.lang.zh.homophones import Lottery
from asrfix.text.alignment import align, spans
from asrfix.text.view import tokenise, without_word_spaces

# A word counts as written rightly this many more times, so that one error makes no rule.
_CAUTION = 4
# Longer stretches are rewritings of a sentence, which fit nowhere else.
_MOST_GROWTH = 3


def learn_habits(pairs: Iterable[Pair], language: Language) -> dict[str, Lottery]:
    """How learners wrote each word that they sometimes got wrong."""
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        words = [(word, tokenise(word)) for word in language.words(pair.reference)]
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
    language: Language
    habits: dict[str, Lottery]
    slip: Slip

    def noise(self, lines: Sequence[str], rng: Random) -> list[str]:
        return [self._noised(self.language.words(line), rng) for line in lines]

    def _noised(self, words: list[str], rng: Random) -> str:
        written = []
        for i, word in enumerate(words):
            usual = self.habits[word].draw(rng) if word in self.habits else word
            written.append(usual if usual != word else self.slip(words, i, rng))
        return self.language.separator.join(filter(None, written))
