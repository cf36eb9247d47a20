"""The rescorer's weights, as a model folder stores them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat

from asrfix.settings import Settings, Share


def source_of(feature: str) -> str:
    return feature.partition(".")[0]


class HiddenUnit(Settings):
    """A rectified sum of features, and what each unit of it adds to the log-odds."""

    inputs: dict[str, FiniteFloat]
    bias: FiniteFloat
    candidate: FiniteFloat
    none: FiniteFloat


class Weights(Settings):
    """By feature, what it adds to the log-odds against keeping: of a candidate, and of none."""

    candidate: dict[str, FiniteFloat] = Field(default_factory=dict)
    none: dict[str, FiniteFloat] = Field(default_factory=dict)
    hidden: list[HiddenUnit] = Field(default_factory=list)

    @cached_property
    def _layer(self) -> tuple[dict[str, int], NDArray, NDArray, NDArray]:
        """The inputs' last row is zero, for the features that no unit reads."""
        names = sorted({name for unit in self.hidden for name in unit.inputs})
        inputs = [[unit.inputs.get(name, 0.0) for unit in self.hidden] for name in [*names, ""]]
        rest = np.array([(unit.bias, unit.candidate, unit.none) for unit in self.hidden])
        return {name: i for i, name in enumerate(names)}, np.array(inputs), rest[:, 0], rest[:, 1:]

    def hidden_scores(self, rows: Sequence[Mapping[str, float]]) -> NDArray:
        """[row, 2]: what the hidden layer adds for the candidate, and for none."""
        scores = np.zeros((len(rows), 2))
        if self.hidden:
            index, inputs, bias, outputs = self._layer
            # Row by row, so that no result depends on its batch.
            for i, row in enumerate(rows):
                sums = list(row.values()) @ inputs[[index.get(name, -1) for name in row]]
                scores[i] = np.maximum(sums + bias, 0) @ outputs
        return scores


class RescorerWeights(Settings):
    """`pruning` weighs the cheap features, and `final` all features of what survives.

    A candidate survives, and costs further passes, if its probability reaches `pruning_threshold`.
    With `second_iteration`, a line with several errors is read again once some are mended.
    """

    pruning: Weights = Weights()
    final: Weights = Weights()
    pruning_threshold: Share = 0.04
    second_iteration: bool = False

    def completed_by(self, other: "RescorerWeights") -> "RescorerWeights":
        """Take the other's weights for the sources that these say nothing of.

        A hidden layer suits only its own linear weights, so it comes only with all that it reads.
        """
        tables = (t for stage in (self.pruning, self.final) for t in (stage.candidate, stage.none))
        own = {source_of(name) for table in tables for name in table}

        def lent(table: Mapping[str, float]) -> dict[str, float]:
            return {name: w for name, w in table.items() if source_of(name) not in own}

        def completed(mine: Weights, theirs: Weights) -> Weights:
            suits = not mine.hidden and all(lent(u.inputs) == u.inputs for u in theirs.hidden)
            return Weights(
                candidate=mine.candidate | lent(theirs.candidate),
                none=mine.none | lent(theirs.none),
                hidden=theirs.hidden if suits else mine.hidden,
            )

        return self.with_stages(
            completed(self.pruning, other.pruning), completed(self.final, other.final)
        )

    def with_stages(self, pruning: Weights, final: Weights) -> "RescorerWeights":
        return self.model_copy(update={"pruning": pruning, "final": final})


# An architecture that gives its own confidences keeps them, with nothing left for "none".
_OWN = Weights(candidate={"proposer.log_odds": 1.0}, none={"proposer.proposed": -30.0})
PROPOSER_WEIGHTS = RescorerWeights(pruning=_OWN, final=_OWN)
