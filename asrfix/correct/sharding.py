"""Correct a file's lines in shards, each with a model of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import asrfix
from asrfix.cluster.jobs import Cluster, split
from asrfix.formats.nbest import NBest
from asrfix.formats.splice import Correction

Document = Sequence[str | NBest]


@dataclass(frozen=True)
class ShardedCorrector:
    """`model` holds the arguments of `asrfix.load`, and `near` is as in `Cluster.run`."""

    model: dict[str, Any]
    cluster: Cluster
    near: Path

    def correct_documents(
        self, documents: Sequence[Document], context: bool, **options: Any
    ) -> list[Correction]:
        """With `context` a document stays in one shard. Otherwise only the order matters."""
        model = self.model | ({} if self.model["threads"] else {"threads": self.cluster.threads})
        if not context:
            documents = split([line for lines in documents for line in lines], self.cluster.jobs)
        shards = [
            (model, share, options | {"context": context})
            for share in split(documents, self.cluster.jobs)
        ]
        results = self.cluster.run(_correct, shards, self.near, int(model["device"] == "cuda"))
        return [correction for share in results for correction in share]


def _correct(
    model: dict[str, Any], documents: Sequence[Document], options: dict[str, Any]
) -> list[Correction]:
    corrector = asrfix.load(**model)
    return [each for lines in documents for each in corrector.correct_many(lines, **options)]
