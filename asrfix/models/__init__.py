"""The architectures. Each is imported only when asked for, since it needs PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING

from asrfix.errors import training_extra

if TYPE_CHECKING:
    from asrfix.models.base import CorrectorModel

ARCHITECTURES = {
    "bert_fastcorrect": ("asrfix.models.phonetic_bert.model", "BertFastCorrect"),
    "fastcorrect": ("asrfix.models.fastcorrect", "FastCorrect"),
    "bert_transformer": ("asrfix.models.transformer.on_bert", "BertTransformer"),
    "transformer": ("asrfix.models.transformer.from_scratch", "Transformer"),
    "editor": ("asrfix.models.editor.model", "Editor"),
    "seq2seq": ("asrfix.models.transformer.seq2seq", "Seq2Seq"),
    "s2a": ("asrfix.models.baselines.s2a", "S2A"),
    "felix": ("asrfix.models.baselines.felix", "Felix"),
    "levenshtein": ("asrfix.models.baselines.levenshtein", "Levenshtein"),
    "bert_speller": ("asrfix.models.baselines.bert", "BertSpeller"),
    "soft_masked_bert": ("asrfix.models.baselines.soft_masked", "SoftMaskedBert"),
    "faspell": ("asrfix.models.baselines.faspell", "FASPell"),
    "spell_gcn": ("asrfix.models.baselines.spell_gcn", "SpellGCN"),
}
# A pretrained language model, of which only the rescorer is fitted.
CAUSAL_LM = "causal_lm"
AUTOREGRESSIVE = ("bert_transformer", "transformer", "seq2seq", "s2a")
# The others read Chinese only.
ANY_LANGUAGE = ("fastcorrect", "transformer", "editor", "seq2seq", "s2a")


def model_class(architecture: str) -> type["CorrectorModel"]:
    module, name = ARCHITECTURES[architecture]
    with training_extra(f"the {architecture} architecture"):
        found: type[CorrectorModel] = getattr(import_module(module), name)
    return found
