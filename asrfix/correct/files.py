"""Correct a file's blocks: as they arrive, or a whole document at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from operator import attrgetter
from typing import Any, NamedTuple

from asrfix.correct.corrector import Corrector
from asrfix.correct.llm import Llm
from asrfix.correct.scripts import traditional_by_company, with_conversion
from asrfix.correct.sentences import Sentence, sentences
from asrfix.correct.sharding import ShardedCorrector
from asrfix.correct.streaming import arrivals, chunks
from asrfix.formats.blocks import Block, Transcript, fits
from asrfix.formats.other_transcripts import OtherTranscript, paired
from asrfix.formats.splice import Correction, Edit, Suggestion


class Corrected(NamedTuple):
    """`edits` holds a list for each of the block's transcripts, as does `suggestions` if given."""

    block: Block
    edits: list[list[Edit]]
    suggestions: Sequence[list[Suggestion]] = ()


@dataclass(frozen=True)
class FileCorrector:
    """How to correct a file.

    Attributes:
        context: Whether the file is one document. By default timed text is, unless it is live or
            comes with another transcript, whose votes pooling would count twice.
        nbest: How many candidates of a list to use; None takes all.
        script: "simplified" or "traditional", to write all Chinese in.
        also: The rows of other transcripts of the file's speech, by name.
        llm: Gives one more transcript.
        references: The texts of related documents.
    """

    corrector: Corrector | ShardedCorrector
    context: bool | None = None
    nbest: int | None = None
    script: str | None = None
    also: Mapping[str, Sequence[Transcript]] = field(default_factory=dict)
    llm: Llm | None = None
    references: Sequence[str] = ()
    drop_hallucinations: bool = False

    def correct(self, blocks: Iterable[Block], live: bool = False) -> Iterator[list[Corrected]]:
        """Yield the blocks in order, a batch at a time. A `live` source is never waited for."""
        if isinstance(self.corrector, ShardedCorrector) or self.also or self.llm:
            # Shards start once and recordings align whole, so they take the whole input.
            return map(self._correct, [list(chunks(blocks))])
        # Neither a document's parts nor its sentences may depend on when its lines arrive.
        if live and not self.context:
            alone = replace(self, context=False)
            return (alone._correct([[block] for block in part]) for part in arrivals(blocks))
        return (self._correct([part]) for part in chunks(blocks))

    def _correct(self, parts: Sequence[list[Block]]) -> list[Corrected]:
        """No sentence reaches from one part into another."""
        cues = [[self._prepared(t) for b in part for t in b.transcripts] for part in parts]
        groups = list(map(sentences, cues))
        timed = any(transcript.times for part in cues for transcript in part)
        documents = [[sentence.given() for sentence in group] for group in groups]
        by_default = timed and not (self.also or self.llm)
        options: dict[str, Any] = {
            "context": by_default if self.context is None else self.context,
            "consecutive": timed,
            "references": self.references,
            "drop_hallucinations": self.drop_hallucinations,
        }
        if isinstance(self.corrector, ShardedCorrector):
            corrections = self.corrector.correct_documents(documents, **options)
        else:
            also = self._others(list(chain(*groups)), self.corrector)
            corrections = self.corrector.correct_many(chain(*documents), also=also, **options)
        remaining = iter(corrections)
        return [
            corrected
            for part, group in zip(parts, groups, strict=True)
            for corrected in _located(part, group, self._finished(group, remaining))
        ]

    def _others(self, group: list[Sentence], corrector: Corrector) -> list[OtherTranscript]:
        firsts = [sentence.first_cue for sentence in group]
        others = [
            paired(firsts, [replace(s.first_cue, text=s.text) for s in sentences(rows)], name)
            for name, rows in self.also.items()
        ]
        if self.llm:
            lines, terms = [sentence.text for sentence in group], corrector.terms
            others.append(self.llm.rewrite(lines, terms.texts if terms else ()))
        return others

    def _prepared(self, transcript: Transcript) -> Transcript:
        if transcript.nbest and self.nbest:
            return replace(transcript, nbest=transcript.nbest.first(self.nbest))
        return transcript

    def _finished(self, group: list[Sentence], found: Iterator[Correction]) -> Iterator[Correction]:
        """Take a correction for each sentence, and write it in the right script."""
        is_document = self.context or any(sentence.first_cue.times for sentence in group)
        texts = [sentence.text if is_document else "" for sentence in group]
        for sentence, follows in zip(group, traditional_by_company(texts), strict=True):
            correction = next(found)
            edits = [edit for edit in correction.edits if fits(sentence.first_cue, edit)]
            correction = replace(correction, edits=edits)
            if self.script or follows:
                script = self.script or "traditional"
                correction = with_conversion(sentence.text, correction, script, bool(self.script))
            yield correction


def _located(
    blocks: list[Block], group: list[Sentence], corrections: Iterable[Correction]
) -> Iterator[Corrected]:
    edits: defaultdict[int, list[Edit]] = defaultdict(list)
    suggestions: defaultdict[int, list[Suggestion]] = defaultdict(list)
    for sentence, correction in zip(group, corrections, strict=True):
        for cue, edit in chain(*map(sentence.edits, correction.edits)):
            edits[cue].append(edit)
        for cue, suggestion in chain(*map(sentence.suggestions, correction.suggestions)):
            suggestions[cue].append(suggestion)
    numbers, place = count(), attrgetter("start", "end")
    for block in blocks:
        cues = [next(numbers) for _ in block.transcripts]
        yield Corrected(
            block,
            [sorted(edits[cue], key=place) for cue in cues],
            [sorted(suggestions[cue], key=place) for cue in cues],
        )
