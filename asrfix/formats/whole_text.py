"""A result's whole text, which edits files count in while its sentences are what is corrected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from asrfix.formats.blocks import Transcript
from asrfix.formats.counterparts import counterparts
from asrfix.formats.splice import Edit, Suggestion

# A text's number among the sentences, and an offset into it.
Place = tuple[int, int]


@dataclass(frozen=True, eq=False)
class WholeText:
    transcript: Transcript
    sentences: Sequence[str]

    @cached_property
    def _to_whole(self) -> dict[Place, Place]:
        own = ((n, i) for n, text in enumerate(self.sentences) for i in range(len(text)))
        offsets = counterparts("".join(self.sentences), self.transcript.text)
        return {place: (0, i) for place, i in zip(own, offsets, strict=True) if i is not None}

    @cached_property
    def _to_sentences(self) -> dict[Place, Place]:
        return {there: here for here, there in self._to_whole.items()}

    def from_sentence[Found: (Edit, Suggestion)](self, number: int, found: Found) -> Found | None:
        """None if the whole text says something else there."""
        moved = _moved(found, number, self._to_whole, [self.transcript.text])
        return moved[1] if moved else None

    def to_sentences(self, edit: Edit) -> Iterator[tuple[int | None, Edit]]:
        """Each piece with its sentence's number, or None for one that only the whole text has."""
        if moved := _moved(edit, 0, self._to_sentences, self.sentences):
            yield moved
            return
        for piece in _pieces(edit):
            yield _moved(piece, 0, self._to_sentences, self.sentences) or (None, piece)


def _moved[Found: (Edit, Suggestion)](
    found: Found, number: int, places: dict[Place, Place], texts: Sequence[str]
) -> tuple[int, Found] | None:
    # An insertion goes by the character in front, or else the one behind.
    for behind in (0,) if found.before else (1, 0):
        if place := places.get((number, found.start - behind)):
            start = place[1] + behind
            if texts[place[0]].startswith(found.before, start):
                return place[0], replace(found, start=start, end=start + len(found.before))
    return None


def _pieces(edit: Edit) -> Iterator[Edit]:
    for step in Levenshtein.editops(edit.before, edit.after):
        old = edit.before[step.src_pos] if step.tag != "insert" else ""
        new = edit.after[step.dest_pos] if step.tag != "delete" else ""
        start = edit.start + step.src_pos
        yield Edit(start, start + len(old), old, new, edit.confidence)


def as_sentences_of(whole: Transcript, sentences: Sequence[Transcript]) -> list[Transcript]:
    text = WholeText(whole, [sentence.text for sentence in sentences])
    return [replace(each, part_of=(text, number)) for number, each in enumerate(sentences)]
