"""Write pairs as fairseq's parallel text, with FastCorrect's durations."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from asrfix.files import text_writer
from asrfix.formats.pairs import Pair
from asrfix.training.durations import aligned

_FILES = {"source": "src", "target": "tgt", "durations": "dur"}


def write_parallel_text(pairs: Iterable[Pair], folder: Path) -> None:
    """Write train.src, train.tgt and train.dur: a pair a line, with spaces between tokens."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        streams = {
            field: stack.enter_context(text_writer(folder / f"train.{suffix}"))
            for field, suffix in _FILES.items()
        }
        for example in aligned(pairs):
            for field, stream in streams.items():
                print(*getattr(example, field), file=stream)
