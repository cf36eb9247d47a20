"""M2 files: tokenised sentences, each with every annotator's edits."""

from dataclasses import dataclass
from typing import NamedTuple

from asrfix.formats.blocks import Input
from asrfix.formats.segments import read_segments


class GoldEdit(NamedTuple):
    start: int
    end: int
    corrections: list[tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Sentence:
    tokens: list[str]
    annotators: dict[int, list[GoldEdit]]

    def corrections(self) -> list[str]:
        """The sentence as each annotator would have it."""
        versions = []
        for _, edits in sorted(self.annotators.items()) or [(0, [])]:
            tokens, done = [], 0
            for start, end, (first, *_) in sorted(edits, key=lambda edit: edit[:2]):
                tokens += [*self.tokens[done:start], *first]
                done = max(done, end)
            versions.append(" ".join([*tokens, *self.tokens[done:]]))
        return versions


def read_m2(source: Input) -> list[Sentence]:
    sentences: list[Sentence] = []
    for row in read_segments(source.path, "text", source.encoding):
        kind, *tokens = row.text.split() or [""]
        try:
            if kind == "S":
                sentences.append(Sentence(tokens, {}))
            elif kind == "A":
                _add_edit(sentences[-1], row.text.strip()[1:].split("|||"))
            elif kind:
                raise ValueError
        except (ValueError, IndexError) as error:
            problem = "expected `S tokens` or `A start end|||type|||correction|||...|||annotator`"
            raise source.error(row.line, problem) from error
    if not sentences:
        raise source.error(None, "no sentences")
    return sentences


def _add_edit(sentence: Sentence, fields: list[str]) -> None:
    span, kind, corrections, _, _, annotator = fields
    (start, end), edits = map(int, span.split()), sentence.annotators.setdefault(int(annotator), [])
    if kind != "noop" and 0 <= start <= end <= len(sentence.tokens):
        texts = ("" if text.strip() == "-NONE-" else text for text in corrections.split("||"))
        edits.append(GoldEdit(start, end, [tuple(text.split()) for text in texts]))
