"""Word frequencies from jieba and readings from pypinyin, for noising and for new models."""

from collections import Counter, defaultdict
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from pypinyin.constants import PHRASES_DICT, PINYIN_DICT
from pypinyin.style import convert
from pypinyin import Style

from asrfix.text.script import HAN_RUN, in_gb2312

MOST_READINGS = 3


@cache
def word_counts() -> dict[str, int]:
    """Words written wholly in everyday simplified characters, with their corpus counts."""
    # Importing jieba only to find its word list would load its models too.
    path = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
    return {
        word: int(count) for word, count, _ in rows if HAN_RUN.fullmatch(word) and in_gb2312(word)
    }


@cache
def _numbered(marked: str) -> str:
    """Turn "hǎo" into "hao3"; the neutral tone is 5."""
    syllable: str = convert(marked, Style.TONE3, strict=True)
    return syllable if syllable[-1].isdigit() else syllable + "5"


@cache
def _listed_readings(character: str) -> list[str]:
    return [_numbered(marked) for marked in PINYIN_DICT[ord(character)].split(",")]


def pronounce(word: str) -> list[str]:
    """The toned syllables of a word made of everyday characters."""
    if word in PHRASES_DICT:
        return [_numbered(readings[0]) for readings in PHRASES_DICT[word]]
    return [_listed_readings(character)[0] for character in word]


@cache
def reading_counts() -> dict[str, list[tuple[str, float]]]:
    """For each character, its commonest readings and how often each is used."""
    used: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in word_counts().items():
        for character, syllable in zip(word, pronounce(word), strict=True):
            used[character][syllable] += count
    readings = {}
    for character, counts in sorted(used.items()):
        # Word lists miss readings that occur only alone, such as de5 for 地 and 得.
        floor = counts.total() // 30
        counts.update({syllable: floor for syllable in _listed_readings(character)[1:MOST_READINGS]})
        readings[character] = [(s, float(n)) for s, n in counts.most_common(MOST_READINGS) if n]
    return readings
