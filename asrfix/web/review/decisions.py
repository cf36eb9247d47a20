"""What the page sends about a transcript, and how that becomes edits."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pydantic import NonNegativeInt

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Transcript, fits
from asrfix.formats.splice import Edit, splice
from asrfix.settings import Settings

LINE_END = re.compile(r"\r\n?|\n")


class Decision(Settings):
    """`before`, at `start` to `end` of transcript number `cue`, is to read `text`.

    It names no mark, so it holds whatever a later correction proposes. `term` is the word that
    the user typed it in.
    """

    cue: NonNegativeInt
    start: NonNegativeInt
    end: NonNegativeInt
    before: str
    text: str
    term: str | None = None

    @property
    def place(self) -> tuple[int, int, int]:
        return self.cue, self.start, self.end


def edits_of(decisions: Iterable[Decision], cues: Sequence[Transcript]) -> dict[int, list[Edit]]:
    """By cue. Raises `AsrfixError` for a decision that the file cannot take."""
    edits: dict[int, list[Edit]] = {}
    reached = 0, 0
    for each in sorted(decisions, key=lambda decision: decision.place):
        text = cues[each.cue].text if each.cue < len(cues) else None
        inside = text is not None and each.start <= each.end <= len(text)
        if not inside or (each.cue, each.start) < reached or _at(each, cues) != each.before:
            raise AsrfixError("a decision does not fit the transcript; reload the page")
        reached = each.cue, each.end
        edit = Edit(each.start, each.end, each.before, each.text, 1.0)
        if edit.after != edit.before:
            edits.setdefault(each.cue, []).append(edit)
    for number, its in edits.items():
        cue = cues[number]
        adds_line = len(LINE_END.findall(splice(cue.text, its))) > len(LINE_END.findall(cue.text))
        if adds_line or not all(fits(cue, edit) for edit in its):
            raise AsrfixError(f"line {cue.line}: this text would break the file's format")
    return edits


def _at(decision: Decision, cues: Sequence[Transcript]) -> str:
    return cues[decision.cue].text[decision.start : decision.end]


def carried_over(
    decisions: Iterable[Decision], edits: dict[int, list[Edit]], saved: Sequence[Transcript]
) -> Iterator[Decision]:
    """The same decisions about the saved file, where each is to keep what now stands there."""
    for each in decisions:
        earlier = (e for e in edits.get(each.cue, ()) if (e.start, e.end) < (each.start, each.end))
        start = each.start + sum(len(e.after) - len(e.before) for e in earlier)
        place = {"start": start, "end": start + len(each.text), "before": each.text}
        moved = each.model_copy(update=place)
        # Escapes and dropped lines can move text further.
        if each.cue < len(saved) and _at(moved, saved) == each.text:
            yield moved
