"""The Levenshtein Transformer: delete, count placeholders, fill, and repeat until stable.

The adapted encoder is its decoder. In place of attention to the source, a gap is told how many
tokens were just deleted from it, and its placeholders keep their sounds.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from asrfix.lang.zh.pinyin import PinyinInventory
from asrfix.models.base import IGNORED
from asrfix.models.canvas import WORTH_TRYING, Canvas, CanvasModel, Cell, visible
from asrfix.models.examples import Example
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.encoder import HEAD_WIDTH, Output
from asrfix.models.phonetic_bert.labels import EditTag, Slot, encoder_row, errors_masked
from asrfix.models.phonetic_bert.settings import AdapterSettings
from asrfix.settings import Settings

# A gap takes fewer placeholders than this.
_COUNTS = 5
# Adam moves every weight at one pace, and the few for deleted counts need a faster one.
_PACE = 10.0
_DELETE, _COUNT, _FILL = range(3)


class Rounds(Settings):
    iterations: PositiveInt = 1


class LevenshteinSettings(AdapterSettings):
    decoding: Rounds = Rounds()


@dataclass(frozen=True)
class _Row:
    """`gaps` holds, for a counting row, the tokens deleted from each gap and those it needs."""

    head: int
    slots: list[Slot]
    gaps: list[list[int]]

    def __len__(self) -> int:
        return len(self.slots) + 2


def _gaps(canvas: Canvas) -> Iterator[tuple[int, Canvas]]:
    """Where each gap between visible cells ends, and the cells just deleted from it."""
    deleted: Canvas = []
    for i, cell in enumerate(canvas):
        if cell.shown:
            yield i, deleted
            deleted = []
        elif cell.heard:
            deleted.append(cell)
    yield len(canvas), deleted


class Levenshtein(CanvasModel):
    settings_class = LevenshteinSettings

    def __init__(
        self, settings: LevenshteinSettings, sounds: PinyinInventory, base_folder: Path
    ) -> None:
        super().__init__(settings, sounds, base_folder)
        self.counter = nn.Linear(2 * HEAD_WIDTH, _COUNTS)
        nn.init.zeros_(self.counter.weight)
        self.by_deleted = nn.Parameter(torch.eye(_COUNTS) * 5 / _PACE)

    def _deletions(self, output: Output) -> Tensor:
        return output.edit_tags[..., :2]

    def _counts(self, output: Output, deleted: list[list[int]]) -> Tensor:
        pairs = torch.cat([output.features[:, :-1], output.features[:, 1:]], dim=2)
        padded = self.padded([*deleted, [0] * pairs.shape[1]], 0)[:-1].clamp(max=_COUNTS - 1)
        known = nn.functional.embedding(padded, self.by_deleted)
        counts: Tensor = self.counter(pairs).float() + _PACE * known
        return counts

    def row(self, example: Example, rng: Random) -> _Row:
        """The oracle deletes every wrong token. Those that MaskCorrect hid count as dropped."""
        head = rng.choices((_DELETE, _COUNT, _FILL), (6, 1, 3))[0]
        if head == _DELETE:
            return _Row(head, encoder_row(example).slots, [])
        slots = errors_masked(example)
        if head == _FILL:
            return _Row(head, [slot for slot in slots if slot.meant], [])
        gaps = [[0, 0]]
        for slot in slots:
            if slot.shown == MASK:
                gaps[-1] = [gaps[-1][0] + bool(slot.heard), gaps[-1][1] + bool(slot.meant)]
            else:
                gaps.append([0, 0])
        return _Row(head, [slot for slot in slots if slot.shown != MASK], gaps)

    def forward(self, rows: list[_Row]) -> Tensor:
        lines = [row.slots for row in rows]
        output = self.predict_slots(lines)
        counts = self._counts(output, [[deleted for deleted, _ in row.gaps] for row in rows])
        needed = [[min(count, _COUNTS - 1) for _, count in row.gaps] for row in rows]
        loss = self.loss(counts, self.padded([*needed, [0] * counts.shape[1]], IGNORED)[:-1])
        loss = loss + self.filling_loss(output, lines)
        loss = loss + self._deletion_loss(output, lines, [row.head == _DELETE for row in rows])
        # Deletion also learns from some of the model's own fillings.
        characters, best = self.inventory.sounds.characters, output.characters.argmax(2)[:, 1:]
        own = [
            [
                Slot(characters[i], characters[i], slot.meant) if slot.shown == MASK else slot
                for slot, i in zip(row.slots, ids, strict=False)
            ]
            for row, ids in zip(rows, best.tolist(), strict=True)
            if row.head == _FILL
        ][::3]
        return (
            loss + self._deletion_loss(self.predict_slots(own), own, [True] * len(own))
            if own
            else loss
        )

    def _deletion_loss(
        self, output: Output, lines: list[list[Slot]], counted: list[bool]
    ) -> Tensor:
        wrong = [
            [slot.edit_tag != EditTag.KEPT if counts else IGNORED for slot in line]
            for line, counts in zip(lines, counted, strict=True)
        ]
        return self.loss(self._deletions(output), self.labels(wrong))

    def revise(self, canvases: list[Canvas]) -> None:
        for round_number in range(self.settings.decoding.iterations):
            before = [[cell.shown for cell in visible(canvas)] for canvas in canvases]
            self._delete(canvases, WORTH_TRYING if round_number == 0 else 0.5)
            self._place(canvases)
            self.fill(canvases)
            rows = zip(canvases, before, strict=True)
            if not (canvases := [c for c, old in rows if old != [x.shown for x in visible(c)]]):
                break

    def _delete(self, canvases: list[Canvas], least: float) -> None:
        doubts = self._deletions(self.view(canvases)).softmax(dim=2)[:, 1:, 1].tolist()
        for canvas, chances in zip(canvases, doubts, strict=True):
            for cell, chance in zip(visible(canvas), chances, strict=False):
                if chance >= least:
                    cell.shown, cell.sureness = "", chance

    def _place(self, canvases: list[Canvas]) -> None:
        gaps = [list(_gaps(canvas)) for canvas in canvases]
        logits = self._counts(self.view(canvases), [[len(d) for _, d in row] for row in gaps])
        best = (part.tolist() for part in logits.softmax(dim=2).max(dim=2))
        for canvas, row, chances, counts in zip(canvases, gaps, *best, strict=True):
            for (end, deleted), chance, count in reversed(
                [*zip(row, chances, counts, strict=False)]
            ):
                blank = Cell(canvas[max(end - 1, 0)].origin, "", "")
                models = [*deleted, *[blank] * count][:count]
                canvas[end:end] = [
                    Cell(cell.origin, MASK, cell.heard, 1.0 if cell.heard else chance)
                    for cell in models
                ]
                for cell in deleted:
                    cell.heard, cell.sureness = (
                        "",
                        cell.sureness * (chance if count < len(deleted) else 1),
                    )
