"""S2A, sequence-to-action: each step skips a source token, copies it or generates another.

A skip is written as a blank symbol, so the shared search runs unchanged.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, Literal

import torch
from torch import Tensor, nn

from asrfix.data.examples import Example
from asrfix.models.autoregressive.model import State
from asrfix.models.autoregressive.settings import Seq2SeqSettings
from asrfix.models.autoregressive.symbols import BLANK, END, SPECIALS
from asrfix.models.bert.labels import expand
from asrfix.models.seq2seq import Seq2Seq
from asrfix.settings import Share
from asrfix.text.alignment import Tokens

_SKIP, _COPY, _GENERATE = range(3)
_NEVER = -30.0
# Adam moves every weight at one pace, and the actions need a faster one.
_PACE = 4.0


class S2ASettings(Seq2SeqSettings):
    pointer: Literal[True] = True
    # The weight of the decoder's ordinary loss, beside that of the fused distribution.
    plain_share: Share = 0.3


class S2A(Seq2Seq):
    settings_class = S2ASettings

    def __init__(self, settings: S2ASettings, base: Path, tables: dict[str, Any]) -> None:
        super().__init__(settings, base, tables)
        width = settings.width
        self.action_in, self.action_out = nn.Linear(2 * width, width), nn.Linear(width, 3)
        nn.init.zeros_(self.action_out.weight)
        self.action_out.bias.data = torch.tensor([-1.5, 0.0, 0.0]) / _PACE

    def row(self, example: Example, rng: Random) -> Example:
        """A replacement generates and then skips."""
        steps: list[str] = []
        for slot in expand(example):
            # Two unknown words are one symbol, so that step is a copy.
            heard, meant = self.symbols.ids([slot.heard, slot.meant])
            skipped = slot.heard and (heard != meant or not slot.meant)
            steps += filter(None, (slot.meant, SPECIALS[BLANK] if skipped else ""))
        return replace(example, target=steps)

    def cursors(self, source: Sequence[int], output: Sequence[int]) -> list[int]:
        found = [0]
        for symbol in output:
            at = found[-1]
            found.append(at + (at < len(source) and symbol in (BLANK, source[at])))
        return found

    def start(self, shown: Sequence[Tokens], heard: Sequence[Tokens]) -> State:
        # The actions point at what was written, also where MaskCorrect hides it from the encoder.
        sources = list(map(self.symbols.ids, heard))
        state = super().start(shown, heard)
        return replace(state, sources=sources, ids=self.symbol_rows(sources))

    def fuse(self, plain: Tensor, hidden: Tensor, pointed: Tensor, seen: Tensor) -> Tensor:
        features = self.action_in(torch.cat([hidden, seen], dim=1)).relu()
        logits, pointed = _PACE * self.action_out(features).float(), pointed[:, None]
        # What the pretrained head thinks of the token reaches `plain` but not `hidden`. Without
        # it, the actions would have to learn from nothing which words are wrong.
        right = plain.gather(1, pointed)
        wrong = plain.scatter(1, pointed, _NEVER).logsumexp(dim=1, keepdim=True)
        logits = logits + torch.cat([wrong, right, wrong], dim=1)
        # At the end there is nothing to skip, and copying ends the line.
        skip = torch.arange(3, device=logits.device) == _SKIP
        actions = logits.masked_fill((pointed == END) & skip, _NEVER).log_softmax(dim=1)
        others = plain.scatter(1, pointed, _NEVER).index_fill(
            1, pointed.new_tensor([BLANK, END]), _NEVER
        )
        fused = others.log_softmax(dim=1) + actions[:, [_GENERATE]]
        fused[:, BLANK] = actions[:, _SKIP]
        fused = fused.scatter(1, pointed, actions[:, [_COPY]])
        if not self.training:
            return fused
        # The cross-entropy of this is the two losses, interpolated; a blank has only the fused.
        mixed = fused.lerp(plain, self.settings.plain_share)
        mixed[:, BLANK] = fused[:, BLANK]
        return mixed
