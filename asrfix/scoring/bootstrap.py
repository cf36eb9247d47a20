"""The paired bootstrap."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

_RESAMPLES = 10_000


def reduction_interval(errors: Sequence[tuple[int, int]]) -> tuple[float, float] | None:
    """The 95% interval of WERR in percent, from each line's errors before and after."""
    if len(errors) < 2:
        return None
    # Lines with equal counts are interchangeable, so drawing how many of each is enough.
    outcomes, lines = zip(*sorted(Counter(errors).items()), strict=True)
    shares = np.array(lines) / len(errors)
    drawn = np.random.default_rng(0).multinomial(len(errors), shares, _RESAMPLES)
    before, after = (drawn @ np.array(outcomes)).T
    if not before.any():
        return None
    low, high = np.percentile(100 * (1 - after[before > 0] / before[before > 0]), [2.5, 97.5])
    return float(low), float(high)
