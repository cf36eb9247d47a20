"""Align whole recordings in near-linear time, though either may lack long passages.

Shared n-grams are anchors, and the longest chain of them in order is kept, as in a patience diff.
Shorter n-grams then anchor what lies between, and edit distance fills the small gaps.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from asrfix.text.alignment import Change, Tokens

# A position in the source, and one in the target.
Match = tuple[int, int]
ANCHOR_SIZES = (4, 3, 2)
# In a gap that is longer or more lopsided, edit distance would pair tokens by chance.
_LONGEST_GAP, _MOST_GROWTH = 32, 6


def matches(source: Tokens, target: Tokens, hints: Iterable[Match] = ()) -> list[Match]:
    """Pair equal tokens, in the order of both texts. `hints` are pairs that are known to belong.

    A hint takes the place of any other anchor for its tokens.
    """
    known = dict(hints)
    found: list[Match] = []
    for size in (*ANCHOR_SIZES, 0):
        for gap in list(gaps(found, len(source), len(target))):
            found += _within(source, target, gap, size, known)
        found.sort()
        known = {}
    return found


def gaps(found: Sequence[Match], source_length: int, target_length: int) -> Iterator[Change]:
    """What lies between the matches."""
    for (i, j), (end, new_end) in pairwise([(-1, -1), *found, (source_length, target_length)]):
        if end - i > 1 or new_end - j > 1:
            yield Change(i + 1, end, j + 1, new_end)


def _within(
    source: Tokens, target: Tokens, gap: Change, size: int, known: dict[int, int]
) -> Iterator[Match]:
    start, end, new_start, new_end = gap
    if not known:
        while start < end and new_start < new_end and source[start] == target[new_start]:
            yield start, new_start
            start, new_start = start + 1, new_start + 1
        while start < end and new_start < new_end and source[end - 1] == target[new_end - 1]:
            end, new_end = end - 1, new_end - 1
            yield end, new_end
    old, new = source[start:end], target[new_start:new_end]
    pairs: Iterable[Match] = ()
    if not known and len(old) <= _LONGEST_GAP and abs(len(old) - len(new)) <= _MOST_GROWTH:
        blocks = Levenshtein.editops(old, new).as_matching_blocks()
        pairs = ((block.a + k, block.b + k) for block in blocks for k in range(block.size))
    elif size:
        taken = set(known.values())
        free = {i: j for i, j in anchors(old, new, size) if j not in taken}
        pairs = _longest_chain(sorted((free | known).items()))
    yield from ((start + i, new_start + j) for i, j in pairs)


def _places(tokens: Tokens, size: int) -> dict[tuple[str, ...], list[int]]:
    places = defaultdict(list)
    for i, ngram in enumerate(zip(*(tokens[skip:] for skip in range(size)), strict=False)):
        places[ngram].append(i)
    return places


def anchors(source: Tokens, target: Tokens, size: int, unique: bool = False) -> Iterator[Match]:
    """Where shared n-grams start. One that recurs is paired in turn, unless `unique` is asked."""
    there = _places(target, size)
    for ngram, here in _places(source, size).items():
        if ngram in there and not (unique and len(here) + len(there[ngram]) > 2):
            yield from zip(here, there[ngram], strict=False)


def _longest_chain(pairs: Sequence[Match]) -> Iterator[Match]:
    """The longest subsequence that rises in the target too, last first."""
    ends: list[int] = []
    chains: list[tuple] = [()]
    for pair in pairs:
        length = bisect_left(ends, pair[1])
        ends[length : length + 1] = [pair[1]]
        chains[length + 1 : length + 2] = [(pair, chains[length])]
    link = chains[-1]
    while link:
        pair, link = link
        yield pair
