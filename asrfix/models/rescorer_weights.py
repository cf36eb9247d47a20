"""The rescorer's weights, as a model folder stores them."""

from pydantic import Field, FiniteFloat

from asrfix.settings import Settings


def source_of(feature: str) -> str:
    return feature.partition(".")[0]


class Weights(Settings):
    """By feature, what it adds to the log-odds against keeping: of a candidate, and of none."""

    candidate: dict[str, FiniteFloat] = Field(default_factory=dict)
    none: dict[str, FiniteFloat] = Field(default_factory=dict)


class RescorerWeights(Settings):
    """`pruning` weighs the cheap features, and `final` all features of what survives."""

    pruning: Weights = Weights()
    final: Weights = Weights()

    def completed_by(self, other: "RescorerWeights") -> "RescorerWeights":
        """Take the other's weights for the sources that these say nothing of."""
        own = {source_of(name) for _, stage in self for _, table in stage for name in table}
        stages = self.model_dump()
        for stage, weights in other:
            for part, table in weights:
                stages[stage][part] |= {n: w for n, w in table.items() if source_of(n) not in own}
        return RescorerWeights.model_validate(stages)


# An architecture that gives its own confidences keeps them, with nothing left for "none".
_OWN = Weights(candidate={"proposer.log_odds": 1.0}, none={"proposer.proposed": -30.0})
PROPOSER_WEIGHTS = RescorerWeights(pruning=_OWN, final=_OWN)
