"""The words that a line says, apart from how it writes them, and how alike two texts sound."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from asrfix.lang.en.dictionary import sound_code
from asrfix.lang.zh.dictionary import listed_readings
from asrfix.scoring.readings import NUMBER
from asrfix.text.alignment import Tokens
from asrfix.text.tags import TAG
from asrfix.text.view import View

# One transcript writes these and another leaves them out, which is no disagreement.
_HESITATION = re.compile("[呃嗯欸诶唔]|u+[hm]+|e+r+m+|er|a+h+|h+m+|m+h*m+")
# Pairs that accents and recognisers confuse.
_FUZZY_PINYIN = re.compile("(?<=[zcs])h|(?<=n)g")


class Word(NamedTuple):
    """A character, word or number, in lower case: tokens `start` to `end` of line `line`."""

    text: str
    line: int
    start: int
    end: int


@lru_cache(100_000)
def folded(token: str) -> str:
    """A token as it is compared. Empty if it is not spoken, or is only a hesitation."""
    text = unicodedata.normalize("NFKC", token).casefold().replace("’", "'")
    return text if text[:1].isalnum() and not _HESITATION.fullmatch(text) else ""


def words_of(view: View, line: int = 0) -> Iterator[Word]:
    """A number such as `3.5%` is one word. Punctuation and tags are none."""
    ends = {end: i + 1 for i, (_, end) in enumerate(view.spans)}
    wholes = {tag.start(): (tag.end(), "") for tag in TAG.finditer(view.text)}
    wholes |= {n.start(): (n.end(), n[0].lower()) for n in NUMBER.finditer(view.text)}
    start = 0
    while start < len(view.tokens):
        offset, text = wholes.get(view.spans[start][0], (-1, ""))
        if (end := ends.get(offset)) is None:
            end, text = start + 1, folded(view.tokens[start])
        if text:
            yield Word(text, line, start, end)
        start = end


@lru_cache(100_000)
def sound_of(word: str) -> str:
    """A rough sound, by which texts are aligned."""
    if readings := listed_readings(word):
        return _FUZZY_PINYIN.sub("", readings[0][:-1])
    return (word.isascii() and word[0].isalpha() and sound_code(word)) or word


def _spellings(words: Tokens) -> list[str]:
    """In letters: by each character's first reading, and then by its second."""
    ways = [listed_readings(word) or [word] for word in words]
    return ["".join(way[min(n, len(way) - 1)] for way in ways) for n in (0, 1)]


def likeness(old: Tokens, new: Tokens) -> float:
    """From 0 to 1: half by letters or toned pinyin, and half by the rough sound."""
    if not (old and new):
        return 0.0
    rough = Indel.normalized_similarity("".join(map(sound_of, old)), "".join(map(sound_of, new)))
    first, *others = (
        Indel.normalized_similarity(a, b) for a in _spellings(old) for b in _spellings(new)
    )
    return max((first + rough) / 2, *(other**2 for other in others if other > first), 0.0)
