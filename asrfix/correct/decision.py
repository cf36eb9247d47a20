"""The one step that decides which proposals become edits of the original text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrfix.formats.splice import Edit
from asrfix.lang.en.edits import word_edits
from asrfix.models.proposals import Proposal
from asrfix.tasks import Task
from asrfix.text.alignment import token_edits
from asrfix.text.script import (
    HAN_RUN,
    in_gb2312,
    is_other_language,
    is_simplified,
    is_traditional,
    to_simplified,
    to_traditional,
)
from asrfix.text.view import View, in_case_of, is_in_address

# Nothing in speech tells these apart, so the recogniser's choice is as good as any.
_SAME_WORD = {"他", "她"}
_PUNCTUATION = set("，。、；：！？")
_SCRIPT_CONTEXT = 4


def is_correctable(view: View, lang: str) -> bool:
    if lang == "en":
        # Slow to import, and of no use for Mandarin.
        from asrfix.lang.en.dictionary import is_english

        return is_english([token.lower() for token in view.tokens if token[0].isalpha()])
    return bool(HAN_RUN.search(view.text)) and not is_other_language(view.text)


def decide(
    view: View,
    proposals: Iterable[Proposal],
    min_confidence: float,
    lang: str = "zh",
    task: Task = "asr",
) -> list[Edit]:
    """Take terms and then the surest proposals that do not overlap. Return their edits in order."""
    edits: list[Edit] = []
    taken: set[int] = set()
    traditional = None
    for proposal in sorted(
        proposals, key=lambda p: (not p.is_term, -p.confidence, p.start - p.end)
    ):
        if proposal.confidence < min_confidence:
            continue
        # Even places are gaps and odd ones tokens, so two insertions in one gap also clash.
        first, last = 2 * proposal.start, 2 * proposal.end
        places = range(first + 1, last) if last > first else [first]
        if taken.isdisjoint(places):
            taken.update(places)
            traditional = is_traditional(view.text) if traditional is None else traditional
            if proposal.is_term:
                edits += _term_edits(view, proposal, traditional)
            elif lang == "en":
                edits += word_edits(view, proposal, grammar=task == "grammar")
            else:
                edits += _edits(view, proposal, traditional, task)
    return _merged(sorted(edits, key=lambda edit: (edit.start, edit.end)))


def _term_edits(view: View, proposal: Proposal, traditional: bool) -> Iterator[Edit]:
    """A term is written as the list spells it, but in the line's script and with its spaces."""
    (term,), spans = proposal.tokens, view.spans[proposal.start : proposal.end]
    if traditional and not is_traditional(term):
        term = to_traditional(term)
    elif is_traditional(term) and is_simplified(view.text):
        term = to_simplified(term)
    if HAN_RUN.fullmatch(term) and len(term) == len(spans):
        pieces = list(zip(spans, term, strict=True))
    else:
        pieces = [((spans[0][0], spans[-1][1]), in_case_of(term, "", view.text))]
    for (start, end), new in pieces:
        if new != view.text[start:end] and not is_in_address(view.text, start, end):
            yield Edit(start, end, view.text[start:end], new, proposal.confidence)


def _is_everyday(token: str) -> bool:
    return not token or (bool(HAN_RUN.fullmatch(token)) and in_gb2312(token))


def _is_allowed(old: str, new: str, task: Task) -> bool:
    """Only everyday Chinese may change. Grammar adds punctuation; spelling keeps the length."""
    if task == "spelling" and not (old and new):
        return False
    return all(_is_everyday(t) or (task == "grammar" and t in _PUNCTUATION) for t in (old, new))


def _edits(view: View, proposal: Proposal, traditional: bool, task: Task) -> Iterator[Edit]:
    """One edit a token, so that spaces between tokens stay."""
    before = view.tokens[proposal.start : proposal.end]
    changes = list(token_edits(before, proposal.tokens))
    if not all(_is_allowed(old, new, task) for _, old, new in changes):
        return
    growth = 0
    for position, old, new in changes:
        written = _in_traditional(view, proposal, position + growth) if traditional and new else new
        growth += bool(new) - bool(old)
        start, end = _offsets(view, proposal.start + position, inserting=not old)
        if (task != "asr" or {old, new} != _SAME_WORD) and written != view.text[start:end]:
            yield Edit(start, end, view.text[start:end], written, proposal.confidence)


def _offsets(view: View, index: int, inserting: bool) -> tuple[int, int]:
    if not inserting:
        return view.spans[index]
    offset = view.spans[index - 1][1] if index else view.spans[0][0]
    return offset, offset


def _in_traditional(view: View, proposal: Proposal, index: int) -> str:
    """Convert one proposed token among its neighbours, which settle 發 against 髮."""
    left = view.tokens[max(proposal.start - _SCRIPT_CONTEXT, 0) : proposal.start]
    right = view.tokens[proposal.end : proposal.end + _SCRIPT_CONTEXT]
    start = len("".join([*left, *proposal.tokens[:index]]))
    converted = to_traditional("".join([*left, *proposal.tokens, *right]))
    return converted[start : start + len(proposal.tokens[index])]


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
