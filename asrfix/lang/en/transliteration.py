"""A rough spelling in which an English word and its Chinese transliteration come out alike."""

import re
from collections.abc import Iterable
from functools import cache

from asrfix.lang.en.dictionary import pronunciations
from asrfix.lang.zh.dictionary import listed_readings

# In all of these, j is any sound like those of "j", "ch" and "sh".
_PHONES = {"AE": "a", "AH": "a", "AO": "o", "AW": "ao", "AY": "ai", "EY": "ei", "HH": "h"}
_PHONES |= {"CH": "j", "JH": "j", "SH": "j", "ZH": "j", "TH": "s", "DH": "s", "NG": "n", "ER": "er"}
_ENGLISH = (
    ("ph", "f"),
    ("th", "s"),
    ("t?ch(?!r)|sc?h|g(?=e)|ti(?=o)", "j"),
    ("c(?=[eiy])|ts|tz", "s"),
    ("x", "ks"),
    ("ch|ck|[cq]", "k"),
    ("(?<=[^aeiou])y", "i"),
    ("(?<=..[^aeiou])e$|(?<=[^aeiou])h|(?<=n)g$", ""),
)
_AS_HEARD = (
    # Mandarin has none of these at the end of a syllable.
    ("[rlwh](?![aeiou])", ""),
    ("v(?=[aeiou])", "w"),
    ("v", "f"),
    ("r", "l"),
    (r"(.)\1", r"\1"),
)
_PINYIN = (
    ("^er$", ""),
    ("ng$", "n"),
    # Such syllables stand for a consonant alone.
    ("^([zcs]h?)i$|^([dtkg])e$|^([bpfm])u$", r"\1\2\3"),
    ("^(?:[zcs]h|[qx])", "j"),
    ("^c", "s"),
    ("^r", "l"),
    ("ui$", "ei"),
    ("uo$|ou$", "o"),
)
_CLASSES = str.maketrans("bdgzjm", "ptkssn", "aeiouvyw")


def _rewritten(text: str, rules: Iterable[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def english_sounds(word: str) -> set[str]:
    """As it is spelt, and as the dictionary says it. The word is in lower case."""
    ways = {
        "".join(_PHONES.get(phone, phone[0].lower()) for phone in phones.split())
        for phones in pronunciations().get(word, ())
    }
    ways = {_rewritten(way, _AS_HEARD) for way in (*ways, _rewritten(word, _ENGLISH))}
    # Mandarin has no "ki", "gi" or "hi", and often writes jia for "ka" and "ga" too.
    rules = ("[kgh](?=i)", "j"), ("[kg]a", "jia")
    return ways | {_rewritten(way, [rule]) for way in ways for rule in rules}


@cache
def character_sound(character: str) -> str | None:
    """None for a token that is no Chinese character."""
    readings = listed_readings(character)
    return _rewritten(readings[0][:-1], _PINYIN) if readings else None


def consonants(sound: str) -> str:
    """What a transliteration keeps best, with sounds that it confuses merged."""
    return re.sub(r"(.)\1+", r"\1", sound.translate(_CLASSES))
