"""fairseq's sinusoidal positions."""

from functools import cache

import numpy as np

from asrfix.lang.zh.pinyin import Floats

MOST_POSITIONS = 1024
# fairseq keeps the first two for its markers.
_FIRST = 2


@cache
def sinusoids(width: int) -> Floats:
    half = width // 2
    speeds = np.exp(np.arange(half, dtype=np.float32) * np.float32(-np.log(10_000) / (half - 1)))
    angles = np.arange(_FIRST, _FIRST + MOST_POSITIONS, dtype=np.float32)[:, None] * speeds
    return np.hstack([np.sin(angles), np.cos(angles)])
