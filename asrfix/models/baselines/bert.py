"""The BERT speller of the MaskCorrect paper: a correction head and a detection head."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeFloat
from torch import Tensor, nn

from asrfix.models.baselines.speller import Speller
from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.text.alignment import Tokens

_HEAD_WIDTH = 1024


class BertSpellerSettings(MaskedLMSettings):
    # The publication trains a new head. That takes millions of lines just to learn to copy.
    head: Literal["pretrained", "new"] = "pretrained"
    detection_weight: NonNegativeFloat = 1.0


def _head(width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, _HEAD_WIDTH), nn.ReLU(), nn.Linear(_HEAD_WIDTH, outputs))


class BertSpeller(Speller):
    settings_class = BertSpellerSettings

    def __init__(self, settings: BertSpellerSettings, base: Path, tables: dict[str, Any]) -> None:
        super().__init__(settings, base, tables)
        self.detection_weight, self.detector = settings.detection_weight, _head(self.width, 1)
        self.head = _head(self.width, len(self.lexis.words)) if settings.head == "new" else None
        self.transform.requires_grad_(self.head is None)

    def predict(self, lines: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        hidden = self.encode(lines).hidden
        logits = self.head(hidden) if self.head else self.word_logits(self.transform(hidden))
        return logits.float(), self.detector(hidden)[..., 0]
