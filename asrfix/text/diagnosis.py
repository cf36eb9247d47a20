"""Name the errors that a correction mends, as the CGED shared tasks do."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import rjieba

from asrfix.text.alignment import Change, Tokens, changes

# Text that moves further than this, or in more steps, reads as separate errors.
_LONGEST_MOVE, _MOST_STEPS = 30, 3
# jieba's tags for what is a word even inside one of its compounds, such as 就 in 就是: adverbs,
# localisers, numerals, measure words, particles and verbs.
_FREE = "dfmquv"


class Diagnosis(NamedTuple):
    """Positions count characters from 1 and include both ends. M comes in front of its own."""

    start: int
    end: int
    kind: str
    corrections: tuple[str, ...] = ()


def _is_reordered(source: Tokens, corrected: Tokens, change: Change) -> bool:
    start, end, new_start, new_end = change
    return sorted(source[start:end]) == sorted(corrected[new_start:new_end])


def _is_other_word(first: Change, second: Change) -> bool:
    """Such as 害处 for 伤害: one character goes, its neighbour stays, and one comes."""
    return second.start - first.end == 1 and {first.sizes, second.sizes} == {(0, 1), (1, 0)}


def joined_changes(source: Tokens, corrected: Tokens) -> Iterator[Change]:
    """Neighbouring changes are one if together they move text, or swap one word."""
    found, i = changes(source, corrected), 0
    while i < len(found):
        change, steps = found[i], 1
        for count, last in enumerate(found[i : i + _MOST_STEPS], 1):
            joined = change.through(last)
            is_near = joined.end - joined.start <= _LONGEST_MOVE
            is_move = is_near and _is_reordered(source, corrected, joined)
            if is_move or (count == 2 and _is_other_word(change, last)):
                change, steps = joined, count
                break
        yield change
        i += steps


def _edges(text: str) -> list[int]:
    """To annotators, a numeral and its measure word are two words."""
    tagged = rjieba.tag(text, False)
    words = (part for word, tag in tagged for part in (word if tag[0] == "m" else [word]))
    return list(accumulate(map(len, words), initial=0))


def _overhang(edges: list[int], start: int, end: int) -> tuple[int, int]:
    """How far the words that a span touches reach beyond it, on each side."""
    return start - edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, end)] - end


def _widening(
    texts: tuple[str, str], old: tuple[int, int], new: tuple[int, int]
) -> tuple[int, int]:
    """A replacement grows over what both words share. 害 for 损害 is a wrong word as well."""
    if all(texts):
        return min(old[0], new[0]), min(old[1], new[1])
    left, right = map(max, old, new)
    is_half = left + right == len(text := "".join(texts)) == 1
    return (left, right) if is_half and rjieba.tag(text, False)[0][1][0] not in _FREE else (0, 0)


def _to_words(source: str, corrected: str, found: list[Change]) -> Iterator[Change]:
    """Annotators mark a wrongly chosen word whole, even if part of it stays."""
    old_edges, new_edges, done = _edges(source), _edges(corrected), 0
    limits = [*(change.start for change in found[1:]), len(source)]
    for change, limit in zip(found, limits, strict=False):
        start, end, new_start, new_end = change
        if not _is_reordered(source, corrected, change):
            old, new = _overhang(old_edges, start, end), _overhang(new_edges, new_start, new_end)
            left, right = _widening((source[start:end], corrected[new_start:new_end]), old, new)
            left, right = min(left, start - done), min(right, limit - end)
            change = Change(start - left, end + right, new_start - left, new_end + right)
        done = change.end
        yield change


# Trying many thresholds diagnoses the same outputs over and over.
@lru_cache(20_000)
def diagnose(source: str, corrected: str) -> list[Diagnosis]:
    if source == corrected:
        return []
    found, errors = list(joined_changes(source, corrected)), []
    for change in _to_words(source, corrected, found):
        start, end, new = change.start, change.end, corrected[change.new_start : change.new_end]
        if start == end:
            errors.append(Diagnosis(start + 1, start + 1, "M", (new,)))
        elif not new:
            errors.append(Diagnosis(start + 1, end, "R"))
        else:
            # 信相 for 相信 is a wrong word.
            is_order = _is_reordered(source, corrected, change) and rjieba.cut(new, False)[1:]
            kind = "W" if is_order else "S"
            errors.append(Diagnosis(start + 1, end, kind, (new,)))
    return errors


def mended(source: str, errors: Iterable[Diagnosis]) -> str:
    """Apply each error's first correction. One that has none, or overlaps another, is left."""
    parts, done = [], 0
    for start, end, kind, texts in sorted(errors, key=lambda e: (e.start, e.kind != "M")):
        if start > done and (texts or kind == "R"):
            parts += [source[done : start - 1], *texts[:1]]
            done = start - 1 if kind == "M" else end
    return "".join(parts) + source[done:]
