"""Writing that either completes or leaves the old result in place."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from asrfix.errors import AsrfixError


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a scratch path, for a file or folder, that becomes `path` if the block succeeds."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise AsrfixError(f"{path}: cannot write, the folder {path.parent} does not exist")
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        if target.is_dir() and scratch.is_dir():
            # A folder cannot be renamed over another, so the old one steps aside first.
            old = target.rename(scratch.with_suffix(".old"))
            scratch.rename(target)
            shutil.rmtree(old)
        else:
            os.replace(scratch, target)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


@contextmanager
def text_writer(path: Path | None) -> Iterator[TextIO]:
    """Open `path`, or standard output for None, for UTF-8 text with line ends as given."""
    if path is None or (path.exists() and not path.is_file()):
        # Pipes and devices must be written to, never replaced.
        with open(path or os.dup(1), "w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    with staged(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream
