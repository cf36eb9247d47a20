"""Load a pretrained masked language model, and choose what of it is trained."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners import lora
from torch import nn
from transformers import AutoModelForMaskedLM
from transformers.utils import logging


def load_frozen(folder: Path, dropout: float = 0.0) -> Any:
    # The checkpoint's unused pooler would otherwise be reported at length.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    base = AutoModelForMaskedLM.from_pretrained(
        folder,
        use_safetensors=True,
        trust_remote_code=False,
        # On short lines and a CPU, plain attention trains 40% faster than the fused kernel.
        attn_implementation="eager",
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    return base.requires_grad_(False)


def add_adapter(encoder: nn.Module, rank: int) -> None:
    targets = ["query", "key", "value", "dense"]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), encoder)
    for module in encoder.modules():
        if hasattr(module, "cast_input_dtype_enabled"):
            # Autocast picks the precision; casting to the adapter's and back only wastes time.
            module.cast_input_dtype_enabled = False  # type: ignore[assignment]


def encoder_for_inference(encoder: nn.Module, bf16: bool) -> None:
    """Fold any adapter into its weights, for speed. The model can then no longer be trained."""
    for module in encoder.modules():
        if isinstance(module, lora.Linear):
            module.merge()
        elif bf16 and isinstance(module, nn.Linear):
            # A layer comes after the adapter that holds it, so it has been merged.
            module.to(torch.bfloat16)
    if bf16:
        halved = torch.autocast(next(encoder.parameters()).device.type, torch.bfloat16)
        encoder.forward = halved(encoder.forward)
