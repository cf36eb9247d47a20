"""Edits and suggestions as JSON Lines. Edits are read back to apply them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain, pairwise
from pathlib import Path

from pydantic import NonNegativeInt

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import HIDDEN, Block, Transcript, fits
from asrfix.formats.segments import read_segments
from asrfix.formats.splice import Edit, Suggestion
from asrfix.formats.token_lists import is_spaced
from asrfix.formats.whole_text import WholeText
from asrfix.settings import Settings, Share, validate_json
from asrfix.text.script import HAN_RUN

_CONTEXT_CHARACTERS = 8


class Record(Settings):
    """`file` is there only if several were corrected together.

    An insertion has no `before` to be checked by, so `context` holds the text on either side.
    """

    file: str = ""
    line: NonNegativeInt
    id: str = ""
    start: NonNegativeInt
    end: NonNegativeInt
    before: str
    after: str
    confidence: Share = 1.0
    context: tuple[str, str] | None = None


def _context(text: str, offset: int) -> tuple[str, str]:
    start, end = max(offset - _CONTEXT_CHARACTERS, 0), offset + _CONTEXT_CHARACTERS
    return text[start:offset].strip(), text[offset:end].strip()


def _id(transcript: Transcript) -> str:
    if transcript.part_of:
        whole, number = transcript.part_of
        return f"{whole.transcript.id}#{number}"
    return transcript.id


def edit_line[Found: (Edit, Suggestion)](transcript: Transcript, found: Found, file: str) -> str:
    if transcript.part_of:
        whole, number = transcript.part_of
        if moved := whole.from_sentence(number, found):
            transcript, found = whole.transcript, moved
    place = {"file": file, "line": transcript.line, "id": _id(transcript)}
    record = {key: value for key, value in place.items() if value} | asdict(found)
    if not found.before:
        record["context"] = _context(transcript.text, found.start)
    return json.dumps(record, ensure_ascii=False) + "\n"


def _mismatch(record: Record, text: str) -> str | None:
    """How the text differs from the one that the edit was made for."""
    if record.end > len(text) or text[record.start : record.end] != record.before:
        return f"has no '{record.before}' there" if record.before else "has no such gap"
    if record.context and record.context != _context(text, record.start):
        return "has no gap between '{}' and '{}' there".format(*record.context)
    return None


def _as_recorded(transcript: Transcript, raw: str, records: Iterable[Record]) -> Transcript:
    """An edit may have taken a cue's entity or line break for markup, or its ruby text for text."""
    text = list(transcript.text)
    for record in records:
        for i, seen in zip(range(record.start, len(text)), record.before, strict=False):
            if (seen == HIDDEN) != (text[i] == HIDDEN) and (span := transcript.copies[0].span(i)):
                written = raw[slice(*span)]
                if written[1:] if seen == HIDDEN else written == seen and HAN_RUN.match(seen):
                    text[i] = seen
    return replace(transcript, text="".join(text))


class SavedEdits:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._waiting: dict[tuple[str, int, str], list[tuple[int, Record]]] = defaultdict(list)
        # Edits of a whole text by their sentences, and under None those that no sentence has.
        self._dealt: dict[WholeText, dict[int | None, list[Edit]]] = {}
        # An insertion without `context` that seems made already may just double a character. It
        # is refused unless another edit shows that the file is still as it was.
        self._doubtful: dict[str, AsrfixError] = {}
        self._unedited: set[str] = set()
        for row in read_segments(path, "text"):
            if row.text.strip() and not row.text.lstrip().startswith(("#", "//")):
                record = validate_json(Record, row.text, f"{path}:{row.line}")
                self._waiting[record.file, record.line, record.id].append((row.line, record))

        self._without_ids = {file for file, _, _ in self._waiting} - {
            file for file, _, name in self._waiting if name
        }

    def are_of_plain_lines(self, file: str = "") -> bool:
        return file in self._without_ids

    def take_block(self, block: Block, file: str = "") -> tuple[Block, list[list[Edit]]]:
        """The block as its edits saw it, and a list of them for each of its transcripts."""
        transcripts = [
            _as_recorded(each, block.raw, (record for _, record in rows))
            if (rows := self._waiting.get((file, each.line, _id(each))))
            else each
            for each in block.transcripts
        ]
        edits = [self.take(transcript, file) for transcript in transcripts]
        for whole in dict.fromkeys(t.part_of[0] for t in block.transcripts if t.part_of):
            rest = self._dealt.pop(whole)[None]
            # A text with a space between its tokens is written anew from the sentences.
            if rest and not is_spaced(whole.transcript.text):
                transcripts.append(whole.transcript)
                edits.append(rest)
            elif any((edit.before + edit.after).strip() for edit in rest):
                raise AsrfixError(
                    f"{self._path}: no sentence of line {whole.transcript.line} of the input "
                    f"has the place of '{rest[0].before}' -> '{rest[0].after}'; remove that edit"
                )
        return replace(block, transcripts=transcripts), edits

    def take(self, transcript: Transcript, file: str = "") -> list[Edit]:
        edits = self._own(transcript, file)
        if not transcript.part_of:
            return edits
        whole, number = transcript.part_of
        if whole not in self._dealt:
            self._dealt[whole] = defaultdict(list)
            for owner, edit in chain(*map(whole.to_sentences, self._own(whole.transcript, file))):
                self._dealt[whole][owner].append(edit)
        edits = sorted(edits + self._dealt[whole][number], key=lambda e: (e.start, e.end))
        if any(later.start < edit.end for edit, later in pairwise(edits)):
            raise AsrfixError(
                f"{self._path}: two edits of line {transcript.line} of the input overlap"
            )
        return edits

    def _own(self, transcript: Transcript, file: str) -> list[Edit]:
        rows = self._waiting.pop((file, transcript.line, _id(transcript)), [])
        if not _id(transcript):
            # Files exist that write a null id so.
            rows += self._waiting.pop((file, transcript.line, "None"), [])
        edits: list[Edit] = []
        for line, record in sorted(rows, key=lambda row: (row[1].start, row[1].end)):
            if problem := _mismatch(record, transcript.text):
                raise self._misplaced(line, transcript, problem)
            edit = Edit(record.start, record.end, record.before, record.after, record.confidence)
            if not (edits[-1].end if edits else 0) <= edit.start <= edit.end or edit in edits[-1:]:
                raise AsrfixError(f"{self._path}:{line}: overlaps another edit; remove one")
            if not fits(transcript, edit) or {*edit.after} & {*"\r\n"}:
                raise AsrfixError(f"{self._path}:{line}: this text would break the file's format")
            is_checked = record.before or record.context
            if not is_checked and transcript.text.startswith(edit.after, edit.start):
                problem = f"already has '{edit.after}' there"
                self._doubtful.setdefault(file, self._misplaced(line, transcript, problem))
            elif record.before or not edits:
                self._unedited.add(file)
            edits.append(edit)
        return edits

    def _misplaced(self, line: int, transcript: Transcript, problem: str) -> AsrfixError:
        return AsrfixError(
            f"{self._path}:{line}: line {transcript.line} of the input {problem}; "
            "apply edits once, to the file that they were made for"
        )

    def check_used(self, file: str = "") -> None:
        """With no `file`, the edits of any file count."""
        if file in self._doubtful and file not in self._unedited:
            raise self._doubtful[file]
        for line in self._lines_left(file):
            raise AsrfixError(f"{self._path}:{line}: the input has no such file, line or id")

    def _lines_left(self, file: str) -> Iterator[int]:
        return (rows[0][0] for key, rows in self._waiting.items() if not file or key[0] == file)
