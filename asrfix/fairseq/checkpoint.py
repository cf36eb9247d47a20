"""Read a fairseq checkpoint without running any of the code that its pickle names."""

from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import is_zipfile

import torch
from torch import Tensor, serialization

from asrfix.errors import AsrfixError
from asrfix.formats.lines import open_input


class Checkpoint(NamedTuple):
    """`options` holds the model's and the task's command-line options, by name."""

    weights: dict[str, Tensor]
    options: dict[str, Any]


class _Inert:
    """Stands in for each class or function that only training needs."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __setstate__(self, _: object) -> None:
        pass


def _named(options: Any) -> dict[str, Any]:
    return vars(options) if isinstance(options, Namespace) else dict(options or {})


def read_checkpoint(path: Path) -> Checkpoint:
    open_input(path).close()
    try:
        # Files from before PyTorch 1.6 are no archives, and cannot be listed.
        names = serialization.get_unsafe_globals_in_checkpoint(path) if is_zipfile(path) else []
        allowed: list[Any] = [
            (type("Inert", (_Inert,), {}), name) for name in names if name != "argparse.Namespace"
        ]
        with serialization.safe_globals([Namespace, *allowed]):
            saved = torch.load(path, map_location="cpu", weights_only=True)
        config = saved.get("cfg") or {}
        options = _named(config.get("task")) | _named(config.get("model") or saved["args"])
        return Checkpoint({name: w.float() for name, w in saved["model"].items()}, options)
    except Exception as error:  # A damaged pickle can raise anything.
        raise AsrfixError(
            f"{path}: not a fairseq checkpoint that can be read safely ({type(error).__name__}); "
            "give a checkpoint*.pt that fairseq-train wrote"
        ) from error
