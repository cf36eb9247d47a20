"""Which files `asrfix-correct` reads, and where each result goes."""

import argparse
import os
from glob import glob
from pathlib import Path
from typing import NamedTuple

from asrfix.errors import AsrfixError


class Job(NamedTuple):
    """None is a standard stream. `name` tells a file from the others of a run, if there are any."""

    source: Path | None
    target: Path | None
    name: str = ""


def _expanded(name: str) -> list[Path | None]:
    if name == "-":
        return [None]
    if os.path.lexists(name) or not set("*?[") & set(name):
        return [Path(name)]
    if not (found := sorted(filter(os.path.isfile, glob(name, recursive=True)))):
        raise AsrfixError(f"{name}: no file matches")
    return list(map(Path, found))


def _decode_folder_job(folder: Path, sources: list[Path | None], target: Path | None) -> Job:
    if target or sources[1:] or not ((source := sources[0]) and source.is_dir()):
        raise AsrfixError("--decode-dir takes one decode folder as INPUT, and replaces -o")
    if (folder / "logdir").exists() or folder.resolve() == source.resolve():
        raise AsrfixError(f"{folder}: holds a recogniser's own results; name a new folder")
    return Job(source, folder / "text")


def _into_folder(sources: list[Path | None], folder: Path | None) -> list[Job]:
    """Files keep their names, and the subfolders that tell them apart."""
    if not all(sources) or (folder and folder.exists() and not folder.is_dir()):
        raise AsrfixError("several inputs must be files, and -o a folder")
    paths = {Path(os.path.abspath(path)): path for path in sources if path}
    top = os.path.commonpath([path.parent for path in paths])
    names = {path: whole.relative_to(top) for whole, path in paths.items()}
    several = len(names) > 1
    return [Job(path, folder and folder / n, n.as_posix() * several) for path, n in names.items()]


def plan_jobs(options: argparse.Namespace) -> list[Job]:
    sources = [path for name in options.inputs or ["-"] for path in _expanded(name)]
    target = None if options.output == "-" else Path(options.output)
    is_pattern = [str(path or "-") for path in sources] != [
        str(Path(n)) for n in options.inputs or "-"
    ]
    if options.decode_dir:
        jobs = [_decode_folder_job(options.decode_dir, sources, target)]
    elif sources[1:] or (
        target and (is_pattern or target.is_dir() or options.output.endswith("/"))
    ):
        if not target and not options.diff:
            raise AsrfixError("several inputs need -o FOLDER")
        jobs = _into_folder(sources, target)
    else:
        jobs = [Job(sources[0], target)]
    texts = {path.resolve() for job in jobs for path in job[:2] if isinstance(path, Path)}
    given = {path.resolve() for path in (*options.terms, options.apply) if path}
    if options.edits and options.edits.resolve() in texts | given:
        raise AsrfixError(f"{options.edits}: --edits would overwrite the text; name another file")
    return jobs
