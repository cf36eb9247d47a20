"""Fit the default architecture's decoding weights to a recogniser, on dev."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from random import Random

from asrfix.evidence.mandarin import MandarinJudge
from asrfix.formats.blocks import Input
from asrfix.formats.decode_folder import has_lists
from asrfix.formats.nbest import NBest
from asrfix.formats.readers import read_blocks
from asrfix.formats.tables import read_table
from asrfix.inference.corrector import Corrector
from asrfix.models.bert.decoding import Brief, TwoPasses
from asrfix.models.bert.doubts import Doubt
from asrfix.models.bert.settings import Decoding
from asrfix.models.proposals import Proposal
from asrfix.scoring.score import score
from asrfix.text.alignment import Tokens
from asrfix.training.config import Dev
from asrfix.training.validation import DevSets, validate_model

# A weak recogniser strays further from the sound, and is more often wrong. The second figure
# of a pair is what a change costs beyond that.
_SOUND_WEIGHTS = (0.34, 0.17, 0.0)
_COSTS = (0.6, 0.0, -0.6)
_HOMOPHONE_AFFINITY = 9.1
# WERR points that a setting must gain to be believed.
_MARGIN = 1.0
_TRUSTS = (0.6, 0.35, 0.15)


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
        weights = model.ranker.weights.model_copy(update={"recogniser": trust})
        trusting = TwoPasses(model.reader, model.lexicon, weights)
        corrector = Corrector(
            trusting, threshold, "zh", None, partial(MandarinJudge, trusting), True
        )
        texts = [result.text for result in corrector.correct_many(lists)]
        gain = score(meant, texts, [each.texts[0] for each in lists]).comparison
        assert gain, "a baseline was given"
        # Lists earn their gain by changing more, so they get twice the room.
        return (gain.harm or 0) <= 200 * config.max_harm, gain.werr or 0

    return max(_TRUSTS, key=merit)
