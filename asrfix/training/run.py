"""From a config to a model folder."""

from pathlib import Path

from filelock import FileLock, Timeout

from asrfix.errors import AsrfixError
from asrfix.training.checkpoint import fingerprints
from asrfix.training.config import TrainConfig
from asrfix.training.export import export
from asrfix.training.trainer import Trainer


def train(
    config: TrainConfig, stop_after: str | None = None, base_model: Path | None = None
) -> None:
    """Run the stages that are not yet done, then export to `config.output / "model"`."""
    names = [stage.name for stage in config.stages]
    if stop_after is not None and stop_after not in names:
        raise AsrfixError(f"no stage is named '{stop_after}'; choose from: {', '.join(names)}")
    stages = config.stages[: names.index(stop_after or names[-1]) + 1]
    digests = fingerprints(config)
    config.output.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(config.output / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise AsrfixError(f"{config.output}: another run is training here; wait for it") from error
    with lock:
        trainer = Trainer(config, base_model)
        states = [
            trainer.run(stage, digest) for stage, digest in zip(stages, digests, strict=False)
        ]
        if stop_after is None:
            trainer.model.load_trained_state(states[-1].best_weights)
            export(trainer.model, config, states, base_model)
