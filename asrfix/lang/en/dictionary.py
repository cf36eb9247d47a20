"""English words, their sounds and a bigram model. `local/build_english_lexicon.py` builds them."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import jellyfish
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from asrfix.text.view import is_word

LEXICON = Path(__file__).with_name("lexicon.npz")
# The log-probability of a word that the bigram model lacks: a little below its rarest.
UNSEEN = -20.0
_COMMON = math.log(1e-5)
_VOICED = str.maketrans("BJ0AEIOU", "PXTAAAAA")
# More seldom hold the right word.
_NEAR_WORDS = 6


@cache
def _table(name: str) -> Any:
    with np.load(LEXICON) as tables:
        return tables[name]


def _lines(name: str) -> list[str]:
    return str(_table(name), "utf-8").splitlines()


@cache
def _word_ids() -> dict[str, int]:
    return {word: number for number, word in enumerate(_lines("words"))}


@cache
def pronunciations() -> dict[str, list[str]]:
    """Each word's pronunciations, as ARPAbet phones with spaces between."""
    found = defaultdict(list)
    for line in _lines("pronunciations"):
        word, phones = line.split("\t")
        found[word].append(phones)
    return dict(found)


@cache
def words_by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word, ways in pronunciations().items():
        for phones in ways:
            found[phones].append(word)
    return dict(found)


def word_probability(word: str, previous: str = "") -> float:
    """The log-probability of a word in lower case, alone or after another."""
    this, last = _word_ids().get(word), _word_ids().get(previous)
    if this is None:
        return UNSEEN
    alone = float(_table("unigrams")[this])
    if last is None:
        return alone
    followers, (start, end) = _table("bigram_words"), _table("bigram_starts")[last : last + 2]
    place = bisect_left(followers, this, start, end)
    if place < end and followers[place] == this:
        return float(_table("bigrams")[place])
    return max(alone + float(_table("backoffs")[last]), UNSEEN)


def log_probability(words: Sequence[str]) -> float:
    """Of words in lower case. An empty one is a break, which costs nothing."""
    pairs = zip(words, ["", *words], strict=False)
    return sum(word_probability(word, previous) for word, previous in pairs if word)


def folded(tokens: Sequence[str]) -> list[str]:
    """Words in lower case, and "" for all else."""
    return [token.lower().replace("’", "'") if is_word(token) else "" for token in tokens]


def is_known(word: str) -> bool:
    return word.removesuffix("'s").removesuffix("'") in _word_ids()


def is_ordinary(word: str) -> bool:
    """Whether a word is written in lower case, and so is more than a name."""
    return word in _word_ids() and bool(_table("lower_case")[_word_ids()[word]])


def is_english(words: Sequence[str]) -> bool:
    """The dictionary has many foreign words as names, so only common ones count."""
    return 2 * sum(word_probability(word) > _COMMON for word in words) > len(words)


def homophones(word: str) -> set[str]:
    ways = pronunciations().get(word, ())
    return {other for phones in ways for other in words_by_sound()[phones]} - {word}


def sound_code(letters: str) -> str:
    """A rough sound for any spelling: Metaphone, with pairs that sound close merged."""
    return jellyfish.metaphone(letters).translate(_VOICED)


@cache
def _words_by_opening() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word, probability in zip(_word_ids(), _table("unigrams").tolist(), strict=True):
        if probability > UNSEEN:
            found[sound_code(word)[:1]].append(word)
    return dict(found)


def distance(one: str, other: str) -> float:
    """How far apart two spellings look and sound, from 0 to 1."""
    sounds = Levenshtein.normalized_distance(sound_code(one), sound_code(other))
    return (Indel.normalized_distance(one, other) + sounds) / 2


@lru_cache(10_000)
def near_words(spelling: str) -> list[str]:
    """The few dictionary words that look and sound most like a spelling, nearest first."""
    choices = _words_by_opening().get(sound_code(spelling)[:1], [])
    alike = process.extract(
        spelling, choices, scorer=Indel.normalized_distance, limit=_NEAR_WORDS**2
    )
    return sorted((word for word, *_ in alike), key=partial(distance, spelling))[:_NEAR_WORDS]
