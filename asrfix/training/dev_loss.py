"""A model's loss on the dev sets."""

from random import Random

import torch

from asrfix.models.base import CorrectorModel
from asrfix.models.batching import token_batches
from asrfix.models.examples import Example, cut
from asrfix.text.view import tokenise
from asrfix.training.config import TrainConfig
from asrfix.training.validation import DevSets


@torch.no_grad()
def dev_loss(model: CorrectorModel, sets: DevSets, config: TrainConfig) -> float:
    """For each token, with nothing masked."""
    rng, rows = Random(0), []
    for item in (item for items in sets.values() for item in items):
        source, target = (model.units(tokenise(t)) for t in (item.hypothesis, item.reference))
        rows += [model.row(e, rng) for e in cut(Example.of(source, target), config.longest_line)]
    total = sum(float(model(batch)) for batch in token_batches(rows, config.batch_tokens))
    return total / sum(map(len, rows))
