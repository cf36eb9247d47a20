"""Train a model further on a user's pairs or text, with no config to write."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import asrfix
from asrfix import lang
from asrfix.errors import AsrfixError
from asrfix.files import new_folder, resumable_folder, text_writer
from asrfix.formats.pairs import Pair, read_sentences
from asrfix.lang import language
from asrfix.lang.noise_profile import NoiseProfile, measure
from asrfix.lang.zh.speech import as_spoken
from asrfix.models.folder import ModelFolder, check_replaceable
from asrfix.scoring.score import Score, score
from asrfix.scoring.style import with_hypothesis_style
from asrfix.settings import validate
from asrfix.tasks import Task
from asrfix.text.view import tokenise
from asrfix.training.config import TrainConfig
from asrfix.training.pseudo import write_pairs
from asrfix.training.run import train

log = logging.getLogger(__name__)
FEWEST_SENTENCES = 50
# Each of the two held-out parts: one chooses the settings, and the other gives the figures.
_HELD_OUT, _MOST_HELD_OUT = 0.08, 1000
# Tokens for each stage, which bound the time, and the passes beyond which data is learnt by heart.
_MASKED_TOKENS, _UNMASKED_TOKENS, _MOST_PASSES = 300_000, 80_000, 3
# A good recogniser's errors, for when there are no pairs to measure.
_USUAL_NOISE = NoiseProfile(substitution_rate=0.06, deletion_rate=0.002, insertion_rate=0.002)
_NOISED_SHARE = 0.6
_OWN_SHARES = {"pairs": 0.7, "text": 0.3}
# General text's share of each stage, against forgetting. As much of it is kept for the rescorer.
_GENERAL_SHARE = 0.2


@dataclass(frozen=True)
class Adaptation:
    """The two models on held-out lines. With `is_pseudo`, those lines' errors were synthetic."""

    parent: Score
    adapted: Score
    # The adapted model against the parent's output.
    gain: Score
    is_pseudo: bool


def _held_out(references: Sequence[str], seed: int) -> tuple[set[str], set[str]]:
    """Split by sentence, so that no repeat of a held-out one is trained on."""
    distinct = sorted({_spelling(reference) for reference in references} - {""})
    if len(distinct) < FEWEST_SENTENCES:
        raise AsrfixError(
            f"adapting needs at least {FEWEST_SENTENCES} different sentences, and a few thousand "
            f"to gain much; there are {len(distinct)}. For a few names, use --terms"
        )
    size = min(max(round(_HELD_OUT * len(distinct)), 10), _MOST_HELD_OUT)
    drawn = Random(seed).sample(distinct, 2 * size)
    return set(drawn[:size]), set(drawn[size:])


def _spelling(text: str) -> str:
    return "".join(token for token in tokenise(text) if token[0].isalnum())


def _real(pairs: list[Pair], parent: ModelFolder) -> list[Pair]:
    """A recogniser's punctuation, script and numerals are its style. A writer's may be wrong."""
    return list(map(with_hypothesis_style, pairs)) if parent.task == "asr" else pairs


def _usual_noise(parent: ModelFolder) -> NoiseProfile:
    """A misspelling keeps the length."""
    same_length = {"deletion_rate": 0.0, "insertion_rate": 0.0} if parent.task == "spelling" else {}
    return _USUAL_NOISE.model_copy(update=same_length)


def _pseudo(lines: list[str], parent: ModelFolder, seed: int) -> list[Pair]:
    """Each line noised, and each as it is."""
    noised = language(parent.lang).noiser(_usual_noise(parent)).noise(lines, Random(seed))
    return list(map(Pair, [*noised, *lines], lines * 2))


def _general_text(parent: ModelFolder, held: set[str], seed: int) -> tuple[list[str], list[str]]:
    """The language's general sentences, if it has any: to train on, and to fit the rescorer on."""
    path = Path(lang.__file__).parent / parent.lang / "general_text.txt"
    lines = [s for s in read_sentences(path) if _spelling(s) not in held] if path.exists() else []
    rng = Random(seed)
    rng.shuffle(lines)
    cut = round(_GENERAL_SHARE * len(lines))
    fitted = lines[:cut]
    if parent.task == "asr":
        fitted[1::2] = ["".join(as_spoken(line, rng)) for line in fitted[1::2]]
    return lines[cut:], fitted


def _size(lines: Iterable[str]) -> int:
    return sum(len(tokenise(line)) + 2 for line in lines)


def _sources(work: Path, task: Task, sizes: dict[str, int], tokens: int, passes: int) -> list[dict]:
    """Share a stage's tokens between the pairs, the user's text and the general text."""
    sizes = {name: size for name, size in sizes.items() if size}
    own = {name: share for name, share in _OWN_SHARES.items() if name in sizes}
    room = tokens * (1 - _GENERAL_SHARE * ("general" in sizes)) / sum(own.values())
    used = {name: min(share * room, passes * sizes[name]) for name, share in own.items()}
    if "general" in sizes:
        # It is noised afresh each time, so it bears more passes than real pairs do.
        used["general"] = sum(used.values()) * _GENERAL_SHARE / (1 - _GENERAL_SHARE)
    noising = {"noised": _NOISED_SHARE, "spoken": 0.5 if task == "asr" else 0}
    return [
        {"repeat": count / sizes[name]}
        | ({"pairs": work / name} if name == "pairs" else {"text": work / name} | noising)
        for name, count in used.items()
    ]


