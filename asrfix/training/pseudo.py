"""Stream pseudo pairs, from one process or several."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from asrfix.cluster.jobs import Cluster
from asrfix.files import text_writer
from asrfix.formats.pairs import Pair, read_sentences
from asrfix.lang import language
from asrfix.lang.base import Noiser
from asrfix.lang.noise_profile import NoiseProfile

_BLOCK_LINES = 1000


def noised_blocks(
    noiser: Noiser, lines: Iterable[str], copies: int, seed: int, shard: tuple[int, int] = (0, 1)
) -> Iterator[list[Pair]]:
    """`shard` is (which, of how many). A block has its own seed, so it is the same in any."""
    remaining = iter(lines)
    blocks = enumerate(iter(lambda: list(islice(remaining, _BLOCK_LINES)), []))
    for number, block in islice(blocks, shard[0], None, shard[1]):
        rng = Random(f"{seed}/{number}")
        rows = zip(block, *[noiser.noise(block, rng) for _ in range(copies)], strict=True)
        yield [Pair(written, meant) for meant, *noised in rows for written in noised]


@dataclass(frozen=True)
class Noising:
    """`paths` are clean text files, or None for standard input."""

    paths: Sequence[Path | None]
    format_name: str
    profile: NoiseProfile
    copies: int
    seed: int
    lang: str

    def blocks(self, shard: int = 0, shards: int = 1) -> Iterator[list[Pair]]:
        lines = (line for path in self.paths for line in read_sentences(path, self.format_name))
        return noised_blocks(
            language(self.lang).noiser(self.profile), lines, self.copies, self.seed, (shard, shards)
        )

    def pairs(self, cluster: Cluster, near: Path) -> Iterator[Pair]:
        """Shards take turns at the blocks, and leave them in a scratch folder beside `near`."""
        if not cluster.is_spread:
            yield from (pair for block in self.blocks() for pair in block)
            return
        near.resolve().parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(".partial", f".{near.name}.", near.resolve().parent)
        with scratch, ExitStack() as stack:
            parts = [Path(scratch.name, str(i)) for i in range(cluster.jobs)]
            cluster.run(self._write_shard, [(p, i, len(parts)) for i, p in enumerate(parts)], near)
            for stream in cycle([stack.enter_context(part.open("rb")) for part in parts]):
                if not (block := stream.readline()):
                    return
                yield from map(Pair._make, json.loads(block))

    def _write_shard(self, path: Path, shard: int, shards: int) -> None:
        with text_writer(path) as stream:
            for block in self.blocks(shard, shards):
                print(json.dumps(block, ensure_ascii=False), file=stream)


def write_pairs(pairs: Iterable[Pair], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with text_writer(folder / "hyp") as hypotheses, text_writer(folder / "ref") as references:
        for number, pair in enumerate(pairs):
            hypotheses.write(f"pseudo-{number:010} {pair.hypothesis}\n")
            references.write(f"pseudo-{number:010} {pair.reference}\n")
