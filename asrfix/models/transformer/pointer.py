"""The copy mechanism: attention over the source that starts out following the cursor."""

import torch
from torch import Tensor, nn

_REACH = 4
_FIRST_PULL = 8.0
# Adam moves every weight at one pace, and these few need a faster one.
_PACE = 10.0
# What the source does not offer keeps this probability, so the decoder can still write it.
_FLOOR = 1e-6


class Pointer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.glance = nn.Linear(width, width)
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)
        self.reliance = nn.Linear(width, 1)
        self.pull = nn.Parameter(torch.zeros(2 * _REACH + 1))
        self.pull.data[_REACH] = _FIRST_PULL / _PACE
        for layer in (self.query, self.reliance):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)

    def at_cursor(self, memory: Tensor, cursors: Tensor) -> Tensor:
        """What the decoder is told of the source position that comes next."""
        seen: Tensor = self.glance(memory.take_along_dim(cursors[..., None], dim=1))
        return seen

    def point(self, hidden: Tensor, memory: Tensor, cursors: Tensor, present: Tensor) -> Tensor:
        """[line, step, source position] probabilities."""
        offsets = torch.arange(memory.shape[1], device=memory.device) - cursors[..., None]
        scores = (self.query(hidden) @ self.key(memory).mT).float() / hidden.shape[2] ** 0.5
        scores = scores + _PACE * self.pull[offsets.clamp(-_REACH, _REACH) + _REACH]
        return scores.masked_fill(~present[:, None], -torch.inf).softmax(dim=2)

    def reliance_of(self, hidden: Tensor) -> Tensor:
        """How much each step's `favour` counts."""
        weight: Tensor = 2 * self.reliance(hidden).float().sigmoid()
        return weight


def favour(copied: Tensor) -> Tensor:
    """What a copied probability adds to the decoder's own logit."""
    return (copied / _FLOOR).log1p()
