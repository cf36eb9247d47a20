"""Fit a verdict's weights to disputes whose references are known."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp

from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.decoding import TwoPasses
from asrfix.models.phonetic_bert.glances import changed
from asrfix.models.phonetic_bert.ranking import Reading
from asrfix.models.phonetic_bert.reader import Reader
from asrfix.models.phonetic_bert.settings import BertSettings, Signs, Verdict
from asrfix.models.phonetic_bert.verdicts import Dispute, Hearing, hear, settle
from asrfix.models.proposals import Proposal, Proposing
from asrfix.tasks import Goal
from asrfix.text.alignment import Tokens
from asrfix.text.view import tokenise
from asrfix.text.windows import WINDOW
from asrfix.training.validation import DevSets, validate_model

# Of the pull towards the starting weights, which is all that a small dev set can rely on.
_STIFFNESS = 3.0
_ODDS_FACTORS = (0.5, 0.7, 0.85, 1.0, 1.2, 1.4, 2.0)
Heard = list[tuple[Dispute, Hearing]]


class Lesson(NamedTuple):
    """Each contender's signs, and how many errors it would remove."""

    signs: list[Signs]
    gains: list[int]

    @classmethod
    def of(cls, dispute: Dispute, hearing: Hearing, reference: Tokens) -> "Lesson":
        def errors(reading: Reading) -> int:
            places = (doubt.place for doubt in dispute.contest.stretch)
            texts = changed(dispute.line, dict(zip(places, reading, strict=True)))
            return Levenshtein.distance(list(texts.values()), reference)

        before = errors(dispute.contest.written)
        return cls(list(hearing.values()), [before - errors(reading) for reading in hearing])

    def truths(self) -> list[bool]:
        """Whether what is written is right, whether nothing is, and whether each reading is."""
        best = max(self.gains)
        written = best <= 0 and 2 * sum(gain < 0 for gain in self.gains) > len(self.gains)
        return [written, best <= 0 and not written, *(0 < gain == best for gain in self.gains)]


def fitted(lessons: Sequence[Lesson], start: Verdict) -> Verdict:
    """The likeliest weights, pulled towards those of `start`."""
    if not lessons:
        return start
    names = sorted({name for lesson in lessons for signs in lesson.signs for name in signs})
    shape = (len(lessons), max(len(lesson.signs) for lesson in lessons) + 2)
    values, possible, true = np.zeros((*shape, 2, len(names))), *np.zeros((2, *shape), bool)
    for i, lesson in enumerate(lessons):
        rows, end = [[s.get(n, 0.0) for n in names] for s in lesson.signs], len(lesson.signs) + 2
        values[i, 1, 0], values[i, 2:end, 1] = rows[0], rows
        possible[i, :end], true[i, :end] = True, lesson.truths()
    # Signs of every size are pulled alike.
    scale = np.tile(np.sqrt(np.square(values[:, 2, 1]).mean(axis=0)) + 0.1, 2)
    features = values.reshape(*shape, -1) / scale
    prior = scale * [part.get(name, 0.0) for part in (start.neither, start.right) for name in names]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        believed = log_softmax(np.where(possible, features @ weights, -np.inf), axis=1)
        of_truth = np.where(true, believed, -np.inf)
        likelihood = logsumexp(of_truth, axis=1, keepdims=True)
        errors, moved = np.exp(believed) - np.exp(of_truth - likelihood), weights - prior
        total = _STIFFNESS * moved @ moved / 2 - likelihood.sum()
        return total, np.tensordot(errors, features, 2) + _STIFFNESS * moved

    best = minimize(loss, prior, jac=True, method="L-BFGS-B").x / scale
    neither, right = (dict(zip(names, p.tolist(), strict=True)) for p in np.split(best.round(3), 2))
    update = {"neither": start.neither | neither, "right": start.right | right}
    return start.model_copy(update=update)


def heard_in(reader: Reader, disputes: list[list[Dispute]]) -> list[Heard]:
    """Each line's disputes with their hearings, and without the first pass's bulky memory."""
    hearings = iter(hear(reader, list(chain(*disputes))))
    return [[(d._replace(passed=()), h) for d in ds if (h := next(hearings))] for ds in disputes]


def with_verdict(model: TwoPasses, sets: DevSets, goal: Goal) -> TwoPasses:
    """Fit the weights, and then the odds that score best within the harm allowed."""
    if not model.weights.verdict:
        shipped = BertSettings(**ModelFolder.open("zh").config.settings)
        model = model.with_weights(**dict(shipped.decoding))
    known: dict[Tokens, Heard] = {}

    def heard(lines: Sequence[Tokens]) -> list[Heard]:
        new = [line for line in dict.fromkeys(map(tuple, lines)) if line not in known]
        found = model.reader.in_batches(lambda b: heard_in(model.reader, model.disputes(b)), new)
        known.update(zip(new, found, strict=True))
        return [known[tuple(line)] for line in lines]

    pairs = [(tokenise(i.hypothesis), tokenise(i.reference)) for i in chain(*sets.values())]
    # The reference of a longer line cannot be cut to match its windows.
    pairs = [pair for pair in pairs if 0 < len(pair[0]) <= WINDOW]
    of_lines = zip(heard([line for line, _ in pairs]), pairs, strict=True)
    lessons = [Lesson.of(*each, meant) for of_line, (_, meant) in of_lines for each in of_line]
    assert model.weights.verdict, "the shipped model has one"
    verdict, usual = fitted(lessons, model.weights.verdict), Verdict()

    def with_odds(factor: float) -> TwoPasses:
        odds = {key: round(factor * getattr(usual, key), 2) for key in ("least_odds", "caution")}
        return model.with_weights(verdict=verdict.model_copy(update=odds))

    def merit(rival: TwoPasses) -> float:
        def settled(of_line: Heard) -> list[Proposal]:
            return [p for d, h in of_line for p in settle(d._replace(ranker=rival.ranker), h)[0]]

        proposer = Proposing(lambda lines: list(map(settled, heard(lines))))
        return validate_model(proposer, sets, goal).merit

    return max(map(with_odds, _ODDS_FACTORS), key=merit)
