"""Let what is written confidently in one line of a document speak for the others."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon
from asrfix.lang.zh.pinyin import Sounds
from asrfix.models.phonetic_bert.doubts import Doubt, Lead
from asrfix.models.phonetic_bert.ranking import Reading, surroundings
from asrfix.models.phonetic_bert.settings import Signs
from asrfix.settings import Settings
from asrfix.text.alignment import Tokens

# Occurrences consulted on each side of a line, which keeps the time linear.
_NEAREST = 6
_LEAD_LINES = 60


class DocumentWeights(Settings):
    """Chosen on dev."""

    weight: float = 0.2
    # The probability that one sure occurrence in the next line gives a word. It falls with
    # distance, halving at `reach` lines.
    recurrence: float = 3e-3
    reach: float = 10.0
    # An occurrence counts by the model's belief in it, to this power. Recognisers repeat their
    # mistakes, so it has to be nearly sure.
    strictness: float = 20.0
    # Whole lines with neighbours make the model surer than the glances that it was fitted on.
    change_cost: float = 0.45


def echoes(lines: Sequence[Tokens], sounds: Sounds) -> list[list[Lead]]:
    """Where a pair of characters is spelt otherwise in a line nearby, lead to that spelling."""
    leads: list[list[Lead]] = [[] for _ in lines]
    for order in (range(len(lines)), range(len(lines))[::-1]):
        latest: defaultdict[tuple[str, str], dict[tuple[str, str], int]] = defaultdict(dict)
        for number in order:
            for i, pair in enumerate(zip(lines[number], lines[number][1:], strict=False)):
                spellings = latest[sounds.toneless_of(pair[0]), sounds.toneless_of(pair[1])]
                for other, seen in spellings.items():
                    if abs(seen - number) <= _LEAD_LINES:
                        changed = (j for j in (0, 1) if other[j] != pair[j])
                        leads[number] += [Lead(2 * (i + j) + 1, other[j], False) for j in changed]
                spellings[pair] = number
    return leads


class Document:
    """Treats every short run of characters as a word whose probability is its use elsewhere."""

    def __init__(
        self,
        lines: Sequence[Tokens],
        doubts: Sequence[Sequence[Doubt]],
        lexicon: Lexicon,
        weights: DocumentWeights,
    ) -> None:
        self.lexicon, self.weights = lexicon, weights
        self._seen: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, (tokens, doubted) in enumerate(zip(lines, doubts, strict=True)):
            belief = [0.0] * len(tokens)
            for doubt in doubted:
                if not doubt.is_gap:
                    belief[doubt.place // 2] = float(doubt.first[0] + doubt.second[0]) / 2
            for start in range(len(tokens)):
                for end in range(start + 2, min(start + LONGEST_WORD, len(tokens)) + 1):
                    sureness = math.exp(weights.strictness * sum(belief[start:end]))
                    self._seen["".join(tokens[start:end])].append((number, sureness))
        self.recurring = lru_cache(10_000)(self._recurring)

    def _recurring(self, number: int, word: str) -> float:
        """The probability that the other lines give a word in line `number`."""
        if not (seen := self._seen.get(word)):
            return 0.0
        middle, weights = bisect_left(seen, (number,)), self.weights
        nearest = seen[max(middle - _NEAREST, 0) : middle + _NEAREST]
        return weights.recurrence * sum(
            sureness / (1 + abs(other - number) / weights.reach)
            for other, sureness in nearest
            if other != number
        )


@dataclass(frozen=True)
class InDocument:
    document: Document
    number: int
    tokens: Tokens

    def signs(self, stretch: Sequence[Doubt], reading: Reading) -> Signs:
        """How much better the reading divides into words once the document's are known."""
        document, (left, right) = self.document, surroundings(self.tokens, stretch)
        text, lexicon = left + "".join(reading) + right, document.lexicon
        known = lexicon.score(text, lambda word: document.recurring(self.number, word))
        written = self.tokens[stretch[0].place // 2 : (stretch[-1].place + 1) // 2]
        cost = document.weights.change_cost * ("".join(reading) != "".join(written))
        return {"clue": document.weights.weight * (known - lexicon.score(text)) - cost}
