"""The hard constraints: what no score may change. A user's rule is above them all but one."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

from asrfix.correct.rescorer import Option
from asrfix.formats.splice import Reason
from asrfix.lang.base import Language
from asrfix.sources.base import Candidate
from asrfix.tasks import Task
from asrfix.text.addresses import address_spans
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN
from asrfix.text.spans import Span
from asrfix.text.view import View, tokenise

# Enough to see a whole amount or date on each side.
_REACH = 8
_TIME = r"[\[(（]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])）]?"
_NAME = rf"(?:[{HAN}·A-Za-z\d_]{{1,8}}|[A-Z][\w.'-]{{0,20}}(?: [A-Z\d][\w.'-]{{0,20}}){{0,2}})"
_ROLE = r"(?: ?[(（][^()（）]{1,20}[)）])?"
_SPEAKER = rf"(?:[{HAN}]{{1,6}}\d{{0,2}} )?{_NAME}{_ROLE}"
_NOT_SPOKEN = re.compile(
    "|".join(
        [
            # Speaker labels: in front of a colon or a time, or in brackets.
            rf"^[\s>*#\-–—]{{0,8}}(?:{_TIME}\s{{0,4}})?(?:{_SPEAKER}\**\s{{0,4}}(?:{_TIME}|[：:])"
            r"|[【\[(（<][^】\])）>]{1,16}[】\])）>])",
            rf"(?<=[\s。！？])[{HAN}]{{2,4}}{_ROLE}[：:]",
            # Titles, and a word that is mentioned rather than said.
            "《[^《》]{1,100}》|〈[^〈〉]{1,100}〉",
            rf"[“‘「『\"'](?:[{HAN}]{{1,4}}|[A-Za-z]{{1,20}})[”’」』\"']",
            rf"(?P<spelt>[{HAN}])[{HAN}]{{0,3}}的(?P=spelt)(?![{HAN}])",
            # Code, ids, handles and number plates.
            r"`[^`]{1,200}`|\{[^{}\s]{1,40}\}",
            rf"[{HAN}]{{0,4}}(?<=\w)_\w{{1,8}}|[{HAN}]{{1,4}}-[A-Z]*\d{{2}}|[{HAN}][A-Z]·?[A-Z\d]{{0,2}}\d{{3}}",
            r"(?<![A-Za-z\d])@\w{1,8}|#[^#\s]{1,30}#",
        ]
    ),
    re.MULTILINE,
)


def is_allowed(line: Tokens, candidate: Candidate, language: Language, task: Task) -> bool:
    """What fails this is not even suggested.

    A term or a transcript may bring any character, and the lexicon may spell out a word's digit.
    """
    is_heard = candidate.origin == "transcript" and task == "asr"
    allowed = [
        is_heard
        or language.may_edit(old, new, task)
        or (candidate.origin == "lexicon" and old.isdigit())
        for _, old, new in candidate.edits(line)
    ]
    return bool(candidate.spelling or (allowed and all(allowed)))


@dataclass(frozen=True)
class Constraints:
    """`terms` are the spans where the line already has one of the user's terms."""

    view: View
    language: Language
    task: Task
    terms: list[Span]

    def violated_by(self, option: Option) -> Reason | None:
        candidate, line, language = option.candidate, self.view.tokens, self.language
        if self._damages_term(candidate) or self._protected.overlap(candidate):
            return "protected"
        # The recogniser heard the speech, so its second choice may stand. So may two others'.
        is_seconded = option.features.get("transcripts.seconded")
        if not (is_seconded or option.features.get("nbest.listed")):
            # The first iteration's changes may or may not be made.
            for tokens in [line] if option.line is line else [line, option.line]:
                if reason := self._meaning_changed(option, tokens):
                    return reason
        is_pronoun = any({a, b} <= language.pronouns for _, a, b in candidate.edits(line))
        if is_pronoun and self.task == "asr" and not is_seconded:
            return "pronoun"
        if option.features.get("transcripts.rewording"):
            return "transcripts_disagree"
        if option.features.get("terms.other_word") or option.features.get("terms.beside"):
            return "spelling_varies"
        if option.features.get("lexicon.name", 0) > 0.5 and not (
            candidate.has_evidence or is_seconded
        ):
            return "name"
        return None

    def _meaning_changed(self, option: Option, line: Tokens) -> Reason | None:
        candidate, negations = option.candidate, self.language.negations
        left, right = candidate.sides(line, _REACH)
        old, new = line[candidate.start : candidate.end], candidate.tokens
        makes_word = bool(candidate.spelling or option.features.get("lexicon.new_word"))
        if self.language.changes_number(left, old, new, right, makes_word):
            return "number"
        if negations([*left, *old, *right]) != negations([*left, *new, *right]):
            return "negation"
        return None

    def admits_rule(self, span: Span) -> bool:
        """A rule may rewrite a term or more, but not part of one."""
        return all(span.holds(term) for term in self._terms.overlap(span))

    def _damages_term(self, candidate: Candidate) -> bool:
        """Only a term may touch another: to mend its case, or keeping what they share."""
        if not candidate.spelling:
            return bool(self._terms.overlap(candidate))
        span, text = candidate.spelling
        line, new = self.view.tokens, "".join(tokenise(text)).lower()
        for term in self._terms.overlap(span):
            shared = "".join(line[max(term.start, span.start) : min(term.end, span.end)]).lower()
            is_longer = span.holds(term) and span != term
            if new != shared if term.holds(span) else not (is_longer or shared in new):
                return True
        return False

    @cached_property
    def _terms(self) -> "_Spans":
        return _Spans(self.terms)

    @cached_property
    def _protected(self) -> "_Spans":
        text, starts = self.view.text, [start for start, _ in self.view.spans]
        found = [*address_spans(text), *(match.span() for match in _NOT_SPOKEN.finditer(text))]
        return _Spans(
            [
                Span(bisect_right(starts, a) - 1 if a else 0, bisect_left(starts, b))
                for a, b in found
            ]
        )


class _Spans:
    """Finds overlaps in a time that does not grow with the line."""

    def __init__(self, spans: list[Span]) -> None:
        self._at: dict[int, list[Span]] = {}
        for span in spans:
            for position in range(span.start, span.end):
                self._at.setdefault(position, []).append(span)

    def overlap(self, span: Span) -> set[Span]:
        positions = range(span.start, max(span.end, span.start + 1))
        return {other for i in positions for other in self._at.get(i, ()) if other.overlaps(span)}
