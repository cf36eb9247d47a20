"""One transcript under review."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import count
from time import time_ns
from typing import Any, Literal

from asrfix.correct.files import Corrected, FileCorrector
from asrfix.errors import AsrfixError
from asrfix.formats.readers import read_blocks
from asrfix.formats.splice import Alternative
from asrfix.text.script import HAN_RUN
from asrfix.web.review.decisions import LINE_END, Decision, edits_of
from asrfix.web.review.retyping import retyped, visible
from asrfix.web.review.sound_alikes import SoundIndex, likeness
from asrfix.web.review.store import ReviewFolder
from asrfix.web.uploads import by_name, encoded, rewritten

Mark = dict[str, Any]


@dataclass
class Progress:
    """`version` changes with the marks, even across a restart."""

    stage: Literal["loading", "correcting", "done", "failed"] = "loading"
    lines: int = 0
    error: str = ""
    version: str = field(default_factory=lambda: str(time_ns()))


def _marks(cue: int, corrected: Corrected, index: int) -> Iterator[Mark]:
    """An edit is a mark whose alternative is in force until the user rejects it."""
    for edit in corrected.edits[index]:
        yield {
            "cue": cue,
            "start": edit.start,
            "end": edit.end,
            "reason": "edit",
            "error_probability": 1 - edit.confidence,
            "alternatives": [asdict(Alternative(edit.after, edit.confidence))],
        }
    yield from ({"cue": cue, **asdict(each)} for each in corrected.suggestions[index])


class Document:
    def __init__(self, folder: ReviewFolder) -> None:
        self.folder, self.source, self.name = folder, folder.source, folder.name
        with by_name(folder.path):
            self.blocks = list(read_blocks(self.source))
        self.cues = [transcript for block in self.blocks for transcript in block.transcripts]
        if not any(visible(cue.text).strip() for cue in self.cues):
            raise AsrfixError(f"{self.name}: holds no text to review")
        # The last run's marks let the user go on while the model loads.
        self.marks, self.progress = folder.read_marks(), Progress()

    def correct(self, corrector: FileCorrector, progress: Progress) -> None:
        """Publish marks a part at a time. Stop if another run has taken over from `progress`."""
        progress.stage = "correcting"
        marks: list[Mark] = []
        for part in corrector.correct(self.blocks):
            if self.progress is not progress:
                return
            for corrected in part:
                for index in range(len(corrected.block.transcripts)):
                    marks += _marks(progress.lines, corrected, index)
                    progress.lines += 1
            latest = marks + [mark for mark in self.marks if mark["cue"] >= progress.lines]
            if latest != self.marks:
                self.marks, progress.version = latest, str(time_ns())
        self.folder.write_marks(marks)
        progress.stage = "done"

    @cached_property
    def sounds(self) -> SoundIndex:
        return SoundIndex([cue.text for cue in self.cues])

    def retype(
        self, cue: int, marks: Sequence[Decision], typed: str, phrases: Sequence[str]
    ) -> list[Decision]:
        if cue >= len(self.cues):
            raise AsrfixError("the transcript has no such line; reload the page")
        text, decisions = self.cues[cue].text, []
        line_end = found[0] if (found := LINE_END.search(text)) else "\n"
        if all(map(str.strip, visible(text).split("\n"))):
            # An emptied line would end a subtitle.
            typed = "\n".join(filter(str.strip, typed.split("\n")))
        for run, offset in retyped(text, marks, typed):
            new = before = text[run.start : run.end]
            term = None
            if run.typed != visible(before):
                term = self.sounds.term_at(typed, offset, offset + len(run.typed), phrases)
                new = run.typed.replace("\n", line_end)
            decisions.append(
                Decision(cue=cue, start=run.start, end=run.end, before=before, text=new, term=term)
            )
        # Refuse now what could not be saved later.
        edits_of(decisions, self.cues)
        encoded(typed, self.source.encoding)
        return decisions

    def sound_alikes(self, terms: Iterable[str]) -> Iterator[Mark]:
        for term in terms:
            for place in self.sounds.find(term):
                written = self.cues[place.cue].text[place.start : place.end]
                if "\n" not in written:
                    yield place._asdict() | {
                        "reason": "sounds_like",
                        "term": term,
                        "error_probability": likeness(written, term),
                        "alternatives": [{"text": _spaced_as(written, term)}],
                    }

    def rewritten(self, decisions: Iterable[Decision]) -> bytes:
        edits, cues = edits_of(decisions, self.cues), count()
        shares = ((b, [edits.get(next(cues), []) for _ in b.transcripts]) for b in self.blocks)
        return rewritten(shares, self.source.encoding)


def _spaced_as(written: str, term: str) -> str:
    """Keep the spaces between a Chinese line's words."""
    if not HAN_RUN.fullmatch(term):
        return term
    characters = iter(term)
    return "".join(c if c.isspace() else next(characters) for c in visible(written))
