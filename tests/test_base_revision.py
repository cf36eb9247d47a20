"""A trained model stores its base model's commit, whatever branch its config named."""

import shutil

import pytest
import toy
from huggingface_hub import constants

import asrfix
from asrfix.models.folder import ModelFolder

COMMIT, LATER = "a" * 40, "b" * 40


@pytest.mark.parametrize("architecture", ["bert_fastcorrect", "bert_speller"])
def test_a_branch_that_moves_on_does_not_break_the_model(
    cli, tmp_path, monkeypatch, corpus, toy_base, architecture
):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    cached = tmp_path / "hub/models--toy--bert"
    shutil.copytree(toy_base, cached / "snapshots" / COMMIT)
    toy.write_base_model(cached / "snapshots" / LATER, seed=1)
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(COMMIT)
    model = toy.bert_model("toy/bert") | {"architecture": architecture}
    cli("train", toy.write_config(tmp_path / "c.yaml", corpus, model, epochs=1))
    assert ModelFolder.open(tmp_path / "out/model").config.settings["revision"] == COMMIT

    (cached / "refs/main").write_text(LATER)
    asrfix.load(tmp_path / "out/model", precision="fp32").correct(toy.TEST[0])


def test_a_local_base_model_has_no_commit(toy_model):
    assert ModelFolder.open(toy_model).config.settings["revision"] == "main"
