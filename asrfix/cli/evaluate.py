"""Correct the `hyp` of each pair folder, score it, and write RESULTS.md and results.json."""

import argparse
from pathlib import Path

from asrfix.cli.options import add_cluster_options, add_model_options, corrector_of
from asrfix.files import text_writer
from asrfix.formats.segments import read_segments
from asrfix.inference.streaming import correct_stream
from asrfix.scoring.results import Outcome, distinct_names, write_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", type=Path, nargs="+", metavar="PAIRS", help="folders that hold `hyp` and `ref`")
    add("-o", "--output", type=Path, required=True, help="the folder to write to")
    add("--system", default="corrected", help="the model's name in the results")
    add("--note", default="", help="a sentence to put above the table")
    add_model_options(parser)
    add_cluster_options(parser)


def run(options: argparse.Namespace) -> None:
    corrector, outcomes = corrector_of(options, options.output / "corrected"), []
    for name, pairs in distinct_names(options.pairs).items():
        folder = options.output / "corrected" / name
        folder.mkdir(parents=True, exist_ok=True)
        with text_writer(folder / "hyp") as output, text_writer(folder / "edits.jsonl") as edits:
            correct_stream(corrector, read_segments(pairs / "hyp", "kaldi"), output, edits)
        outcomes.append(Outcome(options.system, name, pairs / "ref", pairs / "hyp", folder / "hyp"))
    print(write_results(outcomes, options.output, options.note), end="")
