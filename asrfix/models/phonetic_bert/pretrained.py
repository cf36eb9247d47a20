"""Read the pretrained base model."""

import hashlib
import json
from collections.abc import Container
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from asrfix.errors import AsrfixError
from asrfix.lang.zh.pinyin import Floats
from asrfix.models.folder import ModelFolder
from asrfix.models.hub import find_files
from asrfix.models.phonetic_bert.settings import AdapterSettings

BASE_FILES = ("config.json", "vocab.txt", "model.safetensors")


def find_base_model(settings: AdapterSettings, folder: Path | None = None) -> Path:
    return find_files(settings.base_model, settings.revision, BASE_FILES, folder)


def read_base_config(folder: Path, types: Container[str] = ("bert",)) -> dict[str, Any]:
    path = folder / "config.json"
    try:
        config: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise _damaged(path) from error
    if config.get("model_type") not in types or config.get("hidden_act") != "gelu":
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


def signature(word_vectors: Floats, tokens: list[str]) -> str:
    """Tells one base model from another, whichever tool saved it."""
    digest = hashlib.sha256(word_vectors.data)
    digest.update("\n".join(tokens).encode())
    return digest.hexdigest()


def base_signature(folder: Path) -> str:
    vectors = read_base_tensor(folder, "embeddings.word_embeddings.weight")
    return signature(vectors, read_base_tokens(folder))


def check_base_model(base: Path, folder: ModelFolder) -> None:
    check_signature(base_signature(base), base, folder)


def check_signature(found: str, base: Path, folder: ModelFolder) -> None:
    """An adapter on the wrong base would load, and then write nonsense."""
    if found != folder.vocabulary["base_signature"]:
        wanted = folder.config.settings["base_model"]
        raise AsrfixError(
            f"{base}: not the base model that was trained on; give a copy of {wanted}"
        )
