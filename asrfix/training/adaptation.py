"""Train a model further on a user's pairs or text, with no config to write."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import asrfix
from asrfix.errors import AsrfixError
from asrfix.files import new_folder, resumable_folder, text_writer
from asrfix.formats.pairs import Pair
from asrfix.lang import language
from asrfix.lang.noise_profile import NoiseProfile, measure
from asrfix.models.folder import ModelFolder, check_replaceable
from asrfix.scoring.score import Score, score
from asrfix.settings import validate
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


def _pseudo(lines: list[str], lang: str, seed: int) -> list[Pair]:
    noised = language(lang).noiser(_USUAL_NOISE).noise(lines, Random(seed))
    return list(map(Pair, [*noised, *lines], lines * 2))


def _sources(
    work: Path, pairs: list[Pair], text: list[str], tokens: int, passes: int
) -> list[dict]:
    """Share a stage's tokens between the pairs and the text."""
    sizes = {
        "pairs": sum(len(tokenise(pair.reference)) + 2 for pair in pairs),
        "text": sum(len(tokenise(line)) + 2 for line in text),
    }
    shares = {"pairs": 0.7, "text": 0.3} if all(sizes.values()) else {"pairs": 1, "text": 1}
    extras = {"pairs": {}, "text": {"noised": _NOISED_SHARE, "spoken": 0.5}}
    return [
        {kind: work / kind, "repeat": min(shares[kind] * tokens / size, passes), **extras[kind]}
        for kind, size in sizes.items()
        if size
    ]


def _config(
    work: Path, parent: ModelFolder, pairs: list[Pair], text: list[str], **given: Any
) -> TrainConfig:
    masked = _sources(work, pairs, text, _MASKED_TOKENS, _MOST_PASSES)
    unmasked = _sources(work, pairs, [] if pairs else text, _UNMASKED_TOKENS, 1)
    values = {
        "output": work,
        "architecture": parent.config.architecture,
        "lang": parent.lang,
        "start_from": str(parent.path),
        "noise": {"profile": work / "noise.json"},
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
        dev, check = ([p for p in pairs if _spelling(p.reference) in part] for part in parts)
    else:
        dev, check = (
            _pseudo([t for t in text if _spelling(t) in part], parent.lang, seed) for part in parts
        )
    is_pseudo, held = not pairs, parts[0] | parts[1]
    pairs = [pair for pair in pairs if _spelling(pair.reference) not in held]
    # The references are domain text too.
    text = [
        line
        for line in [*text, *(p.reference for p in pairs)]
        if line.strip() and _spelling(line) not in held
    ]
    Random(seed).shuffle(pairs)
    Random(seed).shuffle(text)

    work = output.resolve().with_name(f"{output.resolve().name}.work")
    resumable_folder(work, [], ["adapt"])
    write_pairs(pairs, work / "pairs")
    write_pairs(dev, work / "held-out")
    with text_writer(work / "text") as lines, text_writer(work / "noise.json") as noise:
        lines.writelines(f"{line}\n" for line in text)
        noise.write((measure(pairs) if pairs else _USUAL_NOISE).model_dump_json())
    # Synthetic errors say too little about real ones to move the rescorer.
    choosing = {"pairs": work / "held-out", "max_harm": max_harm}
    choosing["fit_rescorer"] = not is_pseudo
    train(_config(work, parent, pairs, text, dev=choosing, seed=seed), base_model=base_model)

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
