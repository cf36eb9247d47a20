"""The training config: YAML with `${...}` interpolation and `key=value` overrides."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from asrfix.errors import AsrfixError
from asrfix.formats.lines import read_text
from asrfix.lang import DEFAULT_LANGUAGE, LANGUAGES, language
from asrfix.models import ANY_LANGUAGE, ARCHITECTURES
from asrfix.settings import Precision, Settings, Share, validate
from asrfix.tasks import Goal, Task
from asrfix.training.data import Source
from asrfix.training.fit_sets import FitSet
from asrfix.training.noise import Noise, Rates


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _split_by_path(entry: Any) -> list[Any]:
    """`text` and `pairs` may list several paths, or none."""
    for key in ("text", "pairs"):
        if isinstance(entry, dict) and key in entry:
            return [entry | {key: path} for path in _listed(entry[key])]
    return [entry]


class Stage(Settings):
    name: Annotated[str, Field(pattern=r"^[\w-]+$")]
    data: Annotated[list[Source], Field(min_length=1)]
    epochs: PositiveInt = 1
    # Batches to a step, in place of the config's own.
    accumulate: PositiveInt | None = None
    mask_ratio: Share = 0.0
    noise: Rates = Rates()
    learning_rate: PositiveFloat = 5e-4
    warmup_steps: NonNegativeInt = 50
    decay: Literal["linear", "inverse_sqrt"] = "linear"
    # Where linear decay ends, as a share of `learning_rate`.
    final_rate_share: Share = 0.0
    # The mean of the weights at this many last validations also competes for best on dev.
    average_last: PositiveInt = 1
    # A pair folder that validates this stage, in place of `dev.pairs`.
    dev: Path | None = None

    @field_validator("data", mode="before")
    @classmethod
    def _one_source_a_path(cls, entries: Any) -> Any:
        if not isinstance(entries, list):
            return entries
        return [source for entry in entries for source in _split_by_path(entry)]


class Dev(Settings):
    pairs: Annotated[list[Path], Field(min_length=1), BeforeValidator(_listed)]
    every_steps: PositiveInt = 1000
    # Lines of each set scored while training, and to choose the final threshold; None is all.
    sample_lines: PositiveInt = 1000
    final_lines: PositiveInt | None = None
    # The last stage's weights with the task's best score, or any stage's with the lowest loss.
    choose_by: Literal["score", "loss"] = "score"
    # Of correcting, when the final threshold is chosen and a comparison is scored.
    precision: Precision = "int8"
    max_harm: Share = 0.015
    # Whether to fit the rescorer, or a model's `decoding`, on `pairs`; or the sets to fit it on.
    fit_rescorer: bool | list[FitSet] = False
    # Each round reads the sets again, as the last one's weights prune them.
    fit_rounds: PositiveInt = 1
    # Fit a new hidden layer of this size, which takes tens of thousands of lines.
    hidden_units: NonNegativeInt = 0
    # These two are stored with the rescorer. None keeps the model's own.
    pruning_threshold: Share | None = None
    second_iteration: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_the_new_key(cls, values: Any) -> Any:
        for old in ("fit_verdict", "tune_decoding"):
            if isinstance(values, dict) and old in values:
                raise ValueError(f"{old} is now fit_rescorer; rename the key")
        return values

    @property
    def fit_sets(self) -> list[FitSet]:
        if isinstance(self.fit_rescorer, list):
            return self.fit_rescorer
        return [
            FitSet(pairs=folder, lines=self.final_lines)
            for folder in self.pairs
            if self.fit_rescorer
        ]


class TrainConfig(Settings):
    # Free names for `${paths.name}`, so that a recipe can point a config at its data.
    paths: dict[str, Any] = Field(default_factory=dict)
    output: Path
    architecture: str
    lang: str = DEFAULT_LANGUAGE
    task: Task = "asr"
    model: dict[str, Any] = Field(default_factory=dict)
    # A shipped model's name or a model folder, to train further.
    start_from: str | None = None
    noise: Noise = Noise()
    # `word<TAB>count` lines for the lexicon, in place of a dictionary and the training text.
    word_counts: Path | None = None
    stages: Annotated[list[Stage], Field(min_length=1)]
    # The names of stages to leave out.
    skip: list[str] = Field(default_factory=list)
    # Replaces the ratio of every masked stage; 0 turns MaskCorrect off.
    mask_ratio: Share | None = None
    dev: Dev
    seed: int = 0
    batch_tokens: PositiveInt = 512
    accumulate: PositiveInt = 1
    # Processes that noise and align ahead of the steps. One cannot keep a GPU busy.
    workers: NonNegativeInt = 0
    longest_line: Annotated[int, Field(ge=8, le=200)] = 64
    weight_decay: NonNegativeFloat = 1e-4
    precision: Literal["auto", "no", "bf16", "fp16"] = "auto"
    checkpoint_seconds: NonNegativeFloat = 120
    # Markdown for the model card: where the data came from, and its licences.
    card: str = ""

    @property
    def goal(self) -> Goal:
        return Goal(self.dev.max_harm, self.lang, self.task, language(self.lang).metrics[self.task])

    @model_validator(mode="before")
    @classmethod
    def _apply_to_stages(cls, values: Any) -> Any:
        stages, skip, ratio = (values.get(key) for key in ("stages", "skip", "mask_ratio"))
        if not isinstance(stages, list) or not all(isinstance(stage, dict) for stage in stages):
            return values
        names = [stage.get("name") for stage in stages]
        if unknown := [name for name in _listed(skip or []) if name not in names]:
            raise ValueError(f"skip: no stage is named '{unknown[0]}'")
        masking = {} if ratio is None else {"mask_ratio": ratio}
        kept = (stage for stage in stages if stage.get("name") not in _listed(skip or []))
        return values | {"stages": [s | masking if s.get("mask_ratio") else s for s in kept]}

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"architecture must be one of: {', '.join(ARCHITECTURES)}")
        if self.lang not in LANGUAGES:
            raise ValueError(f"lang must be one of: {', '.join(LANGUAGES)}")
        own = language(self.lang)
        if not own.has_pinyin and self.architecture not in ANY_LANGUAGE:
            others = " or ".join(ANY_LANGUAGE)
            raise ValueError(f"{self.architecture} reads Chinese; lang: {self.lang} needs {others}")
        if self.task not in own.metrics:
            raise ValueError(f"lang: {self.lang} has no {self.task} task; use task: grammar")
        noises = any(source.text for stage in self.stages for source in stage.data)
        if self.task == "spelling" and noises and not self.noise.files:
            raise ValueError("to misspell text, give noise.sound_alikes, look_alikes or habits")
        if len({stage.name for stage in self.stages}) < len(self.stages):
            raise ValueError("each stage needs a name of its own")
        return self


def _read_tree(path: Path, heirs: Sequence[Path] = ()) -> DictConfig:
    """`extends` names a config, relative to this one, whose keys this one overrides."""
    try:
        tree = OmegaConf.create(read_text(path))
    except yaml.MarkedYAMLError as error:
        raise _not_yaml(path, error) from error
    if not isinstance(tree, DictConfig):
        raise AsrfixError(f"{path}: a config is a mapping of keys to values")
    if not (parent := tree.pop("extends", None)):
        return tree
    if path.resolve() in heirs:
        raise AsrfixError(f"{path}: extends itself")
    inherited = _read_tree(path.parent / str(parent), [*heirs, path.resolve()])
    if "model" in tree and "architecture" in tree:
        # Another architecture's settings would not fit.
        inherited.pop("model", None)
    inherited.merge_with(tree)
    return inherited


def _not_yaml(origin: Path | str, error: yaml.MarkedYAMLError) -> AsrfixError:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    return AsrfixError(f"{origin}:{line}: not valid YAML: {error.problem}")


def read_values(path: Path, overrides: Sequence[str] = ()) -> Any:
    """A config that declares `paths.here` gets its own folder there."""
    try:
        tree = _read_tree(path)
        declared = set(tree.get("paths") or ())
        for override in overrides:
            key, equals, _ = override.partition("=")
            if not equals:
                raise AsrfixError(f"'{override}' is no override; write key=value")
            if key.startswith("paths.") and key.removeprefix("paths.") not in declared:
                raise AsrfixError(f"{path}: unknown key '{key}'; correct or remove it")
        if "here" in declared:
            tree.paths.here = str(path.parent)
        tree.merge_with_dotlist(list(overrides))
        return OmegaConf.to_container(tree, resolve=True, throw_on_missing=True)
    except yaml.MarkedYAMLError as error:
        raise _not_yaml("an override", error) from error
    except OmegaConfBaseException as error:
        raise AsrfixError(f"{path}: {error.full_key}: {str(error).splitlines()[0]}") from error


def read_config(path: Path, overrides: Sequence[str] = ()) -> TrainConfig:
    return validate(TrainConfig, read_values(path, overrides), path)
