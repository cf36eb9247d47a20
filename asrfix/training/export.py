"""Write the trained model's folder, with its threshold and its card."""

import logging
from pathlib import Path

from asrfix.files import discard_scratch, staged
from asrfix.models.base import CorrectorModel
from asrfix.models.folder import CARD, write_folder
from asrfix.scoring.report import markdown_table, percent
from asrfix.training.checkpoint import Checkpoint
from asrfix.training.config import TrainConfig
from asrfix.training.fit_folder import fit_folder, inherited_weights
from asrfix.training.validation import Validation

log = logging.getLogger(__name__)


def export(
    model: CorrectorModel, config: TrainConfig, stages: list[Checkpoint], base_model: Path | None
) -> None:
    path, contents = config.output / "model", model.contents()
    discard_scratch(path)
    with staged(path) as scratch:
        own = inherited_weights(config)
        write_folder(scratch, config.architecture, contents, 1.0, config.lang, config.task, own)
        dev = fit_folder(scratch, config.dev, base_model, next(model.parameters()).device.type)
        (scratch / CARD).write_text(_card(config, stages, dev), encoding="utf-8")
    log.info(
        "Wrote %s. On dev at confidence %g: %s %s, harm %s.",
        *(path, dev.min_confidence, config.goal.measure),
        *(percent(dev.dev_score), percent(100 * dev.harm)),
    )
    if dev.dev_score <= 0:
        log.warning("This model does not lower the dev error rate; it needs more data or training.")


def _card(config: TrainConfig, stages: list[Checkpoint], dev: Validation) -> str:
    """Data is named without its folders, since a card travels with its model."""
    training = markdown_table(
        ("Stage", "Steps", "Tokens", "Mask ratio", "Data"),
        (
            (
                stage.name,
                f"{state.step:,}",
                f"{state.tokens:,}",
                f"{stage.mask_ratio:g}",
                ", ".join(dict.fromkeys(source.name for source in stage.data)),
            )
            for stage, state in zip(config.stages, stages, strict=True)
        ),
    )
    results = markdown_table(
        ("Dev set", config.goal.measure, "Harm"),
        ((name, *map(percent, result)) for name, result in dev.results.items()),
    )
    return (
        f"# asrfix corrector ({config.architecture})\n\n{config.card}\n## Training\n\n{training}\n"
        f"## Dev results\n\nThese sets chose the minimum confidence, {dev.min_confidence:g}."
        f"\n\n{results}"
    )
