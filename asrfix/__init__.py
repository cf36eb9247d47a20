"""Correct a speech recogniser's text.

corrector = asrfix.load()
corrector.correct("天气预抱说明天有大雨").text
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asrfix import espnet
from asrfix.errors import AsrfixError
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Correction, Edit, Suggestion

if TYPE_CHECKING:
    from asrfix.correct.corrector import Corrector
    from asrfix.correct.llm import Llm
    from asrfix.formats.other_transcripts import OtherTranscript
    from asrfix.sources.terms import GivenTerms, Terms

__all__ = [
    "AsrfixError",
    "Correction",
    "Corrector",
    "Edit",
    "Llm",
    "NBest",
    "OtherTranscript",
    "Suggestion",
    "Terms",
    "espnet",
    "load",
]
__version__ = "0.6.0"
# Imported when asked for, so that scoring and noising start without the engine.
_LAZY = {
    "Llm": "asrfix.correct.llm",
    "OtherTranscript": "asrfix.formats.other_transcripts",
    "Corrector": "asrfix.correct.corrector",
    "Terms": "asrfix.sources.terms",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'asrfix' has no attribute '{name}'")
    return getattr(import_module(_LAZY[name]), name)


def load(
    model: str | Path | Sequence[str | Path] | None = None,
    *,
    lang: str | None = None,
    terms: "GivenTerms" = None,
    min_confidence: float | None = None,
    base_model: str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
    precision: str = "int8",
    beam: int | None = None,
) -> "Corrector":
    """Load a corrector. The first use of a model downloads and converts its base model.

    Args:
        model: The name of a shipped model, or a model folder. A list of autoregressive models
            is an ensemble. None takes the shipped model for `lang`.
        lang: "zh" or "en"; None takes the model's, or "zh".
        terms: The lines of a term list, or its path, for every call.
        min_confidence: Make only edits this sure, from 0 to 1; None takes the model's own.
        base_model: A local copy of the base model, in place of the download.
        threads: CPU threads; None takes the cores available, up to eight.
        device: "cpu" or "cuda".
        precision: "int8" takes the fast engine if the model has one; "fp32" takes PyTorch.
            "mixed" is "int8", and for other models runs a pretrained encoder in bfloat16.
        beam: An autoregressive model's beam width; None takes the model's own.

    Raises:
        AsrfixError: The model is unknown or damaged, or its base model cannot be had.
    """
    from asrfix.correct.loading import Runtime, load_corrector

    base_folder = None if base_model is None else Path(base_model)
    runtime = Runtime(base_folder, threads, device, precision, beam)
    models = [model] if isinstance(model, str | Path) else model or []
    return load_corrector(models, lang, min_confidence, terms, runtime)
