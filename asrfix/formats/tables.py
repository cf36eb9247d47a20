"""Kaldi tables: an id and a value on each line."""

from collections.abc import Collection, Iterable
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.blocks import Transcript
from asrfix.formats.lines import name_of
from asrfix.formats.segments import Segment, read_segments

_NAMED_AT_MOST = 5


def _listing(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - _NAMED_AT_MOST
    return ", ".join(listed[:_NAMED_AT_MOST]) + (f" and {more} more" if more > 0 else "")


def read_table(path: Path | None, encoding: str = "utf-8") -> dict[str, Segment]:
    return by_id(read_segments(path, "kaldi", encoding), path)


def by_id[Row: (Segment, Transcript)](segments: Iterable[Row], path: Path | None) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    repeated = []
    for segment in segments:
        if segment.id in rows:
            repeated.append(segment)
        elif segment.id:
            rows[segment.id] = segment
    if repeated:
        names = _listing(dict.fromkeys(segment.id for segment in repeated))
        raise AsrfixError(
            f"{name_of(path)}:{repeated[0].line}: repeated ids: {names}; keep one line each"
        )
    return rows


def write_table(rows: Iterable[tuple[str, str]], path: Path) -> None:
    with text_writer(path) as stream:
        stream.writelines(f"{name} {value}\n" for name, value in rows)


def check_same_ids(
    path: Path | None,
    ids: Collection[str],
    other: Path | None,
    other_ids: Collection[str],
    hint: str = "",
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
