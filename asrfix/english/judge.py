"""Judge English lines with a language model and the recogniser's other candidates."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from asrfix.engines.causal_lm import LanguageModel
from asrfix.english.options import Option, folded, listed_options, respellings, trigram_gain
from asrfix.lang.en.dictionary import is_known, word_probability
from asrfix.models.proposals import Proposal
from asrfix.sources.confidences import willingness
from asrfix.sources.line import Line
from asrfix.text.alignment import Tokens

if TYPE_CHECKING:
    from asrfix.sources.terms import Terms

# Tokens that the language model reads in front of a change, and after it.
_BEFORE, _AFTER = 30, 8
# Shows the model that a line without capitals will have no punctuation either.
_PRIMER = "chapter two it was late when mister brown came home and said well my dear i am tired"
_WIDEST_GAIN = 15.0


class Features(NamedTuple):
    """An option against what is written. Each kind has its own constant and its own gain.

    A gain is in the language model's log-probability. A recogniser favours common words too, so
    `commonness` lets that be counted only once.
    """

    commonness: float
    trigram_gain: float
    letters: float
    listed: float = 0.0
    listed_gain: float = 0.0
    recogniser: float = 0.0
    share: float = 0.0
    added_words: float = 0.0
    dropped_words: float = 0.0
    unknown_words: float = 0.0
    respelt: float = 0.0
    respelt_gain: float = 0.0
    distance: float = 0.0
    homophone: float = 0.0
    homophone_gain: float = 0.0
    joined: float = 0.0


# Fitted on dev, as a logistic choice between each option and what is written.
WEIGHTS = Features(
    commonness=-0.19,
    trigram_gain=0.1,
    letters=0.19,
    listed=-0.18,
    listed_gain=0.24,
    recogniser=0.47,
    share=-0.04,
    added_words=-0.42,
    dropped_words=1.99,
    unknown_words=-0.2,
    respelt=-1.75,
    respelt_gain=0.28,
    distance=-4.7,
    homophone=-1.9,
    homophone_gain=0.22,
    joined=1.43,
)


def _features(words: list[str], option: Option, gain: float) -> Features:
    old, new = words[option.start : option.end], folded(option.words)
    gain, growth = max(min(gain, _WIDEST_GAIN), -_WIDEST_GAIN), len(new) - len(old)
    shared = Features(
        sum(map(word_probability, new)) - sum(map(word_probability, old)),
        trigram_gain(words, option.start, option.end, new),
        len("".join(new)) - len("".join(old)),
    )
    if option.odds is not None:
        return shared._replace(
            listed=1,
            listed_gain=gain,
            recogniser=option.odds,
            share=option.share,
            added_words=max(growth, 0),
            dropped_words=max(-growth, 0),
            unknown_words=sum(map(is_known, old)) - sum(map(is_known, new)) + growth,
        )
    if growth or is_known(old[0]):
        return shared._replace(homophone=1, homophone_gain=gain, joined=-growth)
    return shared._replace(respelt=1, respelt_gain=gain, distance=option.distance)


def _for_reading(tokens: Tokens, cased: bool) -> list[str]:
    """Each token with the space in front of it. Capitals throughout read badly."""
    shown = (
        tokens
        if cased
        else ["I" + t[1:] if t.lower().split("'")[0] == "i" else t.lower() for t in tokens]
    )
    return [" " * (token[0].isalnum() or token in "(“") + token for token in shown]


@dataclass(frozen=True)
class EnglishJudge:
    model: LanguageModel

    def propose(
        self, lines: Sequence[Line], terms: "Terms | None", context: bool, only_news: bool
    ) -> list[list[Proposal]]:
        """With `only_news`, propose only what the recogniser listed."""
        weighed = zip(self.weigh(lines, context, only_news), lines, strict=True)
        return [list(_choose(options, line.confidences)) for options, line in weighed]

    def weigh(
        self, lines: Sequence[Line], context: bool = False, only_listed: bool = False
    ) -> list[list[tuple[Option, Features]]]:
        options, contests = [], []
        for number, line in enumerate(lines):
            tokens, text = line.view.tokens, line.view.text
            cased = not (text.isupper() or text.islower())
            found = listed_options(line)
            listed = {(o.start, o.end, tuple(folded(o.words))) for o in found}
            if not only_listed:
                found += [o for o in respellings(tokens, cased) if o[:3] not in listed]
            earlier = lines[number - 1].view.tokens[-_BEFORE:] if context and number else []
            shown, shift = _for_reading([*earlier, *tokens], cased), len(earlier)
            for start, end, words, *_ in found:
                left = ("" if cased else _PRIMER) + "".join(
                    shown[max(start + shift - _BEFORE, 0) : start + shift]
                )
                right = "".join(shown[end + shift : end + shift + _AFTER])
                old, new = shown[start + shift : end + shift], _for_reading(words, cased)
                contests.append((left + "".join(old) + right, left + "".join(new) + right))
            options.append(found)
        scores = self.model.log_probabilities(text for contest in contests for text in contest)
        gains = (scores[new] - scores[old] for old, new in contests)
        return [
            [(option, _features(words, option, next(gains))) for option in found]
            for words, found in zip(
                (folded(line.view.tokens) for line in lines), options, strict=True
            )
        ]


def _places(option: Option) -> range:
    """Even places are gaps. A change of length also claims those beside it."""
    resizes = len(option.words) != option.end - option.start
    return range(2 * option.start + 1 - resizes, 2 * option.end + resizes)


def _choose(
    weighed: list[tuple[Option, Features]], confidences: Sequence[float | None] = ()
) -> Iterator[Proposal]:
    """Take the best option for each place, if it is likelier than what is written."""
    scores = {
        option: float(np.dot(WEIGHTS, features))
        + willingness(confidences[option.start : option.end])
        for option, features in weighed
    }
    claims: defaultdict[int, list[Option]] = defaultdict(list)
    for option in scores:
        for place in _places(option):
            claims[place].append(option)
    beaten: set[Option] = set()
    for option in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[option] > 0 and option not in beaten:
            rivals = {other for place in _places(option) for other in claims[place]} - beaten
            beaten |= rivals
            odds = (math.exp(s - scores[option]) for s in (0.0, *map(scores.__getitem__, rivals)))
            yield Proposal(option.start, option.end, option.words, 1 / math.fsum(odds))
