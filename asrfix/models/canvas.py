"""A line being rewritten by deleting tokens, and by inserting masks and filling them."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch

from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.encoder import Output, SoundBert
from asrfix.models.proposals import Proposer
from asrfix.models.rewrites import Rewrite, Rewriter
from asrfix.text.alignment import Tokens

# A change this likely is tried; the model's threshold then decides on the finished edit.
WORTH_TRYING = 0.15


@dataclass
class Cell:
    """`origin` is the source token that it counts towards. A deleted cell shows ""."""

    origin: int
    shown: str
    heard: str
    sureness: float = 1.0


Canvas = list[Cell]


def visible(canvas: Canvas) -> Canvas:
    return [cell for cell in canvas if cell.shown]


class CanvasModel(SoundBert):
    @abstractmethod
    def revise(self, canvases: list[Canvas]) -> None:
        """Change the lines in place."""

    def view(self, canvases: Sequence[Canvas]) -> Output:
        return self.predict_slots(list(map(visible, canvases)))

    def fill(self, canvases: Sequence[Canvas]) -> None:
        if masked := [c for c in canvases if any(cell.shown == MASK for cell in c)]:
            best = self.view(masked).characters[:, 1:].softmax(dim=2).max(dim=2)
            for canvas, chances, ids in zip(masked, *(part.tolist() for part in best), strict=True):
                for cell, chance, number in zip(visible(canvas), chances, ids, strict=False):
                    if cell.shown == MASK:
                        cell.shown = cell.heard = self.inventory.sounds.characters[number]
                        cell.sureness *= chance

    def proposer(self) -> Proposer:
        return Rewriter(self.units, self._rewrite, 768)

    def _rewrite(self, lines: Sequence[Tokens]) -> Iterator[list[Rewrite]]:
        canvases = [[Cell(i, token, token) for i, token in enumerate(line)] for line in lines]
        with torch.inference_mode():
            self.revise(canvases)
        for line, canvas in zip(lines, canvases, strict=True):
            texts, chances = [""] * len(line), [1.0] * len(line)
            for cell in canvas:
                texts[cell.origin] += cell.shown
                chances[cell.origin] *= cell.sureness
            yield list(map(Rewrite, line, texts, chances))
