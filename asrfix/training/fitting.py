"""Fit the rescorer's weights to confusion sets whose references are known."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy import sparse
from scipy.optimize import minimize

from asrfix.correct.corrector import Corrector
from asrfix.correct.rescorer import ConfusionSet, Option
from asrfix.models.rescorer_weights import RescorerWeights, Weights, source_of
from asrfix.sources.base import Features
from asrfix.text.alignment import Tokens
from asrfix.training.fit_sets import FitSet, documents

log = logging.getLogger(__name__)
# The pull towards the starting weights, which are all that a small set can rely on.
_L2_WEIGHT = 3.0


class Example(NamedTuple):
    """A confusion set: each candidate's features, and how many errors it would remove."""

    rows: list[Features]
    gains: list[int]
    weight: float

    def truths(self) -> list[bool]:
        """Whether keeping is right, whether nothing is, and whether each candidate is."""
        best = max(self.gains)
        keep = best <= 0 and self.gains[0] < 0
        return [keep, best <= 0 and not keep, *(0 < gain == best for gain in self.gains)]


@dataclass
class Examples:
    pruning: list[Example]
    final: list[Example]


def _words(tokens: Tokens) -> list[str]:
    return [token for token in tokens if token[0].isalnum()]


def gains(line: Tokens, reference: Tokens, options: Iterable[Option]) -> list[int]:
    """Punctuation does not count, and case only where a term would change nothing else."""
    meant, found = _words(reference), []

    def errors(tokens: Tokens, cased: bool) -> int:
        sides = (_words(tokens), meant)
        return Levenshtein.distance(
            *(side if cased else list(map(str.lower, side)) for side in sides)
        )

    for option in options:
        new = [
            *line[: option.candidate.start],
            *option.candidate.tokens,
            *line[option.candidate.end :],
        ]
        cased = "".join(new).lower() == "".join(line).lower() and len(new) == len(line)
        found.append(errors(line, cased) - errors(new, cased))
    return found


def labelled(
    corrector: Corrector, fit_set: FitSet
) -> Iterator[tuple[ConfusionSet, dict[Option, int]]]:
    """Run the pipeline as inference does, so that the features are the same."""
    for evidence, references in documents(fit_set):
        found = zip(
            evidence.utterances, references, corrector.confusion_sets(evidence), strict=True
        )
        for utterance, reference, sets in found:
            for each in sets:
                own = gains(utterance.view.tokens, reference, each.options)
                yield each, dict(zip(each.options, own, strict=True))


def collect(corrector: Corrector, sets: Sequence[FitSet]) -> Examples:
    examples = Examples([], [])
    for fit_set in sets:
        log.info("Reading %s", fit_set.pairs)
        for each, gain in labelled(corrector, fit_set):
            rows = [option.features for option in each.options]
            examples.pruning.append(Example(rows, list(gain.values()), fit_set.weight))
            if finalists := each.finalists:
                rows = [option.features | option.costly for option in finalists]
                examples.final.append(Example(rows, [gain[o] for o in finalists], fit_set.weight))
    return examples


def _matrix(rows: Sequence[Features], columns: dict[str, int]) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, rows)])
    indices = np.fromiter((columns[name] for row in rows for name in row), np.int32, ends[-1])
    values = np.fromiter((value for row in rows for value in row.values()), float, ends[-1])
    return sparse.csr_array((values, indices, ends), (len(rows), len(columns)))


def fitted_weights(
    examples: Sequence[Example], start: Weights, only: Collection[str] = ()
) -> Weights:
    """The likeliest weights, pulled towards `start`. `only` names the sources to fit."""
    if not examples:
        return start
    rows = [row for example in examples for row in example.rows]
    names = sorted({name for row in rows for name in row})
    features = _matrix(rows, {name: i for i, name in enumerate(names)})
    sizes = np.array([len(example.rows) for example in examples])
    firsts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    truths = [example.truths() for example in examples]
    keep_true, none_true = np.array([truth[:2] for truth in truths]).T
    row_true = np.array([each for truth in truths for each in truth[2:]])
    weights = np.array([example.weight for example in examples])
    # Features of every size are pulled alike, and a rare one no harder than a common one.
    present = (features != 0).sum(axis=0) + 1
    scale = np.sqrt(features.power(2).sum(axis=0) / present) + 0.1
    features = (features / scale).tocsr()
    of_first = features[firsts]
    prior = np.concatenate([scale * [table.get(n, 0.0) for n in names] for _, table in start])
    free = np.tile([not only or source_of(name) in only for name in names], 2)
    # Steps are scaled by each weight's curvature, or rare features would take long to settle.
    step = free / np.sqrt(np.tile(present, 2) / 10 + _L2_WEIGHT)

    def loss(moves: NDArray) -> tuple[float, NDArray]:
        moved = moves * step
        of_candidate, of_none = np.split(prior + moved, 2)
        odds, none = (
            np.exp(s.clip(-60, 60)) for s in (features @ of_candidate, of_first @ of_none)
        )
        total = 1 + none + np.add.reduceat(odds, firsts)
        true = keep_true + none * none_true + np.add.reduceat(odds * row_true, firsts)
        row_errors = weights[owner] * odds * (1 / total[owner] - row_true / true[owner])
        none_errors = weights * none * (1 / total - none_true / true)
        gradient = np.concatenate([row_errors @ features, none_errors @ of_first])
        value = weights @ np.log(total / true) + _L2_WEIGHT * moved @ moved / 2
        return value, (gradient + _L2_WEIGHT * moved) * step

    moves = minimize(
        loss,
        np.zeros_like(prior),
        jac=True,
        method="L-BFGS-B",
        options={"ftol": 1e-6, "maxcor": 30},
    ).x
    best = np.split((prior + moves * step) / np.tile(scale, 2), 2)
    return Weights(
        **{
            part: table
            | {n: round(w, 3) for n, w, f in zip(names, values.tolist(), free, strict=False) if f}
            for (part, table), values in zip(start, best, strict=True)
        }
    )


def fit_rescorer(
    corrector: Corrector, sets: Sequence[FitSet], rounds: int = 1, only: Collection[str] = ()
) -> Corrector:
    """The weights decide what is pruned, so a further round sees the sets that they really give."""
    start = corrector.weights
    for _ in range(rounds):
        examples = collect(corrector, sets)
        weights = RescorerWeights(
            pruning=fitted_weights(examples.pruning, start.pruning, only),
            final=fitted_weights(examples.final, start.final, only),
        )
        corrector = replace(corrector, weights=weights)
    return corrector
