"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class AsrfixError(Exception):
    """Bad input or set-up. The message is one line that says what to do."""


@contextmanager
def training_extra(purpose: str) -> Iterator[None]:
    """Explain a failed import of something that only the `train` extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise AsrfixError(
            f"{purpose} needs {error.name}; run `pip install '.[train]'` in asrfix's source folder"
        ) from error
