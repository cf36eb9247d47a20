"""Check Kaldi data folders, and write one whose audio is cut, mono and at one rate."""

import argparse
from pathlib import Path

from asrfix.cli.options import add_cluster_options, cluster_of
from asrfix.errors import AsrfixError, training_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, nargs="+", metavar="DATA", help="folders that hold wav.scp and text")
    add("-o", "--output", type=Path, required=True, help="the data folder to write")
    add("--sample-rate", type=int, default=16_000, metavar="HZ", help="default: 16000")
    add("--speeds", type=float, nargs="+", default=[1.0], help="such as 0.9 1.0 1.1")
    add_cluster_options(parser)


def check_audio_options(options: argparse.Namespace) -> None:
    if options.sample_rate < 1000 or not all(0.5 <= speed <= 2 for speed in options.speeds):
        raise AsrfixError("--sample-rate starts at 1000, and --speeds run from 0.5 to 2")


def run(options: argparse.Namespace) -> None:
    check_audio_options(options)
    with training_extra("preparing audio", "espnet"):
        from asrfix.espnet.prepare import prepare
    prepare(options.data, options.output, options.sample_rate, options.speeds, cluster_of(options))
