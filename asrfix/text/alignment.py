"""FastCorrect's edit alignment: each source token takes a contiguous span of the target."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

Tokens = Sequence[str]
NgramCounts = Mapping[tuple[str, ...], int]

# Per target position: (frequency, tokens with duration 1), and the durations as a linked list.
_Tails = dict[int, tuple[tuple[int, int], tuple]]

KEPT = 1
DELETED = 0
# Stands in for an empty source, which would have no token to carry the target.
EMPTY = "<empty>"
NGRAM_LINES = 20_000
# Larger problems are halved. The cost stays minimal; only ties at the cut may fall otherwise.
_LARGEST_TABLE = 50_000


def count_ngrams(lines: Iterable[Tokens], longest: int = 3) -> Counter[tuple[str, ...]]:
    """Count the n-grams of two or more tokens, for the tie-break in `align`.

    A sample is enough for that, so only the first lines are read.
    """
    counts: Counter[tuple[str, ...]] = Counter()
    for tokens in islice(lines, NGRAM_LINES):
        for size in range(2, longest + 1):
            counts.update(zip(*(tokens[skip:] for skip in range(size)), strict=False))
    return counts


def align(source: Tokens, target: Tokens, counts: NgramCounts | None = None) -> list[int]:
    """Return each source token's duration: 1 kept, 0 deleted, -n changed into n tokens.

    The alignment has the lowest edit cost, then the most unchanged tokens, then the
    highest total count of its spans. An empty source counts as one `EMPTY` token.
    """
    if not source:
        return [-len(target)]
    distance = Levenshtein.distance(source, target)
    if len(source) == len(target):
        durations = [KEPT if a == b else -1 for a, b in zip(source, target, strict=True)]
        kept = durations.count(KEPT)
        if len(source) - kept == distance and kept == LCSseq.similarity(source, target):
            return durations
    if len(source) > 1 and max(len(source), len(target)) * distance > _LARGEST_TABLE:
        i, j = _halfway(source, target)
        return align(source[:i], target[:j], counts) + align(source[i:], target[j:], counts)
    return _choose_spans(source, target, distance, counts or {})


def _halfway(source: Tokens, target: Tokens) -> tuple[int, int]:
    """A point on a minimal path, halfway through the source."""
    i = len(source) // 2
    block = next(block for block in Levenshtein.opcodes(source, target) if block.src_end > i)
    return i, min(block.dest_start + i - block.src_start, block.dest_end)


def spans(durations: Iterable[int], target: Tokens) -> Iterator[Tokens]:
    """Yield the part of `target` that each duration stands for."""
    start = 0
    for duration in durations:
        yield target[start : start + abs(duration)]
        start += abs(duration)


def _penalties(source: Tokens, target: Tokens, distance: int, edit: int) -> list[dict[int, int]]:
    """Fill the Levenshtein table, in the band that minimal paths can reach.

    An edit costs `edit` and a match earns 1, so one number orders by cost and then matches.
    """
    growth = len(target) - len(source)
    most_inserted, most_deleted = (distance + growth) // 2, (distance - growth) // 2
    outside = edit * (len(source) + len(target) + 2)
    table = [{j: j * edit for j in range(most_inserted + 1)}]
    for i, token in enumerate(source, 1):
        above, row, left = table[-1], {}, outside
        for j in range(max(0, i - most_deleted), min(len(target), i + most_inserted) + 1):
            left = min(left, above.get(j, outside)) + edit
            if j:
                step = -1 if token == target[j - 1] else edit
                left = min(left, above.get(j - 1, outside) + step)
            row[j] = left
        table.append(row)
    return table


def _choose_spans(source: Tokens, target: Tokens, distance: int, counts: NgramCounts) -> list[int]:
    """Walk back along the best paths only, maximising the frequency score."""
    edit = len(source) + 1
    table = _penalties(source, target, distance, edit)
    best: _Tails = {len(target): ((0, 0), ())}
    for i in range(len(source), 0, -1):
        above = table[i - 1]
        reached: _Tails = {}
        for end, ((frequency, kept), later) in best.items():
            matched = False
            for start in range(end, next(iter(above)) - 1, -1):
                size = end - start
                matched = matched or (size > 0 and target[start] == source[i - 1])
                penalty = (size - 1) * edit - 1 if matched else max(size, 1) * edit
                if start not in above or above[start] + penalty != table[i][end]:
                    continue
                duration = KEPT if matched and size == 1 else -size
                gain = counts.get(tuple(target[start:end]), 0) if size > 1 else 0
                score = (frequency + gain, kept + (duration == KEPT))
                if start not in reached or score > reached[start][0]:
                    reached[start] = (score, (duration, later))
        best = dict(sorted(reached.items(), reverse=True))
    durations, link = [], best[0][1]
    while link:
        duration, link = link
        durations.append(duration)
    return durations


def token_edits(
    source: Tokens, target: Tokens, key: Callable[[str], str] = str
) -> Iterator[tuple[int, str, str]]:
    """Yield (source position, before, after) for single tokens; "" marks the missing side.

    An insertion goes in front of its position. Tokens with the same `key` align as if equal.
    """
    if not source:
        yield from ((0, "", token) for token in target)
        return
    pieces = spans(align(list(map(key, source)), list(map(key, target))), target)
    for position, (token, span) in enumerate(zip(source, pieces, strict=True)):
        if len(span) == 1 and span[0] == token:
            continue
        at = anchor(key(token), list(map(key, span)))
        yield from ((position, "", new) for new in span[:at])
        if not span or span[at] != token:
            yield position, token, span[at] if span else ""
        yield from ((position + 1, "", new) for new in span[at + 1 :])


def anchor(token: str, span: Tokens) -> int:
    """The place in its span that a source token takes."""
    return span.index(token) if token in span else 0


class Change(NamedTuple):
    """Source tokens `start` to `end` become target tokens `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int

    @property
    def sizes(self) -> tuple[int, int]:
        return self.end - self.start, self.new_end - self.new_start

    def through(self, later: "Change") -> "Change":
        return self._replace(end=later.end, new_end=later.new_end)


def changes(source: Tokens, target: Tokens) -> list[Change]:
    """The runs of touching edits."""
    found: list[Change] = []
    growth = 0
    for position, old, new in token_edits(source, target):
        place = position + growth
        change = Change(position, position + bool(old), place, place + bool(new))
        found.append(found.pop().through(change) if found and found[-1].end == position else change)
        growth += bool(new) - bool(old)
    return found
