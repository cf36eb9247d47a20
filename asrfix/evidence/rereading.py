"""Read a line again with each likely change made, and see whether the model is now at ease.

The passes ask what belongs at a place. This asks the opposite way round, and also notices when a
change explains its neighbours.
"""

import math
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from asrfix.models.bert.decoding import TwoPasses
from asrfix.models.bert.ranking import Contest, Reading
from asrfix.text.alignment import Tokens
from asrfix.text.sounds import Floats, Sounds

_MOST_READINGS = 3
# A reading this far behind the best, in log-probability, is not worth a pass.
_HOPELESS = 3.5
_CONTEXT = 24


class Ease(NamedTuple):
    """A reading against what is written.

    Attributes:
        changed: 1 unless it is what is written.
        ranked: Its log-odds so far.
        clued: The part of those that other evidence gave.
        here: How much higher the log-odds are that its new characters should be kept.
        around: The same for the log-probability of keeping the whole line.
        resized: The characters that it adds or drops.
        swapped: The characters that it replaces.
        sound: Their sound affinity with what replaces them.
    """

    changed: float = 0.0
    ranked: float = 0.0
    clued: float = 0.0
    here: float = 0.0
    around: float = 0.0
    resized: float = 0.0
    swapped: float = 0.0
    sound: float = 0.0


def _contenders(contest: Contest) -> list[Reading]:
    written, *others = contest.scores
    least = max(contest.scores.values()) - _HOPELESS
    likely = (reading for reading in others if contest.scores[reading] > least)
    return [written, *nlargest(_MOST_READINGS, likely, key=contest.scores.__getitem__)]


def _rewritten(line: Tokens, contest: Contest, reading: Reading) -> tuple[Tokens, dict[int, int]]:
    """The text around the stretch, and where each of its places now stands."""
    texts = {doubt.place: text for doubt, text in zip(contest.stretch, reading, strict=True)}
    first, last = max(min(texts) - 2 * _CONTEXT, 0), min(max(texts) + 2 * _CONTEXT, 2 * len(line))
    shown = {p: texts.get(p, line[p // 2] if p % 2 else "") for p in range(first, last + 1)}
    places = [place for place, text in shown.items() if text]
    return tuple(shown[place] for place in places), {place: i for i, place in enumerate(places)}


def _log_odds(kept: float) -> float:
    return float(kept - math.log(-math.expm1(min(kept, -1e-5))))


def _affinity(sounds: Sounds, heard: str, meant: str) -> float:
    return float(sounds.affinity(np.array([sounds.index[heard]]))[0, sounds.index[meant]])


def reread(
    model: TwoPasses, contests: Sequence[tuple[Tokens, Contest]], known: dict[Tokens, Floats]
) -> list[dict[Reading, Ease]]:
    """For each contest, the written reading and then those that still have a chance.

    `known` holds what the model would keep of the texts that it has read already.
    """
    versions = [
        {reading: _rewritten(line, contest, reading) for reading in _contenders(contest)}
        for line, contest in contests
    ]
    texts = list(dict.fromkeys(text for v in versions if len(v) > 1 for text, _ in v.values()))
    texts = [text for text in texts if text not in known]
    kept = known | dict(zip(texts, model.keeping(texts), strict=True))
    found = []
    for (_, contest), version in zip(contests, versions, strict=True):
        (written, (old, old_at)), *others = version.items()
        eases = {written: Ease()}
        for reading, (new, new_at) in others:
            changes = zip(contest.stretch, written, reading, strict=True)
            swapped = {doubt.place: (a, b) for doubt, a, b in changes if a and b and a != b}
            eases[reading] = Ease(
                changed=1,
                ranked=contest.scores[reading],
                clued=contest.clued[reading],
                here=sum(
                    _log_odds(kept[new][new_at[p]]) - _log_odds(kept[old][old_at[p]])
                    for p in swapped
                ),
                around=float(kept[new].sum() - kept[old].sum()),
                resized=abs(len(new) - len(old)),
                swapped=len(swapped),
                sound=sum(_affinity(model.sounds, *pair) for pair in swapped.values()),
            )
        found.append(eases)
    return found
