"""Lines in, corrections out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias

from asrfix.correct.decision import decide, is_correctable
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Correction, splice
from asrfix.models.proposals import Proposal, Proposer
from asrfix.sources.line import Line
from asrfix.tasks import Task
from asrfix.text.view import View
from asrfix.text.windows import Window, sentence_windows, windows

if TYPE_CHECKING:
    from asrfix.sources.terms import Terms

GivenTerms: TypeAlias = "Terms | Path | Iterable[str] | None"
# Windows given to the proposer at once: enough to fill its batches, few enough to bound memory.
# A longer document is read in parts of this many lines.
CHUNK = 2000
# Confidence 1 is never reached, so a minimum of 1 always means no edits.
_SUREST = 0.999


class Judge(Protocol):
    def propose(
        self, lines: Sequence[Line], terms: "Terms | None", context: bool, only_news: bool
    ) -> list[list[Proposal]]:
        """Weigh the lines with all evidence. `only_news` keeps just what the evidence adds."""
        ...


@dataclass(frozen=True)
class Corrector:
    """`asrfix.load` builds one.

    Attributes:
        proposer: Reads single lines. None leaves all to the judge.
        judge: Gives the judge of n-best lists, terms and context, loading it if need be.
        judge_is_proposer: Whether the two are one model, which need not read a line twice.
    """

    proposer: Proposer | None
    min_confidence: float
    lang: str = "zh"
    terms: "Terms | None" = None
    judge: Callable[[], Judge] | None = None
    judge_is_proposer: bool = False
    task: Task = "asr"

    def correct(self, text: str | NBest, terms: GivenTerms = None) -> Correction:
        """Correct one line of any length, or an n-best list. Only the edited characters change."""
        return self.correct_many([text], terms)[0]

    def correct_many(
        self, texts: Iterable[str | NBest], terms: GivenTerms = None, context: bool = False
    ) -> list[Correction]:
        """Give the same results as `correct` on each line, several times faster.

        Args:
            texts: Lines, n-best lists or both.
            terms: Lines of a term list, its path or a `Terms`, in place of the corrector's own.
            context: Take the lines as one document, so that they can help each other.
        """
        if isinstance(texts, str):
            raise TypeError("correct_many takes a list of lines; use correct for one line")
        corrections, remaining = [], iter(texts)
        listed = self.terms if terms is None else as_terms(terms)
        while lines := [Line.of(text) for text in islice(remaining, CHUNK)]:
            for line, proposals in zip(lines, self.propose(lines, listed, context), strict=True):
                corrections.append(self.apply(line.view, proposals, self.min_confidence))
        return corrections

    def propose(
        self, lines: Sequence[Line], terms: "Terms | None" = None, context: bool = False
    ) -> list[list[Proposal]]:
        """Every proposal for each line, however unsure."""
        usable = {i: line for i, line in enumerate(lines) if is_correctable(line.view, self.lang)}
        always = context or not self.proposer or (terms and terms.han and self.lang == "zh")
        judged = {
            i: line
            for i, line in usable.items()
            if self.judge and (always or line.rivals or line.confidences)
        }
        found: list[list[Proposal]] = [[] for _ in lines]
        if self.judge and judged:
            only_news = bool(self.proposer) and not self.judge_is_proposer
            verdicts = self.judge().propose(list(judged.values()), terms, context, only_news)
            for i, proposals in zip(judged, verdicts, strict=True):
                found[i] += proposals
        pieces = (
            (i, window)
            for i, line in usable.items()
            if not (self.judge_is_proposer and i in judged)
            for window in self._windows(line.view.tokens)
        )
        while self.proposer and (chunk := list(islice(pieces, CHUNK))):
            tokens = [lines[i].view.tokens[window.start : window.end] for i, window in chunk]
            for (i, window), proposals in zip(chunk, self.proposer.propose(tokens), strict=True):
                moved = (
                    p._replace(start=p.start + window.start, end=p.end + window.start)
                    for p in proposals
                )
                found[i] += [p for p in moved if p.start in window.owned]
        for i, line in enumerate(lines):
            if terms:
                found[i] = terms.applied(line.view.tokens, found[i])
        return [[_rounded(proposal) for proposal in proposals] for proposals in found]

    def _windows(self, tokens: list[str]) -> Iterable[Window]:
        return sentence_windows(tokens) if self.task == "grammar" else windows(len(tokens))

    def apply(self, view: View, proposals: Iterable[Proposal], min_confidence: float) -> Correction:
        edits = decide(view, proposals, min_confidence, self.lang, self.task)
        return Correction(splice(view.text, edits), edits)


def _rounded(proposal: Proposal) -> Proposal:
    return proposal._replace(confidence=min(round(proposal.confidence, 3), _SUREST))


def as_terms(given: GivenTerms) -> "Terms | None":
    if given is None:
        return None
    # Slow to import, for its pinyin tables.
    from asrfix.sources.terms import Terms

    if isinstance(given, str):
        raise TypeError("terms takes a list of terms, or a pathlib.Path to a file of them")
    if isinstance(given, Terms):
        return given
    return Terms.read(given) if isinstance(given, Path) else _parsed(tuple(given))


@lru_cache(4)
def _parsed(lines: tuple[str, ...]) -> "Terms":
    from asrfix.sources.terms import Terms

    return Terms(lines)
