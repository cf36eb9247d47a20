"""Word frequencies from jieba and readings from pypinyin, for noising and for new models."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from pypinyin import Style
from pypinyin.constants import PHRASES_DICT, PINYIN_DICT
from pypinyin.style import convert

from asrfix.errors import AsrfixError, training_extra
from asrfix.formats.lines import read_lines
from asrfix.lang.zh.lexicon import Lexicon, Names
from asrfix.text.script import HAN_RUN, in_gb2312

MOST_READINGS = 3
_PLENTY_OF_WORDS = 1_000_000
# About one word in 300 of running text is a name that no dictionary has.
_NAME_SHARE = 3e-3
# The commonest. The dictionary also tags foreign names and some ordinary words as names.
_SURNAMES = set(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏"
    "苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵"
    "万覃武钱戴严莫孔常汤康易乔赖文施洪季庞樊兰殷颜倪牛温芦俞章鲁葛伍申尤毕聂焦柳邢岳齐梅庄辛管"
    "祝左涂谷祁舒耿牟詹关苗凌费纪靳盛童欧甄项曲游裴席卫屈鲍霍翁隋甘柏宁柯阮桂闵傅萧阎翟卞"
)


def _dictionary() -> Iterator[list[str]]:
    """Word, count and part of speech, for the words in everyday simplified characters."""
    # Importing jieba only to find its word list would load its models too.
    with training_extra("noising text or building a word list", "noise"):
        path = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
    return (row for row in rows if HAN_RUN.fullmatch(row[0]) and in_gb2312(row[0]))


@cache
def word_counts() -> dict[str, int]:
    return {word: int(count) for word, count, _ in _dictionary()}


def read_word_counts(path: Path) -> dict[str, float]:
    counts = {}
    for number, line in enumerate(read_lines(path), 1):
        if match := re.fullmatch(r"\s*(\S+)\s+(\d+\.?\d*)\s*", line):
            counts[match[1]] = float(match[2])
        elif line.strip():
            raise AsrfixError(f"{path}:{number}: write a word, a tab and its count")
    return counts


def _names() -> Names:
    """From the dictionary's names of three characters. Each counts once, however famous."""
    tagged = (word for word, _, tag in _dictionary() if tag.startswith("nr"))
    names = [name for name in tagged if len(name) == 3 and name[0] in _SURNAMES]
    surnames, given = Counter(n[0] for n in names), Counter(c for n in names for c in n[1:])
    return Names(
        {c: round(math.log(_NAME_SHARE * n / len(names)), 2) for c, n in surnames.most_common()},
        {c: round(math.log(n / given.total()), 2) for c, n in given.most_common()},
    )


def lexicon_of(counts: Mapping[str, float], characters: Container[str]) -> Lexicon:
    usable = {word: n for word, n in counts.items() if n and all(c in characters for c in word)}
    return Lexicon.from_counts(usable, _names())


def learn_lexicon(sentences: Iterable[str], characters: Container[str]) -> Lexicon:
    """The dictionary's words in `characters`, with their counts in `sentences` mixed in."""
    # Slow to import, and the readings do not need it.
    import rjieba

    general = {w: n for w, n in word_counts().items() if all(c in characters for c in w)}
    seen = Counter(
        word for text in sentences for word in rjieba.cut(text, False) if word in general
    )
    # Plenty of text weighs as much as the dictionary; a little text weighs less.
    weight = sum(general.values()) / max(seen.total(), _PLENTY_OF_WORDS)
    return lexicon_of({word: n + weight * seen[word] for word, n in general.items()}, characters)


@cache
def numbered(marked: str) -> str:
    """Turn "hǎo" into "hao3"; the neutral tone is 5."""
    syllable: str = convert(marked, Style.TONE3, strict=True)
    return syllable if syllable[-1].isdigit() else syllable + "5"


@cache
def listed_readings(character: str) -> list[str]:
    """Empty for a token that is no Chinese character."""
    listed = PINYIN_DICT.get(ord(character), "") if len(character) == 1 else ""
    return [numbered(marked) for marked in listed.split(",") if marked]


@cache
def toneless_syllables() -> set[str]:
    marked = {reading for listed in set(PINYIN_DICT.values()) for reading in listed.split(",")}
    return {numbered(reading)[:-1] for reading in marked}


def pronounce(word: str) -> list[str]:
    """The toned syllables of a word made of everyday characters."""
    if word in PHRASES_DICT:
        return [numbered(readings[0]) for readings in PHRASES_DICT[word]]
    return [listed_readings(character)[0] for character in word]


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
        counts.update(dict.fromkeys(listed_readings(character)[1:MOST_READINGS], floor))
        readings[character] = [(s, float(n)) for s, n in counts.most_common(MOST_READINGS) if n]
    return readings
