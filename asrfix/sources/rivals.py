"""What a Mandarin line's n-best list says about each reading of a stretch."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from asrfix.lang.zh.pinyin import Sounds
from asrfix.models.phonetic_bert.doubts import Doubt, Lead
from asrfix.models.phonetic_bert.ranking import Reading
from asrfix.models.phonetic_bert.settings import Signs, Verdict
from asrfix.sources.line import Line
from asrfix.text.alignment import token_edits

# Log-odds beyond which a candidate is not weighed, and within which it earns a second pass.
_HOPELESS, _CLOSE = -9.0, -3.0
_FULL_LIST = 9
# What a list of ordinary length would still have dropped, for each factor e that this one lacks.
_TAIL = 2.0
# Recognisers are often too sure, so no reading is taken to lie further behind than this.
_LOWEST = -5.0
# Chosen on dev, these override the model's own weights for a line with rivals.
DECODING = {
    "first_pass": 0.4,
    "second_pass": 0.35,
    "lexicon": 0.24,
    "sound": 0.2,
    "substitution_cost": 0.5,
    "deletion_cost": -1.0,
    "insertion_cost": 1.0,
    "repeat_cost": 0.0,
    "length_power": 0.0,
}
# Written by local/fit_rivals.py.
VERDICT_FILE = Path(__file__).with_suffix(".json")


@cache
def fitted_verdict() -> Verdict:
    return Verdict.model_validate_json(VERDICT_FILE.read_bytes())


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

    def signs(self, stretch: Sequence[Doubt], reading: Reading) -> Signs:
        """A reading has the odds of the best candidate that holds it, or else the list's floor."""
        places = [doubt.place for doubt in stretch]
        written = tuple(self.tokens[place // 2] if place % 2 else "" for place in places)
        held = [(tuple(map(c.get, places, written)), odds) for c, odds in self.candidates]
        holding = [odds for other, odds in held if other == reading]
        changed = [i for i, text in enumerate(reading) if text != written[i]]

        def mass(odds: Iterable[float]) -> float:
            return math.log(sum(math.exp(self.weight * min(o, 0)) for o in [self.floor, *odds]))

        return {
            "clue": self.weight * max([self.floor, *holding]),
            # Sorted lists never have this, so fitting leaves its weight as it is.
            "list_ahead": self.weight * max([0.0, *holding]),
            "listed": bool(holding),
            "list_for": mass(holding),
            "list_against": mass(odds for other, odds in held if other == written),
            # Each change by itself: in the list, or at least at a place where the list wavers.
            "list_has": sum(mass(o for r, o in held if r[i] == reading[i]) for i in changed),
            "list_wavers": sum(mass(o for r, o in held if r[i] != written[i]) for i in changed),
            "list_floor": self.weight * self.floor,
        }
