"""Options that several commands share."""

import argparse
from pathlib import Path

import asrfix
from asrfix.inference.corrector import Corrector


def add_base_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--base-model", type=Path, metavar="DIR", help="a local copy, in place of the download"
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default=asrfix.DEFAULT_MODEL, help="a model folder (default: the shipped zh)")
    add("--min-confidence", type=float, metavar="P", help="0 to 1 (default: the model's own)")
    add_base_model_option(parser)
    add("--threads", type=int, metavar="N", help="default: the cores available, up to 8")
    add("--device", choices=("cpu", "cuda"), default="cpu")


def load_model(options: argparse.Namespace) -> Corrector:
    return asrfix.load(
        options.model,
        min_confidence=options.min_confidence,
        base_model=options.base_model,
        threads=options.threads,
        device=options.device,
    )
