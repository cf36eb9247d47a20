"""Read a line's faults from its tags. Each has a few candidates, whose new words are masks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from asrfix.lang.zh.pinyin import Floats
from asrfix.models.editor.swaps import Swap
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.labels import EditTag
from asrfix.text.alignment import Tokens

_LEAST_DOUBT = 0.1
# A neighbouring place joins a fault if it is at least this share as doubtful as its peak.
# Each share gives a candidate.
_JOINING = (0.6, 1.0, 0.3)
_MOST_CANDIDATES, _MOST_MASKS = 3, 5


class LineTags(NamedTuple):
    """Probabilities: of each token's `EditTag`, and of each gap's number of missing tokens.

    With a swap head, also that a gap is a swap's middle, and by [middle, side, gap] of its ends.
    """

    edit_tags: Floats
    gaps: Floats
    middles: Floats | None = None
    ends: Floats | None = None

    def doubt(self) -> Floats:
        """That something is wrong, by place. Even places are gaps and odd ones tokens."""
        doubt = np.empty(2 * len(self.gaps) - 1, np.float32)
        doubt[::2], doubt[1::2] = 1 - self.gaps[:, 0], 1 - self.edit_tags[:, EditTag.KEPT]
        return doubt


@dataclass
class Repair:
    """Tokens `start` to `end` become `new`. `written` holds what each of those replaces, or "".

    The other fields are what `EditWeights` weighs.
    """

    start: int
    end: int
    written: list[str]
    new: list[str]
    tagged: float
    filling: float = 0.0
    fluency: float = 0.0
    verified: float = 0.0
    is_swap: bool = False


# The ways to mend one fault, the tagger's own first.
Fault = list[Repair]


def _places(doubt: Floats, joining: float) -> list[int]:
    peak = int(doubt.argmax())
    places = {peak}
    for side in (-1, 1):
        edge = peak
        while near := [
            place
            for place in (edge + side, edge + 2 * side)[: 1 + edge % 2]
            if 0 <= place < len(doubt) and doubt[place] >= joining * doubt[peak]
        ]:
            places.update(near)
            edge = near[-1]
    return sorted(places)


def _repair(line: Tokens, tags: LineTags, places: list[int], rank: int) -> Repair:
    """Take each place's likeliest tag, or with a `rank` of 1 its second."""
    written, chances = [], []
    for place in places:
        options = (tags.edit_tags if place % 2 else tags.gaps)[place // 2]
        choice = 1 + int(np.argsort(-options[1:])[rank])
        chances.append(options[choice] if place % 2 or rank else 1 - options[0])
        written += [line[place // 2]] * (choice == EditTag.REPLACED) if place % 2 else [""] * choice
    start, end = places[0] // 2, (places[-1] + 1) // 2
    return Repair(start, end, written, [MASK] * len(written), float(np.mean(chances)))


def tagged_faults(line: Tokens, tags: LineTags) -> Iterator[Fault]:
    doubt = tags.doubt()
    while doubt.max() >= _LEAST_DOUBT:
        spans = [_places(doubt, joining) for joining in _JOINING]
        first, *others = (_repair(line, tags, own, rank) for rank in (0, 1) for own in spans)
        fault = [first]
        for other in sorted(others, key=lambda repair: -repair.tagged):
            if other.tagged >= _LEAST_DOUBT and other not in fault:
                fault.append(other)
        # A lesser doubt close by is mostly another way to mend the same fault.
        doubt[max(spans[0][0] - 2, 0) : spans[0][-1] + 3] = 0
        if fault := [repair for repair in fault if len(repair.new) <= _MOST_MASKS]:
            yield fault[:_MOST_CANDIDATES]


def swapped_faults(line: Tokens, tags: LineTags) -> Iterator[Fault]:
    if tags.middles is None or tags.ends is None:
        return
    for middle in np.flatnonzero(tags.middles >= _LEAST_DOUBT).tolist():
        start, end = tags.ends[middle].argmax(axis=1).tolist()
        new, chance = Swap(start, middle, end).made_in(line), float(tags.middles[middle])
        extent = math.log(tags.ends[middle].max(axis=1).prod())
        yield [Repair(start, end, [], new, chance, extent, is_swap=True)]
