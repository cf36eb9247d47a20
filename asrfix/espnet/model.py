"""Find an ESPnet recogniser's files."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml
from humanfriendly import parse_size

from asrfix.errors import AsrfixError
from asrfix.formats.lines import read_text

EARLY = "early"
_PREFERRED = ("valid.acc.ave.pth", "valid.*.ave.pth", "*.ave*.pth", "valid.*.best.pth", "*.pth")


class Recogniser(NamedTuple):
    """`early` holds the weights of earlier, weaker epochs."""

    config: dict[str, Any]
    weights: Path
    early: list[Path]


def sample_rate(config: dict[str, Any]) -> int:
    rate: int = parse_size(str((config.get("frontend_conf") or {}).get("fs", 16_000)))
    return rate


def read_espnet_config(file: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(read_text(file)))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise AsrfixError(f"{file}: not an ESPnet config") from error


def _located(name: str, config: Path) -> str:
    """ESPnet's paths start from the recipe's folder, which lies somewhere above the model."""
    for folder in (*config.resolve().parents, Path.cwd()):
        if (folder / name).is_file():
            return str(folder / name)
    raise AsrfixError(f"{config}: cannot find {name}; keep the model in its recipe's folder")


def open_recogniser(path: Path) -> Recogniser:
    """`path` is an experiment folder, or a .pth file beside its config.yaml."""
    folder = path.parent if path.is_file() else path
    found = (file for pattern in _PREFERRED for file in sorted(folder.glob(pattern)))
    weights = path if path.is_file() else next(found, None)
    if not (weights and (file := folder / "config.yaml").is_file()):
        raise AsrfixError(f"{path}: not an ESPnet model; give a folder with config.yaml and a .pth")
    config = read_espnet_config(file)
    for holder, key in (
        (config.get("normalize_conf") or {}, "stats_file"),
        (config, "bpemodel"),
        (config, "non_linguistic_symbols"),
    ):
        if isinstance(holder.get(key), str):
            holder[key] = _located(holder[key], file)
    return Recogniser(config, weights, sorted(folder.glob(f"{EARLY}/*epoch.pth")))
