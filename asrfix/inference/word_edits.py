"""Turn a proposal for an English line into an edit that keeps its case and punctuation."""

from collections.abc import Iterator

from asrfix.formats.splice import Edit
from asrfix.models.proposals import Proposal
from asrfix.text.view import View, in_case_of, is_in_address, is_word


def word_edits(view: View, proposal: Proposal) -> Iterator[Edit]:
    """Only words change, and never a number."""
    text, old = view.text, view.tokens[proposal.start : proposal.end]
    if not all(
        is_word(word) and word.replace("'", "").replace("’", "").isalpha()
        for word in (*old, *proposal.tokens)
    ):
        return
    new = in_case_of(" ".join(proposal.tokens), old[0] if old else "", text)
    if new.lower() == " ".join(old).lower():
        return
    if "’" in text:
        new = new.replace("'", "’")
    if old:
        start, end = view.spans[proposal.start][0], view.spans[proposal.end - 1][1]
        if is_in_address(text, start, end):
            return
        # A dropped word takes one space with it.
        if not new and text[start - 1 : start] == " " and proposal.start:
            start -= 1
        elif not new and text[end : end + 1] == " ":
            end += 1
    elif proposal.start:
        start = end = view.spans[proposal.start - 1][1]
        new = f" {new}"
    else:
        start = end = view.spans[0][0]
        new = f"{new} "
    yield Edit(start, end, text[start:end], new, proposal.confidence)
