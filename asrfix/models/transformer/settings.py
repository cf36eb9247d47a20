"""The settings of the autoregressive correctors."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveInt

from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.models.phonetic_bert.settings import AdapterSettings
from asrfix.models.sizes import Sizes
from asrfix.settings import Share


class DecoderSettings(Sizes):
    pre_norm: bool = False
    activation: Literal["relu", "gelu"] = "relu"
    beam: PositiveInt = 1


class TransformerSettings(DecoderSettings):
    vocabulary_size: PositiveInt = 40_000
    subwords: Literal["unigram", "bpe"] = "unigram"
    # None gives the encoder as many layers as the decoder.
    encoder_layers: PositiveInt | None = None
    # Whether source, target and output share one embedding matrix.
    tied: bool = True
    # The copy mechanism. The published model has none.
    pointer: bool = True


class SmallDecoderSettings(DecoderSettings):
    """The pretrained encoder does most of the work, so the decoder is small."""

    layers: PositiveInt = 2
    width: PositiveInt = 256
    feed_forward: PositiveInt = 1024
    heads: PositiveInt = 4
    pre_norm: bool = True
    dropout: Share = 0.0
    label_smoothing: Share = 0.0


class Seq2SeqSettings(MaskedLMSettings, SmallDecoderSettings):
    # The copy mechanism. The TMU system has none.
    pointer: bool = True


class BertTransformerSettings(AdapterSettings, SmallDecoderSettings):
    # Good recognisers stay closer to the sound than the weak ones in the training data. So in
    # decoding, a character pays this much for each unit of sound confusion_matrix that it lacks.
    sound: NonNegativeFloat = 0.4
