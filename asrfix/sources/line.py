"""A line to correct, with the recogniser's other candidates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from asrfix.formats.nbest import NBest
from asrfix.text.alignment import Tokens
from asrfix.text.view import View, tokenise

# Later candidates add time and next to nothing else.
_MOST_RIVALS = 20
# Without scores, rank r is taken to lie behind by the first figure plus the second times ln(r - 1).
_RUNNER_UP, _DECAY = 3.0, 1.5


class Rival(NamedTuple):
    """`odds` are the recogniser's log-odds for this candidate against the first."""

    tokens: Tokens
    odds: float


@dataclass(frozen=True)
class Line:
    view: View
    rivals: Sequence[Rival] = ()
    # The recogniser's, by token. Empty if it gave none.
    confidences: Sequence[float | None] = ()

    def __len__(self) -> int:
        return len(self.view.tokens)

    @classmethod
    def of(cls, given: str | NBest) -> "Line":
        if isinstance(given, str):
            return cls(View.of(given))
        given = NBest.of(given)
        view, scores = View.of(given.texts[0]), given.scores
        # Other cuttings into pieces can repeat a text; its first place counts.
        odds: dict[Tokens, float] = {tuple(view.tokens): 0.0}
        for rank, text in enumerate(given.texts[1 : _MOST_RIVALS + 1], 1):
            guess = -_RUNNER_UP - _DECAY * math.log(rank)
            behind = guess if scores is None else float(scores[rank] - scores[0])
            odds.setdefault(tuple(tokenise(text)), behind)
        sure = [given.confidences[start] for start, _ in view.spans] if given.confidences else []
        rivals = [Rival(*item) for item in odds.items()][1:]
        return cls(view, rivals, sure if any(value is not None for value in sure) else ())
