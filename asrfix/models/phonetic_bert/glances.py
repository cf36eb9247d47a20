"""Look at a line again, with a few places changed.

If the first pass left a memory, only the tokens around those places are computed again. They
attend to the rest of the line as the first pass saw it, at a third of a whole pass's cost.
"""

from collections.abc import Collection
from typing import NamedTuple

from asrfix.lang.zh.pinyin import Floats
from asrfix.models.phonetic_bert.inventory import Inventory, Memory, Recall, Row
from asrfix.text.alignment import Tokens

# What stands at each place: a character, or "" for nothing. `Doubt` says how places are numbered.
Changes = dict[int, str]


def changed(text: Tokens, changes: Changes, span: range | None = None) -> Changes:
    """The places of a span of tokens that hold something, once the changes are made."""
    span = span or range(len(text))
    places = range(2 * span.start, 2 * span.stop + 1)
    return {p: new for p in places if (new := changes.get(p, text[p // 2] if p % 2 else ""))}


class Passed(NamedTuple):
    """A text after its first pass.

    Attributes:
        kept: Each token's log-probability of staying as it is.
        memory: Empty if the first pass left none.
        start: Where its row begins in the `memory` of its batch.
        focus: How many tokens a glance computes.
    """

    text: Tokens
    kept: Floats
    memory: Memory
    start: int
    focus: int

    def span(self, places: Collection[int]) -> range:
        """The tokens to read again, to see these places."""
        length = len(self.text)
        if not self.memory:
            return range(length)
        first, last = min(places) // 2, (max(places) + 1) // 2
        width = min(max(self.focus, last - first + 1), length)
        start = min(max((first + last - width + 1) // 2, 0), length - width)
        return range(start, start + width)

    def row(self, inventory: Inventory, span: range, shown: Tokens, heard: Tokens) -> Row:
        """`shown` takes the place of the span's tokens."""
        row = inventory.row(shown, heard)
        # Nothing is left of a span only if it was the whole line.
        if not (self.memory and shown):
            return row
        others = [*range(span.start + 1), *range(span.stop + 1, len(self.text) + 2)]
        recall = Recall(self.memory, [self.start + i for i in others], span.start + 1)
        return Row(row.tokens[1:-1], row.heard[1:-1], recall)
