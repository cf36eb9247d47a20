"""Match a transcript with another spelling of it, such as its words without the punctuation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

# SenseVoice's <|zh|>, <unk> and the like, and whisper.cpp's [_BEG_].
_TAG = re.compile(r"<[!-;=?-~]{1,32}>|\[_\w{1,16}\]")
# Letters go first, so that no mark or space can draw one from its place.
_KINDS = tuple(map(re.compile, (r"[^\W_]", r"\S", r"(?s).")))


def without_tags(text: str) -> str:
    """Offsets hold."""
    return _TAG.sub(lambda tag: " " * len(tag[0]), text)


def _lower(text: str) -> str:
    return "".join(character.lower()[0] for character in text)


def letters(text: str) -> str:
    return _lower("".join(filter(str.isalnum, without_tags(text))))


def _pairs(text: str, other: str, kinds: Sequence[re.Pattern[str]]) -> Iterator[tuple[int, int]]:
    """Match characters of the first kind, and then the other kinds in the gaps between them."""
    here, there = ([f.start() for f in kinds[0].finditer(without_tags(t))] for t in (text, other))
    sides = (_lower("".join(t[i] for i in its)) for t, its in ((text, here), (other, there)))
    pairs = [
        (here[block.src_start + k], there[block.dest_start + k])
        for block in Levenshtein.opcodes(*sides, score_hint=64)
        if block.tag == "equal"
        for k in range(block.src_end - block.src_start)
    ]
    yield from pairs
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *pairs, (len(text), len(other))]):
        if next_i > i + 1 and next_j > j + 1 and kinds[1:]:
            inner = _pairs(text[i + 1 : next_i], other[j + 1 : next_j], kinds[1:])
            yield from ((i + 1 + a, j + 1 + b) for a, b in inner)


def counterparts(text: str, other: str) -> Sequence[int | None]:
    """For each character of `text`, its place in `other`."""
    if text == other:
        return range(len(text))
    places = dict(_pairs(text, other, _KINDS))
    return [places.get(i) for i in range(len(text))]
