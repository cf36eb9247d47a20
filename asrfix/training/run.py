"""From a config to a model folder."""

import json
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from asrfix.errors import AsrfixError
from asrfix.files import set_aside
from asrfix.training.checkpoint import Checkpoint, fingerprints
from asrfix.training.config import TrainConfig
from asrfix.training.export import export
from asrfix.training.trainer import Trainer


def train(
    config: TrainConfig,
    stop_after: str | None = None,
    base_model: Path | None = None,
    on_cpu: bool = False,
    start_after: str | None = None,
) -> None:
    """Run the stages that are not yet done, then export to `config.output / "model"`.

    The stages up to `start_after` must be done already, and are never run.
    """
    names = [stage.name for stage in config.stages]
    for name in (start_after, stop_after):
        if name is not None and name not in names:
            raise AsrfixError(f"no stage is named '{name}'; choose from: {', '.join(names)}")
    stages = config.stages[: names.index(stop_after or names[-1]) + 1]
    digests = fingerprints(config)
    for name, digest in zip(
        names[: names.index(start_after) + 1] if start_after else [], digests, strict=False
    ):
        path = config.output / "checkpoints" / f"{name}.pt"
        if not Checkpoint.resume(path, digest).finished:
            raise AsrfixError(
                f"{path}: '{name}' has not been finished with these settings and data; run it first"
            )
    config.output.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(config, base_model, on_cpu)
    with _locked(config.output) if trainer.leads else nullcontext():
        states = [
            trainer.run(stage, digest) for stage, digest in zip(stages, digests, strict=False)
        ]
        trainer.accelerator.end_training()
        if stop_after is None and trainer.leads:
            rivals = states if config.dev.choose_by == "loss" else states[-1:]
            trainer.model.load_trained_state(max(rivals, key=lambda s: s.best_werr).best_weights)
            _keep_other_model(config, digests[-1])
            export(trainer.model, config, states, base_model)


def _keep_other_model(config: TrainConfig, fingerprint: str) -> None:
    """A model that came from other settings or data is not replaced."""
    record, model = config.output / ".exported", config.output / "model"
    choosing = config.dev.model_dump(mode="json", exclude={"pairs"})
    origin = json.dumps([fingerprint, config.model, choosing], sort_keys=True).encode()
    if model.exists() and not (record.exists() and record.read_bytes() == origin):
        set_aside(model)
    record.write_bytes(origin)


def _locked(folder: Path) -> AbstractContextManager:
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise AsrfixError(f"{folder}: another run is training here; wait for it") from error
