"""Put a model folder on the engine that suits it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from threading import Lock

from asrfix.cluster.jobs import cores
from asrfix.correct.assembly import Model
from asrfix.correct.corrector import Corrector
from asrfix.engines.onnx_encoder import fast_proposer
from asrfix.errors import AsrfixError, training_extra
from asrfix.lang import DEFAULT_LANGUAGE, LANGUAGES
from asrfix.models import AUTOREGRESSIVE, CAUSAL_LM, model_class
from asrfix.models.folder import ModelFolder, shipped_config
from asrfix.models.phonetic_bert.passes import PhoneticModel
from asrfix.models.proposals import Proposer
from asrfix.models.rescorer_weights import PROPOSER_WEIGHTS, RescorerWeights
from asrfix.settings import PRECISIONS, validate
from asrfix.sources.terms import GivenTerms, as_terms

# Each thread holds a batch in memory, so a large machine is not filled unasked.
_MOST_DEFAULT_THREADS = 8
WIDEST_BEAM = 64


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
        if self.precision not in PRECISIONS:
            raise AsrfixError(f"unknown precision '{self.precision}'; use int8, mixed or fp32")
        if self.threads is not None and self.threads < 1:
            raise AsrfixError(f"threads must be 1 or more, not {self.threads}")
        if self.beam is not None and not 1 <= self.beam <= WIDEST_BEAM:
            raise AsrfixError(f"the beam must be from 1 to {WIDEST_BEAM}, not {self.beam}")

    @property
    def engine_threads(self) -> int:
        return self.threads or min(cores(), _MOST_DEFAULT_THREADS)


def _on_fast_engine(folder: ModelFolder, runtime: Runtime) -> Proposer | PhoneticModel | None:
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


def _on_pytorch(folders: list[ModelFolder], runtime: Runtime) -> Proposer | PhoneticModel:
    """Run each architecture's own class."""
    kinds = [model_class(folder.config.architecture) for folder in folders]
    import torch

    from asrfix.models.transformer.model import Autoregressive
    from asrfix.models.transformer.search import Search

    if runtime.device == "cuda" and not torch.cuda.is_available():
        raise AsrfixError("no CUDA device was found; use --device cpu")
    if runtime.threads:
        torch.set_num_threads(runtime.threads)
    models = [
        kind.load(folder, runtime.base_model)
        .to(runtime.device)
        .for_inference(runtime.precision == "mixed")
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


def _once(load: Callable[[], Model]) -> Callable[[], Model]:
    lock, remembered = Lock(), cache(load)

    def model() -> Model:
        with lock:
            return remembered()

    return model


def _causal_lm(runtime: Runtime) -> Model:
    with training_extra("--lang en", "english"):
        from asrfix.engines.causal_lm import LanguageModel
    from asrfix.sources.causal_lm import CausalLM
    from asrfix.sources.respelling import Respelling

    model = LanguageModel(runtime.base_model, runtime.engine_threads)
    return Model([CausalLM(model), Respelling()])


def _loaded(folders: list[ModelFolder], runtime: Runtime) -> Model | Proposer:
    if folders[0].config.architecture == CAUSAL_LM:
        return _causal_lm(runtime)
    fast = runtime.precision != "fp32" and len(folders) == 1
    return as_model(
        (fast and _on_fast_engine(folders[0], runtime)) or _on_pytorch(folders, runtime)
    )


def as_model(decoder: Proposer | PhoneticModel) -> Model | Proposer:
    return Model.of(decoder) if isinstance(decoder, PhoneticModel) else decoder


def _shipped(own: ModelFolder, runtime: Runtime) -> Model:
    folder = ModelFolder.open(own.lang)
    # A local base model serves the shipped one only if that is built on the same.
    signature = folder.vocabulary.get("base_signature")
    if own.vocabulary.get("base_signature", signature) != signature:
        runtime = replace(runtime, base_model=None)
    model = _loaded([folder], runtime)
    assert isinstance(model, Model), "a shipped model can weigh any candidate"
    return model


def starting_weights(own: RescorerWeights, lang: str) -> RescorerWeights:
    """A folder's own weights come first."""
    return own.completed_by(PROPOSER_WEIGHTS).completed_by(shipped_config(lang).rescorer)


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
    listed, models = as_terms(terms), list(models) or [lang or DEFAULT_LANGUAGE]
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
    first, own = folders[0], fmean(folder.config.min_confidence for folder in folders)
    names = [name if name in LANGUAGES else Path(name).resolve() for name in models]
    return Corrector(
        _loaded(folders, runtime),
        own if min_confidence is None else min_confidence,
        first.lang,
        listed,
        first.task,
        starting_weights(first.config.rescorer, first.lang),
        first.config.min_suggestion,
        _once(partial(_shipped, first, runtime)),
        partial(load_corrector, names, lang, None, None, runtime),
        runtime.engine_threads,
    )
