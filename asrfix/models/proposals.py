"""The proposer interface: lines of tokens in, scored edits out."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from asrfix.text.alignment import Tokens


class Proposal(NamedTuple):
    """Replace tokens `start` to `end` with `tokens`. An insertion has `start == end`.

    A user's term is one token, in the user's spelling, and outranks what a model proposes.
    """

    start: int
    end: int
    tokens: Tokens
    confidence: float
    is_term: bool = False


class Proposer(Protocol):
    def propose(self, lines: Sequence[Tokens]) -> list[list[Proposal]]:
        """Return each line's proposals. Lines are never empty or longer than a window."""
        ...
