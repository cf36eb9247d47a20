"""Fit a model folder's rescorer and thresholds. It needs no PyTorch."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import asrfix
from asrfix.correct.assembly import Model
from asrfix.lang import language
from asrfix.models.folder import ModelFolder, write_config
from asrfix.models.proposals import Tunable
from asrfix.models.rescorer_weights import RescorerWeights
from asrfix.tasks import Goal
from asrfix.training.config import Dev, TrainConfig
from asrfix.training.fitting import fit_rescorer
from asrfix.training.tuning import tuned_decoding
from asrfix.training.validation import Validation, read_dev_sets, validate_model


def inherited_weights(config: TrainConfig) -> RescorerWeights:
    """A parent's rescorer is no guide to another task or architecture."""
    parent = config.start_from and ModelFolder.open(config.start_from)
    is_alike = parent and (parent.task, parent.config.architecture) == (
        config.task,
        config.architecture,
    )
    return parent.config.rescorer if parent and is_alike else RescorerWeights()


def fit_folder(
    path: Path, dev: Dev, base_model: Path | None, device: str = "cpu", only: Collection[str] = ()
) -> Validation:
    """Fit all that is not a network weight, on the engine that users will run, and store it."""
    folder = ModelFolder.open(path)
    corrector = asrfix.load(path, base_model=base_model, device=device, precision=dev.precision)
    goal = Goal(dev.max_harm, folder.lang, folder.task, language(folder.lang).metrics[folder.task])
    sets, changes = read_dev_sets(dev.pairs, goal, dev.final_lines), dict[str, Any]()
    if isinstance(corrector.model, Tunable) and dev.fit_rescorer:
        decoding, result = tuned_decoding(corrector.model, sets, goal)
        changes["settings"] = folder.config.settings | {"decoding": decoding.model_dump()}
    else:
        if isinstance(corrector.model, Model):
            given = dev.model_dump(include=set(RescorerWeights.model_fields), exclude_none=True)
            corrector = replace(corrector, weights=corrector.weights.model_copy(update=given))
            units = 0 if only else dev.hidden_units
            corrector = fit_rescorer(corrector, dev.fit_sets, dev.fit_rounds, only, units)
            changes["rescorer"] = corrector.weights
        result = validate_model(corrector, sets, goal)
    if not only:
        changes |= {
            "min_confidence": result.min_confidence,
            "min_suggestion": result.min_suggestion,
        }
    write_config(path, folder.config.model_copy(update=changes))
    return result
