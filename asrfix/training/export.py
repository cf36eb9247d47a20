"""Write the trained model's folder, with its threshold and its card."""

import logging
from dataclasses import replace
from pathlib import Path

import asrfix
from asrfix.files import discard_scratch, staged
from asrfix.models.base import CorrectorModel
from asrfix.models.folder import CARD, write_folder
from asrfix.models.phonetic_bert.decoding import TwoPasses
from asrfix.models.proposals import Proposer, Tunable
from asrfix.scoring.report import markdown_table, percent
from asrfix.settings import Settings
from asrfix.training.checkpoint import Checkpoint
from asrfix.training.config import TrainConfig
from asrfix.training.fitting import with_verdict
from asrfix.training.tuning import tuned_decoding, tuned_trust
from asrfix.training.validation import Validation, read_dev_sets, validate_model

log = logging.getLogger(__name__)


def export(
    model: CorrectorModel, config: TrainConfig, stages: list[Checkpoint], base_model: Path | None
) -> None:
    path, contents = config.output / "model", model.contents()
    discard_scratch(path)
    with staged(path) as scratch:
        # The threshold is chosen on the engine that users will run, int8 rounding included.
        write_folder(scratch, config.architecture, contents, 1.0, config.lang, config.task)
        device = next(model.parameters()).device.type
        proposer = asrfix.load(
            scratch, base_model=base_model, device=device, precision=config.dev.precision
        ).proposer
        assert proposer, "a model folder was loaded"
        decoding, dev = _fitted(proposer, config)
        if decoding:
            settings = contents.settings.model_copy(update={"decoding": decoding})
            contents = replace(contents, settings=settings)
        write_folder(
            scratch, config.architecture, contents, dev.min_confidence, config.lang, config.task
        )
        (scratch / CARD).write_text(_card(config, stages, dev), encoding="utf-8")
    log.info(
        "Wrote %s. On dev at confidence %g: %s %s, harm %s.",
        *(path, dev.min_confidence, config.goal.measure),
        *(percent(dev.merit), percent(100 * dev.harm)),
    )
    if dev.merit <= 0:
        log.warning("This model does not lower the dev error rate; it needs more data or training.")


def _fitted(proposer: Proposer, config: TrainConfig) -> tuple[Settings | None, Validation]:
    """The decoding weights, if the model has any, and the threshold."""
    sets = read_dev_sets(config.dev.pairs, config.goal, config.dev.final_lines)
    tuned = None
    if isinstance(proposer, Tunable) and config.dev.tune_decoding:
        tuned = tuned_decoding(proposer, sets, config.goal)
    if not isinstance(proposer, TwoPasses):
        return tuned or (None, validate_model(proposer, sets, config.goal))
    model = proposer.with_weights(**dict(tuned[0])) if tuned else proposer
    rivals = [model, with_verdict(model, sets, config.goal)] if config.dev.fit_verdict else [model]
    scored = ((rival, validate_model(rival, sets, config.goal)) for rival in rivals)
    model, dev = max(scored, key=lambda pair: pair[1].merit)
    trust = tuned_trust(model, dev.min_confidence, config.dev)
    return model.with_weights(recogniser=trust).weights, dev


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
