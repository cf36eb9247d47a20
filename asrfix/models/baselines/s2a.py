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
from torch.nn import functional

from asrfix.models.examples import Example
from asrfix.models.phonetic_bert.labels import expand
from asrfix.models.transformer.model import State, Steps
from asrfix.models.transformer.seq2seq import Seq2Seq
from asrfix.models.transformer.settings import Seq2SeqSettings
from asrfix.models.transformer.symbols import BLANK, END, PADDING, SPECIALS
from asrfix.settings import Share
from asrfix.text.alignment import Tokens

_SKIP, _COPY, _GENERATE = range(3)
_NEVER = -30.0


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
        nn.init.zeros_(self.action_out.bias)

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

    def _pointed(self, steps: Steps) -> tuple[Tensor, Tensor, Tensor]:
        """At each step, the symbol under the cursor, the one after it, and the first's memory."""
        state, real = steps.state, steps.real
        lines = zip(state.sources, steps.outputs, steps.starts, strict=True)
        places = self.padded([self.cursors(line, out)[start:] for line, out, start in lines], 0)
        ids = functional.pad(state.ids, (0, 1), value=PADDING)
        pointed, following = (ids.gather(1, places + i)[real][:, None] for i in (0, 1))
        return pointed, following, state.memory.take_along_dim(places[..., None], dim=1)[real]

    def fuse(self, plain: Tensor, hidden: Tensor, steps: Steps) -> Tensor:
        pointed, following, seen = self._pointed(steps)
        others = plain.scatter(1, pointed, _NEVER).index_fill(
            1, pointed.new_tensor([BLANK, END]), _NEVER
        )
        # The actions start from what the decoder would write: the following symbol, this one or
        # another. Only so does the pretrained head's view of each word reach them.
        onward = plain.gather(1, following)
        fresh = others.scatter(1, following, _NEVER).logsumexp(dim=1, keepdim=True)
        features = self.action_in(torch.cat([hidden, seen], dim=1)).relu()
        logits = self.action_out(features).float()
        logits = logits + torch.cat([onward, plain.gather(1, pointed), fresh], dim=1)
        # At the end there is nothing to skip, and copying ends the line.
        skip = torch.arange(3, device=logits.device) == _SKIP
        actions = logits.masked_fill((pointed == END) & skip, _NEVER).log_softmax(dim=1)
        fused = others.log_softmax(dim=1) + actions[:, [_GENERATE]]
        fused[:, BLANK] = actions[:, _SKIP]
        fused = fused.scatter(1, pointed, actions[:, [_COPY]])
        if not self.training:
            return fused
        # The cross-entropy of this is the two losses, interpolated; a blank has only the fused.
        mixed = fused.lerp(plain, self.settings.plain_share)
        mixed[:, BLANK] = fused[:, BLANK]
        return mixed
