"""Fill in each fault's candidates, tag the mended line again, and weigh each edit."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import torch

from asrfix.models.batching import in_batches
from asrfix.models.editor.faults import Fault, LineTags, Repair, swapped_faults, tagged_faults
from asrfix.models.editor.settings import EditWeights
from asrfix.models.masking import MASK
from asrfix.models.proposals import Choices, Tunable
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Proposal
from asrfix.text.view import is_punctuation

if TYPE_CHECKING:
    from asrfix.models.editor.model import Editor

_MOST_FLUENCY, _LEAST_VERIFIED = 8.0, 0.01


@dataclass(frozen=True)
class _Draft:
    """A line with some repairs that lie apart, so that one pass reads them all."""

    line: Tokens
    repairs: list[Repair]

    def __len__(self) -> int:
        return len(self.line)

    def shown(self, filling: bool) -> tuple[list[str], list[int]]:
        """The line with its repairs as filled so far, and where each of those starts."""
        tokens: list[str] = []
        starts, done = [], 0
        for repair in self.repairs:
            tokens += self.line[done : repair.start]
            starts.append(len(tokens))
            # A word that is merely thought needless is still the best context for the rest.
            stays = filling and not repair.new and repair.tagged < 0.5
            tokens += self.line[repair.start : repair.end] if stays else repair.new
            done = repair.end
        return [*tokens, *self.line[done:]], starts


def _drafts(line: Tokens, faults: Iterable[Fault]) -> list[_Draft]:
    """Each repair joins the first draft in which it touches no other."""
    drafts: list[_Draft] = []
    ranked = [(r.is_swap, rank, r) for fault in faults for rank, r in enumerate(fault)]
    for *_, repair in sorted(ranked, key=lambda each: each[:2]):
        for draft in drafts:
            if all(other.end < repair.start or repair.end < other.start for other in draft.repairs):
                break
        else:
            drafts.append(draft := _Draft(line, []))
        draft.repairs.append(repair)
        draft.repairs.sort(key=lambda each: each.start)
    return drafts


@dataclass(frozen=True)
class TagAndFill(Tunable):
    model: "Editor"
    weights: EditWeights
    choices: ClassVar[Choices] = {
        "verified": (0.0, 0.25, 0.5, 0.8, 1.2),
        "lead": (0.0, 0.5, 1.0, 1.5, 2.0),
        "company": (0.0, 0.5, 1.0, 1.5, 2.0),
        "filling": (0.0, 0.15, 0.3, 0.6, 1.0, 1.5),
        "alternative": (-2.0, -1.0, -0.5, 0.0),
        "fluency": (0.0, 0.05, 0.1, 0.2),
        "deletion": (-1.5, -1.0, -0.5, 0.0, 0.5),
        "insertion": (-1.0, -0.5, 0.0, 0.5),
        "swap": (-1.0, -0.5, 0.0, 0.5, 1.0),
        "punctuation": (-3.0, -1.5, -0.7, 0.0),
    }

    @torch.inference_mode()
    def findings(self, lines: Sequence[Tokens]) -> list[list[Fault]]:
        found = in_batches(self._faults, lines)
        drafts = [draft for each in zip(lines, found, strict=True) for draft in _drafts(*each)]
        while open_drafts := [d for d in drafts if any(MASK in each.new for each in d.repairs)]:
            in_batches(self._fill, open_drafts)
        in_batches(self._verify, drafts)
        return found

    def _tags(self, lines: Sequence[Tokens]) -> Iterator[LineTags]:
        edit_tags, gaps, swaps = self.model.tags(self.model.encode(lines), lines)
        parts = [edit_tags[:, 1:].softmax(dim=2), gaps.softmax(dim=2)]
        parts += [swaps.middles.sigmoid(), swaps.ends.softmax(dim=3)] if swaps else []
        for line, of_tokens, *of_gaps in zip(lines, *(p.cpu().numpy() for p in parts), strict=True):
            yield LineTags(of_tokens[: len(line)], *(part[: len(line) + 1] for part in of_gaps))

    def _faults(self, lines: Sequence[Tokens]) -> Iterator[list[Fault]]:
        for line, tags in zip(lines, self._tags(lines), strict=True):
            yield [*tagged_faults(line, tags), *swapped_faults(line, tags)]

    def _fill(self, drafts: Sequence[_Draft]) -> Sequence[_Draft]:
        """Fill the surest mask of each repair."""
        lines, starts = zip(*(draft.shown(filling=True) for draft in drafts), strict=True)
        masks = [
            (row, start + i + 1, repair, i)
            for row, draft in enumerate(drafts)
            for start, repair in zip(starts[row], draft.repairs, strict=True)
            for i, token in enumerate(repair.new)
            if token == MASK
        ]
        hidden = self.model.encode(lines).hidden[[m[0] for m in masks], [m[1] for m in masks]]
        written, lexis = [repair.written[i] for *_, repair, i in masks], self.model.lexis
        plain, informed = self.model.fillings(hidden, written)
        top = informed.log_softmax(dim=1).max(dim=1)
        old = top.indices.new_tensor([lexis.index.get(word, 0) for word in written])
        odds = plain.gather(1, top.indices[:, None]) - plain.gather(1, old[:, None])
        sureness, best, fluency = (part.tolist() for part in (*top, odds[:, 0]))
        done = set()
        for number in np.argsort(sureness)[::-1]:
            *_, repair, i = masks[number]
            if id(repair) not in done:
                done.add(id(repair))
                repair.new[i] = lexis.words[best[number]]
                repair.filling += sureness[number]
                repair.fluency += fluency[number] * (written[number] in lexis.index)
        return drafts

    def _verify(self, drafts: Sequence[_Draft]) -> Sequence[_Draft]:
        """Would the tagger now leave the new words and their neighbours alone?"""
        lines, starts = zip(*(draft.shown(filling=False) for draft in drafts), strict=True)
        for draft, own, tags in zip(drafts, starts, self._tags(lines), strict=True):
            doubt = tags.doubt()
            if tags.middles is not None:
                doubt[::2] = np.maximum(doubt[::2], tags.middles)
            for repair, start in zip(draft.repairs, own, strict=True):
                near = doubt[max(2 * start - 1, 0) : 2 * (start + len(repair.new)) + 2]
                repair.verified = math.log(max(1 - float(near.max()), _LEAST_VERIFIED))
        return drafts

    def weigh(self, line: Tokens, found: list[Fault], weights: EditWeights) -> list[Proposal]:
        chosen = []
        for fault in found:
            alone = math.prod(1 - other[0].tagged for other in found if other is not fault)
            odds = [
                _log_odds(line, repair, weights) + weights.alternative * bool(rank)
                for rank, repair in enumerate(fault)
            ]
            chosen.append((max(odds) + weights.company * (1 - alone), fault[np.argmax(odds)]))
        chosen.sort(key=lambda each: -each[0])
        return [
            Proposal(r.start, r.end, r.new, 1 / (1 + math.exp(-odds - weights.lead * (not rank))))
            for rank, (odds, r) in enumerate(chosen)
        ]


def _log_odds(line: Tokens, repair: Repair, weights: EditWeights) -> float:
    old = line[repair.start : repair.end]
    return (
        math.log(repair.tagged / (1.0001 - repair.tagged))
        + weights.filling * repair.filling
        + weights.fluency * max(min(repair.fluency, _MOST_FLUENCY), -_MOST_FLUENCY)
        + weights.verified * repair.verified
        + weights.insertion * (not old)
        + weights.deletion * (not repair.new)
        + weights.swap * repair.is_swap
        + weights.punctuation * any(map(is_punctuation, (*old, *repair.new)))
    )
