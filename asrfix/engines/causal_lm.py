"""A pretrained causal language model, in int8 on ONNX Runtime."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from asrfix.engines.cache import converted
from asrfix.engines.onnx_encoder import open_session
from asrfix.models.hub import find_files

NAME, REVISION = "HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"
TOKENISER, DECODER = "tokenizer.json", "decoder.onnx"
FILES = ("config.json", TOKENISER, "model.safetensors")
_START = 0
# Attention over a tree costs the square of its size, and each node's logits take 200 KB.
_MOST_NODES = 256

Ids = tuple[int, ...]


def prefix_trees(sequences: Iterable[Ids]) -> Iterator[dict[Ids, int]]:
    """Number the sequences' proper prefixes, parents first, in trees of bounded size."""
    nodes: dict[Ids, int] = {}
    for ids in sorted(set(sequences)):
        prefixes = [ids[:length] for length in range(1, len(ids))]
        if nodes and len(nodes.keys() | prefixes) > _MOST_NODES:
            yield nodes
            nodes = {}
        for prefix in prefixes:
            nodes.setdefault(prefix, len(nodes))
    if nodes:
        yield nodes


class LanguageModel:
    def __init__(self, folder: Path | None, threads: int) -> None:
        given = folder and find_files(NAME, REVISION, FILES, folder)

        def build(output: Path) -> None:
            # Slow to import, and needed on first use only.
            from asrfix.engines.causal_lm_conversion import convert

            convert(given or find_files(NAME, REVISION, FILES), output)

        with converted(f"onnx{REVISION}", build) as engine:
            self._decoder = open_session(engine / DECODER, threads)
            self._tokeniser = Tokenizer.from_str((engine / TOKENISER).read_text("utf-8"))

    def gains(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The log-probability of each pair's second text, less that of its first.

        The texts are read as a prefix tree, so what several begin with is read once.
        """
        encoded = [
            [(_START, *self._tokeniser.encode(text, add_special_tokens=False).ids) for text in pair]
            for pair in pairs
        ]
        # A token is named by the prefix that it ends. Those that both texts share cancel out.
        sides = [[{ids[: n + 1] for n in range(len(ids))} for ids in pair] for pair in encoded]
        wanted = {prefix for old, new in sides for prefix in old ^ new}
        scores: dict[Ids, float] = {}
        for nodes in prefix_trees(ids for pair in encoded for ids in pair):
            if found := sorted(ids for ids in wanted - scores.keys() if ids[:-1] in nodes):
                scores.update(zip(found, self._read(nodes, found), strict=True))
        return [
            sum(scores[ids] for ids in sorted(new - old))
            - sum(scores[ids] for ids in sorted(old - new))
            for old, new in sides
        ]

    def _read(self, nodes: dict[Ids, int], wanted: list[Ids]) -> list[float]:
        """The log-probability of the last token of each of `wanted`."""
        mask = np.full((len(nodes), len(nodes)), -np.inf, np.float32)
        for prefix, node in nodes.items():
            if prefix[:-1]:
                mask[node] = mask[nodes[prefix[:-1]]]
            mask[node, node] = 0
        parents, rows = np.unique([nodes[ids[:-1]] for ids in wanted], return_inverse=True)
        inputs = {
            "tokens": np.array([prefix[-1] for prefix in nodes], np.int64),
            "positions": np.array([len(prefix) - 1 for prefix in nodes], np.float32),
            "mask": mask,
            "parents": parents.astype(np.int64),
            "wanted": np.column_stack([rows, [ids[-1] for ids in wanted]]).astype(np.int64),
        }
        scores: list[float] = self._decoder.run(None, inputs)[0].tolist()
        return scores
