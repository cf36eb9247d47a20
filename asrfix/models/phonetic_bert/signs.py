"""The signs that speak for or against a reading, as numbers for a verdict to weigh."""

import math
from collections import defaultdict

from asrfix.models.phonetic_bert.ranking import Contest, Ranker, Reading, is_repeat
from asrfix.models.phonetic_bert.rereading import Ease, Trial
from asrfix.models.phonetic_bert.settings import Signs
from asrfix.text.alignment import Tokens

_PARTICLES, _PRONOUNS = set("的地得"), set("他她")
_USUAL_LINE, _USUAL_FREQUENCY = 15, -8.0
_NEXT, _NEAR = 2, 4
_SURELY = math.log(0.9997)


def _log_odds(log_probability: float) -> float:
    return log_probability - math.log(-math.expm1(min(log_probability, -1e-5)))


def plain_signs(line: Tokens, contest: Contest, reading: Reading, ranker: Ranker) -> Signs:
    """From the two passes, sound and words."""
    signs: Signs = defaultdict(float, contest.clued[reading])
    signs |= {"bias": 1.0, "words": contest.cohesion[reading]}
    signs["short_line"] = math.log(min(len(line) / _USUAL_LINE, 1))
    signs["behind"] = contest.scores[reading] - max(contest.scores.values())
    sounds = ranker.sounds
    for doubt, old, new in zip(contest.stretch, contest.written, reading, strict=True):
        if old == new:
            signs["doubt_left"] += doubt.strength
            continue
        outcome = sounds.index[new] if new else len(sounds.characters)
        option = doubt.options.tolist().index(outcome)
        signs["first_new"] += float(doubt.first[option])
        signs["first_old"] += float(doubt.first[0])
        signs["second_new"] += float(doubt.second[option])
        signs["second_old"] += float(doubt.second[0])
        if old and new:
            signs["replaced"] += 1
            signs["sound"] += float(sounds.affinities(sounds.index[old])[outcome])
            signs["same_syllable"] += sounds.toneless_of(old) == sounds.toneless_of(new)
            signs["same_tone"] += sounds.commonest[old] == sounds.commonest[new]
            signs["particle"] += {old, new} <= _PARTICLES
            signs["pronoun"] += {old, new} <= _PRONOUNS
            signs["common_new"] += ranker.alone[new] - _USUAL_FREQUENCY
            signs["common_old"] += ranker.alone[old] - _USUAL_FREQUENCY
        elif old:
            signs["undoubled" if is_repeat(line, doubt.place // 2) else "dropped"] += 1
        else:
            signs["added"] += 1
    signs["second_chance"] = math.exp(signs["second_new"])
    return signs


def reread_signs(trial: Trial, eases: dict[int, Ease]) -> Signs:
    """From how surely the model keeps each place, before the changes and after, if it was asked."""
    before = {2 * i + 1: kept for i, kept in enumerate(trial.passed.kept.tolist())}
    after = {place: ease.kept for place, ease in eases.items()}
    now, changes = before | after, trial.changes
    signs: Signs = defaultdict(float, not_reread=float(not after))
    signs["rest"] = sum(kept for place, kept in now.items() if place not in changes)
    beside = {place + step for place in changes for step in range(-_NEXT, _NEXT + 1)}
    signs["neighbour"] = _log_odds(min(now.get(p, _SURELY) for p in beside - changes.keys()))
    signs["kept_old"] = sum(_log_odds(before[place]) for place in changes if place in before)
    signs["kept_new"] = sum(after.get(place, 0.0) for place in changes)
    signs["trust"] = sum(eases[place].trust for place in changes if place in eases)
    for place in before.keys() & after.keys():
        away = min(abs(place - other) for other in changes)
        name = "ease_far" if away > _NEAR else "ease_near" if away else "ease_here"
        signs[name] += _log_odds(after[place]) - _log_odds(before[place])
    return signs
