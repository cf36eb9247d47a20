"""Weigh the readings of each doubtful stretch, by both passes, by sound and by its words."""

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
from asrfix.text.sounds import Floats, Sounds

_LONGEST_STRETCH = 4
_BEAM = 16
# A reading this far behind the best, in log-probability, is beyond help from words.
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
        self._sounds = sounds
        self._alone = dict(zip(sounds.characters, np.log(sounds.frequencies).tolist(), strict=True))

    def rank(self, line: Tokens, doubts: Sequence[Doubt]) -> Iterator[Proposal]:
        """Propose the changes of each stretch's best reading. `doubts` are in order of place."""
        weights = self._weights
        odds = weights.least_odds * max(len(line) / weights.short_line, 1) ** weights.length_power
        for stretch in _stretches(doubts):
            readings = self._readings(line, stretch)
            if len(readings) > 1:
                yield from _proposals(stretch, self._weigh(line, stretch, readings), odds)

    def _readings(self, line: Tokens, stretch: list[Doubt]) -> dict[Reading, float]:
        """The model's best readings and their scores. The written one comes first."""
        weights = self._weights
        beam: list[tuple[Reading, float]] = [((), 0.0)]
        for doubt in stretch:
            scores = weights.first_pass * doubt.first + weights.second_pass * doubt.second
            scores -= scores[0]
            scores[1:] -= self._costs(line, doubt)
            hopeful = np.flatnonzero(scores > scores.max() - _HOPELESS)
            texts = [self._outcomes[option] for option in doubt.options[hopeful].tolist()]
            options = list(zip(texts, scores[hopeful].tolist(), strict=True))
            longer = (((*start, text), a + b) for start, a in beam for text, b in options)
            beam = nlargest(_BEAM, longer, key=itemgetter(1))
        written = tuple(self._outcomes[doubt.options[0]] for doubt in stretch)
        return {written: 0.0} | dict(beam)

    def _costs(self, line: Tokens, doubt: Doubt) -> Floats | float:
        """What each option but the written one pays for its kind of edit."""
        weights, index = self._weights, doubt.place // 2
        if doubt.is_gap:
            return weights.insertion_cost
        # Alignment deletes the later of two equal tokens, so the model has learnt to as well.
        repeated = index > 0 and line[index - 1] == line[index]
        deletion = weights.repeat_cost if repeated else weights.deletion_cost
        substitution = weights.substitution_cost - weights.sound * self._sounds.affinity(
            doubt.options[:1]
        )
        return np.append(substitution, deletion)[doubt.options[1:]]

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
        cohesion = {
            text: self._lexicon.score(left + text + right) - sum(self._alone[c] for c in text)
            for text in alike
        }
        scores, written = {}, next(iter(alike))
        for text, group in alike.items():
            weight = self._weights.completion if len(text) > len(written) else self._weights.lexicon
            model = math.log(sum(math.exp(readings[reading]) for reading in group))
            scores[group[0]] = model + weight * (cohesion[text] - cohesion[written])
        probabilities = np.exp(log_softmax(np.array(list(scores.values()))))
        return dict(zip(scores, probabilities.tolist(), strict=True))


def _proposals(
    stretch: list[Doubt], readings: dict[Reading, float], least_odds: float
) -> Iterator[Proposal]:
    written, best = next(iter(readings)), max(readings, key=readings.__getitem__)
    for i, doubt in enumerate(stretch):
        new, old = (
            sum(p for reading, p in readings.items() if reading[i] == text)
            for text in (best[i], written[i])
        )
        if best[i] != written[i] and new >= least_odds * old:
            yield Proposal(doubt.place // 2, (doubt.place + 1) // 2, list(best[i]), new)
