"""What every reader gives: pieces of the raw file, and where the transcripts lie in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from asrfix.errors import AsrfixError
from asrfix.formats.lines import name_of
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Edit, splice

# Stands in a transcript for each character of markup. Models do not see it, and offsets hold.
HIDDEN = "\u200b"
Span = tuple[int, int]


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
    """`times` are in seconds. `nbest` holds the recogniser's other candidates or confidences."""

    line: int
    id: str
    text: str
    copies: Sequence[Copy]
    times: tuple[float, float] | None = None
    nbest: NBest | None = None
    speaker: str = ""


@dataclass(frozen=True)
class Block:
    """A file is its blocks' `raw`, end to end."""

    raw: str
    transcripts: Sequence[Transcript] = ()

    def rewritten(self, edits: Sequence[Sequence[Edit]]) -> str:
        """`edits` holds a list for each transcript."""
        changes = [
            Edit(start, end, self.raw[start:end], new, edit.confidence)
            for transcript, its_edits in zip(self.transcripts, edits, strict=True)
            for edit in its_edits
            for copy in transcript.copies
            for (start, end), new in _placed(transcript.text, edit, copy)
        ]
        return splice(self.raw, sorted(changes, key=lambda edit: (edit.start, edit.end)))


def fits(transcript: Transcript, edit: Edit) -> bool:
    return all(copy.escape(edit.after) is not None for copy in transcript.copies)


def _placed(text: str, edit: Edit, copy: Copy) -> Iterator[tuple[Span, str]]:
    """Deal the new text out over the old characters, so that whatever lies between them stays."""
    olds = [
        (i, s) for i in range(edit.start, edit.end) if text[i] != HIDDEN and (s := copy.span(i))
    ]
    if not olds and edit.after:
        # An insertion joins the character in front, or else the one behind.
        before = copy.span(edit.start - 1) if edit.start else None
        behind = copy.span(edit.end) if edit.end < len(text) else None
        offset = before[1] if before else behind[0] if behind else None
        if offset is not None:
            yield (offset, offset), copy.escape(edit.after) or ""
    for number, (index, span) in enumerate(olds):
        new = edit.after[number : None if number == len(olds) - 1 else number + 1]
        if new != text[index]:
            yield span, copy.escape(new) or ""
