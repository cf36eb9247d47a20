"""FASPell: a masked language model proposes, and confidence and similarity together decide.

The publication draws its boundaries by hand. Here they are straight lines, fitted on dev.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from asrfix.lang.zh.dictionary import listed_readings
from asrfix.models.base import BuildInputs
from asrfix.models.baselines.speller import Speller
from asrfix.models.batching import in_batches
from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.models.proposals import Choices, Proposer, Tunable
from asrfix.settings import Settings
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal

_CANDIDATES, _LEAST_CONFIDENCE = 5, 0.002


class Boundary(Settings):
    """What is added to a candidate's log-odds, for each unit by which it differs or ranks lower."""

    sound: float = -4.0
    shape: float = -1.0
    rank: float = 0.0
    offset: float = 2.0


class FASPellSettings(MaskedLMSettings):
    decoding: Boundary = Boundary()


class Candidate(NamedTuple):
    position: int
    character: str
    log_odds: float
    rank: int
    sound: float
    alike: bool


def _sound_distance(first: str, second: str) -> float:
    readings = ((a, b) for a in listed_readings(first) for b in listed_readings(second))
    return min((Levenshtein.normalized_distance(a, b) for a, b in readings), default=1.0)


class FASPell(Speller):
    settings_class = FASPellSettings

    @classmethod
    def tables_from(cls, build_inputs: BuildInputs) -> dict[str, Any]:
        return {"shapes": build_inputs.confusion_tables("FASPell")["shapes"]}

    def predict(self, lines: Sequence[Tokens]) -> tuple[Tensor, None]:
        return self.word_logits(self.transform(self.encode(lines).hidden)), None

    def proposer(self) -> Proposer:
        return _Filter(self, self.settings.decoding)


@dataclass(frozen=True)
class _Filter(Tunable):
    model: FASPell
    weights: Boundary
    choices: ClassVar[Choices] = {
        "offset": (0.0, 1.0, 2.0, 3.0, 4.0),
        "sound": (-1.0, -2.0, -4.0, -7.0),
        "shape": (0.0, -1.0, -2.0, -4.0),
        "rank": (0.0, -0.5, -1.0),
    }

    def findings(self, lines: Sequence[Tokens]) -> list[list[Candidate]]:
        return in_batches(lambda batch: map(list, self._candidates(batch)), lines)

    @torch.inference_mode()
    def _candidates(self, lines: Sequence[Tokens]) -> Iterator[Iterator[Candidate]]:
        top = self.model.predict(lines)[0][:, 1:].softmax(dim=2).topk(_CANDIDATES)
        return map(self._of_line, lines, top.values.tolist(), top.indices.tolist())

    def _of_line(
        self, line: Tokens, chances: list[list[float]], ids: list[list[int]]
    ) -> Iterator[Candidate]:
        lexis, shapes = self.model.lexis, self.model.tables["shapes"]
        for i, old in enumerate(line):
            for rank, (chance, number) in enumerate(zip(chances[i], ids[i], strict=True)):
                if chance >= _LEAST_CONFIDENCE and lexis.index.get(old, number) != number:
                    new, odds = lexis.words[number], math.log(chance / (1.0001 - chance))
                    alike = new in shapes.get(old, "")
                    yield Candidate(i, new, odds, rank, _sound_distance(old, new), alike)

    def weigh(self, line: Tokens, found: list[Candidate], weights: Boundary) -> list[Proposal]:
        proposals = []
        for i, new, odds, rank, sound, alike in found:
            # A candidate need only pass one boundary, that of sound or that of shape.
            odds += max(weights.sound * sound, weights.shape if alike else -math.inf)
            odds += weights.offset + weights.rank * rank
            proposals.append(Proposal(i, i + 1, [new], 1 / (1 + math.exp(-odds))))
        return proposals
