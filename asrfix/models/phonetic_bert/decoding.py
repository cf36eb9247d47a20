"""Decode in two passes through one encoder, and a verdict.

The first pass reads the line and doubts some places. The second reads it again with those
masked, so that sound and context speak without the pull of the written character.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

import numpy as np

from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.pinyin import Floats
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.doubts import Doubt, Lead
from asrfix.models.phonetic_bert.glances import Passed, changed
from asrfix.models.phonetic_bert.heads import Judgement
from asrfix.models.phonetic_bert.inventory import Row
from asrfix.models.phonetic_bert.labels import Fate
from asrfix.models.phonetic_bert.ranking import Ranker
from asrfix.models.phonetic_bert.reader import Reader
from asrfix.models.phonetic_bert.settings import Decoding
from asrfix.models.phonetic_bert.verdicts import Dispute, Outcome, deliberate
from asrfix.models.proposals import Choices, Proposal, Tunable
from asrfix.tasks import Task
from asrfix.text.alignment import Tokens
from asrfix.text.windows import windows

# Places masked in one row lie further apart than this, so each keeps its nearest context.
_MASK_DISTANCE = 6
# The second pass sees the first pass's changes elsewhere in the line, if they are this likely.
_TRUSTED = np.log(0.6)
# The output layer is costly, so it skips tokens that the duration head keeps this surely. The
# bar is high because that head overlooks some errors that the output layer is certain of.
_SURELY_KEPT = np.log(0.998)
# A weak recogniser strays further from the sound, and is more often wrong. A cost is what a
# change pays beyond a homophone's affinity.
_SOUND_WEIGHTS, _COSTS, _HOMOPHONE_AFFINITY = (0.34, 0.17, 0.0), (0.6, 0.0, -0.6), 9.1


class Brief(NamedTuple):
    """What else is known about a line: leads, and the text around it for the second pass."""

    leads: Sequence[Lead] = ()
    before: Tokens = ()
    after: Tokens = ()


class Findings(NamedTuple):
    """A line's doubts, in order of place."""

    doubts: list[Doubt]
    passed: Passed


