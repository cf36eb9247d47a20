"""Transcript files matched by id, or by line number where the format has no ids."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.segments import Segment, format_of, read_segments

_NAMED_AT_MOST = 5
_STARTS_WITH_ID = re.compile(r"\s*(?=[!-~]*[0-9])[!-~]+(\s|$)")


def _listing(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - _NAMED_AT_MOST
    return ", ".join(listed[:_NAMED_AT_MOST]) + (f" and {more} more" if more > 0 else "")


def read_table(path: Path) -> dict[str, Segment]:
    """A Kaldi table: each line has an id of its own, and then a value."""
    rows: dict[str, Segment] = {}
    repeated = []
    for segment in read_segments(path, "kaldi"):
        if segment.id in rows:
            repeated.append(segment)
        elif segment.id:
            rows[segment.id] = segment
    if repeated:
        names = _listing(dict.fromkeys(segment.id for segment in repeated))
        raise AsrfixError(f"{path}:{repeated[0].line}: repeated ids: {names}; keep one line each")
    return rows


def write_table(rows: Iterable[tuple[str, str]], path: Path) -> None:
    with text_writer(path) as stream:
        stream.writelines(f"{name} {value}\n" for name, value in rows)


def check_same_ids(
    path: Path, ids: Collection[str], other: Path, other_ids: Collection[str], hint: str = ""
) -> None:
    for lacking, lacks, having, has in (
        (other, other_ids, path, ids),
        (path, ids, other, other_ids),
    ):
        if missing := [name for name in has if name not in lacks]:
            raise AsrfixError(
                f"{lacking}: missing ids that {having} has: {_listing(missing)}; "
                f"both files need the same ids{hint}"
            )


def _by_id(path: Path) -> dict[str, str]:
    return {name: row.text for name, row in read_table(path).items()}


def _match_ids(reference: Path, others: Iterable[Path]) -> list[list[str]]:
    expected = _by_id(reference)
    columns = [list(expected.values())]
    for path in others:
        found = _by_id(path)
        check_same_ids(reference, expected, path, found, " (--format text reads lines without ids)")
        columns.append([found[name] for name in expected])
    return columns


def _match_lines(paths: list[Path]) -> list[list[str]]:
    columns = [[segment.text for segment in read_segments(path, "text")] for path in paths]
    size = min(map(len, columns))
    shortest = next(path for path, lines in zip(paths, columns, strict=True) if len(lines) == size)
    for path, lines in zip(paths, columns, strict=True):
        if any(line.strip() for line in lines[size:]):
            raise AsrfixError(
                f"{path} has {len(lines)} lines but {shortest} has {size}; "
                "text files are matched line by line, so they need the same number"
            )
    return [lines[:size] for lines in columns]


def read_matched(paths: list[Path], format_name: str | None = None) -> list[list[str]]:
    """Return each file's texts in the order of the first file, which also implies the format."""
    if (format_name or format_of(paths[0])) == "kaldi":
        return _match_ids(paths[0], paths[1:])
    columns = _match_lines(paths)
    lines = [line for line in columns[0] if line.strip()]
    if not format_name and lines and all(map(_STARTS_WITH_ID.match, lines)):
        # Counted as text, ids would pass for correct words and flatter the error rate.
        raise AsrfixError(
            f"{paths[0]}: every line seems to start with an utterance id; "
            "pass --format kaldi, or --format text to score the lines whole"
        )
    return columns
