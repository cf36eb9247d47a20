"""Weigh the readings of each doubtful stretch, by both passes and by the lexicon."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from operator import itemgetter

import numpy as np

from asrfix.models.bert.doubts import Doubt
from asrfix.models.bert.heads import log_softmax
from asrfix.models.bert.settings import Decoding
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.text.lexicon import LONGEST_WORD, Lexicon
from asrfix.text.sounds import Sounds

_LONGEST_STRETCH = 4
_BEAM = 16
# A reading this far behind the best, in log-probability, is beyond the lexicon's help.
_HOPELESS = 7.0

# What stands at each place of a stretch: a character, or "" for nothing.
Reading = tuple[str, ...]


def _stretches(doubts: Sequence[Doubt]) -> Iterator[list[Doubt]]:
    stretch: list[Doubt] = []
    for doubt in doubts:
        touches = stretch and doubt.place // 2 <= (stretch[-1].place + 1) // 2
        if stretch and (not touches or len(stretch) == _LONGEST_STRETCH):
            yield stretch
            stretch = []
        stretch.append(doubt)
    if stretch:
        yield stretch


class Ranker:
    def __init__(self, sounds: Sounds, lexicon: Lexicon, weights: Decoding) -> None:
        self._outcomes, self._lexicon, self._weights = [*sounds.characters, ""], lexicon, weights
        self._alone = dict(zip(sounds.characters, np.log(sounds.frequencies).tolist(), strict=True))

    def rank(self, line: Tokens, doubts: Sequence[Doubt]) -> Iterator[Proposal]:
        """Propose the changes of each stretch's best reading. `doubts` are in order of place."""
        for stretch in _stretches(doubts):
            readings = self._readings(stretch)
            if len(readings) > 1:
                yield from self._proposals(stretch, self._weigh(line, stretch, readings))

    def _readings(self, stretch: list[Doubt]) -> dict[Reading, float]:
        """The model's best readings and their scores. The written one comes first."""
        weights = self._weights
        beam: list[tuple[Reading, float]] = [((), 0.0)]
        for doubt in stretch:
            scores = weights.first_pass * doubt.first + weights.second_pass * doubt.second
            scores -= scores[0]
            scores[1:] -= weights.insertion_cost if doubt.is_gap else weights.change_cost
            hopeful = np.flatnonzero(scores > scores.max() - _HOPELESS)
            texts = [self._outcomes[option] for option in doubt.options[hopeful].tolist()]
            options = list(zip(texts, scores[hopeful].tolist(), strict=True))
            longer = (((*start, text), a + b) for start, a in beam for text, b in options)
            beam = nlargest(_BEAM, longer, key=itemgetter(1))
        written = tuple(self._outcomes[doubt.options[0]] for doubt in stretch)
        return {written: 0.0} | dict(beam)

    def _weigh(
        self, line: Tokens, stretch: list[Doubt], readings: dict[Reading, float]
    ) -> dict[Reading, float]:
        """Turn scores into probabilities, favouring readings whose characters form words."""
        start, end, reach = stretch[0].place // 2, (stretch[-1].place + 1) // 2, LONGEST_WORD - 1
        left = "".join(line[max(start - reach, 0) : start])[-reach:]
        right = "".join(line[end : end + reach])[:reach]
        # Deleting either of two equal characters gives one text, so it is one reading.
        alike: defaultdict[str, list[Reading]] = defaultdict(list)
        for reading in readings:
            alike["".join(reading)].append(reading)
        scores = {}
        for text, group in alike.items():
            cohesion = self._lexicon.score(left + text + right) - sum(self._alone[c] for c in text)
            model = math.log(sum(math.exp(readings[reading]) for reading in group))
            scores[group[0]] = model + self._weights.lexicon * cohesion
        probabilities = np.exp(log_softmax(np.array(list(scores.values()))))
        return dict(zip(scores, probabilities.tolist(), strict=True))

    def _proposals(
        self, stretch: list[Doubt], readings: dict[Reading, float]
    ) -> Iterator[Proposal]:
        written, best = next(iter(readings)), max(readings, key=readings.__getitem__)
        for i, doubt in enumerate(stretch):
            if best[i] != written[i]:
                new, old = (
                    sum(p for r, p in readings.items() if r[i] == side[i])
                    for side in (best, written)
                )
                if new >= self._weights.least_odds * old:
                    start, end = doubt.place // 2, (doubt.place + 1) // 2
                    yield Proposal(start, end, list(best[i]), new)
