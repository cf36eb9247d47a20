"""What the spellers share: their loss, and edits from each position's likeliest character."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from asrfix.models.base import IGNORED
from asrfix.models.batching import in_batches
from asrfix.models.examples import Example
from asrfix.models.masked_lm.model import MaskedLM
from asrfix.models.proposals import Proposer, Proposing
from asrfix.text.alignment import KEPT, Tokens, spans
from asrfix.text.spans import Proposal


def meant_tokens(example: Example) -> Tokens:
    """One for each source token; "" where a change of length leaves it open."""
    if len(example.source) == len(example.target):
        return example.target
    return [span[0] if len(span) == 1 else "" for span in spans(example.durations, example.target)]


class Speller(MaskedLM):
    # Of the two losses.
    correction_weight, detection_weight = 1.0, 1.0

    @abstractmethod
    def predict(self, lines: Sequence[Tokens]) -> tuple[Tensor, Tensor | None]:
        """By position, the characters' logits and any detector's logit of an error."""

    def forward(self, rows: list[Example]) -> Tensor:
        characters, errors = self.predict([row.shown for row in rows])
        meant = self.word_ids(list(map(meant_tokens, rows)))
        loss = self.correction_weight * self.loss(characters, meant)
        if errors is None:
            return loss
        wrong = self.labels([[duration != KEPT for duration in row.durations] for row in rows])
        real = wrong != IGNORED
        return loss + self.detection_weight * functional.binary_cross_entropy_with_logits(
            errors[real].float(), wrong[real].float(), reduction="sum"
        )

    def proposer(self) -> Proposer:
        return Proposing(partial(in_batches, self._changes))

    @torch.inference_mode()
    def _changes(self, lines: Sequence[Tokens]) -> Iterator[list[Proposal]]:
        best = self.predict(lines)[0][:, 1:].softmax(dim=2).max(dim=2)
        for line, chances, ids in zip(lines, *(part.tolist() for part in best), strict=True):
            yield [
                Proposal(i, i + 1, [self.lexis.words[new]], chance)
                for i, (old, chance, new) in enumerate(zip(line, chances, ids, strict=False))
                if self.lexis.index.get(old, new) != new
            ]
