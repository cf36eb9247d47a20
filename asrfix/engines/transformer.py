"""Greedy search with the plain Transformer in int8 on CTranslate2, without PyTorch."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from asrfix.engines.cache import converted
from asrfix.errors import AsrfixError, training_extra
from asrfix.models.folder import WEIGHTS, ModelFolder
from asrfix.models.proposals import Proposer
from asrfix.models.rewrites import Rewrite, Rewriter
from asrfix.models.transformer.pieces import Pieces
from asrfix.models.transformer.settings import TransformerSettings
from asrfix.models.transformer.symbols import END, PADDING, Generation, fits, longest_output
from asrfix.text.alignment import Tokens

with training_extra("the Transformer's int8 engine", "transformer"):
    import ctranslate2

# Tokens checked in one pass, and tokens whose lines are then decoded together.
_CHECKED_TOKENS, _BATCH_TOKENS = 512, 8192
_MAJORITY = math.log(0.5)


class FastTransformer:
    def __init__(
        self, folder: ModelFolder, settings: TransformerSettings, threads: int, device: str
    ) -> None:
        def build(output: Path) -> None:
            # Slow to import, and needed on first use only.
            from asrfix.engines.transformer_conversion import convert

            convert(folder, settings, output)

        if device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise AsrfixError("no CUDA device was found; use --device cpu")
        self.pieces = Pieces.read(folder)
        with converted(folder.config.checksums[WEIGHTS], build) as engine:
            self._translator = ctranslate2.Translator(
                str(engine), device, compute_type="int8_float32", intra_threads=threads
            )

    def proposer(self) -> Proposer:
        return Rewriter(self.pieces.split, self._rewrite, _BATCH_TOKENS)

    def _rewrite(self, lines: Sequence[Tokens]) -> Iterator[list[Rewrite]]:
        return map(self.pieces.symbols.rewrites, lines, self.generate(lines))

    def generate(self, lines: Sequence[Tokens]) -> list[Generation | None]:
        """Check each line as its own draft, and decode only those that fail step by step."""
        sources = {i: self.pieces.symbols.ids(line) for i, line in enumerate(lines) if fits(line)}
        tokens = {i: list(map(str, source)) for i, source in sources.items()}
        drafts = list(tokens.values())
        checks = self._translator.score_batch(
            drafts, drafts, max_batch_size=_CHECKED_TOKENS, batch_type="tokens"
        )
        # A symbol with more than half of the probability is the greedy choice.
        found = {
            i: Generation(source, check.log_probs)
            for (i, source), check in zip(sources.items(), checks, strict=True)
            if min(check.log_probs) > _MAJORITY
        }
        if failed := [i for i in sources if i not in found]:
            outputs = self._decode([tokens[i] for i in failed])
            for i, (ids, scores) in zip(failed, outputs, strict=True):
                if ids[-1] == END and len(ids) <= longest_output(len(sources[i])) + 1:
                    found[i] = Generation(ids[:-1], scores)
        return [found.get(i) for i in range(len(lines))]

    def _decode(self, sources: list[list[str]]) -> list[Generation]:
        outputs = [Generation([], []) for _ in sources]

        def record(step: ctranslate2.GenerationStepResult) -> None:
            outputs[step.batch_id].ids.append(step.token_id)
            outputs[step.batch_id].log_probabilities.append(step.log_prob)

        self._translator.translate_batch(
            sources,
            beam_size=1,
            min_decoding_length=0,
            max_decoding_length=longest_output(max(map(len, sources))) + 1,
            suppress_sequences=[[str(PADDING)]],
            return_scores=True,
            callback=record,
        )
        return outputs
