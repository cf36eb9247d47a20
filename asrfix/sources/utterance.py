"""A line to correct, with all that the recogniser said about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from asrfix.formats.nbest import NBest
from asrfix.text.alignment import Tokens
from asrfix.text.view import View, tokenise

# Later hypotheses add time and next to nothing else.
_MOST_HYPOTHESES = 20


class Hypothesis(NamedTuple):
    """`odds` are the recogniser's log-odds for this against its first, if it gave scores."""

    tokens: Tokens
    rank: int
    odds: float | None


@dataclass(frozen=True, eq=False)
class Utterance:
    """A plain line is an utterance with no other evidence.

    Attributes:
        number: Its place among the lines that are corrected together.
        hypotheses: The rest of its n-best list.
        confidences: The recogniser's, by token. Empty if it gave none.
    """

    view: View
    number: int = 0
    hypotheses: Sequence[Hypothesis] = ()
    confidences: Sequence[float | None] = ()

    @classmethod
    def of(cls, given: str | NBest, number: int = 0) -> "Utterance":
        if isinstance(given, str):
            return cls(View.of(given), number)
        given = NBest.of(given)
        view, scores = View.of(given.texts[0]), given.scores
        # Other cuttings into pieces can repeat a text; its first place counts.
        ranks: dict[Tokens, int] = {tuple(view.tokens): 0}
        for rank, text in enumerate(given.texts[1 : _MOST_HYPOTHESES + 1], 1):
            ranks.setdefault(tuple(tokenise(text)), rank)
        others = [
            Hypothesis(tokens, rank, None if scores is None else float(scores[rank] - scores[0]))
            for tokens, rank in ranks.items()
            if rank
        ]
        sure = [given.confidences[start] for start, _ in view.spans] if given.confidences else []
        return cls(view, number, others, sure if any(p is not None for p in sure) else ())

    def __len__(self) -> int:
        return len(self.view.tokens)
