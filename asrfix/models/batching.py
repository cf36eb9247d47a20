"""Batches that hold a number of tokens rather than a number of lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized


def token_batches[Row: Sized](rows: Iterable[Row], tokens: int) -> Iterator[list[Row]]:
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


def in_batches[Row: Sized, Result](
    work: Callable[[Sequence[Row]], Iterable[Result]], rows: Sequence[Row], tokens: int = 1024
) -> list[Result]:
    """Give `work` the rows by the batch, and return its results in the rows' own order."""
    results: dict[int, Result] = {}
    for batch in token_batches(rows, tokens):
        results.update(zip(map(id, batch), work(batch), strict=True))
    return [results[id(row)] for row in rows]