@dataclass(frozen=True, eq=False)
class _FirstRow(Row):
    text: Tokens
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

    def with_weights(self, **changes: Any) -> "TwoPasses":
        return TwoPasses(self.reader, self.lexicon, self.weights.model_copy(update=changes))

    def findings(self, lines: Sequence[Tokens]) -> list[list[Doubt]]:
        return self.reader.in_batches(lambda batch: [d for d, _ in self.read(batch)], lines)

    def weigh(self, line: Tokens, found: list[Doubt], weights: Decoding) -> list[Proposal]:
        return list(replace(self.ranker, weights=weights).rank(line, found)) if found else []

    def disputes(self, lines: Sequence[Tokens]) -> list[list[Dispute]]:
        """The doubtful stretches of each line of a batch."""
        return [
            [
                Dispute(line, [(next(windows(len(line))), passed)], contest, self.ranker)
                for contest in self.ranker.contests(line, doubts)
            ]
            for line, (doubts, passed) in zip(lines, self.read(lines), strict=True)
        ]

    def offers(self, task: Task) -> Iterator[list[dict[str, float]]]:
        yield [
            {"sound": sound, "substitution_cost": round(cost + _HOMOPHONE_AFFINITY * sound, 2)}
            for sound, cost in product(_SOUND_WEIGHTS, _COSTS)
        ]
        # The other weights were fitted to recognisers already.
        if task != "asr":
            yield from super().offers(task)

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        return self.concluded(self._deliberated(lines))

    def concluded(self, outcomes: Sequence[Outcome]) -> list[list[Proposal]]:
        """Each line's proposals, with those of its sequels."""
        later = iter(self._deliberated([s.text for _, sequels in outcomes for s in sequels]))
        return [
            [*proposals, *(p for sequel in sequels for p in sequel.placed(next(later).proposals))]
            for proposals, sequels in outcomes
        ]

    def _deliberated(self, lines: Sequence[Tokens]) -> list[Outcome]:
        return self.reader.in_batches(lambda b: deliberate(self.reader, self.disputes(b)), lines)

    def read(
        self, lines: Sequence[Tokens], briefs: Sequence[Brief] = (), remember: bool = True
    ) -> list[Findings]:
        """A memory takes 74 kB a token, so `remember` only a batch at a time."""
        briefs, remember = briefs or [Brief()] * len(lines), remember and self.weights.focus > 0
        rows = list(map(self._first_row, lines, briefs))
        first = self.reader.read(rows, self._first_pass, remember=remember)
        masked_rows = [
            self._masked_row(i, findings, briefs[i], group)
            for i, findings in enumerate(first)
            for group in self._mask_groups(findings, briefs[i])
        ]
        latest = [{doubt.place: doubt for doubt in doubts} for doubts, _ in first]
        second = self.reader.read(masked_rows, self._second_pass, only_masks=True)
        for row, doubts in zip(masked_rows, second, strict=True):
            latest[row.line].update((doubt.place, doubt) for doubt in doubts)
        return [
            Findings([doubts[place] for place in sorted(doubts)], passed)
            for doubts, (_, passed) in zip(latest, first, strict=True)
        ]

    def _first_row(self, line: Tokens, brief: Brief) -> _FirstRow:
        row = self._inventory.row(line, line)
        led: dict[int, list[int]] = {}
        for place, text, _ in brief.leads:
            outcome = self.sounds.index.get(text) if text else len(self._characters)
            led.setdefault(place, []).extend([] if outcome is None else [outcome])
        return _FirstRow(row.tokens, row.heard, None, line, led)

    def _outcomes(self, judged: Judgement) -> Floats:
        """[position, outcome] log-probabilities: every character, and last of all nothing."""
        present = np.logaddexp(judged.fates[:, [Fate.KEPT]], judged.fates[:, [Fate.REPLACED]])
        characters = self.reader.characters(judged) + present
        return np.hstack([characters, judged.fates[:, [Fate.DELETED]]])

    def _first_pass(self, rows: Sequence[_FirstRow], judged: Judgement) -> list[Findings]:
        length, least, focus = len(rows[0]), self.weights.least_doubt, self.weights.focus
        doubts: list[list[Doubt]] = [[] for _ in rows]
        unsure = judged.fates[:, Fate.KEPT] < _SURELY_KEPT
        gaping = judged.gaps > np.log(self.weights.gap_doubt)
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
        keeping = judged.fates[:, Fate.KEPT].reshape(len(rows), -1)[:, 1:-1]
        return [
            Findings(doubts[i], Passed(row.text, kept, judged.memory, i * length, focus))
            for i, (row, kept) in enumerate(zip(rows, keeping, strict=True))
        ]

    def _is_open(self, line: Tokens, doubt: Doubt) -> bool:
        """Whether a second pass could change what becomes of a doubt."""
        if doubt.is_gap:
            return doubt.strength >= self.weights.gap_doubt
        if doubt.strength < self.weights.second_pass_doubt:
            return False
        low, high = self.weights.second_pass_between
        return bool(low < self.ranker.odds(line, doubt)[1:].max() < high)

    def _mask_groups(self, findings: Findings, brief: Brief) -> list[list[Doubt]]:
        """A glance for each open or urgent doubt, or else a few rows, the strongest first."""
        urgent = {lead.place for lead in brief.leads if lead.urgent}
        text = findings.passed.text
        strong = [d for d in findings.doubts if d.place in urgent or self._is_open(text, d)]
        if findings.passed.memory:
            return [[doubt] for doubt in strong]
        groups: list[list[Doubt]] = [[] for _ in range(self.weights.second_pass_rows)]
        for doubt in sorted(strong, key=attrgetter("strength"), reverse=True):
            for group in groups:
                if all(abs(doubt.place - other.place) > _MASK_DISTANCE for other in group):
                    group.append(doubt)
                    break
        return [sorted(group, key=attrgetter("place")) for group in groups if group]

    def _masked_row(
        self, number: int, findings: Findings, brief: Brief, masked: list[Doubt]
    ) -> _MaskedRow:
        doubts, passed = findings
        trusted = {
            doubt.place: self.ranker.outcomes[doubt.options[doubt.first.argmax()]]
            for doubt in doubts
            if doubt not in masked and doubt.first.max() > _TRUSTED
        }
        masks = {doubt.place: MASK for doubt in masked}
        span = passed.span(masks)
        shown, heard = (changed(passed.text, c, span) for c in (trusted | masks, trusted))
        before = [*brief.before, "，"] if brief.before else []
        after = ["，", *brief.after] if brief.after else []
        sides = ([*before, *(side.get(p, "") for p in shown), *after] for side in (shown, heard))
        row = passed.row(self._inventory, span, *sides)
        return _MaskedRow(row.tokens, row.heard, row.recall, number, masked)

    def _second_pass(self, rows: Sequence[_MaskedRow], judged: Judgement) -> list[list[Doubt]]:
        outcomes = iter(self._outcomes(judged))
        return [[doubt.seen_again(next(outcomes)) for doubt in row.masked] for row in rows]
