"""The shape of a Transformer."""

from typing import Self

from pydantic import PositiveInt, model_validator

from asrfix.settings import Settings, Share


class Sizes(Settings):
    """The defaults are the published ones."""

    layers: PositiveInt = 6
    width: PositiveInt = 512
    feed_forward: PositiveInt = 2048
    heads: PositiveInt = 8
    dropout: Share = 0.3
    label_smoothing: Share = 0.1

    @model_validator(mode="after")
    def _check_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the number of heads")
        return self
