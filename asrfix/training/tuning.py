"""Choose the `decoding` weights of the editor or FASPell, by the task's own score on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from asrfix.correct.corrector import Corrector
from asrfix.models.proposals import Tunable
from asrfix.tasks import Goal
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal
from asrfix.training.validation import DevSets, Validation, validate_model

# The points of WERR, or of a task's score, that a setting must gain to be believed.
_MARGIN, _TASK_MARGIN = 1.0, 0.15


@dataclass(frozen=True)
class _Remembering:
    """Reading does not depend on the weights, so each line is read once."""

    model: Tunable
    weights: Any
    found: dict[Tokens, Any] = field(default_factory=dict)

    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        new = [line for line in dict.fromkeys(map(tuple, lines)) if line not in self.found]
        self.found.update(zip(new, self.model.findings(new), strict=True))
        return [self.model.weigh(line, self.found[tuple(line)], self.weights) for line in lines]


def tuned_decoding(model: Tunable, sets: DevSets, goal: Goal) -> tuple[Any, Validation]:
    def validated(proposer: _Remembering) -> Validation:
        return validate_model(Corrector(proposer, 0.0, goal.lang, task=goal.task), sets, goal)

    best = _Remembering(model, model.weights)
    dev, margin = validated(best), _MARGIN if goal.task == "asr" else _TASK_MARGIN
    for offers in model.offers():
        start, to_beat = best.weights, dev.dev_score + margin
        for weights in (start.model_copy(update=changes) for changes in offers):
            other = replace(best, weights=weights)
            if weights != start and (result := validated(other)).dev_score > to_beat:
                best, dev, to_beat = other, result, result.dev_score
    return best.weights, dev
