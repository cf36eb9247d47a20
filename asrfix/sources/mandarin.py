"""Judge Mandarin lines with the default architecture and all the evidence at hand."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from asrfix.models.phonetic_bert.decoding import Brief, TwoPasses
from asrfix.models.phonetic_bert.doubts import Doubt, Lead
from asrfix.models.phonetic_bert.glances import Passed
from asrfix.models.phonetic_bert.ranking import Clue, Ranker
from asrfix.models.phonetic_bert.reader import BATCH_TOKENS
from asrfix.models.phonetic_bert.settings import Verdict
from asrfix.models.phonetic_bert.verdicts import Dispute, Outcome, deliberate
from asrfix.models.proposals import Proposal
from asrfix.sources.confidences import Confidences
from asrfix.sources.document import Document, DocumentWeights, InDocument, echoes
from asrfix.sources.han_terms import Match
from asrfix.sources.line import Line
from asrfix.sources.rivals import DECODING, Rivals, fitted_verdict
from asrfix.sources.term_odds import Hearing, Look, probability, sifted
from asrfix.text.alignment import Tokens
from asrfix.text.windows import Window, windows

if TYPE_CHECKING:
    from asrfix.sources.terms import Terms

_LIKELY_TERM = 0.35
_NEIGHBOUR_TOKENS = 24


def _change(proposal: Proposal) -> tuple[int, int, str]:
    return proposal.start, proposal.end, "".join(proposal.tokens)


@dataclass
class Case:
    """All that is gathered about one line."""

    tokens: Tokens
    rivals: Rivals | None
    matches: list[tuple[Match, Look]]
    confidences: Sequence[float | None] = ()
    leads: list[Lead] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    passed: list[tuple[Window, Passed]] = field(default_factory=list)


@dataclass(frozen=True)
class MandarinJudge:
    model: TwoPasses
    rivals_verdict: Verdict = field(default_factory=fitted_verdict)
    document_weights: DocumentWeights = field(default_factory=DocumentWeights)

    def propose(
        self, lines: Sequence[Line], terms: "Terms | None", context: bool, only_news: bool
    ) -> list[list[Proposal]]:
        """With `only_news`, leave out what the model would have proposed with no evidence."""
        work = partial(self._deliberate, terms=terms, context=context)
        outcomes = work(lines) if context else self.model.reader.in_batches(work, lines)
        found = self.model.concluded(outcomes)
        if only_news:
            bare = self.propose([Line(line.view) for line in lines], None, False, False)
            for proposals, old in zip(found, (set(map(_change, p)) for p in bare), strict=True):
                proposals[:] = [p for p in proposals if p.is_term or _change(p) not in old]
        return found

    def _deliberate(
        self, lines: Sequence[Line], terms: "Terms | None", context: bool
    ) -> list[Outcome]:
        cases = self.gather(lines, terms, context)
        outcomes = deliberate(self.model.reader, self.disputes(cases, context))
        for case, outcome in zip(cases, outcomes, strict=True):
            outcome.proposals.extend(self._terms(case))
        return outcomes

    def gather(self, lines: Sequence[Line], terms: "Terms | None", context: bool) -> list[Case]:
        cases = [self._open(line, terms) for line in lines]
        if context:
            heard = echoes([case.tokens for case in cases], self.model.sounds)
            for case, leads in zip(cases, heard, strict=True):
                case.leads += leads
        for case in cases:
            case.leads.sort()
        pieces = [(i, w) for i, case in enumerate(cases) for w in windows(len(case.tokens))]
        texts, briefs = [], []
        for i, (start, end, _) in pieces:
            texts.append(cases[i].tokens[start:end])
            first, last = (bisect_left(cases[i].leads, (p,)) for p in (2 * start, 2 * end + 1))
            inside = cases[i].leads[first:last]
            before = cases[i - 1].tokens if context and i and not start else []
            after = (
                cases[i + 1].tokens
                if context and cases[i + 1 : i + 2] and end == len(cases[i].tokens)
                else []
            )
            leads = [lead._replace(place=lead.place - 2 * start) for lead in inside]
            briefs.append(Brief(leads, before[-_NEIGHBOUR_TOKENS:], after[:_NEIGHBOUR_TOKENS]))
        # A glance cannot see neighbouring lines, and a very long line's memory would be too large.
        remember = not context and all(len(line) <= BATCH_TOKENS for line in lines)
        found = self.model.read(texts, briefs, remember)
        for (i, window), (doubts, passed) in zip(pieces, found, strict=True):
            cases[i].passed.append((window, passed))
            placed = (replace(doubt, place=doubt.place + 2 * window.start) for doubt in doubts)
            cases[i].doubts += [doubt for doubt in placed if doubt.place // 2 in window.owned]
        return cases

    def _open(self, line: Line, terms: "Terms | None") -> Case:
        tokens, sounds = line.view.tokens, self.model.sounds
        trust = self.model.ranker.weights.recogniser
        case = Case(tokens, Rivals.of(line, sounds, trust) if line.rivals else None, [])
        case.confidences = line.confidences
        case.leads += case.rivals.leads() if case.rivals else ()
        if terms and terms.han:
            case.matches += sifted(terms.han_index(sounds), tokens, self.model.lexicon)
            for match, _ in case.matches:
                case.leads += [Lead(2 * i + 1, new, True) for i, new in match.changes.items()]
        return case

    def disputes(self, cases: Sequence[Case], context: bool) -> list[list[Dispute]]:
        model, document = self.model, None
        if context:
            lines, doubts = [case.tokens for case in cases], [case.doubts for case in cases]
            document = Document(lines, doubts, model.lexicon, self.document_weights)
        found = []
        for number, case in enumerate(cases):
            clues: list[Clue] = [case.rivals] if case.rivals else []
            clues += [InDocument(document, number, case.tokens)] if document else []
            clues += [Confidences(case.tokens, case.confidences)] if case.confidences else []
            ranker = self._rivals_ranker if case.rivals else model.ranker
            contests = ranker.contests(case.tokens, case.doubts, clues)
            found.append([Dispute(case.tokens, case.passed, c, ranker) for c in contests])
        return found

    @cached_property
    def _rivals_ranker(self) -> Ranker:
        return self.model.with_weights(**DECODING, verdict=self.rivals_verdict).ranker

    def _terms(self, case: Case) -> Iterator[Proposal]:
        doubts = {doubt.place: doubt for doubt in case.doubts}
        for match, look in case.matches:
            sureness = probability(look, Hearing.of(match, doubts, self.model.sounds))
            if sureness >= _LIKELY_TERM:
                yield Proposal(match.start, match.end, [match.term.text], sureness, is_term=True)
