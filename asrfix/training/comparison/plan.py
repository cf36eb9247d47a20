"""A comparison's YAML list of systems, and the runs that it stands for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from asrfix.errors import AsrfixError
from asrfix.settings import Settings, validate
from asrfix.training.comparison.data import Split
from asrfix.training.config import TrainConfig, read_config, read_values


class System(Settings):
    name: Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]
    # A training config, relative to the list, and overrides for it.
    config: Path
    set: dict[str, Any] = Field(default_factory=dict)
    seeds: list[int] = Field(default_factory=lambda: [0], min_length=1)
    # A pair folder.
    test: Path
    # The system to measure this one's gain against, seed by seed.
    against: str | None = None
    # An earlier system that differs only in decoding, and so lends its weights.
    trained_as: str | None = None
    # The curves that this system is a point of, each with its value there.
    curves: dict[str, float] = Field(default_factory=dict)


class Plan(Settings):
    paths: dict[str, Any] = Field(default_factory=dict)
    systems: Annotated[list[System], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _apply_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        values = dict(values)
        defaults, systems = values.pop("defaults", {}), values.get("systems")
        if isinstance(systems, list) and all(
            isinstance(entry, dict) and isinstance(entry.get("set", {}), dict)
            for entry in [defaults, *systems]
        ):
            shared = defaults.get("set", {})
            values["systems"] = [defaults | s | {"set": shared | s.get("set", {})} for s in systems]
        return values

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        systems = {system.name: system for system in self.systems}
        if len(systems) < len(self.systems):
            raise ValueError("each system needs a name of its own")
        for number, system in enumerate(self.systems):
            rival = systems.get(system.against or system.name)
            if not rival or rival.test != system.test or set(rival.seeds).isdisjoint(system.seeds):
                raise ValueError(
                    f"{system.name}: `against` must name a system with its test and a seed of its"
                )
            lenders = [s.name for s in self.systems[:number] if not s.trained_as]
            if system.trained_as not in (None, *lenders):
                raise ValueError(
                    f"{system.name}: `trained_as` must name an earlier, trained system"
                )
        return self


@dataclass(frozen=True)
class Run:
    system: System
    config: TrainConfig

    @property
    def trained_in(self) -> Path:
        """The folder of the run that does this one's training."""
        output = self.config.output
        return output.parent.with_name(self.system.trained_as or self.system.name) / output.name


def read_runs(path: Path, overrides: Sequence[str], output: Path) -> list[Run]:
    """Overrides of `paths` go to the list, and all others to every system's config."""
    own = [override for override in overrides if override.startswith("paths.")]
    values, runs = read_values(path, own), []
    if "split" in values:
        split = validate(Split, values.pop("split"), path)
        split.write(output)
        folders, defaults = split.folders(output), values.get("defaults", {})
        paths = {f"paths.{name}": folders[name] for name in ("train", "dev")}
        values["defaults"] = {"test": folders["test"], **defaults}
        values["defaults"]["set"] = paths | defaults.get("set", {})
    plan = validate(Plan, values, path)
    for system in plan.systems:
        if not (system.test / "ref").is_file():
            raise AsrfixError(
                f"{system.test}: no `ref`; the test of {system.name} is a pair folder"
            )
        for seed in system.seeds:
            settings = system.set | {
                "seed": seed,
                "output": output / "runs" / system.name / f"seed{seed}",
            }
            given = [
                f"{key}={json.dumps(v, default=str, ensure_ascii=False)}"
                for key, v in settings.items()
            ]
            given += [override for override in overrides if override not in own]
            runs.append(Run(system, read_config(path.parent / system.config, given)))
    if len({run.config.precision for run in runs}) > 1:
        raise AsrfixError(f"{path}: the systems must all train at one precision")
    return runs
