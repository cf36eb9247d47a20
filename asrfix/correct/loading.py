"""Put a model folder on the engine that suits it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from threading import Lock

from asrfix.cluster.jobs import cores
from asrfix.correct.corrector import Corrector, GivenTerms, Judge, as_terms
from asrfix.engines.onnx_encoder import fast_proposer
from asrfix.errors import AsrfixError, training_extra
from asrfix.models import AUTOREGRESSIVE, model_class
from asrfix.models.folder import LANGUAGES, ModelFolder
from asrfix.models.phonetic_bert.decoding import TwoPasses
from asrfix.models.proposals import Proposer
from asrfix.settings import PRECISIONS, validate

# Each thread holds a batch in memory, so a large machine is not filled unasked.
_MOST_DEFAULT_THREADS = 8
WIDEST_BEAM = 64
_ENGLISH_CONFIDENCE = 0.25


def _has_cuda() -> bool:
    with training_extra("--device cuda"):
        import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


@dataclass(frozen=True)
class Runtime:
    """How to run a model. `asrfix.load` describes the fields."""

    base_model: Path | None = None
    threads: int | None = None
    device: str = "cpu"
    precision: str = "int8"
    beam: int | None = None

    def __post_init__(self) -> None:
        if self.device not in ("cpu", "cuda"):
            raise AsrfixError(f"unknown device '{self.device}'; use cpu or cuda")
        if self.device == "cuda" and not _has_cuda():
            raise AsrfixError("no CUDA device was found; use --device cpu")
        if self.precision not in PRECISIONS:
            raise AsrfixError(f"unknown precision '{self.precision}'; use int8, mixed or fp32")
        if self.threads is not None and self.threads < 1:
            raise AsrfixError(f"threads must be 1 or more, not {self.threads}")
        if self.beam is not None and not 1 <= self.beam <= WIDEST_BEAM:
            raise AsrfixError(f"the beam must be from 1 to {WIDEST_BEAM}, not {self.beam}")

    @property
    def engine_threads(self) -> int:
        return self.threads or min(cores(), _MOST_DEFAULT_THREADS)


def _on_fast_engine(folder: ModelFolder, runtime: Runtime) -> Proposer | None:
    threads = runtime.engine_threads
    if folder.config.architecture == "bert_fastcorrect" and runtime.device == "cpu":
        return fast_proposer(folder, runtime.base_model, threads)
    if folder.config.architecture == "transformer":
        from asrfix.engines.transformer import FastTransformer
        from asrfix.models.transformer.settings import TransformerSettings

        settings = validate(TransformerSettings, folder.config.settings, folder.path)
        if not settings.pointer and (runtime.beam or settings.beam) == 1:
            return FastTransformer(folder, settings, threads, runtime.device).proposer()
    return None


def _on_pytorch(folders: list[ModelFolder], runtime: Runtime) -> Proposer:
    """Run each architecture's own class."""
    kinds = [model_class(folder.config.architecture) for folder in folders]
    import torch

    from asrfix.models.transformer.model import Autoregressive
    from asrfix.models.transformer.search import Search

    if runtime.device == "cuda" and not torch.cuda.is_available():
        raise AsrfixError("PyTorch finds no CUDA device; use --device cpu")
    if runtime.threads:
        torch.set_num_threads(runtime.threads)
    models = [
        kind.load(folder, runtime.base_model)
        .to(runtime.device)
        .settle(runtime.precision == "mixed")
        for kind, folder in zip(kinds, folders, strict=True)
    ]
    if not (members := [model for model in models if isinstance(model, Autoregressive)]):
        return models[0].proposer()
    for member, folder in zip(members, folders, strict=True):
        if member.symbols.pieces != members[0].symbols.pieces:
            raise AsrfixError(
                f"{folder.path}: its vocabulary differs from {folders[0].path}'s; "
                "train an ensemble's members on the same data, with other seeds"
            )
    return Search(members, runtime.beam or members[0].settings.beam).proposer()


def _once(load: Callable[[], Judge]) -> Callable[[], Judge]:
    lock, remembered = Lock(), cache(load)

    def judge() -> Judge:
        with lock:
            return remembered()

    return judge


def _shipped_judge(lang: str, runtime: Runtime) -> Judge:
    if lang == "en":
        from asrfix.engines.causal_lm import LanguageModel
        from asrfix.english.judge import EnglishJudge

        threads = runtime.engine_threads
        return EnglishJudge(LanguageModel(runtime.base_model, threads, runtime.device))
    folder = ModelFolder.open(lang)
    model = _on_fast_engine(folder, runtime) or _on_pytorch([folder], runtime)
    assert isinstance(model, TwoPasses), "the shipped model has the default architecture"
    return _judge_on(model)


def _judge_on(model: TwoPasses) -> Judge:
    from asrfix.sources.mandarin import MandarinJudge

    return MandarinJudge(model)


def load_corrector(
    models: Sequence[str | Path],
    lang: str | None,
    min_confidence: float | None,
    terms: GivenTerms,
    runtime: Runtime,
) -> Corrector:
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise AsrfixError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    if lang not in (None, *LANGUAGES):
        raise AsrfixError(f"unknown language '{lang}'; use {' or '.join(LANGUAGES)}")
    listed, models = as_terms(terms), list(models) or [lang or LANGUAGES[0]]
    if models == ["en"] and lang != "zh":
        judge = _once(lambda: _shipped_judge("en", runtime))
        judge()
        return Corrector(
            None,
            _ENGLISH_CONFIDENCE if min_confidence is None else min_confidence,
            "en",
            listed,
            judge,
        )

    folders = list(map(ModelFolder.open, models))
    for name, folder in zip(models, folders, strict=True):
        if (folders[1:] or runtime.beam) and folder.config.architecture not in AUTOREGRESSIVE:
            raise AsrfixError(
                f"{name}: only an autoregressive model has a beam or joins an ensemble"
            )
        if (lang := lang or folder.lang) != folder.lang:
            raise AsrfixError(
                f"{name}: a model for '{folder.lang}', not '{lang}'; drop --lang or --model"
            )
    fast = runtime.precision != "fp32" and len(folders) == 1
    proposer = (fast and _on_fast_engine(folders[0], runtime)) or _on_pytorch(folders, runtime)
    own, lang = fmean(folder.config.min_confidence for folder in folders), folders[0].lang
    threshold = own if min_confidence is None else min_confidence
    if (task := folders[0].task) != "asr":
        # The judges weigh a recogniser's evidence, which written text does not have.
        return Corrector(proposer, threshold, lang, listed, task=task)
    if isinstance(two_passes := proposer, TwoPasses):
        return Corrector(proposer, threshold, lang, listed, lambda: _judge_on(two_passes), True)
    # A local base model serves the shipped judge only if that is built on the same one.
    shipped = ModelFolder.open("zh").vocabulary["base_signature"] if runtime.base_model else None
    if folders[0].vocabulary.get("base_signature", shipped) != shipped:
        runtime = replace(runtime, base_model=None)
    return Corrector(
        proposer, threshold, lang, listed, _once(partial(_shipped_judge, lang, runtime))
    )
