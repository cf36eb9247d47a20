"""What a run over several files shows on standard error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from asrfix.errors import AsrfixError, one_line

_WORTH_A_BAR = 200


def tell(message: str) -> None:
    print(f"asrfix-correct: {message}", file=sys.stderr)


class Progress:
    """A bar of lines, on a terminal only. `sizes` has None for a stream of unknown length."""

    def __init__(self, sizes: Sequence[int | None], quiet: bool) -> None:
        total, self._bar = sum(size or 0 for size in sizes), None
        if not quiet and sys.stderr.isatty() and (total >= _WORTH_A_BAR or len(sizes) > 1):
            # Slow to import.
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit="line", leave=False)

    def update(self, lines: int) -> None:
        if self._bar is not None:
            self._bar.update(lines)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


@dataclass
class Failures:
    """Among several files, one that fails is reported and does not stop the others."""

    several: bool
    count: int = 0

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except (AsrfixError, OSError) as error:
            if not self.several or isinstance(error, BrokenPipeError):
                raise
            self.count += 1
            tell(one_line(error))
