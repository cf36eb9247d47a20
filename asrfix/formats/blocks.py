"""What every reader gives: pieces of the raw file, and where the transcripts lie in them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from asrfix.errors import AsrfixError
from asrfix.formats.lines import name_of
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Edit, splice

if TYPE_CHECKING:
    from asrfix.formats.whole_text import WholeText

# Stands in a transcript for each character of markup. Models do not see it, and offsets hold.
HIDDEN = "\u200b"
Span = tuple[int, int]
WORD = "[0-9A-Za-zÀ-ÖØ-öø-ɏ]+(?:'[A-Za-z]+)*"
_UNIT = re.compile(f"{WORD}|.", re.DOTALL)


@dataclass(frozen=True)
class Input:
    """A file, or standard input for None, and how to read it.

    Attributes:
        format: None takes it from the file's name.
        field: The key or column that holds the text.
        is_reference: Whether to look for the right text, in a file that may hold both.
        scores: For Kaldi n-best lists, tables whose values add up to each candidate's score.
        costs: The same, where lower is better.
    """

    path: Path | None
    format: str | None = None
    field: str | None = None
    encoding: str = "utf-8"
    is_reference: bool = False
    scores: Sequence[Path] = ()
    costs: Sequence[Path] = ()

    def error(self, line: int | None, problem: str) -> AsrfixError:
        return AsrfixError(f"{name_of(self.path)}{f':{line}' if line else ''}: {problem}")


class Copy(NamedTuple):
    """A place where the raw text spells a transcript.

    `spans` is its offset, or else each character's own span, None for one that this copy lacks.
    `escape` writes new text for that place, or gives None if it cannot stand there.
    """

    spans: int | Sequence[Span | None]
    escape: Callable[[str], str | None] = str

    def span(self, index: int) -> Span | None:
        if isinstance(self.spans, int):
            return self.spans + index, self.spans + index + 1
        return self.spans[index]


@dataclass(frozen=True, slots=True)
class Transcript:
    """One line, cue or segment.

    Attributes:
        times: Its start and end in seconds.
        nbest: The recogniser's other candidates or confidences.
        recording: Tells apart the recordings of a file that may hold several.
        part_of: The text that edits files count in, if not its own, and its number there.
    """

    line: int
    id: str
    text: str
    copies: Sequence[Copy]
    times: tuple[float, float] | None = None
    nbest: NBest | None = None
    speaker: str = ""
    recording: str = ""
    part_of: "tuple[WholeText, int] | None" = None


@dataclass(frozen=True)
class Block:
    """A file is its blocks' `raw`, end to end."""

    raw: str
    transcripts: Sequence[Transcript] = ()

    def changes(self, edits: Sequence[Sequence[Edit]]) -> Iterator[Edit]:
        """The edits of `raw`, given a list for each transcript."""
        return (
            Edit(start, end, self.raw[start:end], new, edit.confidence)
            for transcript, its_edits in zip(self.transcripts, edits, strict=True)
            for edit in its_edits
            for copy in transcript.copies
            for (start, end), new in _placed(transcript.text, edit, copy)
        )

    def rewritten(self, edits: Sequence[Sequence[Edit]]) -> str:
        """`edits` holds a list for each transcript."""
        return splice(self.raw, sorted(self.changes(edits), key=lambda e: (e.start, e.end)))


def fits(transcript: Transcript, edit: Edit) -> bool:
    return all(copy.escape(edit.after) is not None for copy in transcript.copies)


def _gap(text: str, index: int, copy: Copy) -> Iterator[int]:
    """Where an insertion can stand, best first: by the character in front, or the one behind."""
    near = (i for i in (index - 1, index) if 0 <= i < len(text))
    for i in chain(near, reversed(range(index)), range(index, len(text))):
        if span := copy.span(i):
            yield span[i < index]
    if isinstance(copy.spans, int):
        yield copy.spans


def _placed(text: str, edit: Edit, copy: Copy) -> Iterator[tuple[Span, str]]:
    """Deal the new words out over the old ones, so that whatever lies between them stays."""
    places = [i for i in range(edit.start, edit.end) if text[i] != HIDDEN]
    if not places:
        for offset in islice(_gap(text, edit.start, copy), 1):
            yield (offset, offset), copy.escape(edit.after) or ""
        return
    olds, news = _UNIT.findall(edit.before.replace(HIDDEN, "")), _UNIT.findall(edit.after)
    news[len(olds) - 1 :] = ["".join(news[len(olds) - 1 :])]
    dealt: dict[int, str] = {}
    remaining, carried = iter(places), ""
    for old, new in zip_longest(olds, news, fillvalue=""):
        present = [i for i in islice(remaining, len(old)) if copy.span(i)]
        if not present:
            carried += new if new != old else ""
            continue
        shares = [*new] if len(new) == len(present) else [new, *[""] * len(present[1:])]
        dealt.update(zip(present, shares, strict=True))
        dealt[present[0]], carried = carried + dealt[present[0]], ""
    for index, new in dealt.items():
        new += carried if index == next(reversed(dealt)) else ""
        if new != text[index] and (span := copy.span(index)):
            yield span, copy.escape(new) or ""
