"""Term lists as users write them: a term a line, with a reading or as a rule."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from asrfix.errors import AsrfixError
from asrfix.lang.zh.dictionary import numbered, toneless_syllables
from asrfix.text.script import HAN_RUN
from asrfix.text.view import tokenise

MOST_TERMS = 1_000_000
LONGEST_TERM = 100
_HEADERS = ("term", "terms", "word", "words", "hotword", "hotwords", "热词", "术语", "词条")
_SEPARATOR = re.compile("[,;，；、]")
_ARROW = re.compile("->|=>|→")
_LOWER_CASE = re.compile(r"[a-zü\u00e0-\u01dc][a-zü\u00e0-\u01dc1-5: ]*")
# FunASR, WeNet and sherpa write a boost after the term.
_BOOST = re.compile(r"(?<=\S) +:?[0-9.]+$")


class Term(NamedTuple):
    """`key` is the term as a model sees it, in lower case. A rule has the key of its wrong side.

    `reading` holds syllables such as "chong2" or "chong", if the list gives them.
    """

    text: str
    key: tuple[str, ...]
    reading: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()


def key_of(text: str) -> tuple[str, ...]:
    return tuple(map(str.lower, tokenise(text)))


@cache
def _syllable(written: str) -> str | None:
    plain = written.replace("u:", "v").replace("ü", "v")
    syllable = plain if plain.isascii() else numbered(written)
    return syllable if syllable.rstrip("12345") in toneless_syllables() else None


def _reading(text: str, written: str) -> tuple[str, ...]:
    """Labels and weights, such as PER or 20, are no reading, and are ignored."""
    if not _LOWER_CASE.fullmatch(written):
        return ()
    syllables = [_syllable(part) for part in re.findall(r"[^\s1-5]+[1-5]?", written)]
    if syllables == [None]:
        return ()
    needed = len(text) if HAN_RUN.fullmatch(text) else len(syllables)
    if None in syllables or len(syllables) != needed:
        raise ValueError(
            f"'{written}' is no reading of '{text}'; write a pinyin syllable for each "
            "character, such as `chong2 qing4`"
        )
    return tuple(filter(None, syllables))


def _term(cells: list[str]) -> Term:
    line = "\t".join(cells)
    if len(sides := [side.strip() for side in _ARROW.split(line)]) > 1:
        wrong, right = sides[0], sides[-1].partition("\t")[0]
        if len(sides) > 2 or not (wrong and right):
            raise ValueError("a rule is `wrong -> right`, with text on both sides")
        return Term(right, key_of(right), wrong=key_of(wrong))
    text, written = cells[0], cells[1] if cells[1:] else ""
    if HAN_RUN.search(text) and (separator := _SEPARATOR.search(text)):
        raise ValueError(
            f"'{separator[0]}' in a term; write one a line, with a tab before any reading"
        )
    if text.isascii() and text.isupper() and HAN_RUN.search(written):
        raise ValueError(f"'{text}' looks like a label; the term goes in the first column")
    head, _, tail = text.partition(" ")
    if not written and HAN_RUN.fullmatch(head) and len(parts := tail.split()) == len(head):
        text, written = (head, tail) if all(map(_syllable, parts)) else (text, "")
    return Term(text, key_of(text), _reading(text, written))


def parse_terms(lines: Iterable[str], origin: str, delimiter: str = "\t") -> Iterator[Term]:
    rows = []
    for number, line in enumerate(lines, 1):
        if number > MOST_TERMS:
            raise AsrfixError(f"{origin}:{number}: a list holds at most {MOST_TERMS:,} terms")
        line = line.strip("\ufeff \t\u3000\xa0\r\n")
        if len(line) > 10 * LONGEST_TERM:
            raise AsrfixError(f"{origin}:{number}: too long for a term; write one on each line")
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
        if any(cells) and not line.startswith("#"):
            rows.append((number, list(filter(None, cells))))
    if rows and rows[0][1][0].lower() in _HEADERS:
        del rows[0]
    boosted = len(rows) > 1 and all(_BOOST.search(cells[0]) for _, cells in rows)
    for number, (first, *rest) in rows:
        try:
            term = _term([_BOOST.sub("", first) if boosted else first, *rest])
            if not 0 < len(term.key) <= LONGEST_TERM:
                raise ValueError(f"a term has 1 to {LONGEST_TERM} characters or words")
        except ValueError as error:
            raise AsrfixError(f"{origin}:{number}: {error}") from error
        yield term
