"""Correct the `hyp` of each pair folder, score it, and write RESULTS.md and results.json."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from asrfix.cli.options import add_cluster_options, add_model_options, corrector_of
from asrfix.cli.provenance import command_of
from asrfix.correct.files import Corrected, FileCorrector
from asrfix.errors import AsrfixError
from asrfix.files import text_writer
from asrfix.formats.blocks import Input
from asrfix.formats.decode_folder import has_lists
from asrfix.formats.edit_files import edit_line
from asrfix.formats.readers import read_blocks
from asrfix.lang import LANGUAGES, language
from asrfix.models.folder import ModelFolder
from asrfix.scoring.results import Outcome, distinct_names, overlap, write_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pairs", type=Path, nargs="+", metavar="PAIRS", help="folders that hold `hyp` and `ref`")
    add("-o", "--output", type=Path, required=True, help="the folder to write to")
    add("--system", help="the model's name in the results (default: its architecture)")
    add("--with-shipped", action="store_true", help="add the shipped model's rows")
    add(
        "--train",
        type=Path,
        action="append",
        metavar="PATH",
        help="a pair folder or clean text, to count the test references in; repeatable",
    )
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


def _outcomes(
    options: argparse.Namespace, system: str, output: Path, metric: str | None = None
) -> list[Outcome]:
    corrector, outcomes = FileCorrector(corrector_of(options, output)), []
    system += " + terms" if options.terms else ""
    for name, pairs in distinct_names(options.pairs).items():
        runs = [(system, Input(pairs / "hyp", "kaldi"), output / name)]
        if has_lists(pairs):
            runs.append((f"{system}, n-best", Input(pairs), output / name / "nbest"))
        for label, source, target in runs:
            hyp = _write(corrector.correct(read_blocks(source)), target)
            outcomes.append(Outcome(label, name, pairs / "ref", pairs / "hyp", hyp, metric))
    return outcomes


def run(options: argparse.Namespace) -> None:
    names = options.model or [options.lang or "zh"]
    model = None if names == ["en"] else ModelFolder.open(names[0])
    system = "shipped" if names[0] in LANGUAGES or not model else model.config.architecture
    system = options.system or system + (f" × {len(names)}" if names[1:] else "")
    metric = language(model.lang).metrics[model.task] if model else None
    remarks = [overlap(distinct_names(options.pairs), options.train)] if options.train else []
    outcomes = _outcomes(options, system, options.output / "corrected", metric)
    if options.with_shipped and model and not metric:
        own = {"model": None, "lang": model.lang, "min_confidence": None, "beam": None}
        shipped = argparse.Namespace(**vars(options) | own)
        try:
            outcomes += _outcomes(shipped, "shipped", options.output / "corrected_by_shipped")
        except AsrfixError as error:
            # Its base model may be out of reach, and the trained model's figures still stand.
            remarks.append(f"The shipped model has no row: {error}.")
    command = command_of(options, "evaluate")
    table = write_results(outcomes, options.output, command, options.note, *remarks)
    print(table, *(f"{remark}\n" for remark in remarks), sep="", end="")
