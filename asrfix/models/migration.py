"""Open a model folder of format 1 as format 2. No other code knows of format 1.

Only `bert_fastcorrect` differs. Its `decoding` settings and their `verdict` become rescorer
weights.
"""

import math
from typing import Any

from asrfix.models.rescorer_weights import RescorerWeights

# What format 1 took for a setting that a folder leaves out.
_DEFAULTS = {
    "first_pass": 0.35,
    "second_pass": 0.3,
    "lexicon": 0.17,
    "completion": 0.4,
    "sound": 0.34,
    "substitution_cost": 3.7,
    "deletion_cost": 1.5,
    "repeat_cost": 0.0,
    "insertion_cost": 4.0,
    "least_odds": 1.5,
}
_FEATURES = {
    "bias": ["sound.bias"],
    "added": ["sound.insertions"],
    "dropped": ["sound.deletions"],
    "undoubled": ["sound.repeats"],
    "replaced": ["sound.substitutions"],
    "sound": ["sound.confusion"],
    "same_syllable": ["sound.same_syllable"],
    "same_tone": ["sound.same_tone"],
    "particle": ["sound.particle"],
    "common_new": ["sound.frequency_new"],
    "common_old": ["sound.frequency_old"],
    "short_line": ["sound.short_line"],
    "words": ["lexicon.cohesion", "lexicon.completion", "lexicon.deletion_cohesion"],
    "behind": ["rank.behind"],
    "doubt_left": ["model.adjacent_error"],
    "first_new": ["model.new", "model.filling"],
    "first_old": ["model.old"],
    "second_new": ["model.masked_new"],
    "second_old": ["model.masked_old"],
    "second_chance": ["model.masked_new_probability"],
    "kept_old": ["model.keep_tag"],
    "kept_new": ["model.verified_keep"],
    "trust": ["model.verified_trust"],
    "neighbour": ["model.verified_adjacent"],
    "ease_near": ["model.nearby_gain"],
    "ease_here": ["model.verified_keep_odds"],
}
# Format 1 compared a change with the written text alone, so "none" is given no share.
_NO_NONE = {"sound.bias": -30.0}
# Even odds against the written text, with a little room for a second candidate.
_THRESHOLD = 0.45


def _ranking(decoding: dict[str, Any], first: float, second: float) -> dict[str, float]:
    return {
        "sound.bias": 0.0,
        "sound.confusion": decoding["sound"],
        "sound.substitutions": -decoding["substitution_cost"],
        "sound.deletions": -decoding["deletion_cost"],
        "sound.repeats": -decoding["repeat_cost"],
        "sound.insertions": -decoding["insertion_cost"],
        "lexicon.cohesion": decoding["lexicon"],
        "lexicon.deletion_cohesion": decoding["lexicon"],
        "lexicon.completion": decoding["completion"],
        "model.new": first,
        "model.old": -first,
        "model.gap": first,
        "model.filling": first,
        "model.unfilled": -first * math.log(1000),
        "model.masked_new": second,
        "model.masked_old": -second,
        "rank.behind": 0.0,
    }


def _from_verdict(verdict: dict[str, Any], passes: float) -> dict[str, float]:
    old = dict(verdict["right"])
    weights = {new: old.get(name, 0.0) for name, features in _FEATURES.items() for new in features}
    # This one was the difference between two of today's features.
    weights["model.keep_tag"] -= old.get("ease_here", 0.0)
    # A verdict never met a candidate that was far behind, so it may reward being unlikely. That
    # is offset here, which leaves a leading candidate's score as it was.
    reward = -(weights["model.new"] + weights["model.masked_new"]) / (passes or 1)
    weights["rank.behind"] = max(weights["rank.behind"], reward)
    odds = max(verdict["least_odds"], 0.01)
    weights["sound.bias"] -= math.log(odds)
    weights["model.clean_context"] = -math.log1p(verdict["caution"] / odds)
    return weights


def migrated_config(values: dict[str, Any]) -> dict[str, Any]:
    values = values | {"format_version": 2}
    if values.get("architecture") != "bert_fastcorrect":
        return values
    settings = dict(values["settings"])
    decoding = _DEFAULTS | settings.pop("decoding", {})
    first, second = decoding["first_pass"], decoding["second_pass"]
    if decoding.get("verdict"):
        final = _from_verdict(decoding["verdict"], first + second)
    else:
        final = _ranking(decoding, first, second)
        final["sound.bias"] = -math.log(max(decoding["least_odds"], 0.01))
    stages = {"pruning": _ranking(decoding, first + second, 0.0), "final": final}
    # Checked here, so that a bad value is not blamed on a key that the file does not have.
    rescorer = RescorerWeights.model_validate(
        {stage: {"candidate": weights, "none": _NO_NONE} for stage, weights in stages.items()}
    )
    threshold = max(values["min_confidence"], _THRESHOLD)
    return values | {"settings": settings, "rescorer": rescorer, "min_confidence": threshold}
