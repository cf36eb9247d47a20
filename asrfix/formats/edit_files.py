"""Edits as JSON Lines: written by a correction, and read back to apply them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pydantic import NonNegativeInt

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Transcript, fits
from asrfix.formats.segments import read_segments
from asrfix.formats.splice import Edit
from asrfix.settings import Settings, Share, validate_json


class Record(Settings):
    """`file` is there only if several were corrected together."""

    file: str = ""
    line: NonNegativeInt
    id: str = ""
    start: NonNegativeInt
    end: NonNegativeInt
    before: str
    after: str
    confidence: Share = 1.0


def edit_line(transcript: Transcript, edit: Edit, file: str) -> str:
    place = {"file": file, "line": transcript.line, "id": transcript.id}
    given = {key: value for key, value in place.items() if value}
    return json.dumps(given | asdict(edit), ensure_ascii=False) + "\n"


class SavedEdits:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._waiting: defaultdict[tuple[str, int, str], list[tuple[int, Edit]]] = defaultdict(list)
        for row in read_segments(path, "text"):
            if row.text.strip() and not row.text.lstrip().startswith(("#", "//")):
                r = validate_json(Record, row.text, f"{path}:{row.line}")
                edit = Edit(r.start, r.end, r.before, r.after, r.confidence)
                self._waiting[r.file, r.line, r.id].append((row.line, edit))

    def take(self, transcript: Transcript, file: str = "") -> list[Edit]:
        rows = self._waiting.pop((file, transcript.line, transcript.id), [])
        edits, copied = [], 0
        for line, edit in sorted(rows, key=lambda row: (row[1].start, row[1].end)):
            inside = copied <= edit.start <= edit.end <= len(transcript.text)
            if not inside or transcript.text[edit.start : edit.end] != edit.before:
                raise AsrfixError(
                    f"{self._path}:{line}: line {transcript.line} of the input has no "
                    f"'{edit.before}' there; apply edits once, to the file that they were made for"
                )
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
