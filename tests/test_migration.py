"""Model folders of format 1, as earlier releases wrote them."""

import json
import shutil
from pathlib import Path

import pytest
import toy

import asrfix
from asrfix.models.folder import ModelFolder

MODELS = Path(__file__).parent / "released/models"
BERTS = ["no_verdict", "verdict"]


def corrected(folder, fault):
    """How many of the test sentences come out right."""
    corrector = asrfix.load(folder, base_model=MODELS / "base")
    found = corrector.correct_many(list(map(fault, toy.TEST)))
    return sum(each.text == meant for each, meant in zip(found, toy.TEST, strict=True))


def config_of(folder):
    return json.loads((folder / "config.json").read_bytes())


def changed(name, tmp_path, key, value):
    """A copy with another value at a dotted key of its config. `...` removes the key."""
    folder = shutil.copytree(MODELS / name, tmp_path / name)
    holder = config = config_of(folder)
    *path, last = key.split(".")
    for step in path:
        holder = holder[step]
    holder[last] = value
    if value is ...:
        del holder[last]
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_the_samples_are_of_format_1():
    configs = [config_of(MODELS / name) for name in (*BERTS, "fastcorrect")]
    assert [config["format_version"] for config in configs] == [1, 1, 1]
    assert [bool(c["settings"]["decoding"].get("verdict")) for c in configs[:2]] == [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BERTS, "fastcorrect"])
def test_an_old_model_corrects_the_toy_language(name):
    assert corrected(MODELS / name, str) == len(toy.TEST)
    for fault in toy.FAULTS:
        assert corrected(MODELS / name, fault) >= 0.7 * len(toy.TEST), fault.__name__


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "key", "value"),
    [("no_verdict", "insertion_cost", 50), ("verdict", "verdict.right.added", -50)],
)
def test_a_folder_decides_by_its_own_weights(tmp_path, name, key, value):
    folder = changed(name, tmp_path, f"settings.decoding.{key}", value)
    assert corrected(folder, toy.with_missing) < 0.2 * len(toy.TEST)
    assert corrected(folder, toy.substituted) >= 0.8 * len(toy.TEST)


@pytest.mark.slow
@pytest.mark.parametrize("name", BERTS)
def test_no_shipped_weight_replaces_a_folders_own(name):
    own = ModelFolder.open(MODELS / name).config.rescorer
    used = asrfix.load(MODELS / name, base_model=MODELS / "base").weights
    for mine, theirs in ((own.pruning, used.pruning), (own.final, used.final)):
        assert mine.candidate and mine.candidate.items() <= theirs.candidate.items()
        assert mine.none and mine.none.items() <= theirs.none.items()
        assert not theirs.hidden
    assert used.pruning_threshold == own.pruning_threshold


def test_another_architecture_opens_unchanged():
    old, new = config_of(MODELS / "fastcorrect"), ModelFolder.open(MODELS / "fastcorrect").config
    assert new.model_dump(exclude_defaults=True) == old | {"format_version": 2}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("settings", ...),
        ("settings", 3),
        ("min_confidence", ...),
        ("min_confidence", "high"),
        ("settings.decoding", []),
        ("settings.decoding.sound", None),
        ("settings.decoding.sound", "loud"),
        ("settings.decoding.first_pass", "0.3"),
        ("settings.decoding.verdict", "yes"),
        ("settings.decoding.verdict.right", ...),
        ("settings.decoding.verdict.right", [1]),
        ("settings.decoding.verdict.right.bias", None),
        ("settings.decoding.verdict.right.sound", float("nan")),
        ("settings.decoding.verdict.caution", -50),
    ],
)
def test_a_damaged_config_gets_one_line(refused, tmp_path, key, value):
    (tmp_path / "a.txt").write_text(toy.TEST[0], "utf-8")
    folder = changed("verdict", tmp_path, key, value)
    message = refused("correct", tmp_path / "a.txt", "--model", folder)
    assert f"{folder / 'config.json'}: missing or damaged" in message
