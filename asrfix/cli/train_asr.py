"""Train an ESPnet recogniser on folders from `asrfix prepare-audio`. Run it again to resume."""

import argparse
from pathlib import Path

from asrfix.cli.options import add_cluster_options, cluster_of, gpus_of
from asrfix.errors import training_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, help="an ESPnet config, such as conf/asr/conformer.yaml")
    add("overrides", nargs="*", metavar="KEY=VALUE", help="for example max_epoch=3")
    add("--train", type=Path, required=True)
    add("--dev", type=Path, required=True)
    add("-o", "--output", type=Path, required=True, help="the experiment folder")
    add("--early-epochs", type=int, nargs="*", default=[], help="epochs to keep for decoding")
    add_cluster_options(parser, training=True)


def run(options: argparse.Namespace) -> None:
    with training_extra("training a recogniser", "espnet"):
        from asrfix.espnet.training import train_recogniser
    hardware = gpus_of(options), options.num_nodes, cluster_of(options)
    overrides = [f"--{override}" for override in options.overrides]
    data = options.train, options.dev
    train_recogniser(
        options.config, data, options.output, options.early_epochs, hardware, overrides
    )
