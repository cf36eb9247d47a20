"""Weigh the readings of each doubtful stretch, by both passes, by sound and by its words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple, Protocol

import numpy as np

from asrfix.models.bert.doubts import Doubt
from asrfix.models.bert.heads import log_softmax
from asrfix.models.bert.settings import Decoding
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.text.lexicon import LONGEST_WORD, Lexicon
from asrfix.text.sounds import Floats, Sounds
from asrfix.text.windows import WINDOW

_LONGEST_STRETCH = 4
_BEAM = 16
# A reading this far behind the best, in log-probability, is beyond help from words.
_HOPELESS = 7.0
# An option that a lead points to is kept in view as if it were this much likelier.
_LEAD_HOPE = 3.0

# What stands at each place of a stretch: a character, or "" for nothing.
Reading = tuple[str, ...]
# Its text, its score, and its score with any lead's help.
_Option = tuple[str, float, float]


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


def surroundings(line: Tokens, stretch: Sequence[Doubt]) -> tuple[str, str]:
    """The text on each side that a word could share with the stretch."""
    start, end, reach = stretch[0].place // 2, (stretch[-1].place + 1) // 2, LONGEST_WORD - 1
    return "".join(line[max(start - reach, 0) : start])[-reach:], "".join(line[end : end + reach])[
        :reach
    ]


class Contest(NamedTuple):
    """Each reading's log-odds against the written one, which comes first, and the clues' part."""

    stretch: list[Doubt]
    scores: dict[Reading, float]
    clued: dict[Reading, float]


class Clue(Protocol):
    def weigh(self, stretch: Sequence[Doubt], reading: Reading) -> float:
        """What other evidence adds to a reading's log-probability."""
        ...


@dataclass(frozen=True)
class Ranker:
    """`alone` holds each character's log-frequency."""

    sounds: Sounds
    lexicon: Lexicon
    weights: Decoding
    outcomes: list[str]
    alone: dict[str, float]

    @classmethod
    def of(cls, sounds: Sounds, lexicon: Lexicon, weights: Decoding) -> "Ranker":
        alone = dict(zip(sounds.characters, np.log(sounds.frequencies).tolist(), strict=True))
        return cls(sounds, lexicon, weights, [*sounds.characters, ""], alone)

    def rank(self, line: Tokens, doubts: Sequence[Doubt]) -> Iterator[Proposal]:
        """Propose the changes of each stretch's best reading. `doubts` are in order of place."""
        for contest in self.contests(line, doubts):
            yield from self.settle(line, contest.stretch, contest.scores)

    def contests(
        self, line: Tokens, doubts: Sequence[Doubt], clues: Sequence[Clue] = ()
    ) -> Iterator[Contest]:
        options = {doubt: self._options(line, doubt) for doubt in doubts}
        # A place that only a hopeless lead brought up would just crowd its stretch.
        live = [
            d
            for d in doubts
            if not d.led or options[d][1:] or d.strength >= self.weights.least_doubt
        ]
        for stretch in _stretches(live):
            if len(readings := self._readings(stretch, options)) > 1:
                clued = {r: sum(clue.weigh(stretch, r) for clue in clues) for r in readings}
                written = clued[next(iter(readings))]
                scores = self._weigh(line, stretch, {r: s + clued[r] for r, s in readings.items()})
                yield Contest(stretch, _relative(scores), {r: clued[r] - written for r in scores})

    def settle(
        self, line: Tokens, stretch: list[Doubt], scores: dict[Reading, float]
    ) -> Iterator[Proposal]:
        weights = self.weights
        stretched = max(min(len(line), WINDOW) / weights.short_line, 1)
        probabilities = np.exp(log_softmax(np.array(list(scores.values())))).tolist()
        readings = dict(zip(scores, probabilities, strict=True))
        return _proposals(stretch, readings, weights.least_odds * stretched**weights.length_power)

    def _options(self, line: Tokens, doubt: Doubt) -> list[_Option]:
        weights = self.weights
        scores = weights.first_pass * doubt.first + weights.second_pass * doubt.second
        scores -= scores[0]
        scores[1:] -= self._costs(line, doubt)
        hopes = scores + _LEAD_HOPE * np.isin(doubt.options, doubt.led) if doubt.led else scores
        hopeful = np.flatnonzero(hopes > scores.max() - _HOPELESS)
        texts = [self.outcomes[option] for option in doubt.options[hopeful].tolist()]
        return list(zip(texts, scores[hopeful].tolist(), hopes[hopeful].tolist(), strict=True))

    def _readings(
        self, stretch: list[Doubt], options: dict[Doubt, list[_Option]]
    ) -> dict[Reading, float]:
        """The model's best readings and their scores. The written one comes first."""
        beam: list[tuple[Reading, float, float]] = [((), 0.0, 0.0)]
        for doubt in stretch:
            longer = (
                ((*start, text), score + more, hope + more_hope)
                for start, score, hope in beam
                for text, more, more_hope in options[doubt]
            )
            beam = nlargest(_BEAM, longer, key=itemgetter(2))
        written = tuple(self.outcomes[doubt.options[0]] for doubt in stretch)
        return {written: 0.0} | {reading: score for reading, score, _ in beam}

    def _costs(self, line: Tokens, doubt: Doubt) -> Floats | float:
        """What each option but the written one pays for its kind of edit."""
        weights, index = self.weights, doubt.place // 2
        if doubt.is_gap:
            return weights.insertion_cost
        # Alignment deletes the later of two equal tokens, so the model has learnt to as well.
        repeated = index > 0 and line[index - 1] == line[index]
        deletion = weights.repeat_cost if repeated else weights.deletion_cost
        substitution = weights.substitution_cost - weights.sound * self.sounds.affinity(
            doubt.options[:1]
        )
        return np.append(substitution, deletion)[doubt.options[1:]]

    def _weigh(
        self, line: Tokens, stretch: list[Doubt], readings: dict[Reading, float]
    ) -> dict[Reading, float]:
        """Favour the readings whose characters form words."""
        left, right = surroundings(line, stretch)
        # Deleting either of two equal characters gives one text, so it is one reading.
        alike: defaultdict[str, list[Reading]] = defaultdict(list)
        for reading in readings:
            alike["".join(reading)].append(reading)
        cohesion = {
            text: self.lexicon.score(left + text + right) - sum(self.alone[c] for c in text)
            for text in alike
        }
        scores, written = {}, next(iter(alike))
        for text, group in alike.items():
            weight = self.weights.completion if len(text) > len(written) else self.weights.lexicon
            model = float(np.logaddexp.reduce([readings[reading] for reading in group]))
            scores[group[0]] = model + weight * (cohesion[text] - cohesion[written])
        return scores


def _relative(scores: dict[Reading, float]) -> dict[Reading, float]:
    written = next(iter(scores.values()))
    return {reading: score - written for reading, score in scores.items()}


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
