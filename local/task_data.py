"""What the spelling and grammar recipes' preparation scripts share."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from asrfix.cli.main import guarded
from asrfix.errors import AsrfixError
from asrfix.files import new_folder, text_writer
from asrfix.formats.lines import open_input
from asrfix.formats.pairs import Pair, read_sentences
from asrfix.training.splits import lines_of, shuffled_without


def read_markup(path: Path) -> str:
    """The released files are not well-formed, and a few hold bytes that are not UTF-8."""
    with open_input(path) as stream:
        return stream.read().decode("utf-8-sig", "replace")


def elements(name: str, markup: str) -> Iterator[tuple[str, str]]:
    """The attributes and the content of each element."""
    found = re.finditer(rf"<{name}\b([^>]*)>(.*?)</{name}>", markup, re.DOTALL)
    return ((match[1], match[2].strip()) for match in found)


def read_all(read: Callable[[Path], Iterable[Pair]], paths: Iterable[Path]) -> list[Pair]:
    pairs = []
    for path in paths:
        if not (found := list(read(path))):
            raise AsrfixError(f"{path}: holds no pairs; see --help for the formats")
        pairs += found
    return pairs


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with text_writer(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_set(folder: Path, pairs: dict[str, Pair], truth: Iterable[str] | None = None) -> None:
    folder.mkdir(parents=True)
    for side, name in enumerate(("hyp", "ref")):
        write_lines(folder / name, (f"{key} {pair[side]}" for key, pair in pairs.items()))
    if truth is not None:
        write_lines(folder / "truth", truth)


def numbered(pairs: Iterable[Pair]) -> dict[str, Pair]:
    return {str(number): pair for number, pair in enumerate(pairs, 1)}


def write_training(
    folder: Path, pairs: list[Pair], texts: Iterable[Path], unseen: Iterable[Pair]
) -> None:
    """Write `train`, `references.txt` and `text.txt`, without any line of a dev or test set."""
    known = lines_of(unseen)
    pairs = shuffled_without(pairs, known)
    write_set(folder / "train", numbered(pairs))
    write_lines(folder / "references.txt", dict.fromkeys(pair.reference for pair in pairs))
    lines = (line for path in texts for line in read_sentences(path))
    write_lines(folder / "text.txt", (line for line in lines if line not in known))


def run(program: str, prepare: Callable[[argparse.Namespace, Path], None], *lists: str) -> int:
    parser = argparse.ArgumentParser(program)
    parser.add_argument("output", type=Path)
    for name in ("train", "dev", "test", "text", *lists):
        parser.add_argument(f"--{name}", type=Path, nargs="*", default=[])
    options = parser.parse_args()

    def work() -> None:
        with new_folder(options.output) as folder:
            prepare(options, folder)

    return guarded(program, work)
