"""Decode folders from `asrfix prepare-audio` with ESPnet, and write n-best lists and pairs."""

import argparse
from pathlib import Path

from asrfix.cli.options import add_cluster_options, cluster_of
from asrfix.errors import AsrfixError, training_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, nargs="*", metavar="DATA")
    add("--train", type=Path, help="a folder to decode with the early epochs as well")
    add("--asr-model", type=Path, required=True, help="an ESPnet experiment folder, or its .pth")
    add("--config", type=Path, required=True, help="such as conf/asr/decode.yaml")
    add("-o", "--output", type=Path, required=True, help="gets decode/NAME and pairs/NAME")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add_cluster_options(parser)


def run(options: argparse.Namespace) -> None:
    folders = [*([options.train] if options.train else []), *options.data]
    sets = {folder.resolve(): folder == options.train for folder in folders}
    if not sets or len({folder.name for folder in sets}) < len(sets):
        raise AsrfixError("give at least one data folder, each with a name of its own")
    with training_extra("decoding", "espnet"):
        from asrfix.espnet.decoding import decode
        from asrfix.espnet.model import open_recogniser
    recogniser, gpus = open_recogniser(options.asr_model), int(options.device == "cuda")
    decode(recogniser, options.config, sets, options.output, cluster_of(options), gpus)
