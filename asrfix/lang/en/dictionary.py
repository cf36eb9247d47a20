"""English words: the CMU dictionary and the trigram model that PocketSphinx carries."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jellyfish
import pocketsphinx
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

# The log-probability of a word that the trigram model lacks.
UNSEEN = -20.0
_UNITS = math.log(1.0001)
_COMMON = math.log(1e-5)
_VOICED = str.maketrans("BJ0AEIOU", "PXTAAAAA")
_NEAR_WORDS = 40


@cache
def _trigrams() -> Any:
    return pocketsphinx.NGramModel.readfile(pocketsphinx.get_model_path("en-us/en-us.lm.bin"))


@cache
def pronunciations() -> dict[str, list[str]]:
    """Each word's pronunciations, as phones with spaces between."""
    text = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text("utf-8")
    found = defaultdict(list)
    for word, phones in re.findall(r"^([a-z']+)(?:\(\d\))? (.*)$", text, re.MULTILINE):
        found[word].append(phones)
    return dict(found)


@cache
def words_by_sound() -> dict[str, list[str]]:
    found = defaultdict(list)
    for word, ways in pronunciations().items():
        for phones in ways:
            found[phones].append(word)
    return dict(found)


def word_probability(word: str, *latest_first: str) -> float:
    probability: int = _trigrams().prob([word, *latest_first])
    return max(probability * _UNITS, UNSEEN)


def log_probability(words: Sequence[str]) -> float:
    """Of words in lower case. An empty one is a break, which costs nothing."""
    return sum(
        word_probability(word, *words[max(i - 2, 0) : i][::-1])
        for i, word in enumerate(words)
        if word
    )


def is_known(word: str) -> bool:
    return word.removesuffix("'s").removesuffix("'") in pronunciations()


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
    for word in pronunciations():
        if word_probability(word) > UNSEEN:
            found[sound_code(word)[:1]].append(word)
    return dict(found)


@lru_cache(10_000)
def near_words(spelling: str) -> list[tuple[str, float]]:
    """Dictionary words that look and sound like a spelling, with a distance from 0 to 1."""
    code = sound_code(spelling)
    choices = _words_by_opening().get(code[:1], [])
    alike = process.extract(
        spelling, choices, scorer=Indel.normalized_distance, limit=_NEAR_WORDS, score_cutoff=0.45
    )
    return [
        (word, (looks + Levenshtein.normalized_distance(code, sound_code(word))) / 2)
        for word, looks, _ in alike
    ]
