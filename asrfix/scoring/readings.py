"""The ways to read a number aloud, in Mandarin and English. The words come from Unicode CLDR."""

import re
from functools import cache, lru_cache
from itertools import product

from unicode_rbnf import FormatPurpose, RbnfEngine

_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?"
_LONGEST_CARDINAL = 16
_CURRENCIES = {
    r"\$": ("美元", "美金", "dollars", "dollar"),
    "€": ("欧元", "euros", "euro"),
    "£": ("英镑", "pounds", "pound"),
    "¥": ("元", "块", "yuan", "yen"),
}
_SCALE = "( ?(?:[万亿]|thousand|[mb]illion|trillion))?"
# A written form, in which N is a plain number, and its readings. The first form that fits counts.
_FORMS = {
    "([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?![0-9])": (
        "{0}年{1}月{2}日",
        "{0}年{1}月{2}号",
        "{0} {1} {2}",
    ),
    "([0-9]{1,2}):00(?![0-9])": ("{0}点", "{0}点钟", "{0}点整", "{0}时", "{0} o'clock", "{0}"),
    "([0-9]{1,2}):30(?![0-9])": ("{0}点半", "{0}点三十", "{0}点三十分", "{0}点30分", "{0} thirty"),
    "N:N": ("{0}点{1}", "{0}点{1}分", "{0}时{1}分", "{0}比{1}", "{0} {1}", "{0} to {1}"),
    "N/N": ("{1}分之{0}", "{0} {1}", "{0} over {1}"),
    "N%?[-~–]N%": ("百分之{0}到{1}", "百分之{0}到百分之{1}", "{0} to {1} percent", "{0}%到{1}%"),
    "(?<![0-9]-)N[-~–]N(?![-0-9])": ("{0}到{1}", "{0}至{1}", "{0}比{1}", "{0} to {1}", "{0} {1}"),
    "N ?%": ("百分之{0}", "{0} percent", "{0} per cent", "{0}%"),
    "N ?‰": ("千分之{0}", "{0}‰"),
    "N ?°[cC]": ("{0}摄氏度", "摄氏{0}度", "{0}度", "{0} degrees celsius", "{0} degrees", "{0}°c"),
    "N°": ("{0}度", "{0} degrees"),
    **{
        f"{sign}N{_SCALE}": tuple(f"{{0}} {{1}} {name}" for name in names)
        for sign, names in _CURRENCIES.items()
    },
    "([0-9]{1,9}(?:st|nd|rd|th))(?![a-z])": ("{0}",),
    "N": ("{0}",),
}
_PATTERNS = {re.compile(form.replace("N", f"({_DIGITS})")): said for form, said in _FORMS.items()}
_SIGNS = {"-": ("负", "零下", "minus", "negative", "-"), "+": ("正", "加", "plus", "+")}
NUMBER = re.compile(
    r"(?=[-+0-9$€£¥])(?:(?<![-A-Za-z0-9%])[-+])?"
    f"(?:{'|'.join(pattern.pattern for pattern in _PATTERNS)})"
)
_engine = cache(RbnfEngine.for_language)


def _spelt(number: int, lang: str, purpose: FormatPurpose = FormatPurpose.CARDINAL) -> str:
    rules = {"zh": "spellout-cardinal", "en": "spellout-numbering"}[lang]
    names = [rules] if purpose == FormatPurpose.CARDINAL else None
    return _engine(lang).format_number(number, purpose, names).text.replace("-", " ")


def _one_by_one(digits: str, lang: str) -> str:
    return " ".join(_spelt(int(digit), lang) for digit in digits)


def _whole(digits: str, lang: str) -> list[str]:
    if len(digits) > _LONGEST_CARDINAL:
        return [_one_by_one(digits, lang)]
    cardinal = _spelt(int(digits), lang)
    if lang == "zh":
        # 两万五, for 25000.
        others = [re.sub("(?<=[万千百][^零])[千百十]$", "", cardinal)]
    else:
        with_and = re.sub(
            r"(hundred|thousand) (?!\w+ hundred|thousand|\w+llion)", r"\1 and ", cardinal
        )
        others = [with_and, _spelt(int(digits), lang, FormatPurpose.YEAR)]
        others += [re.sub("^one (?=hundred|thousand)", "a ", each) for each in (cardinal, with_and)]
    return [cardinal, _one_by_one(digits, lang), *others]


def _plain(written: str) -> list[str]:
    """The readings of one part of a form, with the part itself among them."""
    if not written[:1].isdigit():
        return [written]
    if written[-1].isalpha():
        return [_spelt(int(written[:-2]), "en", FormatPurpose.ORDINAL)]
    bare = written.replace(",", "")
    whole, _, decimals = bare.partition(".")
    found = [bare, re.sub("^0(?=[0-9]$)", "", bare)]
    for lang, point in (("zh", "点"), ("en", "point")):
        tail = f" {point} {_one_by_one(decimals, lang)}" if decimals else ""
        found += [head + tail for head in _whole(whole, lang)]
    return list(dict.fromkeys(found))


@lru_cache(maxsize=10_000)
def readings(number: str) -> list[str]:
    """The readings of a match of `NUMBER`."""
    if number[0] in _SIGNS:
        return [f"{sign} {rest}" for sign in _SIGNS[number[0]] for rest in readings(number[1:])]
    for pattern, templates in _PATTERNS.items():
        if parts := pattern.fullmatch(number):
            choices = product(*map(_plain, parts.groups("")))
            return [template.format(*choice) for choice in choices for template in templates]
    return []
