"""The one exception that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

# cmd.exe takes single quotes for text.
_QUOTE = '"' if sys.platform == "win32" else "'"


class AsrfixError(Exception):
    """Bad input or set-up. The message is one line that says what to do."""


@contextmanager
def training_extra(purpose: str, extra: str = "train") -> Iterator[None]:
    """Explain a failed import of something that only an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise AsrfixError(
            f"{purpose} needs {error.name}; "
            f"run `pip install {_QUOTE}.[{extra}]{_QUOTE}` in asrfix's source folder"
        ) from error


def one_line(error: AsrfixError | OSError) -> str:
    named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
    return named or str(error)
