"""One encoder tags a line's faults, and then fills the masks put in their place.

A mask hides its word from the encoder, so the pretrained model's sense of context stays whole.
The written word joins in only at the output, where it favours words of like use or spelling.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from rapidfuzz import process
from rapidfuzz.distance import Indel
from torch import Tensor, nn
from torch.nn import functional

from asrfix.lang.zh.dictionary import listed_readings
from asrfix.models.base import IGNORED
from asrfix.models.editor.decoding import TagAndFill
from asrfix.models.editor.settings import EditorSettings
from asrfix.models.editor.swaps import Swap, SwapHead, SwapScores, split_swaps
from asrfix.models.examples import Example
from asrfix.models.masked_lm.model import Encoded, MaskedLM
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.heads import AGREEMENT_GAIN
from asrfix.models.phonetic_bert.labels import EditTag, Labelled, Slot, as_written, expand
from asrfix.models.proposals import Proposer
from asrfix.text.alignment import Tokens

_TAGGER_WIDTH, _CHANNEL_RANK, _LIKENESS_STEPS, _LONGEST_GAP = 512, 32, 10, 3
# Adam moves every weight at one pace, and the few gains need a faster one.
_PACE = 10.0


@dataclass(frozen=True)
class _Row(Labelled):
    swaps: Sequence[Swap] = ()


def _spelling(word: str) -> str:
    return next((reading[:-1] for reading in listed_readings(word)), word.lower())


def _slots(example: Example) -> list[Slot]:
    """Alignment keeps the 害 of 害处 for 伤害, but what the writer chose was another word."""
    slots, i = expand(example), 0
    while len(three := slots[i : i + 3]) == 3:
        heard, meant = [s for s in three if s.heard], [s.meant for s in three if s.meant]
        if len(heard) == len(meant) == 2 and three[1].edit_tag == EditTag.KEPT:
            slots[i : i + 3] = map(Slot, *[[slot.heard for slot in heard]] * 2, meant)
        i += 1
    return slots


class Editor(MaskedLM):
    settings_class = EditorSettings
    settings: EditorSettings
    directions: Tensor

    def __init__(self, settings: EditorSettings, base_folder: Path, tables: dict[str, Any]) -> None:
        super().__init__(settings, base_folder, tables)
        self.tagger_in = nn.Linear(3 * self.width, _TAGGER_WIDTH)
        self.tagger_out = nn.Linear(_TAGGER_WIDTH, len(EditTag) + _LONGEST_GAP + 1)
        nn.init.zeros_(self.tagger_out.weight)
        self.tagger_out.bias.data = torch.tensor([0.0, -3.3, -4.0, 0.0, -4.0, -5.5, -7.0])
        longest = settings.longest_swap
        self.swap_head = SwapHead(_TAGGER_WIDTH, longest) if longest else None
        self.channel_in = nn.Linear(self.width, _CHANNEL_RANK)
        self.channel_out = nn.Linear(_CHANNEL_RANK, self.width, bias=False)
        nn.init.zeros_(self.channel_out.weight)
        self.use_gain = nn.Parameter(torch.tensor(8 / _PACE))
        self.spelling_gains = nn.Parameter(torch.linspace(0, 1, _LIKENESS_STEPS + 1) ** 3 / 2)
        centred = self.word_vectors - self.word_vectors.mean(dim=0)
        self.register_buffer("directions", functional.normalize(centred), persistent=False)
        self._likeness = lru_cache(4000)(self._measure_likeness)

    @cached_property
    def _spellings(self) -> list[str]:
        return list(map(_spelling, self.lexis.words))

    def _measure_likeness(self, word: str) -> np.ndarray:
        shares = process.cdist(
            [_spelling(word)], self._spellings, scorer=Indel.normalized_similarity
        )
        return (shares[0] * _LIKENESS_STEPS).astype(np.int8)

    def tags(
        self, encoded: Encoded, lines: Sequence[Tokens]
    ) -> tuple[Tensor, Tensor, SwapScores | None]:
        """By position, logits of its `EditTag`, and of the missing tokens and any swap after it."""
        hidden, vectors = encoded
        # Where the pretrained head disagrees with the token shown, a fault is likely.
        agreement = self.transform(hidden) * vectors * AGREEMENT_GAIN
        following = functional.pad(hidden[:, 1:], (0, 0, 0, 1))
        features = functional.gelu(self.tagger_in(torch.cat([hidden, following, agreement], dim=2)))
        logits, lengths = self.tagger_out(features).float(), self.padded([[*map(len, lines)]], 0)[0]
        swaps = self.swap_head(features, lengths) if self.swap_head else None
        return logits[..., : len(EditTag)], logits[..., len(EditTag) :], swaps

    def fillings(self, hidden: Tensor, written: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Logits for masks by context alone, and given the wrong word that each hides, if any."""
        plain = self.word_logits(self.transform(hidden))
        if not (rows := [i for i, word in enumerate(written) if word]):
            return plain, plain
        words = [written[i] for i in rows]
        own = self.word_ids([words])[0, 1:-1]
        direction = self.directions[own.clamp(min=0)] * (own >= 0)[:, None]
        pull = _PACE * (self.use_gain * direction + self.channel_out(self.channel_in(direction)))
        steps = torch.from_numpy(np.stack(list(map(self._likeness, words))))
        likeness = steps.to(own.device).long()
        favour = functional.linear(pull, self.directions).float()
        favour = favour + _PACE * self.spelling_gains.gather(0, likeness.flatten()).view_as(favour)
        itself = own[:, None] == torch.arange(favour.shape[1], device=own.device)
        return plain, plain.index_add(0, own.new_tensor(rows), favour.masked_fill(itself, -1e4))

    def row(self, example: Example, rng: Random) -> _Row:
        if example.source == example.target or rng.random() >= self.settings.filling_share:
            longest = self.settings.longest_swap
            example, swaps = split_swaps(example, longest) if longest else (example, [])
            labelled = as_written(_slots(example))
            return _Row(labelled.slots, labelled.gaps, swaps)
        slots = [slot for slot in _slots(replace(example, shown=example.source)) if slot.meant]
        # Decoding fills a run of masks one by one, so some are shown already filled.
        for i, slot in enumerate(slots):
            if slot.edit_tag != EditTag.KEPT:
                slots[i] = slot._replace(shown=slot.meant if rng.random() < 0.2 else MASK)
        return _Row(slots[: 2 * len(example.source)], [])

    def forward(self, rows: list[_Row]) -> Tensor:
        encoded = self.encode(lines := [[slot.shown for slot in row.slots] for row in rows])
        edit_tags, gaps, swaps = self.tags(encoded, lines)
        # A filling row has no gaps, and its tags do not count.
        tag_labels = self.labels(
            [[s.edit_tag if r.gaps else IGNORED for s in r.slots] for r in rows]
        )
        gap_labels = self.padded(
            [[*(r.gaps or [IGNORED] * (len(r) - 1)), IGNORED] for r in rows], IGNORED
        ).clamp(max=_LONGEST_GAP)
        masks: list[Slot] = [slot for row in rows for slot in row.slots if slot.shown == MASK]
        masked = self.labels([[slot.shown == MASK for slot in row.slots] for row in rows]) == 1
        written = [slot.heard * (slot.edit_tag != EditTag.KEPT) for slot in masks]
        meant = self.word_ids([[slot.meant for slot in masks]])[0, 1:-1]
        return (
            self.loss(edit_tags, tag_labels)
            + self.loss(gaps, gap_labels)
            + (swaps.loss([row.swaps for row in rows], gap_labels != IGNORED) if swaps else 0)
            + 0.5 * self.loss(self.fillings(encoded.hidden[masked], written)[1], meant)
        )

    def proposer(self) -> Proposer:
        return TagAndFill(self, self.settings.decoding)
