"""Writing that either completes or leaves the old result in place."""

import hashlib
import logging
import os
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

from asrfix.errors import AsrfixError


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def discard_scratch(path: Path) -> None:
    """Remove what killed writers of `path` left behind. The caller must hold its lock."""
    for scratch in path.parent.glob(f".{path.name}.*.partial"):
        _remove(scratch)


def identity(file: Path | int) -> object:
    """Equal for all names and descriptors of one file. None for a pipe or a device."""
    try:
        found = os.stat(file)
    except OSError:
        return None if isinstance(file, int) else file.resolve()
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _check_replaceable(path: Path) -> None:
    """Renaming over a file ignores its permissions, and so does the superuser."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise AsrfixError(f"{path}: the file is read-only; write elsewhere")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or folder, that becomes `path` if the block succeeds."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise AsrfixError(f"{path}: the folder {path.parent} does not exist; create it first")
    if not os.access(target.parent, os.W_OK):
        raise AsrfixError(f"{path}: the folder {path.parent} is read-only; write elsewhere")
    _check_replaceable(path)
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        if target.is_file():
            # A private file's replacement is private from its first byte.
            scratch.touch(0o600)
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        if target.is_dir() and scratch.is_dir():
            # A folder cannot be renamed over another, so the old one steps aside first.
            old = target.rename(scratch.with_suffix(".old"))
            scratch.rename(target)
            _remove(old)
        else:
            os.replace(scratch, target)
    finally:
        _remove(scratch)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Like `staged`, for a folder that only this process is writing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    discard_scratch(path)
    with staged(path) as scratch:
        scratch.mkdir()
        yield scratch


def set_aside(path: Path) -> None:
    """Keep a model that is about to be replaced, under the first free name such as `model.1`."""
    kept = next(k for n in count(1) if not (k := path.with_name(f"{path.name}.{n}")).exists())
    path.rename(kept)
    logging.getLogger(__name__).warning(
        "%s came from other settings or data; it is now %s", path, kept
    )


def resumable_folder(
    path: Path, inputs: Iterable[Path], settings: Iterable[object], models: str | None = None
) -> None:
    """Make a work folder, or keep it if it was begun with the same inputs and settings.

    Another one is emptied, or set aside if it has files that match `models`.
    """
    digest = hashlib.sha256(repr(list(settings)).encode())
    for file in inputs:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    stamp = path / ".inputs"
    if stamp.exists() and stamp.read_bytes() == digest.digest():
        return
    if path.exists() and not stamp.exists() and any(path.iterdir()):
        raise AsrfixError(f"{path}: holds other files; name a new folder")
    if models and any(path.glob(models)):
        set_aside(path)
    with new_folder(path) as scratch:
        (scratch / stamp.name).write_bytes(digest.digest())


def is_stream(path: Path) -> bool:
    """Pipes, devices and names for open files must be written to, never replaced."""
    return (path.exists() and not path.is_file()) or str(path.parent) in ("/dev", "/dev/fd")


@contextmanager
def text_writer(path: Path | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open `path`, or standard output for None, for text with line ends as given."""
    if path is None or is_stream(path):
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND) if path else os.dup(1)
        # A Windows console refuses mode "a", and "w" does not truncate what is already open.
        with open(descriptor, "w", encoding=encoding, newline="") as stream:
            yield stream
        return
    with staged(path) as scratch, scratch.open("w", encoding=encoding, newline="") as stream:
        yield stream
