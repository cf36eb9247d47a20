"""Correct a file's blocks: as they arrive, or a whole document at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from asrfix.correct.corrector import Corrector
from asrfix.correct.scripts import in_traditional, traditional_by_company, with_conversion
from asrfix.correct.sentences import joined, sentences, shared_out
from asrfix.correct.sharding import ShardedCorrector
from asrfix.correct.streaming import arrivals, chunks
from asrfix.formats.blocks import Block, Transcript, fits
from asrfix.formats.splice import Edit


class Corrected(NamedTuple):
    """`edits` holds a list for each of the block's transcripts."""

    block: Block
    edits: list[list[Edit]]


@dataclass(frozen=True)
class FileCorrector:
    """How to correct a file.

    Attributes:
        context: Whether the file is one document. None says so of transcripts that have times.
        nbest: How many candidates of a list to use; None takes all.
        script: "simplified" or "traditional", to write all Chinese in.
    """

    corrector: Corrector | ShardedCorrector
    context: bool | None = None
    nbest: int | None = None
    script: str | None = None

    def correct(self, blocks: Iterable[Block], live: bool = False) -> Iterator[list[Corrected]]:
        """Yield the blocks in order, a batch at a time. A `live` source is never waited for."""
        if isinstance(self.corrector, ShardedCorrector):
            # Shards start once, so they take the whole input.
            return iter([self._correct(list(chunks(blocks)))])
        # A document's parts must not depend on when its lines arrive.
        parts = arrivals(blocks) if live and not self.context else chunks(blocks)
        return (self._correct([part]) for part in parts)

    def _correct(self, parts: Sequence[list[Block]]) -> list[Corrected]:
        originals = [[t for block in part for t in block.transcripts] for part in parts]
        groups = [list(sentences(list(map(self._prepared, part)))) for part in originals]
        timed = any(transcript.times for part in originals for transcript in part)
        context = timed if self.context is None else self.context
        documents = [list(map(joined, part)) for part in groups]
        if isinstance(self.corrector, ShardedCorrector):
            corrections = self.corrector.correct_documents(documents, context)
        else:
            corrections = self.corrector.correct_many(documents[0], context=context)
        shares = (
            edits
            for group, correction in zip(chain(*groups), corrections, strict=True)
            for edits in shared_out(group, correction.edits)
        )
        if context:
            texts = [transcript.text for transcript in chain(*originals)]
            rows = zip(texts, shares, traditional_by_company(texts), strict=True)
            shares = (in_traditional(t, e) if e and follows else e for t, e, follows in rows)
        return [
            Corrected(block, [self._finished(t, next(shares)) for t in block.transcripts])
            for block in chain(*parts)
        ]

    def _prepared(self, transcript: Transcript) -> Transcript:
        if transcript.nbest and self.nbest:
            transcript = replace(transcript, nbest=transcript.nbest.first(self.nbest))
        # Without times, cues are never joined.
        return replace(transcript, times=None) if self.context is False else transcript

    def _finished(self, transcript: Transcript, edits: list[Edit]) -> list[Edit]:
        edits = [edit for edit in edits if fits(transcript, edit)]
        return with_conversion(transcript.text, edits, self.script) if self.script else edits
