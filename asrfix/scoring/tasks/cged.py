"""CGED's four levels of grammatical error diagnosis."""

from collections import defaultdict
from typing import Any

from asrfix.formats.blocks import Input
from asrfix.formats.cged import Diagnoses, read_diagnoses
from asrfix.scoring.tasks.counts import Counts, share

LEVELS = ("detection", "identification", "position", "correction")


def _items(units: Diagnoses) -> dict[str, set]:
    """Each level's items, and under "correct" the units that are said to have no error."""
    items: defaultdict[str, set] = defaultdict(set)
    for name, errors in units.items():
        items["detection" if errors else "correct"].add(name)
        for start, end, kind, texts in errors:
            place, corrections = (name, start, end, kind), texts if kind in "SM" else ()
            items["identification"].add((name, kind))
            items["position"].add(place)
            items["correction"].update((*place, text) for text in corrections)
            items["correction_top1"].update((*place, text) for text in corrections[:1])
    return items


def score_cged(truth: Input, output: Input) -> dict[str, Any]:
    gold, found = read_diagnoses(truth), read_diagnoses(output)
    if not gold:
        raise truth.error(None, "no units")
    if gold.keys().isdisjoint(found):
        raise output.error(None, f"has none of the units of {truth.path}")
    return compare_diagnoses(gold, found)


def compare_diagnoses(truth: Diagnoses, output: Diagnoses) -> dict[str, Any]:
    gold, found = _items(truth), _items(output)
    # The truth's alternatives all count, also against a system's first choices.
    gold["correction_top1"] = gold["correction"]
    levels = (*LEVELS, "correction_top1") if gold["correction"] else LEVELS[:3]
    return {
        "metric": "cged",
        "false_positive_rate": share(len(gold["correct"] - found["correct"]), len(gold["correct"])),
        **{level: Counts.of(found[level], gold[level]).scores() for level in levels},
        "detection_by_flagging_all": Counts.of(set(truth), gold["detection"]).scores(),
    }
