"""Correct a speech recogniser's text. All but the edited characters come back unchanged."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from asrfix.cli.diff import diff_line, wants_colour
from asrfix.cli.file_jobs import Job, plan_jobs
from asrfix.cli.inputs import add_input_options
from asrfix.cli.options import (
    add_cluster_options,
    add_evidence_options,
    add_llm_options,
    add_model_options,
    corrector_of,
    llm_of,
    positive,
)
from asrfix.cli.progress import Failures, Progress, tell
from asrfix.cli.summary import Summary
from asrfix.correct.corrector import Corrector
from asrfix.correct.files import Corrected, FileCorrector
from asrfix.correct.llm import Llm
from asrfix.correct.streaming import chunks
from asrfix.errors import AsrfixError
from asrfix.files import is_stream, text_writer
from asrfix.formats.blocks import Block, Input, Transcript
from asrfix.formats.edit_files import SavedEdits, edit_line
from asrfix.formats.lines import check_encoding, name_of
from asrfix.formats.other_transcripts import read_other
from asrfix.formats.readers import format_of, read_blocks
from asrfix.formats.references import reference_texts
from asrfix.formats.splice import Edit, Suggestion
from asrfix.lang import DEFAULT_LANGUAGE

_LINE_BY_LINE = ("text", "kaldi", "jsonl", "trn")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="files, patterns, folders or an ESPnet decode folder (default: standard input)",
    )
    add(
        "-o",
        "--output",
        default="-",
        help="a file, or a folder for several (default: standard output)",
    )
    add_input_options(parser)
    add_evidence_options(parser)
    add(
        "--drop-hallucinations",
        action="store_true",
        help="remove loops, repeated lines and invented credits (default: only report them)",
    )
    add("--script", choices=("simplified", "traditional"), help="write all Chinese in one script")
    add("--nbest", type=positive, metavar="N", help="use at most N candidates of each list")
    for name, better in (("scores", "higher"), ("costs", "lower")):
        about = f"a table for --format nbest, where {better} is better; repeatable"
        add(f"--{name}", type=Path, action="append", default=[], metavar="FILE", help=about)
    add_llm_options(parser)
    add("--edits", type=Path, metavar="FILE", help="write each edit there, as JSON Lines")
    add(
        "--suggestions",
        type=Path,
        metavar="FILE",
        help="write each place that may be wrong but was not changed, as JSON Lines",
    )
    add("--apply", type=Path, metavar="EDITS", help="make the edits in this file, with no model")
    add("--diff", action="store_true", help="print the changed lines, in place of the text")
    add("--decode-dir", type=Path, metavar="DIR", help="write a folder for asr.sh to score")
    add_model_options(parser)
    add_cluster_options(parser)


@dataclass
class _Run:
    options: argparse.Namespace
    saved: SavedEdits | None
    also: dict[str, list[Transcript]]
    llm: Llm | None

    @cached_property
    def corrector(self) -> FileCorrector:
        options = self.options
        near = options.decode_dir or Path("corrected" if options.output == "-" else options.output)
        references = reference_texts(options.reference)
        return FileCorrector(
            corrector_of(options, near),
            options.context,
            options.nbest,
            options.script,
            also=self.also,
            llm=self.llm,
            references=references,
            drop_hallucinations=options.drop_hallucinations,
        )

    @property
    def lang(self) -> str | None:
        if self.saved:
            return None
        if isinstance(loaded := self.corrector.corrector, Corrector):
            return loaded.lang
        # Only the shards load a model.
        return self.options.lang or (None if self.options.model else DEFAULT_LANGUAGE)

    def source(self, job: Job) -> Input:
        options = self.options
        # Edits of plain lines hold for them, even in a file that looks like icefall's results.
        is_plain = self.saved and self.saved.are_of_plain_lines(job.name)
        is_text = is_plain and job.source and job.source.suffix.lower() == ".txt"
        source = Input(
            job.source,
            options.format or ("text" if is_text else None),
            options.field,
            options.encoding,
            False,
            options.scores,
            options.costs,
        )
        if (options.scores or options.costs) and format_of(source) != "nbest":
            raise AsrfixError("--scores and --costs go with --format nbest")
        return source

    def check(self, job: Job) -> int | None:
        """Reading is quick, and a bad line should be found before any output. Count the lines."""
        if job.source is None or job.source.is_fifo() or job.source.is_char_device():
            return None
        return sum(len(block.transcripts) for block in read_blocks(self.source(job)))

    def batches(self, job: Job) -> Iterator[list[Corrected]]:
        blocks = read_blocks(source := self.source(job))
        if self.saved:
            batches = _applied(self.saved, blocks, job.name)
            # A late edit may not fit, and what was printed cannot be taken back.
            outputs = filter(None, (job.target, self.options.edits))
            printed = self.options.diff or not job.target or any(map(is_stream, outputs))
            return iter(list(batches)) if printed else batches
        live = not (job.source and job.source.is_file()) and format_of(source) in _LINE_BY_LINE
        return self.corrector.correct(blocks, live)

    def write(
        self, job: Job, edits: IO[str] | None, suggestions: IO[str] | None, progress: Progress
    ) -> Summary:
        options, batches, colour = self.options, self.batches(job), wants_colour()
        summary, name = Summary(self.lang), name_of(job.source)
        if job.target and job.target != Path(options.output):
            job.target.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            wanted = job.target or not options.diff
            output = (
                stack.enter_context(text_writer(job.target, options.encoding)) if wanted else None
            )
            diff = stack.enter_context(text_writer(None)) if options.diff else None
            for batch in batches:
                rows = [row for corrected in batch for row in _by_transcript(corrected)]
                _send(output, (each.block.rewritten(each.edits) for each in batch))
                _send(edits, (edit_line(t, e, job.name) for t, its, _ in rows for e in its))
                _send(suggestions, (edit_line(t, s, job.name) for t, _, its in rows for s in its))
                _send(diff, (diff_line(name, t, its, colour) for t, its, _ in rows if its))
                for row in rows:
                    summary.count(name, *row)
                progress.update(len(rows))
        return summary


def _by_transcript(each: Corrected) -> Iterator[tuple[Transcript, list[Edit], list[Suggestion]]]:
    suggestions = each.suggestions or [[]] * len(each.edits)
    return zip(each.block.transcripts, each.edits, suggestions, strict=True)


def _applied(saved: SavedEdits, blocks: Iterable[Block], name: str) -> Iterator[list[Corrected]]:
    for chunk in chunks(blocks):
        yield [Corrected(*saved.take_block(block, name)) for block in chunk]
    saved.check_used(name)


def _send(stream: IO[str] | None, texts: Iterable[str]) -> None:
    if stream:
        try:
            stream.write("".join(texts))
        except UnicodeEncodeError as error:
            lacking = error.object[error.start]
            raise AsrfixError(
                f"{error.encoding} cannot hold {lacking!r}; convert the input to UTF-8"
            ) from error
        stream.flush()


@contextmanager
def _held_back(stream: IO[str] | None, several: bool) -> Iterator[IO[str] | None]:
    """A file that fails must leave no lines in a report that it shares with others."""
    if not (stream and several):
        yield stream
        return
    with SpooledTemporaryFile(10**7, "w+", encoding="utf-8", newline="") as held:
        yield held
        held.seek(0)
        stream.writelines(held)


def _also(options: argparse.Namespace, job: Job) -> dict[str, list[Transcript]]:
    if (options.also or options.llm) and (options.apply or options.nj > 1 or options.slurm):
        raise AsrfixError("--also and --llm cannot go with --apply, --nj or --slurm")
    first = Input(job.source, options.format, options.field, options.encoding)
    return {str(path): read_other(path, first) for path in options.also}


def run(options: argparse.Namespace) -> None:
    if options.apply and options.suggestions:
        raise AsrfixError("--apply runs no model, so it has no --suggestions")
    options.encoding, jobs = check_encoding(options.encoding), plan_jobs(options)
    work = _Run(
        options,
        SavedEdits(options.apply) if options.apply else None,
        _also(options, jobs[0]),
        llm_of(options),
    )
    failures = Failures(several=len(jobs) > 1)
    sizes = {}
    for job in jobs:
        with failures.noted():
            sizes[job] = work.check(job)
    if sizes and not work.saved:
        # A model that cannot load is no fault of any one file.
        _ = work.corrector
    # A bar would garble text that goes to the same terminal.
    quiet = options.diff or (
        options.output == "-" and not options.decode_dir and sys.stdout.isatty()
    )
    summary = Summary(work.lang if sizes else None)
    with ExitStack() as stack:
        edits, suggestions = (
            path and stack.enter_context(text_writer(path))
            for path in (options.edits, options.suggestions)
        )
        progress = stack.enter_context(Progress(list(sizes.values()), quiet))
        for job in sizes:
            with (
                failures.noted(),
                _held_back(edits, failures.several) as its_edits,
                _held_back(suggestions, failures.several) as its_suggestions,
            ):
                summary.add(work.write(job, its_edits, its_suggestions, progress))
    if work.saved and not failures.count:
        work.saved.check_used()
    for line in summary.report():
        tell(line)
    if work.llm and (losses := work.llm.losses()):
        tell(losses)
    if failures.count:
        raise AsrfixError(f"{failures.count} of {len(jobs)} files failed; the others are done")
