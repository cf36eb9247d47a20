"""A pretrained causal language model, in int8 on CTranslate2."""

from collections.abc import Iterable
from pathlib import Path

from asrfix.engines.cache import converted
from asrfix.errors import training_extra
from asrfix.models.hub import find_files

with training_extra("the English model", "english"):
    import ctranslate2
    from tokenizers import Tokenizer

NAME, REVISION = "HuggingFaceTB/SmolLM2-135M", "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"
TOKENISER = "tokenizer.json"
FILES = ("config.json", TOKENISER, "model.safetensors")
_START = 0
_BATCH_TOKENS = 512


class LanguageModel:
    def __init__(self, folder: Path | None, threads: int, device: str) -> None:
        given = folder and find_files(NAME, REVISION, FILES, folder)

        def build(output: Path) -> None:
            # Slow to import, and needed on first use only.
            from asrfix.engines.causal_lm_conversion import convert

            convert(given or find_files(NAME, REVISION, FILES), output)

        with converted(REVISION, build) as engine:
            self._generator = ctranslate2.Generator(
                str(engine),
                device,
                compute_type="int8_float32",
                inter_threads=threads,
                intra_threads=1,
            )
            self._tokeniser = Tokenizer.from_str((engine / TOKENISER).read_text("utf-8"))

    def log_probabilities(self, texts: Iterable[str]) -> dict[str, float]:
        """A text that starts another is read off that one, at no cost."""
        distinct = list(dict.fromkeys(texts))
        encoded = [(_START, *self._tokeniser.encode(text).ids) for text in distinct]
        carriers: dict[tuple[int, ...], tuple[int, ...]] = {}
        carrier: tuple[int, ...] = ()
        for ids in sorted(set(encoded), reverse=True):
            carriers[ids] = carrier = carrier if carrier[: len(ids)] == ids else ids
        needed = [ids for ids in dict.fromkeys(carriers.values()) if len(ids) > 1]
        results = self._generator.score_batch(
            [list(map(str, ids)) for ids in needed],
            max_batch_size=_BATCH_TOKENS,
            batch_type="tokens",
        )
        scores = {ids: result.log_probs for ids, result in zip(needed, results, strict=True)}
        return {
            text: sum(scores.get(carriers[ids], [])[: len(ids) - 1])
            for text, ids in zip(distinct, encoded, strict=True)
        }
