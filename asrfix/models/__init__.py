"""The architectures. Each is imported only when asked for, since it needs PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING

from asrfix.errors import training_extra

if TYPE_CHECKING:
    from asrfix.models.base import CorrectorModel

ARCHITECTURES = {
    "bert_fastcorrect": ("asrfix.models.bert_fastcorrect", "BertFastCorrect"),
    "fastcorrect": ("asrfix.models.fastcorrect", "FastCorrect"),
    "bert_transformer": ("asrfix.models.bert_transformer", "BertTransformer"),
    "transformer": ("asrfix.models.transformer", "Transformer"),
}
AUTOREGRESSIVE = ("bert_transformer", "transformer")


def model_class(architecture: str) -> type["CorrectorModel"]:
    module, name = ARCHITECTURES[architecture]
    with training_extra(f"the {architecture} architecture"):
        found: type[CorrectorModel] = getattr(import_module(module), name)
    return found
