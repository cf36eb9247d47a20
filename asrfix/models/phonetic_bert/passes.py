"""The three ways to run the encoder: over a line, with a place masked, and with a change made.

If the first pass left a KV cache, the later passes are windowed: they compute only the tokens
around the change, which attend to the rest of the line as it was.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.pinyin import Floats, Integers, PinyinInventory
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.heads import Outputs
from asrfix.models.phonetic_bert.inventory import CachedContext, Row
from asrfix.models.phonetic_bert.labels import EditTag
from asrfix.models.phonetic_bert.reader import Reader
from asrfix.text.alignment import Tokens
from asrfix.text.spans import Span, TokenEdit, edited

# Two tokens on each side of a change: a third of a short line's cost, for all of the gain.
_WINDOWED_TOKENS = 5
# The output layer is costly, so it skips tokens that the tag head keeps this surely. The bar is
# high because that head overlooks some errors that the output layer is certain of.
_SURELY_KEPT = np.log(0.999)


@dataclass(frozen=True, eq=False)
class FirstPass:
    """A line as the encoder read it. An outcome is a character's index or, last of all, nothing.

    Attributes:
        kept: Each token's log-probability of the keep tag.
        gaps: The log-odds of a missing character in front of each token, and at the end.
        outcomes: By position, the outcomes' log-probabilities, where they have been computed.
        outputs: Those of its batch, in which its row begins at `offset`.
    """

    tokens: Tokens
    kept: list[float]
    gaps: list[float]
    outputs: Outputs
    offset: int
    outcomes: dict[int, Floats] = field(default_factory=dict)


class Variant(NamedTuple):
    """A line with some edits, in order."""

    first: FirstPass
    edits: tuple[TokenEdit, ...]

    def window(self) -> Span:
        length = len(self.first.tokens)
        if not self.first.outputs.kv_cache:
            return Span(0, length)
        first, last = self.edits[0].position, self.edits[-1].position + bool(self.edits[-1].old)
        width = min(max(_WINDOWED_TOKENS, last - first + 1), length)
        start = min(max((first + last - width + 1) // 2, 0), length - width)
        return Span(start, start + width)


class Verified(NamedTuple):
    """For each token of the edited `window`: its keep log-probability, and trust in its sound."""

    window: Span
    kept: list[float]
    trust: list[float]


@dataclass(frozen=True)
class PhoneticModel:
    reader: Reader
    lexicon: Lexicon

    @property
    def sounds(self) -> PinyinInventory:
        return self.reader.inventory.sounds

    def first_pass(self, lines: Sequence[Tokens]) -> list[FirstPass]:
        """A KV cache takes 74 kB a token, so give this a batch at a time."""
        rows = [self.reader.inventory.row(line, line) for line in lines]
        tokens = dict(zip(rows, lines, strict=True))

        def interpret(batch: Sequence[Row], outputs: Outputs) -> list[FirstPass]:
            length, kept = len(batch[0]), outputs.edit_tags[:, EditTag.KEPT]
            tags = kept.reshape(-1, length)[:, 1:-1].tolist()
            gaps = outputs.gaps.reshape(-1, length)[:, :-1].tolist()
            passes = [
                FirstPass(tokens[row], tags[i], gaps[i], outputs, i * length)
                for i, row in enumerate(batch)
            ]
            unsure = np.flatnonzero((kept < _SURELY_KEPT) & (outputs.heard >= 0))
            for place, found in zip(unsure.tolist(), self._outcomes(outputs, unsure), strict=True):
                passes[place // length].outcomes[place % length - 1] = found
            return passes

        return self.reader.read(rows, interpret, keep_cache=True)

    def outcomes_at(self, first: FirstPass, position: int) -> Floats:
        if position not in first.outcomes:
            place = np.array([first.offset + position + 1])
            first.outcomes[position] = self._outcomes(first.outputs, place)[0]
        return first.outcomes[position]

    def masked_pass(self, variants: Sequence[Variant]) -> list[Floats]:
        """The outcomes where each variant's one edit to `MASK` stands. The mask keeps its sound."""
        rows = []
        for variant in variants:
            heard = [e._replace(new=e.old or MASK) if e.new == MASK else e for e in variant.edits]
            rows.append(self._row(variant, heard))
        return self.reader.read(
            rows, lambda _, outputs: list(self._outcomes(outputs)), only_masks=True
        )

    def verification_pass(self, variants: Sequence[Variant]) -> list[Verified]:
        """Read each variant as if it were the recogniser's: would the model now keep it?"""

        def interpret(batch: Sequence[Row], outputs: Outputs) -> list[tuple[list, list]]:
            inside = slice(None) if batch[0].context else slice(1, -1)
            kept, trust = (
                column.reshape(len(batch), -1)[:, inside].tolist()
                for column in (outputs.edit_tags[:, EditTag.KEPT], outputs.trust)
            )
            return list(zip(kept, trust, strict=True))

        found = self.reader.read([self._row(v, v.edits) for v in variants], interpret)
        return [Verified(v.window(), *each) for v, each in zip(variants, found, strict=True)]

    def _outcomes(self, outputs: Outputs, places: Integers | None = None) -> Floats:
        at = outputs if places is None else outputs.at(places)
        present = np.logaddexp(at.edit_tags[:, [EditTag.KEPT]], at.edit_tags[:, [EditTag.REPLACED]])
        return np.hstack([self.reader.characters(at) + present, at.edit_tags[:, [EditTag.DELETED]]])

    def _row(self, variant: Variant, heard: Sequence[TokenEdit]) -> Row:
        first, window = variant.first, variant.window()
        shown = edited(first.tokens, window, variant.edits)
        row = self.reader.inventory.row(shown, edited(first.tokens, window, heard))
        # Nothing is left of a window only if it was the whole line.
        if not (first.outputs.kv_cache and shown):
            return row
        others = [*range(window.start + 1), *range(window.end + 1, len(first.tokens) + 2)]
        context = CachedContext(
            first.outputs.kv_cache, [first.offset + i for i in others], window.start + 1
        )
        return Row(row.tokens[1:-1], row.heard[1:-1], context)
