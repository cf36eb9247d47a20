"""Where the errors are: by line, by confusion, by speaker and by confidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from asrfix.formats.splice import Edit, splice
from asrfix.scoring.differences import Difference
from asrfix.scoring.units import Units
from asrfix.text.alignment import Tokens

# AISHELL's ids hold the speaker in the middle, and Kaldi's start with it.
_SPEAKER = re.compile(r"(S\d{4})W\d{4}|^([^-_]+)[-_]")
_THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Point(NamedTuple):
    """What the edits of at least this confidence give, in percent."""

    confidence: float
    werr: float
    harm: float


def columns(reference: Tokens, versions: Sequence[list[Difference]]) -> list[str | list[str]]:
    """Runs that all versions have right, and between them [reference, *versions] at each error."""
    changed: defaultdict[int, list[str | None]] = defaultdict(lambda: [None] * len(versions))
    for number, errors in enumerate(versions):
        for kind, position, written in errors:
            cell = changed[2 * position + (kind != "insertions")]
            cell[number] = _spelt([cell[number] or "", written])
    result: list[str | list[str]] = []
    copied = 0
    for place in sorted(changed):
        meant = reference[place // 2] if place % 2 else ""
        result += filter(None, [_spelt(reference[copied : place // 2])])
        result.append([meant, *(meant if text is None else text for text in changed[place])])
        copied = (place + 1) // 2
    return result + list(filter(None, [_spelt(reference[copied:])]))


def _spelt(units: Iterable[str]) -> str:
    return (
        "".join(f" {unit} " if unit.isascii() else unit for unit in units)
        .replace("  ", " ")
        .strip()
    )


def confusions(
    references: Sequence[Tokens], errors: Sequence[list[Difference]]
) -> Counter[tuple[str, str]]:
    """Counts of (meant, written), where "" is nothing."""
    return Counter(
        ("" if kind == "insertions" else reference[position], written)
        for reference, line in zip(references, errors, strict=True)
        for kind, position, written in line
    )


def speakers_of(ids: Sequence[str], given: Mapping[str, str]) -> dict[str, list[int]]:
    """Each speaker's lines. Without a table, ids are trusted only if they form real groups."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for number, name in enumerate(ids):
        found = _SPEAKER.search(name)
        groups[given.get(name, "") if given else (found[1] or found[2]) if found else ""].append(
            number
        )
    return (
        dict(sorted(groups.items()))
        if given or ("" not in groups and len(groups) < len(ids))
        else {}
    )


def trade_off(
    references: Sequence[str],
    baselines: Sequence[str],
    edits: Sequence[list[Edit]],
    units: Units,
) -> list[Point]:
    meant = list(map(units.split, references))

    def errors(line: int, least: float) -> int:
        text = splice(baselines[line], (edit for edit in edits[line] if edit.confidence >= least))
        return Levenshtein.distance(meant[line], units.split(text, references[line]), score_hint=0)

    before = [errors(line, 2.0) for line in range(len(baselines))]
    edited, points = [line for line, its in enumerate(edits) if its], []
    for least in _THRESHOLDS:
        changes = [(before[line], errors(line, least)) for line in edited]
        werr = 100 * sum(old - new for old, new in changes) / max(sum(before), 1)
        harm = 100 * sum(old == 0 < new for old, new in changes) / max(before.count(0), 1)
        points.append(Point(least, werr, harm))
    return points
