"""SIGHAN's sentence-level spelling metric, official and strict."""

from itertools import chain
from typing import Any

from asrfix.formats.blocks import Input
from asrfix.formats.segments import read_segments
from asrfix.formats.tables import check_same_ids
from asrfix.scoring.tasks.counts import Counts, share

# For each passage, the right character at each wrong position.
Passages = dict[str, dict[str, str]]


def read_passages(source: Input) -> Passages:
    passages: Passages = {}
    for row in read_segments(source.path, "text", source.encoding):
        name, *fields = (field.strip() for field in row.text.split(","))
        if not name and not any(fields):
            continue
        # As in the official programs, an even number of fields in all means no error.
        positions, characters = ([], []) if len(fields) % 2 else (fields[::2], fields[1::2])
        # One line of the 2013 truth has an empty position.
        if not fields or not all(p.isdecimal() or not p for p in positions or fields[:1]):
            raise source.error(row.line, "expected `ID, 0` or `ID, position, character, ...`")
        if any(text[1:] and text.isdecimal() for text in characters):
            raise source.error(row.line, "positions without characters, as in 2013's first subtask")
        if name in passages:
            raise source.error(row.line, f"'{name}' is repeated; keep one line for each passage")
        passages[name] = dict(zip(positions, characters, strict=True))
    if not passages:
        raise source.error(None, "no passages")
    return passages


def score_sighan(truth: Input, output: Input, strict: bool) -> dict[str, Any]:
    gold, found = read_passages(truth), read_passages(output)
    assert truth.path and output.path, "scoring reads files"
    check_same_ids(truth.path, gold, output.path, found)
    return compare_passages(gold, found, strict)


def misspellings(source: str, corrected: str) -> dict[str, str]:
    pairs = enumerate(zip(source, corrected, strict=False), 1)
    return {str(position): new for position, (old, new) in pairs if old != new}


def passage_line(name: str, changes: dict[str, str]) -> str:
    return ", ".join([name, *(chain(*changes.items()) if changes else "0")])


def compare_passages(gold: Passages, found: Passages, strict: bool) -> dict[str, Any]:
    faulty = [(gold[name], found[name]) for name in gold if gold[name]]
    clean = len(gold) - len(faulty)
    alarms = sum(bool(found[name]) for name in gold if not gold[name])
    located = [(meant, given) for meant, given in faulty if meant.keys() == given.keys()]
    # The official programs accept the right characters in the wrong order.
    mended = sum(
        meant == given if strict else set(given.values()) <= set(meant.values())
        for meant, given in located
    )

    def level(hits: int) -> dict[str, float]:
        # Officially, a wrong change to a faulty passage never lowers precision.
        proposed = sum(map(bool, found.values())) if strict else hits + alarms
        accuracy = share(hits + clean - alarms, len(gold))
        return Counts(hits, proposed, len(faulty)).scores() | {"accuracy": accuracy}

    return {
        "metric": "sighan",
        "variant": "strict" if strict else "official",
        "false_positive_rate": share(alarms, clean),
        "detection": level(len(located)),
        "correction": level(mended),
    }
