"""Turn a fairseq Transformer into a model folder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from asrfix.errors import AsrfixError
from asrfix.fairseq.checkpoint import Checkpoint, read_checkpoint
from asrfix.fairseq.dictionary import find_dictionaries, read_dictionary
from asrfix.files import staged
from asrfix.lang.zh.pinyin import Floats
from asrfix.models.folder import CARD, check_replaceable, write_folder
from asrfix.models.rewrites import SPACE
from asrfix.models.transformer.from_scratch import Transformer
from asrfix.models.transformer.pieces import Pieces
from asrfix.models.transformer.settings import TransformerSettings
from asrfix.models.transformer.symbols import PADDING
from asrfix.settings import validate
from asrfix.text.script import HAN_RUN

# Options that change what the model computes, and that are not built here.
_UNSUPPORTED = (
    *("encoder_learned_pos", "decoder_learned_pos", "no_token_positional_embeddings"),
    *("layernorm_embedding", "no_scale_embedding", "adaptive_input", "adaptive_softmax_cutoff"),
    *("no_cross_attention", "cross_self_attention", "no_decoder_final_norm"),
)
_EMBEDDINGS = ("encoder.embed_tokens", "decoder.embed_tokens", "decoder.output_projection")
_BOOKKEEPING = (".version", "._float_tensor")
# The logit of a symbol that only the source's dictionary has.
_NEVER = -1e4


def import_fairseq(
    path: Path, dictionaries: Sequence[Path], sentencepiece: Path | None, output: Path
) -> None:
    """`dictionaries` is a data-bin folder, one joined dictionary, or the source's and target's."""
    check_replaceable(output)
    checkpoint = read_checkpoint(path)
    if dictionaries[0].is_dir():
        languages = checkpoint.options.get("source_lang"), checkpoint.options.get("target_lang")
        dictionaries = find_dictionaries(dictionaries[0], languages)
    source, target = read_dictionary(dictionaries[0]), read_dictionary(dictionaries[-1])
    pieces = _pieces(list(dict.fromkeys(source + target)), sentencepiece, dictionaries[0])
    settings = _settings(checkpoint, source == target, path)

    tensors = {
        name: weight.numpy()
        for name, weight in checkpoint.weights.items()
        if not name.endswith(_BOOKKEEPING)
    }
    for number, (name, symbols) in enumerate(
        zip(_EMBEDDINGS, (source, target, target), strict=True)
    ):
        matrix = tensors.pop(f"{name}.weight")
        if len(matrix) != len(symbols):
            raise AsrfixError(
                f"{dictionaries[-1 if number else 0]}: {len(symbols)} symbols, but the model has "
                f"{len(matrix)}; give the dictionaries that it was trained with"
            )
        if not (settings.tied and number):
            tensors[f"embeddings.{number}"] = _reordered(matrix, symbols, pieces.symbols.pieces)
    writable = set(target) - {pieces.symbols.pieces[PADDING]}
    tensors["output_bias"] = np.array(
        [0 if piece in writable else _NEVER for piece in pieces.symbols.pieces], np.float32
    )
    _check_shapes(tensors, Transformer(settings, pieces), path)

    lang = "zh" if any(map(HAN_RUN.search, target)) else "en"
    with staged(output) as scratch:
        write_folder(scratch, "transformer", pieces.stored_with(settings, tensors), 0.0, lang)
        card = f"# asrfix corrector (transformer)\n\nImported from fairseq's `{path.name}`.\n"
        (scratch / CARD).write_text(card, encoding="utf-8")


def _pieces(symbols: list[str], sentencepiece: Path | None, origin: Path) -> Pieces:
    if any(symbol.endswith("@@") for symbol in symbols):
        raise AsrfixError(f"{origin}: subword-nmt's @@ pieces are not supported")
    if not sentencepiece and any(symbol.startswith(SPACE) for symbol in symbols):
        raise AsrfixError(f"{origin}: these are SentencePiece pieces; pass --sentencepiece MODEL")
    try:
        return Pieces(symbols, sentencepiece.read_bytes() if sentencepiece else None)
    except RuntimeError as error:
        raise AsrfixError(f"{sentencepiece}: not a SentencePiece model") from error


def _settings(checkpoint: Checkpoint, joined: bool, path: Path) -> TransformerSettings:
    options, weights = checkpoint.options, checkpoint.weights
    needed = [f"{name}.weight" for name in (*_EMBEDDINGS, "decoder.layers.0.fc1")]
    if not weights.keys() >= set(needed) or "decoder_attention_heads" not in options:
        raise AsrfixError(f"{path}: not an encoder-decoder Transformer of fairseq 0.10 to 0.12")
    refused = [name for name in _UNSUPPORTED if options.get(name)] + [
        f"encoder_{name}"
        for name in ("attention_heads", "normalize_before")
        if options.get(f"encoder_{name}") != options.get(f"decoder_{name}")
    ]
    if refused:
        raise AsrfixError(f"{path}: its --{refused[0].replace('_', '-')} is not supported")
    *matrices, widening = (weights[name] for name in needed)
    values = {
        "layers": options["decoder_layers"],
        "encoder_layers": options["encoder_layers"],
        "width": widening.shape[1],
        "feed_forward": widening.shape[0],
        "heads": options["decoder_attention_heads"],
        "pre_norm": bool(options.get("decoder_normalize_before")),
        "activation": options.get("activation_fn") or "relu",
        "vocabulary_size": len(matrices[-1]),
        "tied": joined and all(matrix.equal(matrices[0]) for matrix in matrices),
        "pointer": False,
    }
    return validate(TransformerSettings, values, path)


def _reordered(matrix: Floats, symbols: list[str], pieces: list[str]) -> Floats:
    rows = {symbol: row for row, symbol in enumerate(symbols)}
    return matrix[[rows.get(piece, rows["<unk>"]) for piece in pieces]]


def _check_shapes(tensors: dict[str, Floats], model: Transformer, path: Path) -> None:
    """A weight that the model here would ignore means another architecture."""
    expected = {(name, tuple(weight.shape)) for name, weight in model.trained_state().items()}
    if odd := expected ^ {(name, tensor.shape) for name, tensor in tensors.items()}:
        raise AsrfixError(f"{path}: not a plain Transformer; '{min(odd)[0]}' does not fit one")
