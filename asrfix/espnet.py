"""Correct what ESPnet's `Speech2Text` returns.

speech2text = asrfix.espnet.with_correction(speech2text)
"""

from typing import TYPE_CHECKING, Any

import asrfix

if TYPE_CHECKING:
    from asrfix.inference.corrector import Corrector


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
    """Only `text` changes. The tokens, their ids and the hypothesis stay the recogniser's."""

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
        corrections = self.corrector.correct_many(text or "" for text, *_ in results)
        return [
            (text and correction.text, *rest)
            for (text, *rest), correction in zip(results, corrections, strict=True)
        ]
