"""Correct a file's lines in shards, each with a model of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import asrfix
from asrfix.cluster.jobs import Cluster, split
from asrfix.formats.splice import Correction


@dataclass(frozen=True)
class ShardedCorrector:
    """`model` holds the arguments of `asrfix.load`, and `near` is as in `Cluster.run`."""

    model: dict[str, Any]
    cluster: Cluster
    near: Path

    def correct_many(self, texts: Iterable[str]) -> list[Correction]:
        model = self.model | ({} if self.model["threads"] else {"threads": self.cluster.threads})
        shards = [(model, share) for share in split(list(texts), self.cluster.jobs)]
        results = self.cluster.run(_correct, shards, self.near, int(model["device"] == "cuda"))
        return [correction for share in results for correction in share]


def _correct(model: dict[str, Any], texts: Sequence[str]) -> list[Correction]:
    return asrfix.load(**model).correct_many(texts)
