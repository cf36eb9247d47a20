"""CGED's four levels of grammatical error diagnosis."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from asrfix.formats.blocks import Input
from asrfix.formats.segments import read_segments
from asrfix.scoring.tasks.counts import Counts, share

_LEVELS = ("detection", "identification", "position", "correction", "correction_top1")
_ERROR = re.compile(r"(\S+?)\s*,\s*(-?\d+)\s*,\s*(-?\d+)\s*,\s*([RMSW])\b(.*)")
_NO_ERROR = re.compile(r"([^\s,]+)[\s,]*(correct)?[\s,]*")
# The organisers released these in GBK.
_GBK_FILES = ("truth_2020-m.txt",)


def read_items(source: Input) -> dict[str, set]:
    """Each level's items, and under "correct" the units that are said to have no error."""
    if source.path and source.path.name in _GBK_FILES and source.encoding == "utf-8":
        source = replace(source, encoding="gbk")
    items: defaultdict[str, set] = defaultdict(set)
    for row in read_segments(source.path, "text", source.encoding):
        if error := _ERROR.fullmatch(line := row.text.strip()):
            name, start, end, kind, rest = error.groups()
            place = name, int(start), int(end), kind
            corrections = re.findall(r"[^,\s]+", rest, re.ASCII) if kind in "SM" else []
            items["detection"].add(name)
            items["identification"].add((name, kind))
            items["position"].add(place)
            items["correction"].update((*place, text) for text in corrections)
            items["correction_top1"].update((*place, text) for text in corrections[:1])
        elif plain := _NO_ERROR.fullmatch(line):
            # A few released units have an id and nothing else.
            items["correct"].update([plain[1]] if plain[2] else [])
        elif line:
            raise source.error(row.line, "expected `ID, correct` or `ID, start, end, R|M|S|W, ...`")
    items["correct"] -= items["detection"]
    return items


def score_cged(truth: Input, output: Input) -> dict[str, Any]:
    gold, found = read_items(truth), read_items(output)
    if not (units := gold["correct"] | gold["detection"]):
        raise truth.error(None, "no units")
    if units.isdisjoint(found["correct"] | found["detection"]):
        raise output.error(None, f"has none of the units of {truth.path}")
    # The truth's alternatives all count, also against a system's first choices.
    gold["correction_top1"] = gold["correction"]
    levels = _LEVELS if gold["correction"] else _LEVELS[:3]
    return {
        "metric": "cged",
        "false_positive_rate": share(len(gold["correct"] - found["correct"]), len(gold["correct"])),
        **{level: Counts.of(found[level], gold[level]).scores() for level in levels},
        "detection_by_flagging_all": Counts.of(units, gold["detection"]).scores(),
    }
