"""Judge Mandarin lines with the default architecture and all the evidence at hand."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from asrfix.evidence.confidences import Confidences
from asrfix.evidence.document import Document, DocumentWeights, InDocument, echoes
from asrfix.evidence.han_terms import Match
from asrfix.evidence.line import Line
from asrfix.evidence.rereading import reread
from asrfix.evidence.rivals import Rivals, RivalWeights
from asrfix.evidence.term_odds import Hearing, Look, probability, sifted
from asrfix.models.bert.decoding import Brief, TwoPasses
from asrfix.models.bert.doubts import Doubt, Lead
from asrfix.models.bert.ranking import Clue, Contest, Ranker
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import Tokens
from asrfix.text.sounds import Floats
from asrfix.text.windows import windows

if TYPE_CHECKING:
    from asrfix.evidence.terms import Terms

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
    # By window, what the first pass would keep.
    kept: dict[Tokens, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class MandarinJudge:
    model: TwoPasses
    rival_weights: RivalWeights = field(default_factory=RivalWeights)
    document_weights: DocumentWeights = field(default_factory=DocumentWeights)

    def propose(
        self, lines: Sequence[Line], terms: "Terms | None", context: bool, only_news: bool
    ) -> list[list[Proposal]]:
        """With `only_news`, leave out what the model would have proposed with no evidence."""
        cases = self.gather(lines, terms, context)
        found = self.decide(cases, context)
        if only_news:
            for case, proposals in zip(cases, found, strict=True):
                plain = set(map(_change, self.model.ranker.rank(case.tokens, case.doubts)))
                proposals[:] = [p for p in proposals if _change(p) not in plain]
        return found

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
        found = self.model.read(texts, briefs)
        for (i, window), text, (doubts, kept) in zip(pieces, texts, found, strict=True):
            cases[i].kept[tuple(text)] = kept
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

    def contests(self, cases: Sequence[Case], context: bool) -> list[tuple[int, Contest]]:
        """Each doubtful stretch, with the number of its line."""
        model, document = self.model, None
        if context:
            lines, doubts = [case.tokens for case in cases], [case.doubts for case in cases]
            document = Document(lines, doubts, model.lexicon, self.document_weights)
        found = []
        for number, case in enumerate(cases):
            clues: list[Clue] = [case.rivals] if case.rivals else []
            clues += [InDocument(document, number, case.tokens)] if document else []
            clues += [Confidences(case.tokens, case.confidences)] if case.confidences else []
            contests = self._ranker(case).contests(case.tokens, case.doubts, clues)
            found += [(number, contest) for contest in contests]
        return found

    def decide(self, cases: Sequence[Case], context: bool) -> list[list[Proposal]]:
        found = [list(self._terms(case)) for case in cases]
        contests = self.contests(cases, context)
        disputed = [
            (cases[i].tokens, contest) for i, contest in contests if context or cases[i].rivals
        ]
        known = {text: kept for case in cases for text, kept in case.kept.items()}
        eases = iter(reread(self.model, disputed, known))
        for number, (stretch, scores, _) in contests:
            case = cases[number]
            if context or case.rivals:
                weights = (self.rival_weights if case.rivals else self.document_weights).ease
                scores = {r: float(np.dot(weights, ease)) for r, ease in next(eases).items()}
            found[number] += self._ranker(case).settle(case.tokens, stretch, scores)
        return found

    @cached_property
    def _rivals_ranker(self) -> Ranker:
        ranker, overrides = self.model.ranker, dict(self.rival_weights.decoding)
        return replace(ranker, weights=ranker.weights.model_copy(update=overrides))

    def _ranker(self, case: Case) -> Ranker:
        return self._rivals_ranker if case.rivals else self.model.ranker

    def _terms(self, case: Case) -> Iterator[Proposal]:
        doubts = {doubt.place: doubt for doubt in case.doubts}
        for match, look in case.matches:
            sureness = probability(look, Hearing.of(match, doubts, self.model.sounds))
            if sureness >= _LIKELY_TERM:
                yield Proposal(match.start, match.end, [match.term.text], sureness, is_term=True)
