"""The rescorer's likelihood, and the weights that maximise it."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from asrfix.models.rescorer_weights import HiddenUnit, Weights, source_of
from asrfix.sources.base import Features

# The pull towards the starting weights, which are all that a small set can rely on.
_L2_WEIGHT = 3.0
_HIDDEN_L2_WEIGHT, _HIDDEN_STEPS = 80.0, 120


class Example(NamedTuple):
    """A confusion set: each candidate's features, and how many errors it would remove.

    `overlooked` is the probability that an error still stands in the reference.
    """

    rows: list[Features]
    gains: list[int]
    weight: float
    overlooked: float = 0.0

    def truths(self) -> list[float]:
        """The reference's likelihood if keeping is right, if nothing is, and for each candidate."""
        best = max(self.gains)
        if best <= 0 and self.gains[0] < 0:
            return [1, *[self.overlooked] * (len(self.gains) + 1)]
        return [0, best <= 0, *(0 < gain == best for gain in self.gains)]


class _Likelihood:
    """Examples as arrays. Scores are [row, 2]: a candidate's, and that of none if it is first."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.rows = [row for example in examples for row in example.rows]
        self.names = sorted({name for row in self.rows for name in row})
        features = _matrix(self.rows, {name: i for i, name in enumerate(self.names)})
        # Features of every size are pulled alike, and a rare one no harder than a common one.
        self.present = (features != 0).sum(axis=0) + 1
        self.scale = np.sqrt(features.power(2).sum(axis=0) / self.present) + 0.1
        self.features = (features / self.scale).tocsr()
        sizes = np.array([len(example.rows) for example in examples])
        self._firsts, self._owner = np.cumsum(sizes) - sizes, np.repeat(range(len(sizes)), sizes)
        truths = [example.truths() for example in examples]
        self._keep_true, self._none_true = np.array([truth[:2] for truth in truths]).T
        self._row_true = np.array([each for truth in truths for each in truth[2:]])
        self._weights = np.array([example.weight for example in examples])

    def linear(self, weights: Weights) -> NDArray:
        """[feature, 2], for the scaled features."""
        tables = weights.candidate, weights.none
        return np.array([[t.get(n, 0.0) for t in tables] for n in self.names]) * self.scale[:, None]

    def loss(self, scores: NDArray) -> tuple[float, NDArray]:
        """The negative log-likelihood, and its gradient."""
        firsts, owner, weights = self._firsts, self._owner, self._weights
        odds, none = (np.exp(s.clip(-60, 60)) for s in (scores[:, 0], scores[firsts, 1]))
        total = 1 + none + np.add.reduceat(odds, firsts)
        true = self._keep_true + none * self._none_true
        true += np.add.reduceat(odds * self._row_true, firsts)
        errors = np.zeros_like(scores)
        errors[:, 0] = weights[owner] * odds * (1 / total[owner] - self._row_true / true[owner])
        errors[firsts, 1] = weights * none * (1 / total - self._none_true / true)
        return weights @ np.log(total / true), errors


def _matrix(rows: Sequence[Features], columns: dict[str, int]) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, rows)])
    indices = np.fromiter((columns[name] for row in rows for name in row), np.int32, ends[-1])
    values = np.fromiter((value for row in rows for value in row.values()), float, ends[-1])
    return sparse.csr_array((values, indices, ends), (len(rows), len(columns)))


def _minimum(
    loss: Callable[[NDArray], tuple[float, NDArray]],
    start: NDArray,
    step: NDArray,
    l2_weight: float,
    most_steps: int = 10_000,
) -> NDArray:
    """`step` scales each value's moves, and holds it still if zero."""

    def penalised(moves: NDArray) -> tuple[float, NDArray]:
        values = start + moves.reshape(start.shape) * step
        value, gradient = loss(values)
        value += l2_weight * np.sum(values**2) / 2
        return value, ((gradient + l2_weight * values) * step).ravel()

    options = {"ftol": 1e-6, "maxcor": 30, "maxiter": most_steps}
    best = minimize(penalised, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options)
    values: NDArray = start + best.x.reshape(start.shape) * step
    return values


def fitted_weights(
    examples: Sequence[Example], start: Weights, only: Collection[str] = ()
) -> Weights:
    """The likeliest linear weights, pulled towards `start`. `only` names the sources to fit."""
    if not examples:
        return start
    data = _Likelihood(examples)
    prior, features = data.linear(start), data.features
    fixed = features @ prior + start.hidden_scores(data.rows)
    free = np.array([not only or source_of(name) in only for name in data.names])

    def loss(moved: NDArray) -> tuple[float, NDArray]:
        value, errors = data.loss(fixed + features @ moved)
        return value, features.T @ errors

    # Steps are scaled by each weight's curvature, or rare features would take long to settle.
    step = (free / np.sqrt(data.present / 10 + _L2_WEIGHT))[:, None]
    best = (prior + _minimum(loss, np.zeros_like(prior), step, _L2_WEIGHT)) / data.scale[:, None]
    candidate, none = (
        {name: round(w, 3) for name, w, f in zip(data.names, column, free, strict=True) if f}
        for column in best.T.tolist()
    )
    return Weights(
        candidate=start.candidate | candidate, none=start.none | none, hidden=start.hidden
    )


def with_hidden_layer(examples: Sequence[Example], linear: Weights, units: int) -> Weights:
    """Fit hidden units to what the linear weights get wrong. Those stay usable without them."""
    if not (examples and units):
        return linear
    data = _Likelihood(examples)
    fixed, features = data.features @ data.linear(linear), data.features.astype(np.float32)
    mean, by_feature = features.mean(axis=0), features.T.tocsr()

    def loss(values: NDArray) -> tuple[float, NDArray]:
        inputs, bias, outputs = values[:-3].astype(np.float32), values[-3], values[-2:]
        active = np.maximum(features @ inputs + (bias - mean @ inputs).astype(np.float32), 0)
        value, errors = data.loss(fixed + active @ outputs.T)
        blame = (errors @ outputs).astype(np.float32) * (active > 0)
        total = blame.sum(axis=0)
        of_inputs = by_feature @ blame - np.outer(mean, total)
        return value, np.vstack([of_inputs, total, errors.T @ active])

    start = np.random.default_rng(0).normal(0, 0.05, (len(data.names) + 3, units))
    step = 1 / np.sqrt(np.r_[data.present, [len(data.rows)] * 3] / 100 + _HIDDEN_L2_WEIGHT)
    best = _minimum(loss, start, step[:, None], _HIDDEN_L2_WEIGHT, _HIDDEN_STEPS)
    best[-3] -= mean @ best[:-3]
    best[:-3] /= data.scale[:, None]
    hidden = [
        HiddenUnit(
            inputs={name: w for name, w in zip(data.names, inputs, strict=True) if w},
            bias=bias,
            candidate=candidate,
            none=none,
        )
        for *inputs, bias, candidate, none in best.T.round(3).tolist()
        if candidate or none
    ]
    return Weights(candidate=linear.candidate, none=linear.none, hidden=hidden)
