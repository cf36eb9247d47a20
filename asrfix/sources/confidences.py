"""Let a recogniser's own confidences make a change easier or harder."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from asrfix.text.alignment import Tokens

if TYPE_CHECKING:
    from asrfix.models.phonetic_bert.doubts import Doubt

# A token of this confidence is judged as if it had none. Recognisers differ widely in how sure
# they say they are, so the pull is gentle and bounded.
_USUAL, _WEIGHT, _MOST = 0.7, 0.4, 1.2


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))


def willingness(confidences: Sequence[float | None]) -> float:
    """The log-odds that these tokens' confidences add to changing them."""
    if not (known := [value for value in confidences if value is not None]):
        return 0.0
    return max(min(_WEIGHT * (_log_odds(_USUAL) - _log_odds(min(known))), _MOST), -_MOST)


@dataclass(frozen=True)
class Confidences:
    tokens: Tokens
    confidences: Sequence[float | None]

    def signs(self, stretch: Sequence["Doubt"], reading: tuple[str, ...]) -> dict[str, float]:
        places = zip((doubt.place for doubt in stretch), reading, strict=True)
        changed = (p // 2 for p, text in places if p % 2 and text != self.tokens[p // 2])
        return {"clue": willingness([self.confidences[i] for i in changed])}
