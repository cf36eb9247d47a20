"""Correct the `hyp` of each pair folder, score it, and write RESULTS.md and results.json."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from asrfix.cli.options import add_cluster_options, add_model_options, corrector_of
from asrfix.correct.files import Corrected, FileCorrector
from asrfix.files import text_writer
from asrfix.formats.blocks import Input
from asrfix.formats.decode_folder import has_lists
from asrfix.formats.edit_files import edit_line
from asrfix.formats.readers import read_blocks
from asrfix.models.folder import ModelFolder
from asrfix.scoring.results import Outcome, distinct_names, write_results
from asrfix.tasks import metric_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", type=Path, nargs="+", metavar="PAIRS", help="folders that hold `hyp` and `ref`")
    add("-o", "--output", type=Path, required=True, help="the folder to write to")
    add("--system", default="corrected", help="the model's name in the results")
    add("--note", default="", help="a sentence to put above the table")
    add_model_options(parser)
    add_cluster_options(parser)


def _write(batches: Iterable[list[Corrected]], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with text_writer(folder / "hyp") as output, text_writer(folder / "edits.jsonl") as edits:
        for block, found, _ in (corrected for batch in batches for corrected in batch):
            output.write(block.rewritten(found))
            for transcript, its in zip(block.transcripts, found, strict=True):
                edits.writelines(edit_line(transcript, edit, "") for edit in its)
    return folder / "hyp"


def run(options: argparse.Namespace) -> None:
    corrector, outcomes = FileCorrector(corrector_of(options, options.output / "corrected")), []
    system = options.system + (" + terms" if options.terms else "")
    model = options.model and options.model != ["en"] and ModelFolder.open(options.model[0])
    metric = metric_of(model.task, model.lang) if model else None
    for name, pairs in distinct_names(options.pairs).items():
        folder = options.output / "corrected" / name
        runs = [(system, Input(pairs / "hyp", "kaldi"), folder)]
        if has_lists(pairs):
            runs.append((f"{system}, n-best", Input(pairs), folder / "nbest"))
        for label, source, target in runs:
            hyp = _write(corrector.correct(read_blocks(source)), target)
            outcomes.append(Outcome(label, name, pairs / "ref", pairs / "hyp", hyp, metric))
    print(write_results(outcomes, options.output, options.note), end="")
