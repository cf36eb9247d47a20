"""A model folder: JSON, safetensors and a card. Nothing in it is ever run as code."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from asrfix.errors import AsrfixError
from asrfix.lang import DEFAULT_LANGUAGE
from asrfix.models import ARCHITECTURES, CAUSAL_LM
from asrfix.models.migration import migrated_config
from asrfix.models.rescorer_weights import RescorerWeights
from asrfix.settings import Settings, Share, validate
from asrfix.tasks import Task

FORMAT_VERSION = 2
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
VOCABULARY = "vocabulary.json"
SUBWORDS_FILE = "sentencepiece.model"
CARD = "README.md"
_SHIPPED = Path(__file__).parent.parent / "weights"


class FolderConfig(Settings):
    format_version: int
    architecture: str
    settings: dict[str, Any]
    min_confidence: Share
    # The probability of an error from which a place that is not changed is suggested.
    min_suggestion: Share = 0.2
    # The shipped model's weights serve for the sources that these leave out.
    rescorer: RescorerWeights = RescorerWeights()
    # SHA-256 of each data file, which tells a damaged copy from a good one.
    checksums: dict[str, str]


@dataclass(frozen=True)
class ModelContents:
    settings: Settings
    tensors: dict[str, NDArray]
    vocabulary: dict[str, Any]
    extra_files: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: FolderConfig

    @classmethod
    def open(cls, name_or_path: str | Path) -> "ModelFolder":
        """Open a shipped model by name, or any model by path, and check that it is whole."""
        shipped = {folder.parent.name: folder.parent for folder in _SHIPPED.glob(f"*/{CONFIG}")}
        named = shipped.get(name_or_path) if isinstance(name_or_path, str) else None
        path = named or Path(name_or_path)
        if not (path / CONFIG).is_file():
            raise AsrfixError(
                f"unknown model '{name_or_path}'; give a folder that holds {CONFIG}, "
                f"or one of: {', '.join(sorted(shipped))}"
            )
        folder = cls(path, _read_config(path))
        for name, expected in folder.config.checksums.items():
            if not (path / name).is_file() or _checksum((path / name).read_bytes()) != expected:
                raise _damaged(path / name)
        return folder

    @cached_property
    def tensors(self) -> dict[str, NDArray]:
        return self.tensors_under("")

    def tensors_under(self, prefix: str) -> dict[str, NDArray]:
        """Read only these, since a converted model has no use for the network's weights."""
        with safe_open(self.path / WEIGHTS, "np") as stored:
            names = [name for name in stored.keys() if name.startswith(prefix)]  # noqa: SIM118
            return {name: _widened(stored.get_tensor(name)) for name in names}

    @cached_property
    def vocabulary(self) -> dict[str, Any]:
        loaded: dict[str, Any] = json.loads((self.path / VOCABULARY).read_bytes())
        return loaded

    @property
    def lang(self) -> str:
        return str(self.vocabulary.get("lang", DEFAULT_LANGUAGE))

    @property
    def task(self) -> Task:
        task: Task = self.vocabulary.get("task", "asr")
        return task


def _widened(tensor: NDArray) -> NDArray:
    return tensor.astype("float32") if tensor.dtype == "float16" else tensor


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _damaged(path: Path) -> AsrfixError:
    return AsrfixError(f"{path}: missing or damaged; copy or install the model again")


def _read_config(path: Path) -> FolderConfig:
    try:
        values = json.loads((path / CONFIG).read_bytes())
    except ValueError as error:
        raise _damaged(path / CONFIG) from error
    if not isinstance(values, dict) or "format_version" not in values:
        raise AsrfixError(f"{path}: not an asrfix model; give a folder that `asrfix train` wrote")
    if values["format_version"] == FORMAT_VERSION - 1:
        try:
            values = migrated_config(values)
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(path / CONFIG) from error
    if values["format_version"] != FORMAT_VERSION:
        raise AsrfixError(
            f"{path}: model format {values['format_version']} is unknown here; upgrade asrfix"
        )
    config = validate(FolderConfig, values, path / CONFIG)
    if config.architecture not in (*ARCHITECTURES, CAUSAL_LM):
        raise AsrfixError(f"{path}: unknown architecture '{config.architecture}'; upgrade asrfix")
    if not {WEIGHTS, VOCABULARY} <= config.checksums.keys():
        raise _damaged(path / CONFIG)
    return config


def shipped_config(lang: str) -> FolderConfig:
    """Without reading the model's other files."""
    return _read_config(_SHIPPED / lang)


def check_replaceable(path: Path) -> None:
    """A new model replaces its folder whole, so that must be empty or an earlier model."""
    ours = {CONFIG, WEIGHTS, VOCABULARY, SUBWORDS_FILE, CARD}
    held = {file.name for file in path.iterdir()} if path.exists() else set()
    if held and not {CONFIG, VOCABULARY} <= held <= ours:
        raise AsrfixError(f"{path}: holds other files; name a new folder for the model")


def write_folder(
    path: Path,
    architecture: str,
    contents: ModelContents,
    min_confidence: float,
    lang: str,
    task: Task = "asr",
    rescorer: RescorerWeights | None = None,
) -> None:
    files = {
        WEIGHTS: save(contents.tensors),
        VOCABULARY: json.dumps(
            contents.vocabulary | {"lang": lang, "task": task}, ensure_ascii=False
        ).encode(),
        **contents.extra_files,
    }
    config = FolderConfig(
        format_version=FORMAT_VERSION,
        architecture=architecture,
        settings=contents.settings.model_dump(mode="json"),
        min_confidence=min_confidence,
        rescorer=rescorer or RescorerWeights(),
        checksums={name: _checksum(content) for name, content in files.items()},
    )
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    write_config(path, config)


def write_config(path: Path, config: FolderConfig) -> None:
    (path / CONFIG).write_bytes(config.model_dump_json(indent=2).encode())
