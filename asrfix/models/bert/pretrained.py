"""Find the pretrained base model, on disk or on the Hugging Face hub."""

import hashlib
import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from asrfix.errors import AsrfixError
from asrfix.models.bert.settings import AdapterSettings
from asrfix.models.folder import ModelFolder
from asrfix.text.sounds import Floats

BASE_FILES = ("config.json", "vocab.txt", "model.safetensors")
_PATIENCE_SECONDS = 30


def find_base_model(settings: AdapterSettings, folder: Path | None = None) -> Path:
    """Return a folder that holds `BASE_FILES`, downloading them if need be."""
    if folder is None:
        local = Path(settings.base_model)
        folder = local if local.is_dir() else _download(settings)
    if missing := [name for name in BASE_FILES if not (folder / name).is_file()]:
        raise AsrfixError(
            f"{folder}: no {missing[0]}; a base model folder holds "
            f"{', '.join(BASE_FILES)} of {settings.base_model}"
        )
    return folder


def _download(settings: AdapterSettings) -> Path:
    # Slow to import, and needed on first use only.
    import huggingface_hub as hub

    name, revision = settings.base_model, settings.revision
    try:
        paths = [hub.try_to_load_from_cache(name, file, revision=revision) for file in BASE_FILES]
        if not all(isinstance(path, str) for path in paths):
            # A download retries for minutes, so first see whether the hub answers at all.
            probe = hub.hf_hub_url(name, BASE_FILES[0], revision=revision)
            hub.get_hf_file_metadata(probe, timeout=_PATIENCE_SECONDS)
            paths = [hub.hf_hub_download(name, file, revision=revision) for file in BASE_FILES]
    except Exception as error:  # The hub client lets its HTTP library's own errors through.
        raise AsrfixError(
            f"cannot download {name} ({type(error).__name__}); connect to the "
            "network, set HF_ENDPOINT to a mirror, or pass --base-model DIR"
        ) from error
    return Path(str(paths[0])).parent


def read_base_config(folder: Path) -> dict[str, Any]:
    path = folder / "config.json"
    try:
        config: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise _damaged(path) from error
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise _damaged(path)
    return config


def _damaged(path: Path) -> AsrfixError:
    return AsrfixError(f"{path}: damaged, or not a BERT; delete it and fetch it again")


def read_base_tokens(folder: Path) -> list[str]:
    # Not splitlines: BERT's vocabulary has a Unicode line separator as a token.
    return (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")


def read_base_tensor(folder: Path, name: str) -> Floats:
    """Read an encoder tensor, named as in `transformers.BertModel`."""
    # Google's checkpoints call a layer norm's weight and bias gamma and beta.
    older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
    path = folder / "model.safetensors"
    try:
        with safe_open(path, "np") as stored:
            key = f"bert.{name}" if f"bert.{name}" in set(stored.keys()) else f"bert.{older}"
            tensor: Floats = stored.get_tensor(key).astype("float32", copy=False)
            return tensor
    except SafetensorError as error:
        raise _damaged(path) from error


def base_signature(folder: Path) -> str:
    """Tells one base model from another, whichever tool saved it."""
    digest = hashlib.sha256(read_base_tensor(folder, "embeddings.word_embeddings.weight").data)
    digest.update("\n".join(read_base_tokens(folder)).encode())
    return digest.hexdigest()


def check_base_model(base: Path, folder: ModelFolder) -> None:
    """An adapter on the wrong base would load, and then write nonsense."""
    if base_signature(base) != folder.vocabulary["base_signature"]:
        wanted = folder.config.settings["base_model"]
        raise AsrfixError(
            f"{base}: not the base model that was trained on; give a copy of {wanted}"
        )
