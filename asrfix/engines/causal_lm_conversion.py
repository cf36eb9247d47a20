"""Write the English language model, which is a Llama, as int8 for CTranslate2."""

import hashlib
import json
import shutil
from pathlib import Path

# Teaches NumPy the bfloat16 that the weights are stored in.
import ml_dtypes  # noqa: F401
import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from asrfix.engines.causal_lm import NAME, TOKENISER
from asrfix.errors import AsrfixError
from asrfix.lang.zh.pinyin import Floats

_WEIGHTS_SHA256 = "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1"


def convert(base: Path, output: Path) -> None:
    with (base / "model.safetensors").open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != _WEIGHTS_SHA256:
            raise AsrfixError(f"{base}: damaged, or another model; give a copy of {NAME}")
    config, stored = (
        json.loads((base / "config.json").read_bytes()),
        load_file(base / "model.safetensors"),
    )

    def weight(*names: str) -> Floats:
        return np.concatenate([stored[f"model.{name}.weight"] for name in names]).astype(np.float32)

    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
        num_heads_kv=config["num_key_value_heads"],
    )
    decoder = spec.decoder
    decoder.scale_embeddings = False
    decoder.embeddings.weight = decoder.projection.weight = weight("embed_tokens")
    decoder.layer_norm.gamma = weight("norm")
    for number, layer in enumerate(decoder.layer):
        name, attention, ffn = f"layers.{number}", layer.self_attention, layer.ffn
        attention.layer_norm.gamma = weight(f"{name}.input_layernorm")
        attention.linear[0].weight = weight(*(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        attention.linear[1].weight = weight(f"{name}.self_attn.o_proj")
        ffn.layer_norm.gamma = weight(f"{name}.post_attention_layernorm")
        ffn.linear_0.weight = weight(f"{name}.mlp.gate_proj")
        ffn.linear_0_noact.weight = weight(f"{name}.mlp.up_proj")
        ffn.linear_1.weight = weight(f"{name}.mlp.down_proj")
    spec.register_vocabulary(list(map(str, range(config["vocab_size"]))))
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    output.mkdir()
    spec.save(str(output))
    shutil.copyfile(base / TOKENISER, output / TOKENISER)
