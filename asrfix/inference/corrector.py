"""Lines in, corrections out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from asrfix.formats.splice import Correction, splice
from asrfix.inference.decision import decide, is_correctable
from asrfix.inference.windows import windows
from asrfix.models.proposals import Proposal, Proposer
from asrfix.text.view import View

# Windows given to the proposer at once: enough to fill its batches, few enough to bound memory.
CHUNK = 2000
# Confidence 1 is never reached, so a minimum of 1 always means no edits.
_SUREST = 0.999


@dataclass(frozen=True)
class Corrector:
    """Corrects each line on its own. `asrfix.load` builds one."""

    proposer: Proposer
    min_confidence: float

    def correct(self, text: str) -> Correction:
        """Correct one line of any length. Only the edited characters change."""
        return self.correct_many([text])[0]

    def correct_many(self, texts: Iterable[str]) -> list[Correction]:
        """Give the same results as `correct` on each line, several times faster."""
        if isinstance(texts, str):
            raise TypeError("correct_many takes a list of lines; use correct for one line")
        corrections, remaining = [], iter(texts)
        while views := [View.of(text) for text in islice(remaining, CHUNK)]:
            for view, proposals in zip(views, self.propose(views), strict=True):
                corrections.append(apply(view, proposals, self.min_confidence))
        return corrections

    def propose(self, views: Sequence[View]) -> list[list[Proposal]]:
        """Every proposal for each line, however unsure."""
        found: list[list[Proposal]] = [[] for _ in views]
        pieces = (
            (line, window)
            for line, view in enumerate(views)
            if is_correctable(view)
            for window in windows(len(view.tokens))
        )
        while chunk := list(islice(pieces, CHUNK)):
            tokens = [views[line].tokens[window.start : window.end] for line, window in chunk]
            for (line, window), proposals in zip(chunk, self.proposer.propose(tokens), strict=True):
                found[line] += [
                    _placed(p, window.start)
                    for p in proposals
                    if p.start + window.start in window.owned
                ]
        return found


def _placed(proposal: Proposal, offset: int) -> Proposal:
    """Move a proposal from its window to its line, and round its confidence."""
    confidence = min(round(proposal.confidence, 3), _SUREST)
    return Proposal(proposal.start + offset, proposal.end + offset, proposal.tokens, confidence)


def apply(view: View, proposals: Iterable[Proposal], min_confidence: float) -> Correction:
    edits = decide(view, proposals, min_confidence)
    return Correction(splice(view.text, edits), edits)
