"""Turn a proposal for an English line into an edit that keeps its case and punctuation."""

import re
from collections.abc import Iterator

from asrfix.formats.splice import Edit
from asrfix.text.spans import Proposal
from asrfix.text.view import View, in_case_of, is_in_address, is_word

STOPS = tuple(",.;:!?")
_SPACED_STOP = re.compile(r" (?=[,.;:!?](?: |$))")


def is_letters(token: str) -> bool:
    return is_word(token) and token.replace("'", "").replace("’", "").isalpha()


def word_edits(view: View, proposal: Proposal, grammar: bool = False) -> Iterator[Edit]:
    """A grammar model may also mend stops and case."""
    text, old = view.text, view.tokens[proposal.start : proposal.end]
    new = " ".join(proposal.tokens)
    new = new if grammar else in_case_of(new, old[0] if old else "", text)
    if new == " ".join(old) or (new.lower() == " ".join(old).lower() and not grammar):
        return
    if "’" in text:
        new = new.replace("'", "’")
    if old:
        start, end = view.spans[proposal.start][0], view.spans[proposal.end - 1][1]
        if is_in_address(text, start, end):
            return
        spaced = text[start - 1 : start] == " " and proposal.start > 0
        # A dropped word takes one space with it.
        if spaced and (not new or new.startswith(STOPS)):
            start, new = start - 1, new and f" {new}"
        elif not new and text[end : end + 1] == " " and old[0] not in STOPS:
            end += 1
        elif new and old[0] in STOPS and not spaced and proposal.start:
            new = f" {new}"
    elif proposal.start:
        start = end = view.spans[proposal.start - 1][1]
        new = f" {new}"
    else:
        start = end = view.spans[0][0]
        new = f"{new} "
    if grammar and _is_within_word(text, start, end):
        return
    # Only tokenised text has spaces in front of its stops.
    if not _SPACED_STOP.search(text):
        new = _SPACED_STOP.sub("", new)
    yield Edit(start, end, text[start:end], new, proposal.confidence)


def _is_within_word(text: str, start: int, end: int) -> bool:
    """Such as a part of 3.5, 1,000, well-known or John 's."""
    before, after = text[max(start - 1, 0) : start], text[end : end + 1]
    if start == end:
        return start > 0 and not after.isspace() and after not in ("", *STOPS)
    return (after.isalnum() and not text[start:end].endswith(" ")) or bool(
        {before, after} & {*"-'’"}
    )
