"""What a Mandarin line's n-best list says about each reading of a stretch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asrfix.evidence.line import Line
from asrfix.evidence.rereading import Ease
from asrfix.models.bert.doubts import Doubt, Lead
from asrfix.models.bert.ranking import Reading
from asrfix.settings import Settings
from asrfix.text.alignment import token_edits
from asrfix.text.sounds import Sounds

# Log-odds beyond which a candidate is not weighed, and within which it earns a second pass.
_HOPELESS, _CLOSE = -9.0, -3.0
_FULL_LIST = 9
# What a list of ordinary length would still have dropped, for each factor e that this one lacks.
_TAIL = 2.0
# Recognisers are often too sure, so no reading is taken to lie further behind than this.
_LOWEST = -5.0


class RivalWeights(Settings):
    """Chosen on dev. `decoding` overrides the model's own weights for a line with rivals."""

    decoding: tuple[tuple[str, float], ...] = (
        ("first_pass", 0.4),
        ("second_pass", 0.35),
        ("lexicon", 0.24),
        ("sound", 0.2),
        ("substitution_cost", 0.5),
        ("deletion_cost", -1.0),
        ("insertion_cost", 1.0),
        ("least_odds", 1.0),
        ("length_power", 0.0),
    )
    ease: Ease = Ease(1.27, 0.35, 0.48, 0.26, 0.2, -1.52, -3.94, 0.34)


@dataclass(frozen=True)
class Rivals:
    """`candidates` holds each one's changes by place, and its odds. The first has none."""

    candidates: list[tuple[dict[int, str], float]]
    tokens: Sequence[str]
    floor: float
    weight: float

    @classmethod
    def of(cls, line: Line, sounds: Sounds, weight: float) -> "Rivals":
        tokens = line.view.tokens
        candidates: list[tuple[dict[int, str], float]] = [({}, 0.0)]
        for rival in line.rivals:
            edits = token_edits(tokens, rival.tokens, key=sounds.toneless_of)
            candidates.append(({2 * i + bool(old): new for i, old, new in edits}, rival.odds))
        shortfall = _TAIL * max(math.log(_FULL_LIST / len(line.rivals)), 0)
        floor = max(min(odds for _, odds in candidates) - shortfall, _LOWEST)
        return cls(candidates, tokens, floor, weight)

    def leads(self) -> Iterator[Lead]:
        for changes, odds in self.candidates:
            if odds > _HOPELESS:
                yield from (Lead(place, text, odds > _CLOSE) for place, text in changes.items())

    def weigh(self, stretch: Sequence[Doubt], reading: Reading) -> float:
        """A reading has the odds of the best candidate that holds it, or else the list's floor."""
        places = [doubt.place for doubt in stretch]
        written = [self.tokens[place // 2] if place % 2 else "" for place in places]
        holding = (
            odds
            for changes, odds in self.candidates
            if tuple(map(changes.get, places, written)) == reading
        )
        return self.weight * max([self.floor, *holding])
