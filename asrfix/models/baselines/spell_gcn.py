"""SpellGCN: graphs of sound and shape reshape the output vectors of a BERT speller."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from asrfix.lang.zh.confusion_sets import Alikes
from asrfix.models.base import BuildInputs
from asrfix.models.baselines.speller import Speller
from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.text.alignment import Tokens

_LAYERS, _TEMPERATURE = 2, 3.0


def _adjacency(alikes: Alikes, nodes: dict[str, int]) -> Tensor:
    """With self-loops, and symmetrically normalised."""
    links = torch.eye(len(nodes))
    for character, i in nodes.items():
        links[i, [nodes[c] for c in alikes.get(character, "") if c in nodes]] = 1
    links = links.maximum(links.T)
    scale = links.sum(dim=1).rsqrt()
    return scale[:, None] * links * scale


class SpellGCN(Speller):
    settings_class = MaskedLMSettings
    node_ids: Tensor
    graphs: Tensor

    def __init__(self, settings: MaskedLMSettings, base: Path, tables: dict[str, Any]) -> None:
        super().__init__(settings, base, tables)
        index = self.lexis.index
        listed = sorted({c for alikes in tables.values() for c in alikes if c in index})
        nodes = {character: i for i, character in enumerate(listed)}
        graphs = torch.stack([_adjacency(alikes, nodes) for alikes in tables.values()])
        self.register_buffer("graphs", graphs, persistent=False)
        self.register_buffer("node_ids", torch.tensor([index[c] for c in listed]), persistent=False)
        # At zero, the model starts as the pretrained one.
        self.weights = nn.Parameter(torch.zeros(_LAYERS, len(tables), self.width, self.width))
        self.attention = nn.Parameter(torch.zeros(self.width))
        self._settled: Tensor | None = None

    @classmethod
    def tables_from(cls, build_inputs: BuildInputs) -> dict[str, Any]:
        return build_inputs.confusion_tables("SpellGCN")

    def _output_vectors(self) -> Tensor:
        total = self.word_vectors[self.node_ids]
        for weights in self.weights:
            by_graph = (self.graphs @ total @ weights).float()
            shares = (by_graph @ self.attention / _TEMPERATURE).softmax(dim=0)
            total = total + (shares[..., None] * by_graph).sum(dim=0)
        return self.word_vectors.index_copy(0, self.node_ids, total)

    def for_inference(self, bf16: bool = False) -> Self:
        with torch.no_grad():
            self._settled = self._output_vectors()
        return super().for_inference(bf16)

    def predict(self, lines: Sequence[Tokens]) -> tuple[Tensor, None]:
        vectors = self._output_vectors() if self._settled is None else self._settled
        meaning = self.transform(self.encode(lines).hidden)
        return functional.linear(meaning, vectors).float() + self.word_bias, None
