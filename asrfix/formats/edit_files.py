"""Edits and suggestions as JSON Lines. Edits are read back to apply them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pydantic import NonNegativeInt

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Transcript, fits
from asrfix.formats.segments import read_segments
from asrfix.formats.splice import Edit, Suggestion
from asrfix.settings import Settings, Share, validate_json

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


def edit_line(transcript: Transcript, found: Edit | Suggestion, file: str) -> str:
    place = {"file": file, "line": transcript.line, "id": transcript.id}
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
    if not (record.before or record.context) and text.startswith(record.after, record.start):
        return f"already has '{record.after}' there"
    return None


class SavedEdits:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._waiting: dict[tuple[str, int, str], list[tuple[int, Record]]] = defaultdict(list)
        for row in read_segments(path, "text"):
            if row.text.strip() and not row.text.lstrip().startswith(("#", "//")):
                record = validate_json(Record, row.text, f"{path}:{row.line}")
                self._waiting[record.file, record.line, record.id].append((row.line, record))

    def take(self, transcript: Transcript, file: str = "") -> list[Edit]:
        rows = self._waiting.pop((file, transcript.line, transcript.id), [])
        edits: list[Edit] = []
        copied = 0
        for line, record in sorted(rows, key=lambda row: (row[1].start, row[1].end)):
            if problem := _mismatch(record, transcript.text):
                raise AsrfixError(
                    f"{self._path}:{line}: line {transcript.line} of the input {problem}; "
                    "apply edits once, to the file that they were made for"
                )
            edit = Edit(record.start, record.end, record.before, record.after, record.confidence)
            if not copied <= edit.start <= edit.end or edit in edits[-1:]:
                raise AsrfixError(f"{self._path}:{line}: overlaps another edit; remove one")
            if not fits(transcript, edit) or {*edit.after} & {*"\r\n"}:
                raise AsrfixError(f"{self._path}:{line}: this text would break the file's format")
            edits.append(edit)
            copied = edit.end
        return edits

    def check_used(self, file: str = "") -> None:
        """With no `file`, the edits of any file count."""
        for line in self._lines_left(file):
            raise AsrfixError(f"{self._path}:{line}: the input has no such file, line or id")

    def _lines_left(self, file: str) -> Iterator[int]:
        return (rows[0][0] for key, rows in self._waiting.items() if not file or key[0] == file)
