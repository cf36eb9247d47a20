"""Fit a model's decoding weights to its task or recogniser, on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any

from asrfix.correct.corrector import Corrector
from asrfix.formats.blocks import Input
from asrfix.formats.decode_folder import has_lists
from asrfix.formats.nbest import NBest
from asrfix.formats.readers import read_blocks
from asrfix.formats.tables import read_table
from asrfix.models.phonetic_bert.decoding import TwoPasses
from asrfix.models.proposals import Proposal, Tunable
from asrfix.scoring.score import score
from asrfix.sources.mandarin import MandarinJudge
from asrfix.tasks import Goal
from asrfix.text.alignment import Tokens
from asrfix.training.config import Dev
from asrfix.training.validation import DevSets, Validation, validate_model

# The points of WERR, or of a task's score, that a setting must gain to be believed.
_MARGIN, _TASK_MARGIN = 1.0, 0.15
_TRUSTS = (0.6, 0.35, 0.15)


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
    best = _Remembering(model, model.weights)
    dev, margin = validate_model(best, sets, goal), _MARGIN if goal.task == "asr" else _TASK_MARGIN
    for offers in model.offers(goal.task):
        start, to_beat = best.weights, dev.merit + margin
        for weights in (start.model_copy(update=changes) for changes in offers):
            rival = replace(best, weights=weights)
            if weights != start and (result := validate_model(rival, sets, goal)).merit > to_beat:
                best, dev, to_beat = rival, result, result.merit
    return best.weights, dev


def tuned_trust(model: TwoPasses, threshold: float, config: Dev) -> float:
    """The weight of the recogniser's scores, from the dev folders that have n-best lists."""
    rows: list[tuple[NBest, str]] = []
    for folder in filter(has_lists, config.pairs):
        references = read_table(folder / "ref")
        found = (row for block in read_blocks(Input(folder)) for row in block.transcripts)
        rows += [(r.nbest, references[r.id].text) for r in found if r.nbest and r.id in references]
    if not rows:
        return model.ranker.weights.recogniser
    lists, meant = zip(*Random(0).sample(rows, min(len(rows), config.sample_lines)), strict=True)

    def merit(trust: float) -> tuple[bool, float]:
        trusting = model.with_weights(recogniser=trust)
        corrector = Corrector(
            trusting, threshold, "zh", None, partial(MandarinJudge, trusting), True
        )
        texts = [result.text for result in corrector.correct_many(lists)]
        gain = score(meant, texts, [each.texts[0] for each in lists]).comparison
        assert gain, "a baseline was given"
        # Lists earn their gain by changing more, so they get twice the room.
        return (gain.harm or 0) <= 200 * config.max_harm, gain.werr or 0

    return max(_TRUSTS, key=merit)
