"""Read a line again with a change made, and see whether the model is now at ease.

The passes ask what belongs at a place. This asks the opposite way round, and also notices when a
change explains its neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asrfix.models.phonetic_bert.glances import Changes, Passed, changed
from asrfix.models.phonetic_bert.heads import Judgement
from asrfix.models.phonetic_bert.inventory import Row
from asrfix.models.phonetic_bert.labels import Fate
from asrfix.models.phonetic_bert.reader import Reader


class Trial(NamedTuple):
    passed: Passed
    changes: Changes


class Ease(NamedTuple):
    """Of one token: the log-probability of keeping it, and the model's trust in its sound."""

    kept: float
    trust: float


def _eases(rows: Sequence[Row], judged: Judgement) -> list[list[Ease]]:
    values = np.c_[judged.fates[:, Fate.KEPT], judged.trust].reshape(len(rows), -1, 2)
    tokens = values if rows[0].recall else values[:, 1:-1]
    return [list(map(Ease._make, row)) for row in tokens.tolist()]


def reread(reader: Reader, trials: Sequence[Trial]) -> list[dict[int, Ease]]:
    """For each trial, the places that were read again."""
    places, rows = [], []
    for passed, changes in trials:
        span = passed.span(changes)
        places.append(shown := changed(passed.text, changes, span))
        rows.append(passed.row(reader.inventory, span, [*shown.values()], [*shown.values()]))
    found = zip(places, reader.read(rows, _eases), strict=True)
    return [dict(zip(shown, eases, strict=True)) for shown, eases in found]
