"""Weigh the readings of each doubtful stretch, by both passes, by sound and by its words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple, Protocol

import numpy as np

from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon
from asrfix.lang.zh.pinyin import Floats, Sounds
from asrfix.models.phonetic_bert.doubts import Doubt
from asrfix.models.phonetic_bert.heads import log_softmax
from asrfix.models.phonetic_bert.settings import Decoding, Signs
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.text.windows import WINDOW

_LONGEST_STRETCH = 4
_BEAM = 32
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


def is_repeat(line: Tokens, index: int) -> bool:
    """Alignment deletes the later of two equal tokens, so the model has learnt to as well."""
    return index > 0 and line[index - 1] == line[index]


class Contest(NamedTuple):
    """The readings of a stretch, each measured against the written one, which comes first.

    Attributes:
        scores: Log-odds.
        cohesion: How much better the reading divides into words.
        clued: The signs from other evidence.
    """

    stretch: list[Doubt]
    scores: dict[Reading, float]
    cohesion: dict[Reading, float]
    clued: dict[Reading, Signs]

    @property
    def written(self) -> Reading:
        return next(iter(self.scores))

    def proposals(self, chances: dict[Reading, float], least_odds: float) -> Iterator[Proposal]:
        """The likeliest reading's changes, each with the chance of all readings that share it."""
        best = max(chances, key=chances.__getitem__)
        for i, (doubt, written) in enumerate(zip(self.stretch, self.written, strict=True)):
            new, old = (
                sum(p for reading, p in chances.items() if reading[i] == text)
                for text in (best[i], written)
            )
            if best[i] != written and new >= least_odds * old:
                yield Proposal(doubt.place // 2, (doubt.place + 1) // 2, list(best[i]), new)


class Clue(Protocol):
    def signs(self, stretch: Sequence[Doubt], reading: Reading) -> Signs:
        """What other evidence says of a reading. The sign `clue` adds to its log-probability."""
        ...


def _signs(clues: Sequence[Clue], stretch: list[Doubt], reading: Reading) -> Signs:
    total: Signs = defaultdict(float)
    for clue in clues:
        for name, value in clue.signs(stretch, reading).items():
            total[name] += value
    return total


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
            yield from self.settle(line, contest)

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
                yield self._contest(line, stretch, readings, clues)

    def stretched(self, line: Tokens) -> float:
        """A line's length in short lines. A longer one has more places for a false alarm."""
        return max(min(len(line), WINDOW) / self.weights.short_line, 1)

    def settle(self, line: Tokens, contest: Contest) -> Iterator[Proposal]:
        chances = np.exp(log_softmax(np.array(list(contest.scores.values())))).tolist()
        least_odds = self.weights.least_odds * self.stretched(line) ** self.weights.length_power
        return contest.proposals(dict(zip(contest.scores, chances, strict=True)), least_odds)

    def odds(self, line: Tokens, doubt: Doubt) -> Floats:
        """Each option's log-odds against the written one, before words and clues."""
        scores = self.weights.first_pass * doubt.first + self.weights.second_pass * doubt.second
        scores -= scores[0]
        scores[1:] -= self._costs(line, doubt)
        return scores

    def _options(self, line: Tokens, doubt: Doubt) -> list[_Option]:
        scores = self.odds(line, doubt)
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
        weights, others = self.weights, doubt.options[1:]
        if doubt.is_gap:
            return weights.insertion_cost
        repeated = is_repeat(line, doubt.place // 2)
        deletion = weights.repeat_cost if repeated else weights.deletion_cost
        affinities = self.sounds.affinities(int(doubt.options[0]))
        substitution = weights.substitution_cost - weights.sound * affinities.take(
            others, mode="clip"
        )
        return np.where(others < len(affinities), substitution, deletion)

    def _contest(
        self,
        line: Tokens,
        stretch: list[Doubt],
        readings: dict[Reading, float],
        clues: Sequence[Clue],
    ) -> Contest:
        """Favour the readings whose characters form words, and those that the clues do."""
        left, right = surroundings(line, stretch)
        clued = {reading: _signs(clues, stretch, reading) for reading in readings}
        # Deleting either of two equal characters gives one text, so it is one reading.
        alike: defaultdict[str, list[Reading]] = defaultdict(list)
        for reading in readings:
            alike["".join(reading)].append(reading)
        cohesion = _relative(
            {
                group[0]: self.lexicon.score(left + text + right) - sum(self.alone[c] for c in text)
                for text, group in alike.items()
            }
        )
        scores, length = {}, len(next(iter(alike)))
        for text, group in alike.items():
            weight = self.weights.completion if len(text) > length else self.weights.lexicon
            model = np.logaddexp.reduce([readings[r] + clued[r]["clue"] for r in group])
            scores[group[0]] = float(model) + weight * cohesion[group[0]]
        for reading, clue in _relative({r: signs["clue"] for r, signs in clued.items()}).items():
            clued[reading]["clue"] = clue
        return Contest(stretch, _relative(scores), cohesion, clued)


def _relative(scores: dict[Reading, float]) -> dict[Reading, float]:
    written = next(iter(scores.values()))
    return {reading: score - written for reading, score in scores.items()}
