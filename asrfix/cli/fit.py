"""Fit a model's rescorer and thresholds on pair folders, without training its network."""

import argparse
import shutil
from pathlib import Path

from asrfix.cli.options import add_base_model_option
from asrfix.errors import AsrfixError, training_extra
from asrfix.files import new_folder
from asrfix.lang import DEFAULT_LANGUAGE
from asrfix.models.folder import ModelFolder, check_replaceable
from asrfix.scoring.report import markdown_table, percent
from asrfix.settings import validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", type=Path, nargs="*", help="pair folders, which may hold n-best lists")
    add("--config", type=Path, help="take the sets from this config's `dev`")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="override a config key")
    add("--model", default=DEFAULT_LANGUAGE, help="the model to fit (default: the shipped zh)")
    add("-o", "--output", type=Path, required=True, help="the model folder to write")
    add(
        "--only",
        action="append",
        default=[],
        metavar="SOURCE",
        help="fit only this source's weights; repeatable",
    )
    add_base_model_option(parser)


def run(options: argparse.Namespace) -> None:
    if bool(options.pairs) == bool(options.config):
        raise AsrfixError("give pair folders or --config")
    with training_extra("fitting"):
        from asrfix.training.config import Dev, read_values
        from asrfix.training.fit_folder import fit_folder
    given = {"pairs": options.pairs, "fit_rescorer": True}
    values = read_values(options.config, options.set).get("dev") if options.config else given
    dev, parent = validate(Dev, values, options.config or "fit"), ModelFolder.open(options.model)
    check_replaceable(options.output)
    with new_folder(options.output) as scratch:
        shutil.copytree(parent.path, scratch, dirs_exist_ok=True)
        result = fit_folder(scratch, dev, options.base_model, only=options.only)
    rows = ((name, *map(percent, figures)) for name, figures in result.results.items())
    table = markdown_table(("Set", "Score", "Harm"), rows)
    print(
        f"At confidence {result.min_confidence:g}:\n\n{table}",
        end="",
    )
