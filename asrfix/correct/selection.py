"""Turn a line's confusion sets into edits, and what is not changed into suggestions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from asrfix.correct.constraints import Constraints
from asrfix.correct.rescorer import SUREST, ConfusionSet, Option, likeliest_option, rounded
from asrfix.formats.splice import Alternative, Correction, Edit, Reason, Suggestion, splice
from asrfix.sources.base import Spelling
from asrfix.text.script import HAN_RUN, is_simplified, is_traditional, to_simplified, to_traditional
from asrfix.text.spans import Proposal, Span
from asrfix.text.view import in_case_of

_REASONS: dict[str, Reason] = {"transcript": "transcripts_disagree", "document": "spelling_varies"}


@dataclass(frozen=True)
class Selector:
    constraints: Constraints
    min_confidence: float
    min_suggestion: float

    def select(self, sets: Sequence[ConfusionSet], rules: Iterable[Spelling] = ()) -> Correction:
        """The user's rules come first, then terms, then the surest candidates that still fit."""
        view, taken = self.constraints.view, _Taken()
        edits: list[Edit] = []
        for rule in sorted(rules, key=lambda rule: rule.span.start - rule.span.end):
            if (
                self.min_confidence <= SUREST
                and self.constraints.admits_rule(rule.span)
                and taken.claim(rule.span)
            ):
                edits += self._term_edits(rule, SUREST)
        chosen = {each: choice for each in sets if (choice := self._choice(each))}
        for option, sureness in sorted(
            chosen.values(), key=lambda c: (not c[0].candidate.spelling, -c[1])
        ):
            spelling = option.candidate.spelling
            if taken.claim(spelling.span if spelling else option.candidate):
                edits += self._edits(option, sureness)
        doubted = [
            each for each in sets if each not in chosen and 1 - each.keep >= self.min_suggestion
        ]
        suggestions = [
            self._suggestion(each, span)
            for each in sorted(doubted, key=lambda each: each.keep)
            if taken.claim(span := _extent(each))
        ]
        edits = _merged(sorted(edits, key=lambda edit: (edit.start, edit.end)))
        return Correction(
            splice(view.text, edits), edits, sorted(suggestions, key=lambda s: s.start)
        )

    def _choice(self, confusion_set: ConfusionSet) -> tuple[Option, float] | None:
        choice = likeliest_option(self.constraints.view.tokens, confusion_set, self.min_confidence)
        return None if choice and self.constraints.violated_by(choice[0]) else choice

    def _edits(self, option: Option, sureness: float) -> Iterator[Edit]:
        candidate, line = option.candidate, self.constraints
        if candidate.spelling:
            return self._term_edits(candidate.spelling, sureness)
        proposal = Proposal(candidate.start, candidate.end, candidate.tokens, sureness)
        return line.language.edits(line.view, proposal, line.task)

    def _term_edits(self, spelling: Spelling, sureness: float) -> Iterator[Edit]:
        """A term is written as the list spells it, but in the line's script and with its spaces."""
        view, term = self.constraints.view, spelling.text
        spans = view.spans[spelling.span.start : spelling.span.end]
        if view.is_traditional and not is_traditional(term):
            term = to_traditional(term)
        elif is_traditional(term) and is_simplified(view.text):
            term = to_simplified(term)
        if HAN_RUN.fullmatch(term) and len(term) == len(spans):
            pieces = list(zip(spans, term, strict=True))
        else:
            pieces = [((spans[0][0], spans[-1][1]), in_case_of(term, "", view.text))]
        for (start, end), new in pieces:
            if new != view.text[start:end]:
                yield Edit(start, end, view.text[start:end], new, sureness)

    def _suggestion(self, confusion_set: ConfusionSet, span: Span) -> Suggestion:
        view, best = self.constraints.view, confusion_set.best
        end = view.spans[span.end - 1][1] if span.end else view.spans[0][0]
        start = view.spans[span.start][0] if span.end > span.start else end
        alternatives = []
        for option in sorted(confusion_set.options, key=lambda option: -option.probability):
            edits = [*self._edits(option, 0)]
            inside = all(
                start - e.before.startswith(" ") <= e.start
                and e.end <= end + e.before.endswith(" ")
                for e in edits
            )
            if edits and inside and rounded(option.probability):
                # A dropped word takes a space with it.
                moved = [_clipped(edit, start, end) for edit in edits]
                alternatives.append(
                    Alternative(splice(view.text[start:end], moved), rounded(option.probability))
                )
        none = 1 - confusion_set.keep - sum(option.probability for option in confusion_set.options)
        doubt: Reason = (
            "no_candidate" if none > 2 * (1 - confusion_set.keep - none) else "low_confidence"
        )
        reason = self.constraints.violated_by(best) or _REASONS.get(best.candidate.origin, doubt)
        return Suggestion(
            start, end, view.text[start:end], reason, rounded(1 - confusion_set.keep), alternatives
        )


def _clipped(edit: Edit, start: int, end: int) -> Edit:
    """The edit within a piece of the text."""
    first, last = max(edit.start, start), min(edit.end, end)
    before = edit.before[first - edit.start : last - edit.start]
    return replace(edit, start=first - start, end=last - start, before=before)


def _extent(confusion_set: ConfusionSet) -> Span:
    """The span of the best candidate, and of those nearly as likely."""
    least = confusion_set.best.probability / 2
    likely = [o.candidate for o in confusion_set.options if o.probability >= least]
    spans = [each.spelling.span if each.spelling else each for each in likely]
    return Span(min(span.start for span in spans), max(span.end for span in spans))


class _Taken:
    """The tokens and the gaps that are spoken for."""

    def __init__(self) -> None:
        self._tokens: set[int] = set()
        self._gaps: set[int] = set()

    def claim(self, span: Span) -> bool:
        tokens = range(span.start, span.end)
        gaps = tokens[1:] if tokens else [span.start]
        if is_free := self._tokens.isdisjoint(tokens) and self._gaps.isdisjoint(gaps):
            self._tokens.update(tokens)
            self._gaps.update(gaps)
        return is_free


def _merged(edits: list[Edit]) -> list[Edit]:
    """Join touching edits that stand or fall together."""
    merged: list[Edit] = []
    for edit in edits:
        last = merged[-1] if merged else None
        if last and edit.start < last.end:
            # Two neighbouring words were dropped, and each took the space between them.
            before, end = edit.before[last.end - edit.start :], max(edit.end, last.end)
            edit = replace(edit, start=last.end, end=end, before=before)
        if last and (last.end, last.confidence) == (edit.start, edit.confidence):
            before, after = last.before + edit.before, last.after + edit.after
            merged[-1] = replace(last, end=edit.end, before=before, after=after)
        else:
            merged.append(edit)
    return merged
