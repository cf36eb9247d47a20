"""Simplified and traditional Chinese."""

import re
from functools import cache
from pathlib import Path

import opencc

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN_RUN = re.compile(f"[{HAN}]+")
# Kana, and what only written Cantonese uses. In Mandarin 唔 is a murmur, in Cantonese "not".
_OTHER_LANGUAGE = re.compile(
    f"[\u3041-\u3096\u30a1-\u30fa嘅咗喺佢冇嚟啲哋嘢咁]|唔[係系該该使識识]|(?!唔)[{HAN}]唔(?!唔)[{HAN}]"
)


@cache
def _converter(name: str) -> opencc.OpenCC:
    # Given a bare name, OpenCC would prefer a file of that name in the working directory.
    own = next(Path(opencc.__file__).parent.rglob(f"{name}.json"), name)
    return opencc.OpenCC(str(own))


def convert(name: str, text: str) -> str:
    """Convert the Chinese runs, character for character, so that offsets stay valid."""

    def convert_run(run: re.Match[str]) -> str:
        converted: str = _converter(name).convert(run[0])
        return converted if len(converted) == len(run[0]) else run[0]

    return HAN_RUN.sub(convert_run, text)


def to_simplified(text: str) -> str:
    return convert("tw2s" if is_traditional(text) else "t2s", text)


def to_traditional(text: str) -> str:
    return convert("s2tw", text)


def in_gb2312(text: str) -> bool:
    """Whether every character is in the standard set of everyday simplified Chinese."""
    return text.encode("gb2312", "ignore").decode("gb2312") == text


@cache
def _leaning(character: str) -> int:
    """1 for a character found only in traditional text, -1 only in simplified, else 0."""
    if in_gb2312(character):
        return 0 if character.encode("big5", "ignore") else -1
    return int(_converter("t2s").convert(character) != character)


def leaning(text: str) -> int:
    """Above 0 for mostly traditional text, below for mostly simplified, else 0."""
    return sum(map(_leaning, "".join(HAN_RUN.findall(text))))


def is_traditional(text: str) -> bool:
    return leaning(text) > 0


def is_simplified(text: str) -> bool:
    return leaning(text) < 0


def is_other_language(text: str) -> bool:
    """Whether the line is Japanese or Cantonese."""
    return bool(_OTHER_LANGUAGE.search(text))
