"""Correct what ESPnet's `Speech2Text` returns.

speech2text = asrfix.espnet.with_correction(speech2text)
"""

import math
import re
from typing import TYPE_CHECKING, Any

import asrfix
from asrfix.formats.nbest import LONGEST_LIST, NBest
from asrfix.formats.splice import Correction

if TYPE_CHECKING:
    from asrfix.correct.corrector import Corrector

_OWN = ("speech2text", "corrector")
_SPECIAL = re.compile(r"<[^<>\s]+>")


def with_correction(
    speech2text: Any, corrector: "Corrector | None" = None, **options: Any
) -> "CorrectedSpeech2Text":
    """Wrap a recogniser so that the same call gives the same shape, with corrected text.

    Args:
        speech2text: ESPnet's `Speech2Text`, or anything that returns results like it.
        corrector: A loaded corrector; None loads one.
        **options: What `asrfix.load` takes, if there is no `corrector`.

    Raises:
        TypeError: An argument is of the wrong kind.
    """
    if not callable(speech2text) or isinstance(speech2text, type):
        raise TypeError(f"expected a Speech2Text object, not {speech2text!r}")
    if corrector is None:
        corrector = asrfix.load(**options)
    elif not hasattr(corrector, "correct"):
        raise TypeError(f"expected a corrector, not {corrector!r}; name a model with model=")
    elif options:
        raise TypeError("give either a corrector or the options to load one")
    return CorrectedSpeech2Text(speech2text, corrector)


class CorrectedSpeech2Text:
    """Only the best result's text changes. All else, attributes too, is the recogniser's."""

    def __init__(self, speech2text: Any, corrector: "Corrector") -> None:
        self.speech2text, self.corrector = speech2text, corrector

    def __getattr__(self, name: str) -> Any:
        # Copying and unpickling look up their hooks before any attribute is set.
        if name in _OWN or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.speech2text, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _OWN:
            super().__setattr__(name, value)
        else:
            setattr(self.speech2text, name, value)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._corrected(self.speech2text(*arguments, **options))

    def hypotheses_to_results(self, *arguments: Any, **options: Any) -> Any:
        """A transducer's call returns hypotheses without text, and this step spells them."""
        return self._corrected(self.speech2text.hypotheses_to_results(*arguments, **options))

    def decode_long(self, *arguments: Any, **options: Any) -> list[tuple[float, float, str]]:
        """OWSM's long-form decoding."""
        segments = self.speech2text.decode_long(*arguments, **options)
        return [(start, end, self.corrector.correct(text).text) for start, end, text in segments]

    def _corrected(self, results: Any) -> Any:
        if isinstance(results, tuple):
            # Intermediate CTC adds its outputs after the list.
            return self._corrected(results[0]), *results[1:]
        if results and isinstance(results[0], list):
            # There is a list for each speaker.
            return list(map(self._corrected, results))
        if not results or not all(isinstance(r, tuple) and isinstance(r[0], str) for r in results):
            return results
        best, listed = list(results[0]), results[:LONGEST_LIST]
        # OWSM's results hold the text again, without special tokens, as `text_nospecial`.
        plain = 3 if len(best) == 5 and isinstance(best[3], str) else 0
        scores = [float(getattr(result[-1], "score", math.nan)) for result in listed]
        texts = [result[plain] for result in listed]
        correction = self.corrector.correct(
            NBest(texts, scores if all(map(math.isfinite, scores)) else None)
        )
        if plain:
            best[0] = _among_special_tokens(best[0], texts[0], correction)
        best[plain] = correction.text
        return [tuple(best), *results[1:]]


def _among_special_tokens(text: str, plain: str, correction: Correction) -> str:
    """Make `plain`'s edits in `text`, which spells it with special tokens in between."""
    hidden, pieces, places = _SPECIAL.sub(lambda t: "\0" * len(t[0]), text), list(text), [-1]
    for character in plain:
        places.append(max(hidden.find(character, places[-1] + 1), places[-1]))
    for edit in correction.edits:
        for place in places[edit.start + 1 : edit.end + 1]:
            pieces[place] = ""
        if edit.start < len(plain):
            pieces[places[edit.start + 1]] = edit.after + pieces[places[edit.start + 1]]
        elif pieces:
            pieces[places[-1]] += edit.after
    return "".join(pieces)
