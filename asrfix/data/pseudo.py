"""Stream pseudo pairs into a pair folder."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

from asrfix.data.noise import Noiser
from asrfix.data.pairs import Pair
from asrfix.files import text_writer

_BLOCK_LINES = 1000


def pseudo_pairs(
    noiser: Noiser, sentences: Iterable[str], copies: int, seed: int
) -> Iterator[Pair]:
    """Each block has a seed of its own, so its noise does not depend on what came before."""
    remaining = iter(sentences)
    for number in count():
        if not (block := list(islice(remaining, _BLOCK_LINES))):
            return
        rng = Random(f"{seed}/{number}")
        noisings = [noiser.noise(block, rng) for _ in range(copies)]
        for sentence, *noised in zip(block, *noisings, strict=True):
            yield from (Pair(hypothesis, sentence) for hypothesis in noised)


def write_pairs(pairs: Iterable[Pair], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with text_writer(folder / "hyp") as hypotheses, text_writer(folder / "ref") as references:
        for number, pair in enumerate(pairs):
            hypotheses.write(f"pseudo-{number:010} {pair.hypothesis}\n")
            references.write(f"pseudo-{number:010} {pair.reference}\n")
