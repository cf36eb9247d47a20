"""Write the trained model's folder, with its threshold and its card."""

import logging
from dataclasses import replace
from pathlib import Path

import asrfix
from asrfix.files import discard_scratch, staged
from asrfix.models.base import CorrectorModel
from asrfix.models.bert.decoding import TwoPasses
from asrfix.models.folder import CARD, write_folder
from asrfix.scoring.report import markdown_table, percent
from asrfix.training.checkpoint import Checkpoint
from asrfix.training.config import TrainConfig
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
        write_folder(scratch, config.architecture, contents, 1.0, config.lang)
        device = next(model.parameters()).device.type
        proposer = asrfix.load(scratch, base_model=base_model, device=device).proposer
        assert proposer, "a model folder was loaded"
        sets, max_harm = read_dev_sets(config.dev.pairs), config.dev.max_harm
        if config.dev.tune_decoding and isinstance(proposer, TwoPasses):
            decoding = tuned_decoding(proposer, sets, max_harm)
            proposer = TwoPasses(proposer.reader, proposer.lexicon, decoding)
        dev = validate_model(proposer, sets, max_harm, config.lang)
        if isinstance(proposer, TwoPasses):
            trust = {"recogniser": tuned_trust(proposer, dev.min_confidence, config.dev)}
            tuned = {"decoding": proposer.ranker.weights.model_copy(update=trust)}
            contents = replace(contents, settings=contents.settings.model_copy(update=tuned))
        write_folder(scratch, config.architecture, contents, dev.min_confidence, config.lang)
        (scratch / CARD).write_text(_card(config, stages, dev), encoding="utf-8")
    log.info(
        "Wrote %s. On dev at confidence %g: WERR %s, harm %s.",
        *(path, dev.min_confidence, percent(dev.werr), percent(100 * dev.harm)),
    )
    if dev.werr <= 0:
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
        ("Dev set", "Error rate before", "WERR", "Harm"),
        (
            (name, *map(percent, (result.baseline_error_rate, result.werr, result.harm)))
            for name, result in dev.results.items()
        ),
    )
    return (
        f"# asrfix corrector ({config.architecture})\n\n{config.card}\n## Training\n\n{training}\n"
        f"## Dev results\n\nThese sets chose the minimum confidence, {dev.min_confidence:g}."
        f"\n\n{results}"
    )
