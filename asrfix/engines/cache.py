"""Models converted for the fast engine, kept between runs."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from asrfix.errors import AsrfixError
from asrfix.files import discard_scratch, staged

# Raise this when a conversion writes something else, so that old cache entries go unused.
_LAYOUT = 5


def cache_folder() -> Path:
    return Path(os.environ.get("ASRFIX_CACHE") or user_cache_path("asrfix"))


@contextmanager
def converted(digest: str, convert: Callable[[Path], None]) -> Iterator[Path]:
    """Yield the converted model's folder, to load. The first caller builds it while others wait."""
    entry = cache_folder() / f"int8-{_LAYOUT}-{digest[:16]}"
    if not entry.is_dir():
        _build(entry, convert)
    try:
        yield entry
    # ONNX Runtime's errors have no narrower class in common.
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise AsrfixError(
            f"{entry}: cannot load the converted model ({cause}); delete that folder and run again"
        ) from error


def _build(entry: Path, convert: Callable[[Path], None]) -> None:
    # Slow to import, and needed on first use only.
    from filelock import FileLock

    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            if not entry.is_dir():
                discard_scratch(entry)
                with staged(entry) as scratch:
                    convert(scratch)
    except OSError as error:
        raise AsrfixError(
            f"{entry.parent}: cannot write the cache ({error.strerror}); "
            "point ASRFIX_CACHE elsewhere"
        ) from error
