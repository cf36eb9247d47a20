"""Training rows for the two passes of the BERT FastCorrect."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby
from random import Random
from typing import NamedTuple

from asrfix.models.examples import Example
from asrfix.models.masking import MASK
from asrfix.text.alignment import anchor, spans

# The decoder meets doubts that prove unfounded, and errors that nobody doubted.
_FALSE_ALARM_RATE = 0.08
_FALSE_GAP_RATE = 0.005
_MISSED_SHARE = 0.1
_WHOLE_RUN_SHARE = 0.3


class EditTag(IntEnum):
    """A token's edit tag and the gap after it make up its duration: kept and gap is -2, say."""

    KEPT = 0
    REPLACED = 1
    DELETED = 2


class Slot(NamedTuple):
    """A place in the line. `heard` is "" where a token is missing, `meant` where one is extra."""

    shown: str
    heard: str
    meant: str

    @property
    def edit_tag(self) -> EditTag:
        if not self.meant:
            return EditTag.DELETED
        return EditTag.KEPT if self.heard == self.meant else EditTag.REPLACED


@dataclass(frozen=True)
class Labelled:
    """`gaps[i]` counts the tokens missing in front of `slots[i]`, or at the end."""

    slots: list[Slot]
    gaps: list[int]

    def __len__(self) -> int:
        return len(self.slots) + 2


def expand(example: Example) -> list[Slot]:
    """Give every source token a slot, and every missing token one too."""
    slots = []
    pieces = spans(example.durations, example.target)
    for shown, token, span in zip(example.shown, example.source, pieces, strict=True):
        at = anchor(token, span)
        slots += [
            Slot(shown, token, meant) if i == at else Slot(MASK, "", meant)
            for i, meant in enumerate(span or [""])
        ]
    return slots


def _labelled(slots: list[Slot]) -> Labelled:
    """Fold the slots that show nothing into gap labels."""
    visible, gaps = [], [0]
    for slot in slots:
        if slot.shown:
            visible.append(slot)
            gaps.append(0)
        else:
            gaps[-1] += 1
    return Labelled(visible, gaps)


def _undoubted(slot: Slot) -> Slot:
    return slot if slot.heard else slot._replace(shown="")


def as_written(slots: list[Slot]) -> Labelled:
    return _labelled(list(map(_undoubted, slots)))


def encoder_row(example: Example) -> Labelled:
    return as_written(expand(example))


def errors_masked(example: Example) -> list[Slot]:
    return [s if s.edit_tag == EditTag.KEPT else s._replace(shown=MASK) for s in expand(example)]


def _doubt_errors(run: list[Slot], rng: Random) -> list[Slot]:
    """Mask a whole run of errors, or one of them with the others left or already mended."""
    draw = rng.random()
    if draw < _MISSED_SHARE:
        return list(map(_undoubted, run))
    if draw < _MISSED_SHARE + _WHOLE_RUN_SHARE:
        return [slot._replace(shown=MASK) for slot in run]
    chosen, slots = rng.randrange(len(run)), []
    for i, slot in enumerate(run):
        if i == chosen:
            slots.append(slot._replace(shown=MASK))
        elif slot.meant and rng.random() < 0.5:
            slots.append(Slot(slot.meant, slot.meant, slot.meant))
        else:
            slots.append(_undoubted(slot))
    return slots


def _raise_false_alarms(run: list[Slot], rng: Random) -> Iterator[Slot]:
    for slot in run:
        yield slot._replace(shown=MASK) if rng.random() < _FALSE_ALARM_RATE else slot
        if rng.random() < _FALSE_GAP_RATE:
            yield Slot(MASK, "", "")


def decoder_row(example: Example, rng: Random) -> Labelled:
    """The expanded line with doubtful and new positions masked, as the second pass sees it."""
    slots: list[Slot] = []
    expanded = expand(replace(example, shown=example.source))
    for right, run in groupby(expanded, key=lambda slot: slot.edit_tag == EditTag.KEPT):
        slots += (_raise_false_alarms if right else _doubt_errors)(list(run), rng)
    return _labelled(slots)
