"""The second iteration: a line is read again with its likely substitutions made.

One error hides another beside it. Only substitutions are made, so every position stays the same.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from asrfix.correct.rescorer import ConfusionSet, likeliest_option
from asrfix.sources.base import Candidate, Segment

_LIKELY = 0.5
# The errors that must be expected beyond those mended, for another reading to be worth its time.
_ERRORS_LEFT = 0.4


class Reread(NamedTuple):
    """`settled` are the first iteration's sets that stay. The others are found anew in `again`."""

    first: Segment
    settled: list[ConfusionSet]
    again: Segment


def rereads(found: Sequence[tuple[Segment, list[ConfusionSet]]]) -> Iterator[Reread]:
    """For the segments of one utterance, those that are worth reading again."""
    utterance = found[0][0].utterance
    line, chosen = utterance.view.tokens, []
    for segment, sets in found:
        made: dict[ConfusionSet, Candidate] = {}
        left = sum(1 - each.keep for each in sets)
        for each in sets:
            choice = likeliest_option(line, each, _LIKELY)
            if choice and _keeps_places(choice[0].candidate):
                made[each] = choice[0].candidate
                left -= choice[0].probability
        if made and left >= _ERRORS_LEFT:
            chosen.append((segment, made))
    if chosen:
        tokens = list(line)
        for candidate in (candidate for _, made in chosen for candidate in made.values()):
            tokens[candidate.start : candidate.end] = candidate.tokens
        mended = replace(utterance, view=replace(utterance.view, tokens=tokens))
        for segment, made in chosen:
            yield Reread(segment, list(made), Segment(mended, segment.window, tuple(made.values())))


def _keeps_places(candidate: Candidate) -> bool:
    return len(candidate.tokens) == candidate.end - candidate.start and not candidate.foreign
