"""Find a line's faults from its tags, fill them in, and weigh each edit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import torch

from asrfix.lang.zh.pinyin import Floats
from asrfix.models.batching import in_batches
from asrfix.models.editor.settings import EditWeights
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.labels import EditTag
from asrfix.models.proposals import Choices, Tunable
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal
from asrfix.text.view import is_punctuation

if TYPE_CHECKING:
    from asrfix.models.editor.model import Editor

LONGEST_GAP = 3
_LEAST_DOUBT = 0.1
# A neighbouring place joins a fault if it is at least this share as doubtful as its peak.
_JOINING = 0.6
_MOST_MASKS, _MOST_FLUENCY = 5, 8.0


@dataclass
class Fault:
    """Tokens `start` to `end` become `new`. `written` holds what each of those replaces, or ""."""

    start: int
    end: int
    written: list[str]
    new: list[str]
    tagged: float
    filling: float = 0.0
    fluency: float = 0.0


def _faults(line: Tokens, edit_tags: Floats, gaps: Floats) -> Iterator[Fault]:
    """Even places are gaps and odd ones tokens."""
    edit_tags, gaps = edit_tags[1 : len(line) + 1], gaps[: len(line) + 1]
    doubt = np.empty(2 * len(line) + 1)
    doubt[::2], doubt[1::2] = 1 - gaps[:, 0], 1 - edit_tags[:, EditTag.KEPT]
    while (peak := doubt.max()) >= _LEAST_DOUBT:
        places = {int(doubt.argmax())}
        for side in (-1, 1):
            edge = int(doubt.argmax())
            while near := [
                place
                for place in (edge + side, edge + 2 * side)[: 1 + edge % 2]
                if 0 <= place < len(doubt) and doubt[place] >= _JOINING * peak
            ]:
                places.update(near)
                edge = near[-1]
        written, chances = [], []
        for place in sorted(places):
            options = (edit_tags if place % 2 else gaps)[place // 2]
            choice = 1 + int(options[1:].argmax())
            chances.append(options[choice] if place % 2 else doubt[place])
            written += (
                [line[place // 2]] * (choice == EditTag.REPLACED) if place % 2 else [""] * choice
            )
        first, last = min(places), max(places)
        # A lesser doubt close by is mostly another way to mend the same fault.
        doubt[max(first - 2, 0) : last + 3] = 0
        if len(written) <= _MOST_MASKS:
            masks = [MASK] * len(written)
            yield Fault(first // 2, (last + 1) // 2, written, masks, float(np.mean(chances)))


@dataclass(frozen=True)
class _Draft:
    line: Tokens
    faults: list[Fault]

    def __len__(self) -> int:
        return len(self.line)

    def shown(self) -> tuple[list[str], list[int]]:
        """The line with its faults as filled so far, and where each of those starts."""
        tokens: list[str] = []
        starts, done = [], 0
        for fault in self.faults:
            tokens += self.line[done : fault.start]
            starts.append(len(tokens))
            # A word that is merely thought needless is still the best context for the rest.
            stays = not fault.new and fault.tagged < 0.5
            tokens += self.line[fault.start : fault.end] if stays else fault.new
            done = fault.end
        return [*tokens, *self.line[done:]], starts


@dataclass(frozen=True)
class TagAndFill(Tunable):
    model: "Editor"
    weights: EditWeights
    choices: ClassVar[Choices] = {
        "company": (0.0, 0.5, 1.0, 1.5, 2.0, 2.5),
        "filling": (0.0, 0.15, 0.3, 0.6, 1.0, 1.5, 2.2),
        "fluency": (0.0, 0.05, 0.1, 0.2, 0.35),
        "deletion": (-1.5, -1.0, -0.5, 0.0, 0.5),
        "insertion": (-1.0, -0.5, 0.0, 0.5),
        "punctuation": (-3.0, -1.5, -0.7, 0.0),
    }

    @torch.inference_mode()
    def findings(self, lines: Sequence[Tokens]) -> list[list[Fault]]:
        drafts = in_batches(self._tag, lines)
        while open_drafts := [d for d in drafts if any(MASK in fault.new for fault in d.faults)]:
            in_batches(self._fill, open_drafts)
        return [draft.faults for draft in drafts]

    def _tag(self, lines: Sequence[Tokens]) -> Iterator[_Draft]:
        tags = (t.softmax(dim=2).cpu().numpy() for t in self.model.tags(self.model.encode(lines)))
        for line, edit_tags, gaps in zip(lines, *tags, strict=True):
            yield _Draft(
                line, sorted(_faults(line, edit_tags, gaps), key=lambda fault: fault.start)
            )

    def _fill(self, drafts: Sequence[_Draft]) -> Sequence[_Draft]:
        """Fill the surest mask of each fault."""
        lines, starts = zip(*(draft.shown() for draft in drafts), strict=True)
        masks = [
            (row, start + i + 1, fault, i)
            for row, draft in enumerate(drafts)
            for start, fault in zip(starts[row], draft.faults, strict=True)
            for i, token in enumerate(fault.new)
            if token == MASK
        ]
        hidden = self.model.encode(lines).hidden[[m[0] for m in masks], [m[1] for m in masks]]
        plain, informed = self.model.fillings(hidden, [fault.written[i] for *_, fault, i in masks])
        sureness, best = (part.tolist() for part in informed.log_softmax(dim=1).max(dim=1))
        done, lexis = set(), self.model.lexis
        for number in np.argsort(sureness)[::-1]:
            *_, fault, i = masks[number]
            if id(fault) not in done:
                done.add(id(fault))
                fault.new[i] = lexis.words[best[number]]
                fault.filling += sureness[number]
                if (old := lexis.index.get(fault.written[i])) is not None:
                    fault.fluency += float(plain[number, best[number]] - plain[number, old])
        return drafts

    def weigh(self, line: Tokens, found: list[Fault], weights: EditWeights) -> list[Proposal]:
        proposals = []
        for fault in found:
            old = line[fault.start : fault.end]
            alone = math.prod(1 - other.tagged for other in found if other is not fault)
            odds = (
                weights.company * (1 - alone)
                + math.log(fault.tagged / (1.0001 - fault.tagged))
                + weights.filling * fault.filling
                + weights.fluency * max(min(fault.fluency, _MOST_FLUENCY), -_MOST_FLUENCY)
                + weights.insertion * (not old)
                + weights.deletion * (not fault.new)
                + weights.punctuation * any(map(is_punctuation, (*old, *fault.new)))
            )
            proposals.append(Proposal(fault.start, fault.end, fault.new, 1 / (1 + math.exp(-odds))))
        return proposals
