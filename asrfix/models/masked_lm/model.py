"""A pretrained BERT or RoBERTa that reads a view's tokens, and has no notion of sound."""

from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from asrfix.models.adapters import add_adapter, encoder_for_inference, load_frozen
from asrfix.models.base import IGNORED, BuildInputs, CorrectorModel
from asrfix.models.folder import ModelContents, ModelFolder
from asrfix.models.hub import find_files
from asrfix.models.masked_lm.settings import MaskedLMSettings
from asrfix.models.masked_lm.words import VOCABULARY_FILES, Words
from asrfix.models.phonetic_bert.pretrained import check_signature, read_base_config, signature
from asrfix.settings import validate
from asrfix.text.alignment import Tokens


class Encoded(NamedTuple):
    """[line, position, width] states and input vectors. Token i is at position i + 1."""

    hidden: Tensor
    vectors: Tensor


class Pieces(NamedTuple):
    """Input vectors by piece, which pieces are present, and each token's first and last."""

    vectors: Tensor
    present: Tensor
    first: Tensor
    last: Tensor

    def by_token(self, values: Tensor) -> Tensor:
        """A word is the mean of its first piece and its last, which holds any inflection."""
        first, last = (values.take_along_dim(at[..., None], 1) for at in (self.first, self.last))
        return (first + last) / 2


def _find_base(settings: MaskedLMSettings, folder: Path | None) -> Path:
    name, revision = settings.base_model, settings.revision
    config = read_base_config(find_files(name, revision, ["config.json"], folder), VOCABULARY_FILES)
    files = ["config.json", VOCABULARY_FILES[config["model_type"]], "model.safetensors"]
    return find_files(name, revision, files, folder)


class MaskedLM(CorrectorModel):
    """`tables` are saved with the model: whatever an architecture draws from its `BuildInputs`."""

    word_vectors: Tensor
    word_bias: Tensor

    def __init__(self, settings: Any, base_folder: Path, tables: dict[str, Any]) -> None:
        super().__init__()
        self.settings, self.tables = settings.pinned(base_folder), tables
        base = load_frozen(base_folder, settings.encoder_dropout)
        self.encoder, self.width = base.base_model, base.config.hidden_size
        self.lexis = Words(base_folder, base.config.model_type)
        if base.config.model_type == "bert":
            self.transform, bias = base.cls.predictions.transform, base.cls.predictions.bias
        else:
            head = base.lm_head
            self.transform, bias = nn.Sequential(head.dense, nn.GELU(), head.layer_norm), head.bias
        pieces, ids = self.encoder.embeddings.word_embeddings.weight, self.lexis.piece_ids
        self.signature = signature(pieces.numpy(), self.lexis.pieces)
        self.register_buffer("word_vectors", pieces[ids], persistent=False)
        self.register_buffer("word_bias", bias[ids], persistent=False)
        if settings.rank:
            add_adapter(self.encoder, settings.rank)
        else:
            self.encoder.requires_grad_(True)
        self.transform.requires_grad_(True)

    @classmethod
    def tables_from(cls, build_inputs: BuildInputs) -> dict[str, Any]:
        return {}

    @classmethod
    def create(cls, settings: Any, build_inputs: BuildInputs) -> Self:
        return cls(
            settings, _find_base(settings, build_inputs.base_model), cls.tables_from(build_inputs)
        )

    @classmethod
    def load(cls, folder: ModelFolder, base_model: Path | None = None) -> Self:
        settings: Any = validate(cls.settings_class, folder.config.settings, folder.path)
        base_folder = _find_base(settings, base_model)
        model = cls(settings, base_folder, folder.vocabulary["tables"])
        check_signature(model.signature, base_folder, folder)
        model.load_trained_state(folder.tensors)
        return model

    def for_inference(self, bf16: bool = False) -> Self:
        encoder_for_inference(self.encoder, bf16)
        return super().for_inference()

    def contents(self) -> ModelContents:
        halved = {name: array.astype(np.float16) for name, array in self.trained_arrays().items()}
        vocabulary = {"base_signature": self.signature, "tables": self.tables}
        return ModelContents(self.settings, halved, vocabulary)

    @property
    def plain_tokens(self) -> Sequence[str]:
        return self.lexis.words

    def embed_pieces(self, lines: Sequence[Tokens]) -> Pieces:
        cuts = list(map(self.lexis.cut, lines))
        rows = [list(chain.from_iterable(cut)) for cut in cuts]
        ends = [list(accumulate(map(len, cut))) for cut in cuts]
        return Pieces(
            self.encoder.embeddings.word_embeddings(self.padded(rows, 0)),
            self.padded([[1] * len(row) for row in rows], 0),
            self.padded([[0, *row[:-1]] for row in ends], 0),
            self.padded(ends, 1) - 1,
        )

    def read_pieces(self, pieces: Pieces, vectors: Tensor) -> Tensor:
        hidden: Tensor = self.encoder(inputs_embeds=vectors, attention_mask=pieces.present)[0]
        return hidden

    def encode(self, lines: Sequence[Tokens]) -> Encoded:
        pieces = self.embed_pieces(lines)
        hidden = self.read_pieces(pieces, pieces.vectors)
        return Encoded(pieces.by_token(hidden), pieces.by_token(pieces.vectors))

    def word_logits(self, meaning: Tensor) -> Tensor:
        """The pretrained output layer, for states that have been through `transform`."""
        return functional.linear(meaning, self.word_vectors).float() + self.word_bias

    def word_ids(self, lines: Sequence[Tokens]) -> Tensor:
        """By position, each token's place among the words, or `IGNORED`."""
        index = self.lexis.index
        return self.labels([[index.get(token, IGNORED) for token in line] for line in lines])
