"""Stream pseudo pairs into a pair folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from asrfix.data.noise import Noiser
from asrfix.data.pairs import Pair
from asrfix.files import text_writer


def pseudo_pairs(noiser: Noiser, sentences: Iterable[str], copies: int, seed: int) -> Iterator[Pair]:
    """A line's noise depends only on the seed and its number, not on the lines around it."""
    for number, sentence in enumerate(sentences):
        rng = Random(f"{seed}/{number}")
        for _ in range(copies):
            yield Pair(noiser.noise(sentence, rng), sentence)


def write_pairs(pairs: Iterable[Pair], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with text_writer(folder / "hyp") as hypotheses, text_writer(folder / "ref") as references:
        for number, pair in enumerate(pairs):
            hypotheses.write(f"pseudo-{number:010} {pair.hypothesis}\n")
            references.write(f"pseudo-{number:010} {pair.reference}\n")
