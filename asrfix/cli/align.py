"""Align pair folders, and write their durations and noise profile."""

import argparse
import logging
from itertools import chain
from pathlib import Path

from asrfix.cli.options import add_fairseq_option
from asrfix.fairseq.parallel_text import write_parallel_text
from asrfix.files import text_writer
from asrfix.formats.pairs import read_pairs
from asrfix.lang.noise_profile import measure
from asrfix.training.durations import write_durations


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", type=Path, nargs="+", metavar="PAIRS", help="folders that hold `hyp` and `ref`")
    add(
        "-o", "--output", type=Path, required=True, help="folder for noise.json and durations.jsonl"
    )
    add_fairseq_option(parser)


def run(options: argparse.Namespace) -> None:
    profile = measure(chain.from_iterable(map(read_pairs, options.pairs)))
    options.output.mkdir(parents=True, exist_ok=True)
    write_durations(
        chain.from_iterable(map(read_pairs, options.pairs)), options.output / "durations.jsonl"
    )
    if options.fairseq:
        write_parallel_text(chain.from_iterable(map(read_pairs, options.pairs)), options.output)
    with text_writer(options.output / "noise.json") as stream:
        stream.write(profile.model_dump_json())
    logging.getLogger(__name__).info(
        "Per reference token: %.2f%% substituted, %.2f%% deleted, %.2f%% inserted",
        100 * profile.substitution_rate,
        100 * profile.deletion_rate,
        100 * profile.insertion_rate,
    )
