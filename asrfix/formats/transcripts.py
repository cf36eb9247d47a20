"""Match the transcripts of several files: by id, by order, or by alignment."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, groupby
from pathlib import Path
from typing import Literal, NamedTuple

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import HIDDEN, Input, Transcript
from asrfix.formats.readers import format_of, implied_format, read_blocks
from asrfix.formats.resegment import resegmented
from asrfix.formats.stm import as_reference, is_scored, words_by_segment
from asrfix.formats.tables import by_id, check_same_ids

log = logging.getLogger(__name__)
# As in Kaldi, an id that a later file lacks is refused, left out, or taken as an empty line.
Mode = Literal["strict", "present", "all"]
STARTS_WITH_ID = re.compile(r"\s*(?=[!-~]*[0-9])[!-~]+(\s|$)")
# Their ids only count cues, so they say nothing about another file.
_CUED = ("srt", "vtt", "ass", "lrc", "json", "whisper")
_PLAIN = ("text", "kaldi")


class _File(NamedTuple):
    source: Input
    rows: list[Transcript]

    @property
    def path(self) -> Path:
        return self.source.path or Path("stdin")

    @property
    def has_ids(self) -> bool:
        named = all(row.id for row in self.rows)
        return named and self.source.format not in (*_CUED, "text")


def _read(source: Input) -> _File:
    rows = [row for block in read_blocks(source) for row in block.transcripts]
    if source.format == "kaldi":
        rows = [row for row in rows if row.id]
    elif source.format == "ctm":
        tracks: dict[str, list[Transcript]] = {}
        for row in rows:
            tracks.setdefault(row.id, []).append(row)
        recordings = [name.rpartition("_")[0] for name in tracks]
        names = recordings if len(set(recordings)) == len(tracks) else tracks
        rows = [
            replace(_joined(track), id=n) for n, track in zip(names, tracks.values(), strict=True)
        ]
    elif source.format == "jsonl":
        rows = [_as_one(list(segments)) for _, segments in groupby(rows, lambda row: row.line)]
    elif source.format in _CUED:
        rows = [replace(row, text=row.text.replace(HIDDEN, "")) for row in rows]
    return _File(source, rows)


def _joined(rows: Sequence[Transcript]) -> Transcript:
    return Transcript(rows[0].line if rows else 1, "", " ".join(row.text for row in rows), [])


def _as_one(segments: list[Transcript]) -> Transcript:
    first = segments[0]
    if first.part_of and first.part_of[0].transcript.text.strip():
        return first.part_of[0].transcript
    return replace(_joined(segments), id=first.id.rpartition("#")[0]) if segments[1:] else first


def _recut(rows: list[Transcript], references: list[Transcript]) -> list[Transcript]:
    texts = resegmented([row.text for row in rows], [row.text for row in references])
    return [
        replace(row, text=text, nbest=None) for row, text in zip(references, texts, strict=True)
    ]


def _match_ids(files: list[_File], mode: Mode) -> list[list[Transcript]]:
    first, *others = (by_id(file.rows, file.path) for file in files)
    for file, found in zip(files[1:], others, strict=True):
        if mode == "strict":
            hint = " (--format text reads lines without ids)"
            check_same_ids(files[0].path, first, file.path, found, hint)
        elif first.keys().isdisjoint(found):
            raise file.source.error(None, f"has no id in common with {files[0].path}")
        elif missing := first.keys() - found:
            log.warning(
                "%s lacks %d of the reference's %d ids", file.path, len(missing), len(first)
            )
    kept = [name for name in first if mode == "all" or all(name in found for found in others)]
    return [
        [found.get(name) or replace(first[name], text="", nbest=None) for name in kept]
        for found in (first, *others)
    ]


def _match_segments(stm: _File, others: list[_File]) -> list[list[Transcript]]:
    """A CTM is cut by its times. Any other file has the scored segments, or else their text."""
    scored = [as_reference(row) for row in stm.rows if is_scored(row)]
    columns = [scored]
    for file in others:
        rows = file.rows
        if file.source.format == "ctm":
            rows = words_by_segment(file.source, stm.source, stm.rows)
        if file.source.format in ("ctm", "stm") and len(rows) == len(stm.rows):
            rows = list(compress(rows, map(is_scored, stm.rows)))
        elif file.has_ids and file.source.format != "stm":
            raise file.source.error(None, "an STM reference has no ids to match; give a CTM")
        else:
            rows = _recut(rows, scored)
        columns.append(rows)
    return columns


def _match_lines(files: list[_File]) -> list[list[Transcript]]:
    shortest = min(files, key=lambda file: len(file.rows))
    size = len(shortest.rows)
    for file in files:
        if any(row.text.strip() for row in file.rows[size:]):
            raise AsrfixError(
                f"{file.path} has {len(file.rows)} lines but {shortest.path} has {size}; "
                "files without ids are matched line by line, so they need the same number"
            )
    return [file.rows[:size] for file in files]


def match_files(sources: Sequence[Input], mode: Mode = "strict") -> list[list[Transcript]]:
    """Return each file's transcripts in the order of the first file.

    A later file whose name implies only plain lines, or nothing, is read as a plain first file is.
    """
    first = format_of(sources[0])
    files = []
    for source in sources:
        follows = implied_format(source) in ((*_PLAIN, None) if first in _PLAIN else (None,))
        name = first if follows and not source.format else format_of(source)
        files.append(_read(replace(source, format=name)))
        lines = [row.text for row in files[-1].rows if row.text.strip()]
        if (
            name == "text"
            and not source.format
            and lines
            and all(map(STARTS_WITH_ID.match, lines))
            and not (follows and files[1:])
        ):
            # Counted as text, ids would pass for correct words and flatter the error rate.
            raise source.error(
                None,
                "every line seems to start with an utterance id; "
                "pass --format kaldi, or --format text to score the lines whole",
            )
    if first != "stm" and all(file.has_ids for file in files):
        return _match_ids(files, mode)
    if mode != "strict":
        raise AsrfixError(f"--mode {mode} needs files whose lines have ids")
    if first == "stm":
        return _match_segments(files[0], files[1:])
    timed = any(
        file.source.format in (*_CUED, "ctm") or any(r.times for r in file.rows) for file in files
    )
    if timed and len({tuple(row.times for row in file.rows) for file in files}) > 1:
        # Cues cut elsewhere than the reference's cannot be paired.
        return [files[0].rows, *(_recut(file.rows, files[0].rows) for file in files[1:])]
    return _match_lines(files)


def read_matched(paths: Sequence[Path], format_name: str | None = None) -> list[list[str]]:
    columns = match_files([Input(path, format_name) for path in paths])
    return [[row.text for row in column] for column in columns]
