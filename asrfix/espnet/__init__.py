"""The wrapper for ESPnet's `Speech2Text`, and the recipes' stages 1 to 3."""

from asrfix.espnet.wrapper import CorrectedSpeech2Text, with_correction

__all__ = ["CorrectedSpeech2Text", "with_correction"]
