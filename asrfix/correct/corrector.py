"""Lines in, corrections out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from asrfix.correct.assembly import Evidence, Model, aligned, sources_for
from asrfix.correct.constraints import Constraints
from asrfix.correct.hallucinations import find_hallucinations, with_hallucinations
from asrfix.correct.pipeline import Pipeline
from asrfix.correct.rescorer import ConfusionSet
from asrfix.correct.selection import Selector
from asrfix.formats.nbest import NBest
from asrfix.formats.other_transcripts import GivenTranscript
from asrfix.formats.splice import Correction
from asrfix.lang import DEFAULT_LANGUAGE, language
from asrfix.models.batching import in_batches
from asrfix.models.proposals import Proposer
from asrfix.models.rescorer_weights import PROPOSER_WEIGHTS, RescorerWeights
from asrfix.sources.reference import as_references
from asrfix.sources.terms import GivenTerms, Terms, as_terms
from asrfix.sources.utterance import Utterance
from asrfix.tasks import Task
from asrfix.text.view import View

# Lines corrected at once: enough to fill a model's batches, few enough to bound memory.
# A longer document is read in parts of this many lines.
CHUNK = 2000
# Of lines that stand alone, the tokens whose candidates are held at once for each thread.
_HELD_TOKENS = 8192


@dataclass(frozen=True)
class Corrector:
    """`asrfix.load` builds one.

    Attributes:
        min_suggestion: The probability of an error from which a place is suggested.
        shipped: Gives the language's shipped model, loading it if need be.
        reload: Loads the model again, in another process.
    """

    model: Model | Proposer
    min_confidence: float
    lang: str = DEFAULT_LANGUAGE
    terms: Terms | None = None
    task: Task = "asr"
    weights: RescorerWeights = field(default=PROPOSER_WEIGHTS, repr=False)
    min_suggestion: float = 1.0
    shipped: Callable[[], Model] | None = None
    reload: Callable[[], "Corrector"] | None = None
    threads: int = 1

    def correct(self, text: str | NBest, terms: GivenTerms = None, **options: Any) -> Correction:
        """Correct one line of any length, or an n-best list. `options` are `correct_many`'s."""
        return self.correct_many([text], terms, **options)[0]

    def correct_many(
        self,
        texts: Iterable[str | NBest],
        terms: GivenTerms = None,
        context: bool = False,
        *,
        references: Iterable[str | Path] = (),
        also: Sequence[GivenTranscript] = (),
        drop_hallucinations: bool = False,
        consecutive: bool = False,
    ) -> list[Correction]:
        """Give the same results as `correct` on each line, several times faster.

        Args:
            texts: Lines, n-best lists or both.
            terms: Lines of a term list, its path or a `Terms`, in place of the corrector's own.
            context: Take the lines as one document, so that they can help each other.
            references: Related texts, or their files, that spell the names and jargon.
            also: Other transcripts of the same speech, each a list of lines cut anywhere.
            drop_hallucinations: Remove loops and invented credits, which are otherwise suggested.
            consecutive: The lines follow each other in one recording, as `context` implies too, so
                one that repeats many times is a hallucination.
        """
        if isinstance(texts, str):
            raise TypeError("correct_many takes a list of lines; use correct for one line")
        corrections: list[Correction] = []
        listed = self.terms if terms is None else as_terms(terms)
        material = as_references(references)
        remaining: Iterator[Utterance] = map(Utterance.of, texts, count())
        # Alignment must see the whole recording.
        whole = list(remaining) if also else []
        transcripts, remaining = aligned(whole, also), chain(whole, remaining)
        while lines := list(islice(remaining, CHUNK)):
            found = self._corrections(Evidence(lines, listed, context, transcripts, material))
            invented = find_hallucinations(
                [line.view.text for line in lines], context or consecutive
            )
            for line, correction, removals in zip(lines, found, invented, strict=True):
                corrections.append(
                    with_hallucinations(line.view.text, correction, removals, drop_hallucinations)
                )
        return corrections

    def _corrections(self, evidence: Evidence) -> list[Correction]:
        def correct(lines: Sequence[Utterance]) -> list[Correction]:
            found = zip(
                lines, self.confusion_sets(replace(evidence, utterances=lines)), strict=True
            )
            return [self.select(line.view, sets, evidence.terms) for line, sets in found]

        if evidence.context or evidence.transcripts:
            return correct(evidence.utterances)
        return in_batches(correct, evidence.utterances, _HELD_TOKENS * self.threads)

    def confusion_sets(self, evidence: Evidence) -> list[list[ConfusionSet]]:
        """Every candidate for each line, however unsure."""
        sources, model = sources_for(self.model, self.shipped, evidence)
        pipeline = Pipeline(sources, model, self.weights, language(self.lang), self.task)
        return pipeline.run(evidence.utterances, evidence.context)

    def select(
        self, view: View, sets: Sequence[ConfusionSet], terms: Terms | None = None
    ) -> Correction:
        if not (sets or terms):
            return Correction(view.text, [])
        constraints = Constraints(
            view, language(self.lang), self.task, terms.spans(view.tokens) if terms else []
        )
        selector = Selector(constraints, self.min_confidence, self.min_suggestion)
        return selector.select(sets, terms.rules(view.tokens) if terms else ())

    def __reduce__(self) -> tuple[Callable[..., "Corrector"], tuple]:
        """An engine's session cannot be pickled, so the other process loads its own."""
        if not self.reload:
            raise TypeError("only a corrector from asrfix.load can be pickled")
        return _reloaded, (self.reload, self.min_confidence, self.terms)


def _reloaded(
    reload: Callable[[], Corrector], min_confidence: float, terms: Terms | None
) -> Corrector:
    return replace(reload(), min_confidence=min_confidence, terms=terms)
