"""Estimate which sounds a recogniser confuses, from the substitutions in its profile."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray
from pypinyin import Style
from pypinyin.style import convert

from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.dictionary import MOST_READINGS, reading_counts
from asrfix.lang.zh.pinyin import TONES, Floats, PinyinInventory

_CLOSE_INITIALS = ("z zh", "c ch", "s sh", "n l", "f h", "l r", "b p", "d t", "g k", "j q x")
_CLOSE_FINALS = ("an ang", "en eng", "in ing", "ian iang", "uan uang", "ong eng", "i v", "ou uo")
# How many observations the prior beliefs are worth.
_PRIOR_WEIGHT = 30


def _normalised(weights: NDArray) -> Floats:
    return (weights / weights.sum(axis=-1, keepdims=True)).astype(np.float32)


def _part_confusion(parts: list[str], close: tuple[str, ...], slips: NDArray) -> Floats:
    """[meant, heard] weights between syllables, judged by their initials or finals alone."""
    names, part_of = np.unique(parts, return_inverse=True)
    prior = np.full((len(names), len(names)), 0.3 / len(names))
    for group in close:
        members = np.isin(names, group.split())
        prior[np.ix_(members, members)] = 0.3
    np.fill_diagonal(prior, 1)
    membership = np.eye(len(names))[part_of]
    counts = membership.T @ slips @ membership + _PRIOR_WEIGHT * _normalised(prior)
    return _normalised(counts)[np.ix_(part_of, part_of)]


def _toneless_confusion(syllables: list[str], counts: NDArray) -> Floats:
    """Smooth the counts towards what the syllables' initials and finals predict."""
    slips = counts - np.diag(counts.diagonal())
    initials = [convert(syllable, Style.INITIALS, strict=True) for syllable in syllables]
    finals = [convert(syllable, Style.FINALS, strict=True) for syllable in syllables]
    near = _part_confusion(initials, _CLOSE_INITIALS, slips)
    near *= _part_confusion(finals, _CLOSE_FINALS, slips)
    np.fill_diagonal(near, 0)
    same = (counts.trace() + 0.6 * _PRIOR_WEIGHT) / (counts.sum() + _PRIOR_WEIGHT)
    prior = same * np.eye(len(syllables)) + (1 - same) * _normalised(near)
    return _normalised(counts + _PRIOR_WEIGHT * prior)


def estimate_sounds(profile: NoiseProfile, within: Container[str] | None = None) -> PinyinInventory:
    """Build the inventory of everyday characters, or of those among them that are `within`."""
    uses = {c: rows for c, rows in reading_counts().items() if within is None or c in within}
    syllables = sorted({syllable for rows in uses.values() for syllable, _ in rows})
    toneless = sorted({syllable[:-1] for syllable in syllables})
    syllable_index = {syllable: i for i, syllable in enumerate(syllables)}
    toneless_index = {syllable: i for i, syllable in enumerate(toneless)}

    readings = np.zeros((len(uses), MOST_READINGS), np.int32)
    weights = np.zeros(readings.shape)
    for i, rows in enumerate(uses.values()):
        for slot, (syllable, count) in enumerate(rows):
            readings[i, slot], weights[i, slot] = syllable_index[syllable], count

    counts = np.zeros((len(toneless), len(toneless)))
    tone_counts = _PRIOR_WEIGHT * np.stack([_normalised(1 + 5 * np.eye(TONES))] * 2)
    for meant, outcomes in profile.substituted.items():
        for written, count in outcomes.items():
            if meant in uses and written in uses:
                # Of a polyphone's readings, the one that explains the error was the one spoken.
                said, heard = max(
                    ((a, b) for a, _ in uses[meant] for b, _ in uses[written]),
                    key=lambda pair: pair[0][:-1] == pair[1][:-1],
                )
                counts[toneless_index[said[:-1]], toneless_index[heard[:-1]]] += count
                survived = int(said[:-1] == heard[:-1])
                tone_counts[survived, int(said[-1]) - 1, int(heard[-1]) - 1] += count

    return PinyinInventory(
        characters="".join(uses),
        syllables=syllables,
        readings=readings,
        reading_shares=_normalised(weights),
        frequencies=_normalised(weights.sum(axis=1)),
        toneless_confusion=_toneless_confusion(toneless, counts),
        tone_confusion=_normalised(tone_counts),
    )
