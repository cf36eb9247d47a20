"""Features that need the whole document's posteriors: a change's support, and the error rate."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from asrfix.correct.rescorer import ConfusionSet
from asrfix.sources.base import Candidate
from asrfix.sources.utterance import Utterance
from asrfix.text.alignment import Tokens

# A document is taken to have a usual error rate, with the weight of this many tokens.
_USUAL_RATE, _PRIOR_TOKENS = 0.015, 300
Bigram = tuple[str, ...]


def _changes(line: Tokens, candidate: Candidate) -> Iterator[tuple[Bigram, Bigram]]:
    """A substitution with the token on either side, which is enough to tell its word."""
    start, end, new = candidate.start, candidate.end, candidate.tokens
    if end - start == len(new):
        left, right = candidate.sides(line, 1)
        sides = (pairwise([*left, *tokens, *right]) for tokens in (line[start:end], new))
        yield from ((old, made) for old, made in zip(*sides, strict=True) if old != made)


def add_pooled_features(
    document: Sequence[Utterance], sets: Sequence[Sequence[ConfusionSet]]
) -> None:
    lines = [utterance.view.tokens for utterance in document]
    written: Counter[Bigram] = Counter(pair for line in lines for pair in pairwise(line))
    options = [
        (option, each, list(_changes(line, option.candidate)))
        for line, own in zip(lines, sets, strict=True)
        for each in own
        for option in each.options
    ]
    support: defaultdict[tuple[Bigram, Bigram], float] = defaultdict(float)
    within: defaultdict[tuple, float] = defaultdict(float)
    for option, each, changes in options:
        for change in changes:
            support[change] += option.probability
            within[each, change] += option.probability
    # Only what a candidate would mend counts, since strange text is often right.
    errors, tokens = sum(option.probability for option, *_ in options), sum(map(len, lines))
    for option, each, changes in options:
        others = errors - sum(other.probability for other in each.options)
        rate = (others + _USUAL_RATE * _PRIOR_TOKENS) / (tokens + _PRIOR_TOKENS)
        found = {"pool.error_rate": math.log(rate / _USUAL_RATE)}
        elsewhere = [(support[c] - within[each, c], written[c[0]] - 1) for c in changes]
        votes, occurrences = max(elsewhere, default=(0.0, 0))
        found["pool.votes"] = math.log1p(max(votes, 0))
        found["pool.share"] = votes / (occurrences + 1)
        found["pool.against"] = math.log1p(max(occurrences - votes, 0))
        option.features |= found
