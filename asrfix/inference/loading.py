"""Put a model folder on the engine that suits it."""

import os
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.inference.corrector import Corrector
from asrfix.inference.engine import fast_proposer
from asrfix.models import model_class
from asrfix.models.folder import ModelFolder
from asrfix.models.proposals import Proposer

# Each thread holds a batch in memory, so a large machine is not filled unasked.
_MOST_DEFAULT_THREADS = 8


def _default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_THREADS)


def pytorch_proposer(folder: ModelFolder, base_model: Path | None, device: str) -> Proposer:
    """Run the architecture's own class, in fp32."""
    kind = model_class(folder.config.architecture)
    import torch

    if device == "cuda" and not torch.cuda.is_available():
        raise AsrfixError("PyTorch finds no CUDA device; use --device cpu")
    return kind.load(folder, base_model).to(device).eval().proposer()


def load_corrector(
    model: str | Path,
    min_confidence: float | None,
    base_model: Path | None,
    threads: int | None,
    device: str,
) -> Corrector:
    if device not in ("cpu", "cuda"):
        raise AsrfixError(f"unknown device '{device}'; use cpu or cuda")
    if threads is not None and threads < 1:
        raise AsrfixError(f"threads must be 1 or more, not {threads}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise AsrfixError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    folder = ModelFolder.open(model)
    proposer: Proposer
    if folder.config.architecture == "bert_fastcorrect":
        proposer = fast_proposer(folder, base_model, threads or _default_threads(), device)
    else:
        proposer = pytorch_proposer(folder, base_model, device)
        if threads:
            import torch

            torch.set_num_threads(threads)
    own = folder.config.min_confidence
    return Corrector(proposer, own if min_confidence is None else min_confidence)
