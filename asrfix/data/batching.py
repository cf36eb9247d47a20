"""Batches that hold a number of tokens rather than a number of lines."""

from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Row = TypeVar("Row", bound=Sized)


def token_batches(rows: Iterable[Row], tokens: int) -> Iterator[list[Row]]:
    """Group rows of like length into batches of at most `tokens`, padding included.

    A row longer than that forms a batch alone.
    """
    batch: list[Row] = []
    for row in sorted(rows, key=len):
        if batch and len(row) * (len(batch) + 1) > tokens:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
