"""Choose the sources for a model and for the evidence that a call brings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from asrfix.formats.other_transcripts import GivenTranscript, as_others
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.models.proposals import Proposer
from asrfix.sources.base import Source
from asrfix.sources.confidence import ConfidenceSource
from asrfix.sources.document import DocumentSource
from asrfix.sources.lexicon import LexiconSource
from asrfix.sources.model import ModelSource
from asrfix.sources.nbest import NBestSource
from asrfix.sources.proposer import ForEvidence, ProposerSource
from asrfix.sources.reference import References
from asrfix.sources.sound import SoundSource
from asrfix.sources.terms import Terms
from asrfix.sources.utterance import Utterance


@dataclass(frozen=True)
class Evidence:
    """The lines of one call, and all else that is known about them."""

    utterances: Sequence[Utterance]
    terms: Terms | None = None
    context: bool = False
    transcripts: Source | None = None
    references: References | None = None

    @property
    def has_lists(self) -> bool:
        return any(utterance.hypotheses for utterance in self.utterances)

    @property
    def is_bare(self) -> bool:
        given = (self.context, self.terms, self.transcripts, self.references)
        return not (self.has_lists or any(given))


def aligned(utterances: Sequence[Utterance], also: Iterable[GivenTranscript]) -> Source | None:
    """The source for the other transcripts of a whole recording, if there are any."""
    if not (others := as_others(also)):
        return None
    # Slow to import, for its pinyin tables.
    from asrfix.sources.transcripts import Transcripts

    return Transcripts(utterances, others)


@dataclass(frozen=True)
class Model:
    """A model that can weigh any candidate, as its sources. The first sets the batches."""

    sources: Sequence[Source]
    phonetic: PhoneticModel | None = None

    @classmethod
    def of(cls, model: PhoneticModel) -> "Model":
        sounds, lexicon = model.sounds, model.lexicon
        return cls([ModelSource(model), LexiconSource(lexicon, sounds), SoundSource(sounds)], model)

    def evidence_sources(self, evidence: Evidence) -> Iterator[Source]:
        """In order of precedence, which settles a candidate's origin."""
        if evidence.terms:
            yield from evidence.terms.sources(self.phonetic)
        if evidence.transcripts:
            yield evidence.transcripts
        if evidence.has_lists:
            yield NBestSource(self.phonetic.sounds.toneless_of if self.phonetic else str.lower)
        if evidence.references:
            yield from evidence.references.sources(self.phonetic)

    def text_sources(self, evidence: Evidence) -> Iterator[Source]:
        if self.phonetic:
            document = evidence.utterances if evidence.context else None
            yield DocumentSource(document, self.phonetic.lexicon, self.phonetic.sounds)
        yield from self.sources


def sources_for(
    model: Model | Proposer, shipped: Callable[[], Model] | None, evidence: Evidence
) -> tuple[list[Source], Source]:
    """All sources, and the one that sets the batches.

    A proposer can weigh only its own edits, so the shipped model weighs those of other evidence.
    """
    confidences = [ConfidenceSource()] * any(each.confidences for each in evidence.utterances)
    if isinstance(model, Model):
        sources = [*model.evidence_sources(evidence), *model.text_sources(evidence)]
        return [*sources, *confidences], model.sources[0]
    own = ProposerSource(model)
    if not shipped or evidence.is_bare:
        return [own, *confidences], own
    helper = shipped()
    lent = map(ForEvidence, helper.text_sources(evidence))
    return [*helper.evidence_sources(evidence), own, *lent, *confidences], own
