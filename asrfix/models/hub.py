"""Find a pretrained model's files, on disk or on the Hugging Face hub."""

import os
from collections.abc import Sequence
from pathlib import Path

from asrfix.errors import AsrfixError

_PATIENCE_SECONDS, _DAY_SECONDS = 30, 86_400


def find_files(name: str, revision: str, files: Sequence[str], folder: Path | None = None) -> Path:
    """Return a folder that holds `files`, downloading them if need be."""
    if folder is None:
        local = Path(name)
        folder = local if local.is_dir() else _download(name, revision, files)
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise AsrfixError(
            f"{folder}: no {missing[0]}; a base model folder holds {', '.join(files)} of {name}"
        )
    return folder


def commit_of(name: str, folder: Path) -> str | None:
    """The commit of the model `name` that a folder of the hub's cache holds."""
    snapshots = (f"models--{name.replace('/', '--')}", "snapshots")
    return folder.name if folder.parts[-3:-1] == snapshots else None


def _download(name: str, revision: str, files: Sequence[str]) -> Path:
    # Slow to import, and needed on first use only.
    import huggingface_hub as hub
    from huggingface_hub import constants

    if os.environ.get("HF_ENDPOINT") and "HF_HUB_DISABLE_XET" not in os.environ:
        # Xet would fetch large files from Hugging Face's own servers, and not from the mirror.
        constants.HF_HUB_DISABLE_XET = True
    # Or it would ask the hub which tools to report on, and report them.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # A timeout of weeks, which people set to mean none, overflows the client's timer.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY_SECONDS)
    try:
        paths = [hub.try_to_load_from_cache(name, file, revision=revision) for file in files]
        if not all(isinstance(path, str) for path in paths):
            # A download retries for minutes, so first see whether the hub answers at all.
            probe = hub.hf_hub_url(name, files[0], revision=revision)
            hub.get_hf_file_metadata(probe, timeout=_PATIENCE_SECONDS)
            paths = [hub.hf_hub_download(name, file, revision=revision) for file in files]
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise AsrfixError(
            f"cannot download {name} ({type(error).__name__}); connect to the "
            "network, set HF_ENDPOINT to a mirror, or pass --base-model DIR"
        ) from error
    return Path(str(paths[0])).parent
