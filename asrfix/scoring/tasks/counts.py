"""Precision and recall, kept as counts."""

from collections.abc import Set
from typing import NamedTuple


def share(part: float, whole: float, if_none: float = 0.0) -> float:
    return 100 * part / whole if whole else if_none


class Counts(NamedTuple):
    hits: int
    proposed: int
    gold: int

    @classmethod
    def of(cls, proposed: Set, gold: Set) -> "Counts":
        return cls(len(proposed & gold), len(proposed), len(gold))

    def scores(self, beta: float = 1.0, if_none: float = 0.0) -> dict[str, float]:
        """In percent. `if_none` is a share with nothing to divide by."""
        precision, recall = (share(self.hits, n, if_none) for n in (self.proposed, self.gold))
        mean = share((1 + beta**2) * precision * recall, beta**2 * precision + recall) / 100
        return {"precision": precision, "recall": recall, "f_score": mean, **self._asdict()}
