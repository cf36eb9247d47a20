"""Rewrite a reference in its hypothesis's style, so that a model learns only from real errors."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from asrfix.formats.pairs import Pair
from asrfix.scoring.numbers import TOKEN, error_runs, split_run
from asrfix.scoring.units import NORMALISERS
from asrfix.text.alignment import Change
from asrfix.text.script import HAN, is_traditional, to_simplified, to_traditional
from asrfix.text.tags import UNKNOWN
from asrfix.text.view import in_case_of

_HAN_PAIR = re.compile(f"[{HAN}](?= ?[{HAN}])( ?)")


class _Token(NamedTuple):
    start: int
    end: int
    key: str


def _tokens(text: str) -> list[_Token]:
    """The normalised tokens, at their places in `text`."""
    # Only width and case can change a length, so they are folded character by character.
    narrow = list(map(NORMALISERS["width"], text))
    folded = NORMALISERS["tags"]("".join(narrow))
    places = [place for place, piece in enumerate(narrow) for c in piece for _ in c.casefold()]
    folded = NORMALISERS["punctuation"](to_simplified(folded).casefold())
    return [
        _Token(places[found.start()], places[found.end() - 1] + 1, found[0])
        for found in TOKEN.finditer(folded)
    ]


def _real_errors(source: list[str], target: list[str]) -> Iterator[Change]:
    for run in error_runs(source, target):
        _, wrong = split_run(source, target, run)
        left = [
            key
            for c in wrong
            for key in (*source[c.start : c.end], *target[c.new_start : c.new_end])
        ]
        # A wrong number is replaced whole: 5 for 十五 must not become 十5.
        yield from [run] if any(key.isnumeric() for key in left) else wrong


def _spliced(text: str, edits: list[tuple[int, int, str]]) -> str:
    """Make the edits, with a space wherever the text's own style or a Latin word needs one."""
    gaps = _HAN_PAIR.findall(text)
    spaced = bool(gaps) and all(gaps)
    pieces, copied = [], 0
    for start, end, new in edits:
        pieces += [text[copied:start], new]
        copied = max(copied, end)
    joined = [""]
    for piece in filter(None, [*pieces, text[copied:]]):
        left, right = joined[-1][-1:], piece[0]
        if right == " " == left:
            piece = piece[1:]
        elif (left + right).isalnum() and left and (spaced or (left + right).isascii()):
            piece = f" {piece}"
        joined += filter(None, [piece])
    return "".join(joined).strip() if text == text.strip() else "".join(joined)


def with_hypothesis_style(pair: Pair) -> Pair:
    """The pair with a reference that differs from the hypothesis only by real errors.

    Punctuation, spacing, width, case, script, tags and numerals are the hypothesis's.
    """
    hypothesis, reference = pair
    unknown = [_Token(*tag.span(), "<unk>") for tag in UNKNOWN.finditer(hypothesis)]
    own, meant = sorted(_tokens(hypothesis) + unknown), _tokens(reference)
    if is_traditional(hypothesis) != is_traditional(reference):
        reference = (to_traditional if is_traditional(hypothesis) else to_simplified)(reference)
    caseless = reference.isupper() or hypothesis.islower()

    def spelt(token: _Token, old: str) -> str:
        new = NORMALISERS["width"](reference[token.start : token.end])
        return in_case_of(new.lower() if caseless else new, old, hypothesis)

    edits = []
    for start, end, new_start, new_end in _real_errors(
        *([t.key for t in side] for side in (own, meant))
    ):
        place = own[start - 1].end if start else own[0].start if own else len(hypothesis)
        for old, at in zip_longest(own[start:end], range(new_start, new_end)):
            if old:
                place = old.end
                if at is not None:
                    edits.append(
                        (old.start, place, spelt(meant[at], hypothesis[old.start : place]))
                    )
                elif old.key != "<unk>":
                    edits.append((old.start, place, ""))
                continue
            # A missing word that opens a clause goes after the punctuation.
            if at and end < len(own) and reference[meant[at - 1].end : meant[at].start].strip():
                place = own[end].start
            edits.append((place, place, spelt(meant[at], "")))
    return Pair(hypothesis, _spliced(hypothesis, edits))
