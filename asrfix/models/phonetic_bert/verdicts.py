"""Settle each doubtful stretch: reread its best readings, and weigh all the signs."""

import math
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

import numpy as np

from asrfix.models.phonetic_bert.glances import Passed
from asrfix.models.phonetic_bert.heads import log_softmax
from asrfix.models.phonetic_bert.ranking import Contest, Ranker, Reading
from asrfix.models.phonetic_bert.reader import Reader
from asrfix.models.phonetic_bert.rereading import Trial, reread
from asrfix.models.phonetic_bert.sequels import Sequel
from asrfix.models.phonetic_bert.settings import Signs, Verdict
from asrfix.models.phonetic_bert.signs import plain_signs, reread_signs
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.text.windows import Window


class Dispute(NamedTuple):
    """`passed` holds the first pass over each window of the line."""

    line: Tokens
    passed: Sequence[tuple[Window, Passed]]
    contest: Contest
    ranker: Ranker


# The readings that still have a chance, best first, and the signs of each.
Hearing = dict[Reading, Signs]


def _contenders(contest: Contest, verdict: Verdict) -> list[Reading]:
    scores = contest.scores
    best = max(scores.values())
    least = max(best - verdict.behind_best, -verdict.behind_written)
    likely = (r for r in scores if r != contest.written and scores[r] > least)
    return nlargest(verdict.readings, likely, key=scores.__getitem__)


def _trial(dispute: Dispute, reading: Reading) -> Trial:
    stretch = dispute.contest.stretch
    window, passed = next(pair for pair in dispute.passed if stretch[0].place // 2 in pair[0].owned)
    places = zip(stretch, dispute.contest.written, reading, strict=True)
    changes = {doubt.place - 2 * window.start: new for doubt, old, new in places if old != new}
    return Trial(passed, changes)


def hear(reader: Reader, disputes: Sequence[Dispute]) -> list[Hearing]:
    hearings: list[Hearing] = [{} for _ in disputes]
    waiting: list[tuple[Signs, Trial]] = []
    for hearing, dispute in zip(hearings, disputes, strict=True):
        line, _, contest, ranker = dispute
        if verdict := ranker.weights.verdict:
            contenders = _contenders(contest, verdict)
            for reading in contenders:
                signs = hearing[reading] = plain_signs(line, contest, reading, ranker)
                if contenders[1:] or contest.scores[reading] < verdict.sure:
                    waiting.append((signs, _trial(dispute, reading)))
                else:
                    signs |= reread_signs(_trial(dispute, reading), {})
    afters = reread(reader, [trial for _, trial in waiting])
    for (signs, trial), after in zip(waiting, afters, strict=True):
        signs |= reread_signs(trial, after)
    return hearings


def _sum(weights: Signs, signs: Signs) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in signs.items())


def _is_slip(contest: Contest, hearing: Hearing, verdict: Verdict) -> bool:
    reading, signs = next(iter(hearing.items()))
    return contest.scores[reading] > verdict.slip and not {"replaced", "dropped"} & signs.keys()


def settle(dispute: Dispute, hearing: Hearing) -> tuple[list[Proposal], int]:
    """Return the changes and, if they leave a neighbour in doubt, the reach of their sequel.

    Three things may be so: what is written is right, a reading is, or neither.
    """
    line, _, contest, ranker = dispute
    verdict = ranker.weights.verdict
    if not verdict or (hearing and _is_slip(contest, hearing, verdict)):
        return list(ranker.settle(line, contest)), 0
    if not (signs := list(hearing.values())):
        return [], 0
    scores = [0.0, _sum(verdict.neither, signs[0]), *(_sum(verdict.right, s) for s in signs)]
    written, _, *chances = np.exp(log_softmax(np.array(scores))).tolist()
    best = signs[chances.index(max(chances))]
    # Spoiling a right line is worse than adding to the errors of a wrong one.
    stretched = ranker.stretched(line)
    risk = math.exp(best["rest"] / stretched) * stretched**ranker.weights.length_power
    odds = verdict.least_odds + verdict.caution * risk
    if max(chances) < max(odds * written, verdict.least_chance):
        return [], 0
    proposals = contest.proposals(dict(zip(hearing, chances, strict=True)), 0.0)
    return list(proposals), verdict.reach * (best["neighbour"] < verdict.uneasy)


class Outcome(NamedTuple):
    proposals: list[Proposal]
    sequels: list[Sequel]


def deliberate(reader: Reader, disputes: Sequence[Sequence[Dispute]]) -> list[Outcome]:
    """Settle the disputes of each line."""
    hearings, outcomes = iter(hear(reader, list(chain(*disputes)))), []
    for of_line in disputes:
        made: list[Proposal] = []
        uneasy = []
        for dispute in of_line:
            own, reach = settle(dispute, next(hearings))
            made += own
            if reach:
                uneasy.append((dispute.line, own[0].start, own[-1].end, reach))
        sequels = [Sequel.of(line, made, *where) for line, *where in uneasy]
        outcomes.append(Outcome(made, [sequel for sequel in sequels if sequel.places]))
    return outcomes
