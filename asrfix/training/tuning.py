"""Fit the default architecture's decoding weights to a recogniser, on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from asrfix.models.bert.decoding import Brief, TwoPasses
from asrfix.models.bert.doubts import Doubt
from asrfix.models.bert.settings import Decoding
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.training.validation import DevSets, validate_model

# A weak recogniser strays further from the sound, and is more often wrong. The second figure
# of a pair is what a change costs beyond that.
_SOUND_WEIGHTS = (0.34, 0.17, 0.0)
_COSTS = (0.6, 0.0, -0.6)
_HOMOPHONE_AFFINITY = 9.1
# WERR points that a setting must gain to be believed.
_MARGIN = 1.0


@dataclass(frozen=True)
class _Remembering:
    """The passes do not depend on the weights, so each line is read once."""

    model: TwoPasses
    weights: Decoding
    doubts: dict[Tokens, list[Doubt]] = field(default_factory=dict)

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        new = [line for line in dict.fromkeys(map(tuple, lines)) if line not in self.doubts]
        for line, (doubts, _) in zip(new, self.model.read(new, [Brief()] * len(new)), strict=True):
            self.doubts[line] = doubts
        ranker = replace(self.model.ranker, weights=self.weights)
        return [list(ranker.rank(line, self.doubts[tuple(line)])) for line in lines]


def tuned_decoding(model: TwoPasses, sets: DevSets, max_harm: float) -> Decoding:
    first = _Remembering(model, model.ranker.weights)
    best, to_beat = first.weights, validate_model(first, sets, max_harm).werr + _MARGIN
    for sound, cost in product(_SOUND_WEIGHTS, _COSTS):
        changes = {
            "sound": sound,
            "substitution_cost": round(cost + _HOMOPHONE_AFFINITY * sound, 2),
        }
        weights = first.weights.model_copy(update=changes)
        if (werr := validate_model(replace(first, weights=weights), sets, max_harm).werr) > to_beat:
            best, to_beat = weights, werr
    return best
