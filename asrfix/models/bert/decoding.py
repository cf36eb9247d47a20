"""Decode in two passes through one encoder.

The first pass reads the line and doubts some places. The second reads it again with those
masked, so that sound and context speak without the pull of the written character.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import ClassVar, NamedTuple

import numpy as np

from asrfix.data.masking import MASK
from asrfix.models.bert.doubts import Doubt, Lead
from asrfix.models.bert.heads import Judgement
from asrfix.models.bert.inventory import Row
from asrfix.models.bert.labels import Fate
from asrfix.models.bert.ranking import Ranker
from asrfix.models.bert.reader import Reader
from asrfix.models.bert.settings import Decoding
from asrfix.models.proposals import Choices, Proposal, Tunable
from asrfix.text.alignment import Tokens
from asrfix.text.lexicon import Lexicon
from asrfix.text.sounds import Floats

# Places masked in one row lie further apart than this, so each keeps its nearest context.
_MASK_DISTANCE = 6
# The second pass sees the first pass's changes elsewhere in the line, if they are this likely.
_TRUSTED = np.log(0.6)
# The output layer is costly, so it skips tokens that the duration head keeps this surely. The
# bar is high because that head overlooks some errors that the output layer is certain of.
_SURELY_KEPT = np.log(0.998)


class Brief(NamedTuple):
    """What else is known about a line: leads, and the text around it for the second pass."""

    leads: Sequence[Lead] = ()
    before: Tokens = ()
    after: Tokens = ()


class Findings(NamedTuple):
    """A line's doubts in order of place, and each token's log-probability of staying as it is."""

    doubts: list[Doubt]
    kept: Floats


def _kept(rows: Sequence[Row], judged: Judgement) -> list[Floats]:
    return list(judged.fates[:, Fate.KEPT].reshape(len(rows), -1)[:, 1:-1])


@dataclass(frozen=True, eq=False)
class _FirstRow(Row):
    # By place, the outcomes that leads point to.
    led: dict[int, list[int]]


@dataclass(frozen=True, eq=False)
class _MaskedRow(Row):
    line: int
    masked: list[Doubt]


class TwoPasses(Tunable):
    choices: ClassVar[Choices] = {
        "length_power": (0.0, 1.0, 2.0),
        "first_pass": (0.35, 0.5, 0.7),
        "second_pass": (0.15, 0.3, 0.45),
        "lexicon": (0.0, 0.08, 0.17),
    }

    def __init__(self, reader: Reader, lexicon: Lexicon, settings: Decoding) -> None:
        self.reader, self._inventory, self.weights = reader, reader.inventory, settings
        self.sounds, self.lexicon = reader.inventory.sounds, lexicon
        self._characters = self.sounds.characters
        self.ranker = Ranker.of(self.sounds, lexicon, settings)

    def findings(self, lines: Sequence[Tokens]) -> list[list[Doubt]]:
        return [doubts for doubts, _ in self.read(lines, [Brief()] * len(lines))]

    def weigh(self, line: Tokens, found: list[Doubt], weights: Decoding) -> list[Proposal]:
        return list(replace(self.ranker, weights=weights).rank(line, found)) if found else []

    def read(self, lines: Sequence[Tokens], briefs: Sequence[Brief]) -> list[Findings]:
        passed = self.reader.read(list(map(self._first_row, lines, briefs)), self._first_pass)
        first = [doubts for doubts, _ in passed]
        masked_rows = [
            self._masked_row(i, lines[i], briefs[i], doubts, group)
            for i, doubts in enumerate(first)
            for group in self._mask_groups(doubts, briefs[i])
        ]
        latest = [{doubt.place: doubt for doubt in doubts} for doubts in first]
        second = self.reader.read(masked_rows, self._second_pass, only_masks=True)
        for row, doubts in zip(masked_rows, second, strict=True):
            latest[row.line].update((doubt.place, doubt) for doubt in doubts)
        return [
            Findings([doubts[place] for place in sorted(doubts)], kept)
            for doubts, (_, kept) in zip(latest, passed, strict=True)
        ]

    def keeping(self, lines: Sequence[Tokens]) -> list[Floats]:
        """Only the `kept` of each line's findings."""
        return self.reader.read([self._inventory.row(line, line) for line in lines], _kept)

    def _first_row(self, line: Tokens, brief: Brief) -> _FirstRow:
        row = self._inventory.row(line, line)
        led: dict[int, list[int]] = {}
        for place, text, _ in brief.leads:
            outcome = self.sounds.index.get(text) if text else len(self._characters)
            led.setdefault(place, []).extend([] if outcome is None else [outcome])
        return _FirstRow(row.tokens, row.heard, led)

    def _outcomes(self, judged: Judgement) -> Floats:
        """[position, outcome] log-probabilities: every character, and last of all nothing."""
        present = np.logaddexp(judged.fates[:, [Fate.KEPT]], judged.fates[:, [Fate.REPLACED]])
        characters = self.reader.characters(judged) + present
        return np.hstack([characters, judged.fates[:, [Fate.DELETED]]])

    def _first_pass(self, rows: Sequence[_FirstRow], judged: Judgement) -> list[Findings]:
        length, least = len(rows[0]), self.weights.least_doubt
        doubts: list[list[Doubt]] = [[] for _ in rows]
        unsure = judged.fates[:, Fate.KEPT] < _SURELY_KEPT
        gaping = judged.gaps > np.log(self.weights.second_pass_doubt)
        for number, row in enumerate(rows):
            for place in row.led:
                (unsure if place % 2 else gaping)[number * length + (place + 1) // 2] = True
        positions = np.flatnonzero(unsure & (judged.heard >= 0))
        for position, outcomes in zip(positions, self._outcomes(judged.at(positions)), strict=True):
            (number, column), written = divmod(int(position), length), judged.heard[position]
            led = rows[number].led.get(2 * column - 1)
            if outcomes[written] < np.log1p(-least) or led is not None:
                doubts[number].append(Doubt.of_token(column - 1, written, outcomes, led or ()))
        for position in np.flatnonzero(gaping):
            number, column = divmod(int(position), length)
            if column < length - 1:
                logit, led = judged.gaps[position], rows[number].led.get(2 * column)
                doubts[number].append(Doubt.of_gap(column, len(self._characters), logit, led or ()))
        return list(map(Findings, doubts, _kept(rows, judged)))

    def _mask_groups(self, doubts: list[Doubt], brief: Brief) -> list[list[Doubt]]:
        """Share the strong and the urgent doubts among a few rows, the strongest first."""
        groups: list[list[Doubt]] = [[] for _ in range(self.weights.second_pass_rows)]
        urgent = {lead.place for lead in brief.leads if lead.urgent}
        for doubt in sorted(doubts, key=attrgetter("strength"), reverse=True):
            if doubt.strength < self.weights.second_pass_doubt and doubt.place not in urgent:
                continue
            for group in groups:
                if all(abs(doubt.place - other.place) > _MASK_DISTANCE for other in group):
                    group.append(doubt)
                    break
        return [sorted(group, key=attrgetter("place")) for group in groups if group]

    def _masked_row(
        self, number: int, line: Tokens, brief: Brief, doubts: list[Doubt], masked: list[Doubt]
    ) -> _MaskedRow:
        heard = [token for written in line for token in ("", written)] + [""]
        for doubt in doubts:
            if doubt not in masked and doubt.first.max() > _TRUSTED:
                outcome = doubt.options[doubt.first.argmax()]
                heard[doubt.place] = self._characters[outcome : outcome + 1]
        shown = heard.copy()
        for doubt in masked:
            shown[doubt.place] = MASK
        used = [place for place, token in enumerate(shown) if token]
        before = [*brief.before, "，"] if brief.before else []
        after = ["，", *brief.after] if brief.after else []
        row = self._inventory.row(
            *([*before, *(side[i] for i in used), *after] for side in (shown, heard))
        )
        return _MaskedRow(row.tokens, row.heard, number, masked)

    def _second_pass(self, rows: Sequence[_MaskedRow], judged: Judgement) -> list[list[Doubt]]:
        outcomes = iter(self._outcomes(judged))
        return [[doubt.seen_again(next(outcomes)) for doubt in row.masked] for row in rows]
