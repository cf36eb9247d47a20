"""The one step that decides which proposals become edits of the original text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrfix.formats.splice import Edit
from asrfix.models.proposals import Proposal
from asrfix.text.alignment import token_edits
from asrfix.text.script import HAN_RUN, in_gb2312, is_traditional, to_traditional
from asrfix.text.view import View

# Kana, and characters that only written Cantonese uses.
_OTHER_LANGUAGE = re.compile("[\u3041-\u3096\u30a1-\u30fa嘅咗喺佢冇嚟啲哋嘢咁唔]")
# Nothing in speech tells these apart, so the recogniser's choice is as good as any.
_SAME_WORD = {"他", "她"}
_SCRIPT_CONTEXT = 4


def is_correctable(view: View) -> bool:
    return bool(HAN_RUN.search(view.text)) and not _OTHER_LANGUAGE.search(view.text)


def decide(view: View, proposals: Iterable[Proposal], min_confidence: float) -> list[Edit]:
    """Take the surest proposals that do not overlap, and return their edits in order."""
    edits: list[Edit] = []
    taken: set[int] = set()
    traditional = None
    for proposal in sorted(proposals, key=lambda proposal: -proposal.confidence):
        if proposal.confidence < min_confidence:
            break
        # Even places are gaps and odd ones tokens, so two insertions in one gap also clash.
        first, last = 2 * proposal.start, 2 * proposal.end
        places = range(first + 1, last) if last > first else [first]
        if taken.isdisjoint(places):
            taken.update(places)
            traditional = is_traditional(view.text) if traditional is None else traditional
            edits += _edits(view, proposal, traditional)
    return _merged(sorted(edits, key=lambda edit: (edit.start, edit.end)))


def _is_everyday(token: str) -> bool:
    return not token or (bool(HAN_RUN.fullmatch(token)) and in_gb2312(token))


def _edits(view: View, proposal: Proposal, traditional: bool) -> Iterator[Edit]:
    """One edit a token, so that spaces between tokens stay. Only everyday Chinese may change."""
    before = view.tokens[proposal.start : proposal.end]
    changes = list(token_edits(before, proposal.tokens))
    if not all(_is_everyday(old) and _is_everyday(new) for _, old, new in changes):
        return
    growth = 0
    for position, old, new in changes:
        written = _in_traditional(view, proposal, position + growth) if traditional and new else new
        growth += bool(new) - bool(old)
        start, end = _offsets(view, proposal.start + position, inserting=not old)
        if {old, new} != _SAME_WORD and written != view.text[start:end]:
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
        if last and (last.end, last.confidence) == (edit.start, edit.confidence):
            before, after = last.before + edit.before, last.after + edit.after
            merged[-1] = replace(last, end=edit.end, before=before, after=after)
        else:
            merged.append(edit)
    return merged
