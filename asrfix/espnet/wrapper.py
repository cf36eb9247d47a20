"""Correct what ESPnet's `Speech2Text` returns.

speech2text = asrfix.espnet.with_correction(speech2text)
"""

import math
from typing import TYPE_CHECKING, Any

import asrfix
from asrfix.formats.nbest import LONGEST_LIST, NBest

if TYPE_CHECKING:
    from asrfix.correct.corrector import Corrector


def with_correction(
    speech2text: Any, corrector: "Corrector | None" = None, **options: Any
) -> "CorrectedSpeech2Text":
    """Wrap a recogniser so that the same call gives the same shape, with corrected text.

    Args:
        speech2text: ESPnet's `Speech2Text`, or anything that returns results like it.
        corrector: A loaded corrector; None loads one.
        **options: What `asrfix.load` takes, if there is no `corrector`.
    """
    if corrector and options:
        raise TypeError("give either a corrector or the options to load one")
    return CorrectedSpeech2Text(speech2text, corrector or asrfix.load(**options))


class CorrectedSpeech2Text:
    """Only the best `text` changes. Its tokens, ids and hypothesis stay the recogniser's."""

    def __init__(self, speech2text: Any, corrector: "Corrector") -> None:
        self.speech2text, self.corrector = speech2text, corrector

    def __getattr__(self, name: str) -> Any:
        # Copying and unpickling look up attributes before any is set.
        if name == "speech2text":
            raise AttributeError(name)
        return getattr(self.speech2text, name)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._corrected(self.speech2text(*arguments, **options))

    def _corrected(self, results: Any) -> Any:
        if isinstance(results, tuple):
            # Intermediate CTC adds its outputs after the list.
            return self._corrected(results[0]), *results[1:]
        if results and isinstance(results[0], list):
            # There is a list for each speaker.
            return list(map(self._corrected, results))
        if not results or not all(isinstance(text, str) for text, *_ in results):
            return results
        # The best is judged with the whole list. The others stay the recogniser's, in its order.
        (_, *rest), texts = results[0], [text for text, *_ in results][:LONGEST_LIST]
        scores = [float(getattr(result[-1], "score", math.nan)) for result in results[: len(texts)]]
        nbest = NBest(texts, scores if all(map(math.isfinite, scores)) else None)
        return [(self.corrector.correct(nbest).text, *rest), *results[1:]]
