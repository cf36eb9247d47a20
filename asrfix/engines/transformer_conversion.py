"""Write the plain Transformer as int8 for CTranslate2."""

from pathlib import Path

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from ctranslate2.specs.common_spec import LayerNormSpec, LinearSpec

from asrfix.models.folder import ModelFolder
from asrfix.models.transformer.positions import sinusoids
from asrfix.models.transformer.settings import TransformerSettings
from asrfix.models.transformer.symbols import END, UNKNOWN


def convert(folder: ModelFolder, settings: TransformerSettings, output: Path) -> None:
    tensors = folder.tensors

    def linear(spec: LinearSpec, *names: str) -> None:
        spec.weight = np.concatenate([tensors[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([tensors[f"{name}.bias"] for name in names])

    def norm(spec: LayerNormSpec, name: str) -> None:
        spec.gamma, spec.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def attention(spec: MultiHeadAttentionSpec, name: str, *fused: str) -> None:
        for part, sides in zip(spec.linear, [*(list(f) for f in fused), ["out"]], strict=True):
            linear(part, *(f"{name}.{side}_proj" for side in sides))
        norm(spec.layer_norm, f"{name}_layer_norm")

    spec = specs.TransformerSpec.from_config(
        (settings.encoder_layers or settings.layers, settings.layers),
        settings.heads,
        pre_norm=settings.pre_norm,
        activation=specs.Activation[settings.activation.upper()],
    )
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = sinusoids(settings.width)
        if settings.pre_norm:
            norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    readers = (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection)
    for number, reader in enumerate(readers):
        reader.weight = tensors[f"embeddings.{0 if settings.tied else number}"]
    spec.decoder.projection.bias = tensors["output_bias"]

    # The engine's tokens are the symbols' numbers, so no text can pass for a marker.
    numbers = list(map(str, range(len(tensors["output_bias"]))))
    spec.register_source_vocabulary(numbers)
    spec.register_target_vocabulary(numbers)
    spec.config.unk_token, spec.config.add_source_eos = str(UNKNOWN), True
    spec.config.bos_token = spec.config.eos_token = spec.config.decoder_start_token = str(END)
    spec.validate()
    spec.optimize(quantization="int8")
    output.mkdir()
    spec.save(str(output))
