"""From a config to a model folder."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from asrfix.errors import AsrfixError
from asrfix.training.checkpoint import fingerprints
from asrfix.training.config import TrainConfig
from asrfix.training.export import export
from asrfix.training.trainer import Trainer


def train(
    config: TrainConfig,
    stop_after: str | None = None,
    base_model: Path | None = None,
    on_cpu: bool = False,
) -> None:
    """Run the stages that are not yet done, then export to `config.output / "model"`."""
    names = [stage.name for stage in config.stages]
    if stop_after is not None and stop_after not in names:
        raise AsrfixError(f"no stage is named '{stop_after}'; choose from: {', '.join(names)}")
    stages = config.stages[: names.index(stop_after or names[-1]) + 1]
    digests = fingerprints(config)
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
            export(trainer.model, config, states, base_model)


def _locked(folder: Path) -> AbstractContextManager:
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise AsrfixError(f"{folder}: another run is training here; wait for it") from error
