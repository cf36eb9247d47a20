"""What a model sees of a line: simplified tokens, each tied to its place in the original."""

import re
from dataclasses import dataclass
from functools import cached_property

from asrfix.text.script import HAN, HAN_RUN, in_gb2312, is_traditional, to_simplified

_URL = r"[A-Za-z][A-Za-z0-9+]{1,15}://[^\s，。！？；、：“”（）《》]+"
_MARK = r"<[!-;=?-~]{1,32}>"
_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"
_WORD = re.compile(rf"[{_LATIN}0-9]+(?:['’][{_LATIN}]+)*")
_TOKEN = re.compile(rf"{_URL}|{_MARK}|{_WORD.pattern}|[^\s\ufeff\u200b]")
_JOINT = re.compile(r"[A-Za-z0-9][.@/_\\][A-Za-z0-9]")
_WORD_SPACE = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")


@dataclass(frozen=True)
class View:
    """A token is a character, a Latin word, a number, a URL or a mark such as `<unk>`.

    Spaces are hidden. `spans[i]` holds the code-point offsets of `tokens[i]` in `text`.
    """

    text: str
    tokens: list[str]
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> "View":
        simplified = text if in_gb2312("".join(HAN_RUN.findall(text))) else to_simplified(text)
        matches = list(_TOKEN.finditer(simplified))
        return cls(text, [match[0] for match in matches], [match.span() for match in matches])

    @cached_property
    def is_traditional(self) -> bool:
        return is_traditional(self.text)


def tokenise(text: str) -> list[str]:
    return View.of(text).tokens


def without_word_spaces(text: str) -> str:
    """Join Chinese words, and leave one space between others."""
    return _WORD_SPACE.sub("", " ".join(text.split()))


def is_word(token: str) -> bool:
    """Whether a token is a Latin word or a number."""
    return bool(_WORD.fullmatch(token))


def is_punctuation(token: str) -> bool:
    return len(token) == 1 and token in ",.;:!?'-，。、；：！？"


def in_case_of(new: str, old: str, line: str) -> str:
    """Write `new` as it would be in the place of `old`."""
    if line.isupper() and not HAN_RUN.search(line):
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() and old.split("'")[0] != "I" else new


def is_in_address(text: str, start: int, end: int) -> bool:
    """Whether Latin text is part of something such as a file name, a host or an e-mail address."""
    edges = text[max(start - 2, 0) : start + 1], text[end - 1 : end + 2]
    return any(_JOINT.fullmatch(edge) for edge in edges)
