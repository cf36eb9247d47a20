"""FELIX without its reordering: tag tokens to delete and masks to insert, then fill the masks.

One adapted encoder serves both steps. The publication shows the filler the deleted text between
markers; here a mask keeps the sound of the token that it replaces.
"""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn

from asrfix.lang.zh.pinyin import PinyinInventory
from asrfix.models.base import IGNORED
from asrfix.models.canvas import WORTH_TRYING, Canvas, CanvasModel, Cell
from asrfix.models.examples import Example
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.encoder import HEAD_WIDTH
from asrfix.models.phonetic_bert.labels import EditTag, Slot, encoder_row, errors_masked
from asrfix.models.phonetic_bert.settings import AdapterSettings

# A tag is whether its token is deleted, and how many masks follow: fewer than this.
_COUNTS = 3
_FILLING_SHARE = 0.35


@dataclass(frozen=True)
class _Row:
    slots: list[Slot]
    tags: list[int]

    def __len__(self) -> int:
        return len(self.slots) + 2


class Felix(CanvasModel):
    settings_class = AdapterSettings

    def __init__(
        self, settings: AdapterSettings, sounds: PinyinInventory, base_folder: Path
    ) -> None:
        super().__init__(settings, sounds, base_folder)
        self.tagger = nn.Linear(HEAD_WIDTH, 2 * _COUNTS)
        nn.init.zeros_(self.tagger.weight)
        self.tagger.bias.data = torch.tensor([0.0, -5.0, -8.0, -5.0, -2.5, -6.0])

    def row(self, example: Example, rng: Random) -> _Row:
        if example.source != example.target and rng.random() < _FILLING_SHARE:
            return _Row([slot for slot in errors_masked(example) if slot.meant], [])
        written = encoder_row(example)
        tags = [
            _COUNTS * (slot.edit_tag != EditTag.KEPT)
            + min((slot.edit_tag == EditTag.REPLACED) + gap, _COUNTS - 1)
            for slot, gap in zip(written.slots, written.gaps[1:], strict=True)
        ]
        return _Row(written.slots, tags)

    def forward(self, rows: list[_Row]) -> Tensor:
        lines = [row.slots for row in rows]
        output = self.predict_slots(lines)
        tags = self.labels([row.tags or [IGNORED] * len(row.slots) for row in rows])
        return self.loss(self.tagger(output.features).float(), tags) + self.filling_loss(
            output, lines
        )

    def revise(self, canvases: list[Canvas]) -> None:
        changes = self.tagger(self.view(canvases).features).float().softmax(dim=2)[:, 1:, 1:]
        for canvas, chances, tags in zip(
            canvases, *(p.tolist() for p in changes.max(2)), strict=True
        ):
            for i, (cell, chance, tag) in reversed(
                [*enumerate(zip(canvas, chances, tags, strict=False))]
            ):
                if chance >= WORTH_TRYING:
                    deleted, count = divmod(tag + 1, _COUNTS)
                    sounds = [cell.heard * deleted, "", ""][:count]
                    cell.shown, cell.sureness = "" if deleted else cell.shown, chance
                    canvas[i + 1 : i + 1] = [Cell(cell.origin, MASK, heard) for heard in sounds]
        self.fill(canvases)
