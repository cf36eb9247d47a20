"""The files of the CGED shared tasks: units of text, and their diagnoses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from asrfix.formats.blocks import Input
from asrfix.formats.segments import Segment, read_segments
from asrfix.text.diagnosis import Diagnosis

# Each unit's errors; a correct unit has none.
Diagnoses = dict[str, list[Diagnosis]]
_ERROR = re.compile(r"(\S+?)\s*,\s*(-?\d+)\s*,\s*(-?\d+)\s*,\s*([RMSW])\b(.*)")
_NO_ERROR = re.compile(r"([^\s,]+)[\s,]*(correct)?[\s,]*")
_UNIT = re.compile(r"\s*(?:\((?:sid|pid|NID)=([!-+\--~]+?)\)|([!-+\--~]+))(?:[ \t]+|$)(.*)")
_CORRECTION = re.compile(r"[^,\s]+", re.ASCII)
# The organisers released these in GBK.
_GBK_FILES = ("truth_2020-m.txt", "test_2020-m.txt")


def _rows(source: Input) -> Iterator[Segment]:
    if source.path and source.path.name in _GBK_FILES and source.encoding == "utf-8":
        source = replace(source, encoding="gbk")
    return (row for row in read_segments(source.path, "text", source.encoding) if row.text.strip())


def read_units(source: Input) -> dict[str, str]:
    """Read `ID<tab>text` or `(sid=ID)<tab>text`. SIGHAN's input is laid out alike."""
    units: dict[str, str] = {}
    for row in _rows(source):
        if not (match := _UNIT.fullmatch(row.text)):
            raise source.error(row.line, "expected an id, a tab and text; or pass --format text")
        # One released unit appears twice.
        if units.setdefault(name := match[1] or match[2], match[3]) != match[3]:
            raise source.error(row.line, f"the id '{name}' is repeated")
    return units


def read_diagnoses(source: Input) -> Diagnoses:
    units: Diagnoses = {}
    for row in _rows(source):
        if error := _ERROR.fullmatch(line := row.text.strip()):
            name, start, end, kind, rest = error.groups()
            found = Diagnosis(int(start), int(end), kind, tuple(_CORRECTION.findall(rest)))
            units.setdefault(name, []).append(found)
        elif not (plain := _NO_ERROR.fullmatch(line)):
            raise source.error(row.line, "expected `ID, correct` or `ID, start, end, R|M|S|W, ...`")
        elif plain[2]:  # A few released units have an id and nothing else.
            units.setdefault(plain[1], [])
    return units


def diagnosis_lines(name: str, errors: Sequence[Diagnosis]) -> Iterator[str]:
    """Only S and M carry corrections, and only those that have no comma or space."""
    if not errors:
        yield f"{name}, correct"
    for start, end, kind, texts in errors:
        corrections = filter(_CORRECTION.fullmatch, texts if kind in "SM" else ())
        yield ", ".join([name, str(start), str(end), kind, *corrections])