def _config(
    work: Path,
    parent: ModelFolder,
    pairs: list[Pair],
    text: list[str],
    general: list[str],
    **given: Any,
) -> TrainConfig:
    sizes = {
        "pairs": _size(pair.reference for pair in pairs),
        "text": _size(text),
        "general": _size(general),
    }
    masked = _sources(work, parent.task, sizes, _MASKED_TOKENS, _MOST_PASSES)
    last = sizes | {"text": 0} if pairs else sizes
    unmasked = _sources(work, parent.task, last, _UNMASKED_TOKENS, 1)
    # Spelling and grammar errors are made after those of a pair folder.
    habits = [] if parent.task == "asr" else [work / "pairs"]
    values = {
        "output": work,
        "architecture": parent.config.architecture,
        "lang": parent.lang,
        "task": parent.task,
        "start_from": str(parent.path),
        "noise": {"profile": work / "noise.json", "habits": habits},
        "stages": [
            {
                "name": "masked",
                "data": masked,
                "mask_ratio": 0.15,
                "learning_rate": 3e-4,
                "warmup_steps": 20,
                "final_rate_share": 0.4,
            },
            {"name": "unmasked", "data": unmasked, "learning_rate": 1.2e-4, "warmup_steps": 10},
        ],
        "card": f"Adapted from `{parent.path.name}` by `asrfix adapt`, on {len(pairs):,} pairs "
        f"and {len(text):,} sentences. That model's card and licences apply too.\n",
    }
    return validate(TrainConfig, values | given, "adapt")


def adapt(
    pairs: list[Pair],
    text: list[str],
    output: Path,
    parent_name: str,
    base_model: Path | None,
    max_harm: float,
    seed: int,
) -> Adaptation:
    """A killed run resumes in a work folder beside `output`, which is removed at the end."""
    parent = ModelFolder.open(parent_name)
    check_replaceable(output)
    parts = _held_out([pair.reference for pair in pairs] or text, seed)
    if pairs:
        dev, check = (
            _real([p for p in pairs if _spelling(p.reference) in part], parent) for part in parts
        )
    else:
        dev, check = (
            _pseudo([t for t in text if _spelling(t) in part], parent, seed) for part in parts
        )
    is_pseudo, held = not pairs, parts[0] | parts[1]
    pairs = [pair for pair in pairs if _spelling(pair.reference) not in held]
    # The references are domain text too.
    text = [
        line
        for line in [*text, *(p.reference for p in pairs)]
        if line.strip() and _spelling(line) not in held
    ]
    pairs, (general, general_dev) = _real(pairs, parent), _general_text(parent, held, seed)
    Random(seed).shuffle(pairs)
    Random(seed).shuffle(text)

    work = output.resolve().with_name(f"{output.resolve().name}.work")
    resumable_folder(work, [], ["adapt"])
    # Without pairs, synthetic ones show a spelling or grammar model what errors to make.
    write_pairs(
        pairs if pairs or parent.task == "asr" else _pseudo(text, parent, seed), work / "pairs"
    )
    write_pairs(dev, work / "held-out")
    write_pairs(_pseudo(general_dev, parent, seed), work / "general-held-out")
    for name, lines in (("text", text), ("general", general)):
        with text_writer(work / name) as stream:
            stream.writelines(f"{line}\n" for line in lines)
    with text_writer(work / "noise.json") as stream:
        stream.write((measure(pairs) if pairs else _usual_noise(parent)).model_dump_json())
    fit_sets = [{"pairs": work / "held-out"}]
    fit_sets += [{"pairs": work / "general-held-out"}] if general_dev else []
    choosing = {
        "pairs": work / "held-out",
        "max_harm": max_harm,
        # Synthetic errors alone say too little about real ones to move the rescorer.
        "fit_rescorer": False if is_pseudo else fit_sets,
    }
    config = _config(work, parent, pairs, text, general, dev=choosing, seed=seed)
    train(config, base_model=base_model)

    hypotheses, references = zip(*check, strict=True)
    before, after = (
        [each.text for each in asrfix.load(model, base_model=base_model).correct_many(hypotheses)]
        for model in (parent.path, work / "model")
    )
    with new_folder(output) as scratch:
        shutil.copytree(work / "model", scratch, dirs_exist_ok=True)
    shutil.rmtree(work)
    scores = (
        score(references, *sides)
        for sides in ((before, hypotheses), (after, hypotheses), (after, before))
    )
    return Adaptation(next(scores), next(scores), next(scores), is_pseudo)
