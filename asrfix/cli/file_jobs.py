"""Which files `asrfix-correct` reads, and where each result goes."""

import argparse
import os
import re
from collections.abc import Iterator, Sequence
from glob import glob
from pathlib import Path, PurePath
from typing import NamedTuple

from asrfix.errors import AsrfixError
from asrfix.files import identity, is_stream
from asrfix.formats.blocks import Input
from asrfix.formats.decode_folder import is_decode_folder, result_files
from asrfix.formats.lines import name_of
from asrfix.formats.readers import implied_format

# The options that name files to write beside the text. Any other path is an input.
REPORTS = ("edits", "suggestions")
_STDIN, _STDOUT = 0, 1


class Job(NamedTuple):
    """None is a standard stream. `name` tells a file from the others of a run, if there are any."""

    source: Path | None
    target: Path | None
    name: str = ""


def plan_jobs(options: argparse.Namespace) -> list[Job]:
    names = options.inputs or ["-"]
    target = None if options.output == "-" else Path(options.output)
    sources = [path for name in names for path in _expanded(name, options)]
    is_expanded = sources != [None if name == "-" else Path(name) for name in names]
    if options.decode_dir:
        jobs = [_decode_folder_job(options.decode_dir, sources, target)]
    elif sources[1:] or (
        target and (is_expanded or target.is_dir() or options.output.endswith(("/", os.sep)))
    ):
        if not target and not options.diff:
            raise AsrfixError("several inputs need -o FOLDER")
        jobs = _into_folder(sources, target)
    else:
        jobs = [Job(sources[0], target)]
    _check_outputs(jobs, options)
    return jobs


def _reports(options: argparse.Namespace) -> dict[str, Path]:
    return {f"--{name}": path for name in REPORTS if (path := getattr(options, name))}


def _other_inputs(options: argparse.Namespace) -> Iterator[Path]:
    for name, value in vars(options).items():
        if name not in (*REPORTS, "decode_dir"):
            values = value if isinstance(value, list) else [value]
            yield from (path for path in values if isinstance(path, Path))


def _expanded(name: str, options: argparse.Namespace) -> Sequence[Path | None]:
    if name == "-":
        return [None]
    if (path := Path(name)).is_dir():
        if options.decode_dir or options.format == "espnet" or is_decode_folder(path):
            return [path]
        found, missing = _transcripts_in(path, options), "holds no transcripts of a known format"
    elif os.path.lexists(name) or not set("*?[") & set(name):
        return [path]
    else:
        found, missing = map(Path, glob(name, recursive=True)), "no file matches"
    # A term list or an earlier run's edits may lie among the transcripts.
    others = set(map(identity, [*_other_inputs(options), *_reports(options).values()]))
    if not (files := sorted(p for p in found if p.is_file() and identity(p) not in others)):
        raise AsrfixError(f"{name}: {missing}")
    return files


def _transcripts_in(folder: Path, options: argparse.Namespace) -> Iterator[Path]:
    """Hidden files are left out, and so are earlier results in a subfolder."""
    results = Path(options.output).resolve()
    for name in glob("**", root_dir=folder, recursive=True):
        path = folder / name
        is_result = results in path.resolve().parents and folder.resolve() in results.parents
        if (implied_format(Input(path)) if path.suffix else options.format) and not is_result:
            yield path


def _decode_folder_job(folder: Path, sources: list[Path | None], target: Path | None) -> Job:
    if target or sources[1:] or not ((source := sources[0]) and source.is_dir()):
        raise AsrfixError("--decode-dir takes one decode folder as INPUT, and replaces -o")
    if (folder / "logdir").exists() or folder.resolve() == source.resolve():
        raise AsrfixError(f"{folder}: holds a recogniser's own results; name a new folder")
    return Job(source, folder / "text")


def distinct_names(paths: Sequence[PurePath]) -> list[str]:
    """Each absolute path from the folder that all share, or from its drive if there is none."""
    for top in paths[0].parents:
        if all(top in path.parents for path in paths):
            return [path.relative_to(top).as_posix() for path in paths]
    return ["/".join([*re.findall(r"[^:\\/?]+", path.drive), *path.parts[1:]]) for path in paths]


def _into_folder(sources: list[Path | None], folder: Path | None) -> list[Job]:
    if not all(sources) or (folder and folder.exists() and not folder.is_dir()):
        raise AsrfixError("several inputs must be files, and -o a folder")
    paths = {Path(os.path.abspath(path)): path for path in sources if path}
    return [
        Job(path, folder and folder / name, name if len(paths) > 1 else "")
        for path, name in zip(paths.values(), distinct_names(list(paths)), strict=True)
    ]


def _check_outputs(jobs: Sequence[Job], options: argparse.Namespace) -> None:
    """A result may replace its own source. Nothing else that the run reads or writes may go."""
    texts = {identity(job.source or _STDIN): f"the input {name_of(job.source)}" for job in jobs}
    folders = [job.source for job in jobs if job.source and job.source.is_dir()]
    files = [*_other_inputs(options), *(file for each in folders for file in result_files(each))]
    taken = {identity(file): f"the input {file}" for file in files}
    outputs: list[tuple[str, Path | int, object]] = [
        ("-o", job.target, identity(job.source or _STDIN)) for job in jobs if job.target
    ]
    outputs += [(option, path, None) for option, path in _reports(options).items()]
    if options.diff or not jobs[0].target:
        outputs.append(("standard output", _STDOUT, None))
    for option, file, own_source in outputs:
        if not (key := identity(file)) or (isinstance(file, Path) and is_stream(file)):
            continue
        if lost := taken.get(key) or (key != own_source and texts.get(key)):
            raise AsrfixError(f"{option} would overwrite {lost}; name another file")
        taken[key] = f"the output of {option}"
