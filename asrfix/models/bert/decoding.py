"""Decode in two passes through one encoder.

The first pass reads the line and doubts some places. The second reads it again with those
masked, so that sound and context speak without the pull of the written character.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from asrfix.data.masking import MASK
from asrfix.models.bert.doubts import Doubt
from asrfix.models.bert.heads import Judgement
from asrfix.models.bert.inventory import Row
from asrfix.models.bert.labels import Fate
from asrfix.models.bert.ranking import Ranker
from asrfix.models.bert.reader import Reader
from asrfix.models.bert.settings import Decoding
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.text.lexicon import Lexicon
from asrfix.text.sounds import Floats, Integers

# Places masked in one row lie further apart than this, so each keeps its nearest context.
_MASK_DISTANCE = 6
# The second pass sees the first pass's changes elsewhere in the line, if they are this likely.
_TRUSTED = np.log(0.6)
# The output layer is costly, so it skips tokens that the duration head keeps this surely. The
# bar is high because that head overlooks some errors that the output layer is certain of.
_SURELY_KEPT = np.log(0.998)


@dataclass(frozen=True, eq=False)
class _MaskedRow(Row):
    line: int
    masked: list[Doubt]


class TwoPasses:
    def __init__(self, reader: Reader, lexicon: Lexicon, settings: Decoding) -> None:
        self.reader, self._inventory, self._settings = reader, reader.inventory, settings
        self._characters = reader.inventory.sounds.characters
        self._ranker = Ranker(reader.inventory.sounds, lexicon, settings)

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        doubts = self.doubts(lines)
        return [list(self._ranker.rank(*pair)) for pair in zip(lines, doubts, strict=True)]

    def doubts(self, lines: Sequence[Tokens]) -> list[list[Doubt]]:
        """Each line's doubts after both passes, in order of place."""
        rows = [self._inventory.row(line, line) for line in lines]
        first = self.reader.read(rows, self._first_pass)
        masked_rows = [
            self._masked_row(i, lines[i], doubts, group)
            for i, doubts in enumerate(first)
            for group in self._mask_groups(doubts)
        ]
        latest = [{doubt.place: doubt for doubt in doubts} for doubts in first]
        second = self.reader.read(masked_rows, self._second_pass)
        for row, doubts in zip(masked_rows, second, strict=True):
            latest[row.line].update((doubt.place, doubt) for doubt in doubts)
        return [[doubts[place] for place in sorted(doubts)] for doubts in latest]

    def _outcomes(self, judged: Judgement, positions: Integers) -> Floats:
        """[position, outcome] log-probabilities: every character, and last of all nothing."""
        judged = judged.at(positions)
        present = np.logaddexp(judged.fates[:, [Fate.KEPT]], judged.fates[:, [Fate.REPLACED]])
        characters = self.reader.heads.characters(judged) + present
        return np.hstack([characters, judged.fates[:, [Fate.DELETED]]])

    def _first_pass(self, rows: Sequence[Row], judged: Judgement) -> list[list[Doubt]]:
        length, least = len(rows[0]), self._settings.least_doubt
        doubts: list[list[Doubt]] = [[] for _ in rows]
        unsure = (judged.fates[:, Fate.KEPT] < _SURELY_KEPT) & (judged.heard >= 0)
        positions = np.flatnonzero(unsure)
        for position, outcomes in zip(positions, self._outcomes(judged, positions), strict=True):
            (row, column), written = divmod(int(position), length), judged.heard[position]
            if outcomes[written] < np.log1p(-least):
                doubts[row].append(Doubt.of_token(column - 1, written, outcomes))
        for position in np.flatnonzero(judged.gaps > np.log(self._settings.second_pass_doubt)):
            row, column = divmod(int(position), length)
            if column < length - 1:
                doubts[row].append(
                    Doubt.of_gap(column, len(self._characters), judged.gaps[position])
                )
        return doubts

    def _mask_groups(self, doubts: list[Doubt]) -> list[list[Doubt]]:
        """Share the strong doubts among a few rows, the strongest first."""
        groups: list[list[Doubt]] = [[] for _ in range(self._settings.second_pass_rows)]
        for doubt in sorted(doubts, key=attrgetter("strength"), reverse=True):
            if doubt.strength < self._settings.second_pass_doubt:
                break
            for group in groups:
                if all(abs(doubt.place - other.place) > _MASK_DISTANCE for other in group):
                    group.append(doubt)
                    break
        return [sorted(group, key=attrgetter("place")) for group in groups if group]

    def _masked_row(
        self, number: int, line: Tokens, doubts: list[Doubt], masked: list[Doubt]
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
        row = self._inventory.row((shown[i] for i in used), (heard[i] for i in used))
        return _MaskedRow(row.tokens, row.heard, number, masked)

    def _second_pass(self, rows: Sequence[_MaskedRow], judged: Judgement) -> list[list[Doubt]]:
        outcomes = iter(
            self._outcomes(judged, np.flatnonzero(judged.tokens == self._inventory.mask))
        )
        return [[doubt.seen_again(next(outcomes)) for doubt in row.masked] for row in rows]
