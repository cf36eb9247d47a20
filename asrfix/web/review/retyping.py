"""Turn a line that the user has retyped into the fewest decisions about the original."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asrfix.formats.blocks import HIDDEN
from asrfix.text.view import View
from asrfix.web.review.decisions import LINE_END, Decision


@dataclass
class Piece:
    """A span of the original: a mark, or else one token, space or line break."""

    start: int
    end: int
    shown: str
    is_mark: bool = False
    typed: str = ""


def _spans(text: str) -> list[tuple[int, int]]:
    """Tokens, and each visible character between them."""
    spans, reached = [], 0
    for start, end in [*View.of(text).spans, (len(text), len(text))]:
        gaps = re.finditer(f"\r\n|[^{HIDDEN}]", text[reached:start])
        spans += [(reached + gap.start(), reached + gap.end()) for gap in gaps]
        spans.append((start, reached := end))
    return spans[:-1]


def visible(text: str) -> str:
    """As the page shows it."""
    return LINE_END.sub("\n", text.replace(HIDDEN, ""))


def _pieces(text: str, marks: Sequence[Decision]) -> Iterator[Piece]:
    reached = 0
    for mark in [*marks, None]:
        plain = text[reached : mark.start if mark else None]
        for start, end in _spans(plain):
            yield Piece(reached + start, reached + end, visible(plain[start:end]))
        if mark:
            yield Piece(mark.start, reached := mark.end, visible(mark.text), is_mark=True)


def retyped(text: str, marks: Sequence[Decision], typed: str) -> list[tuple[Piece, int]]:
    """Each run of changed pieces, and where it starts in `typed`. `marks` are as shown."""
    pieces = list(_pieces(text, marks)) or [Piece(0, 0, "")]
    shown = "".join(piece.shown for piece in pieces)
    owners = [i for i, piece in enumerate(pieces) for _ in piece.shown]
    for tag, start, end, new_start, new_end in Levenshtein.opcodes(shown, typed).as_list():
        if tag == "insert":
            # New text joins what is beside it: an empty mark, any mark, or else a word.
            first = owners[start - 1] if start else 0
            last = owners[start] if start < len(shown) else len(pieces) - 1
            beside = pieces[first : last + 1]
            owner = max(beside, key=lambda p: (p.is_mark, not p.shown, p.shown.isalnum()))
            owner.typed += typed[new_start:new_end]
        else:
            for i, character in zip(owners[start:end], typed[new_start:new_end], strict=False):
                pieces[i].typed += character
    runs: list[tuple[Piece, int]] = []
    offset, run = 0, None
    for piece in pieces:
        # An insertion stays apart, since a span that only touches it would not overrule it.
        is_changed, can_join = piece.typed != piece.shown, piece.start < piece.end
        if is_changed and can_join and run and run.end == piece.start:
            run.end, run.typed = piece.end, run.typed + piece.typed
        else:
            runs += [(piece, offset)] * is_changed
            run = piece if is_changed and can_join else None
        offset += len(piece.typed)
    return runs
