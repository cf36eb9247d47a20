"""Numbers in Mandarin text, in any numerals."""

import re
from collections.abc import Container, Iterator

from asrfix.lang.zh.lexicon import LONGEST_WORD
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN_RUN

SPOKEN_DIGITS = dict(zip("123456789", "一二三四五六七八九", strict=True))
_PLAIN, _CAPITAL = r"\d零〇二两三四五六七八九十百千万亿廿壹贰叁捌玖佰仟", "肆伍陆柒拾"
# Alone, these are mostly parts of ordinary words: 一起, 大陆, 收拾.
_WEAK = f"一幺半{_CAPITAL}"
_NUMERAL = f"[{_PLAIN}{_WEAK}]"
_UNIT = (
    "(?:[元圆块角毛分厘克斤吨磅升米里尺寸亩年月日号天周岁点时秒度倍成折%％]"
    "|[公毫千微纳][克斤升米里顷瓦安]|小时|[美欧日港]元|英镑)"
)
_CLASSIFIER = (
    "[个位名人次回遍件条张只本份台辆架家间层楼床片粒支袋盒瓶杯碗箱套项批期届页章节级场笔例种类组队"
    "排列行段句字步口头户所座栋部款门道题票股手针剂贴滴包桶盘根颗棵朵双对副轮局集季代版档路线环区栏]"
)
_PREFIX = "(?:第|初|周|星期|礼拜|零下|负)"
_MORE = f"(?:(?:[点.]|分之)?{_NUMERAL})"
_RUN = f"{_NUMERAL}{_MORE}*"
# Something that is certainly a number: a long run, or a numeral with a unit or a prefix.
_NUMBER = re.compile(
    f"(?P<value>{_PREFIX}{_RUN}|{_NUMERAL}{_MORE}+|{_RUN}(?=[多余]?(?:{_UNIT}|{_CLASSIFIER})))"
    f"[多余]?(?:{_UNIT})?"
)
_LONE_NUMERAL = re.compile(f"[{_PLAIN}]")
_VALUE_FOLLOWS = re.compile("[是为于选到至有加减乘除以或和共约]$")
# A unit's character, though not as a unit.
_IDIOMATIC = re.compile("1(?:[块会点]儿|[下辈]子|点点)")


def changes_number(left: str, old: str, new: str, right: str, makes_word: bool) -> bool:
    """A written number keeps its numerals and its unit, and no edit makes a new one.

    A numeral with no unit or prefix may give way only to a word, and within a clause: 走四 is 走私.
    """
    if "".join(SPOKEN_DIGITS.get(character, character) for character in old) == new:
        return False
    before, start, end = left + old + right, len(left), len(left + old)
    written = list(_NUMBER.finditer(before))
    is_free = makes_word and HAN_RUN.match(right) and not _VALUE_FOLLOWS.search(left)
    if (_LONE_NUMERAL.search(old) and not is_free) or any(
        n.start() < end and start < n.end() for n in written
    ):
        return True
    if len(old) == len(new) and not re.search(f"{_NUMERAL}|[点负]", old + new):
        return False
    made = [number["value"] for number in _NUMBER.finditer(left + new + right)]
    return made != [number["value"] for number in written]


def digits_in_words(tokens: Tokens, words: Container[str]) -> Iterator[tuple[int, str]]:
    """Where a word that counts nothing is written with digits (万1, 7上8下), and that word."""
    digits = [i for i, token in enumerate(tokens) if token in SPOKEN_DIGITS]
    # Longer tokens can be no part of a word.
    text = (
        "".join(t if len(t) == 1 else "0" * t[0].isdigit() or " " for t in tokens) if digits else ""
    )
    for position in digits:
        for start in range(max(position - LONGEST_WORD + 1, 0), position + 1):
            for end in range(
                max(start + 2, position + 1), min(start + LONGEST_WORD, len(text)) + 1
            ):
                word = "".join(SPOKEN_DIGITS.get(c, c) for c in text[start:end])
                if word in words and _counts_nothing(text, start, end, position):
                    yield start, word


def _counts_nothing(text: str, start: int, end: int, position: int) -> bool:
    word, outside = text[start:end], text[max(start - 1, 0) : start] + text[end : end + 1]
    if re.search(rf"[{_PLAIN}.:/%-]", outside):
        return False
    numbers = [
        n
        for n in _NUMBER.finditer(text, max(start - 2, 0), end + 2)
        if n.start() <= position < n.end()
    ]
    # Idioms count in pairs, with a character between: 3心2意.
    if len(word) == LONGEST_WORD and re.fullmatch(r"\d\D\d\D|\D\d\D\d", word):
        return not all(re.match(_UNIT, part) for part in re.findall(r"\D", word))
    return text[position] == "1" and (
        not numbers or word == "万1" or bool(_IDIOMATIC.fullmatch(word))
    )
