"""All nine stages in miniature, and the corrector inside real ESPnet."""

import bz2
import copy
import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest
from aishell_miniature import WIKIPEDIA, serve, write_archive
from rapidfuzz.distance import Levenshtein
from recipe import ROOT, run_recipe, stages_run, start_recipe

import asrfix
from asrfix.correct.corrector import Corrector
from asrfix.espnet.offline import forestall_downloads
from asrfix.formats.tables import read_table
from asrfix.text.spans import Proposal

# The first test to run also pays for all nine stages, each started twice.
pytestmark = [
    pytest.mark.skipif(not find_spec("espnet2"), reason="needs the espnet extra"),
    pytest.mark.timeout(1200),
]

# For each stage, a file that shows it to be under way.
AT_WORK = (
    "*corpus*/*",
    "data/dev",
    "asr/3epoch.pth",
    "decode/*/logdir/output.1",
    "align",
    "pseudo",
    "corrector/tensorboard/pretrain",
    "corrector/checkpoints/finetune.pt",
    "corrected/test/hyp",
)


@pytest.fixture(scope="module")
def synthetic(tmp_path_factory, toy_base):
    """The default recipe, with each of its stages killed at work and then run again."""
    folder = tmp_path_factory.mktemp("synthetic")
    exp = folder / "my exp"
    options = ["--exp", exp, "--sentences", 6, "--word-lists", 150, "--early-epochs", 2, "--nj", 1]
    for setting in ("max_epoch=12", "batch_size=8", "scheduler_conf=warmup_steps=40"):
        options += ["--asr-set", setting]
    options += ["--base-model", toy_base, "--copies", 2]
    for stage, sign in enumerate(AT_WORK):
        alone = [*options, "--stage", stage, "--stop-stage", stage]
        process = start_recipe(folder, *alone)
        while not any(exp.glob(sign)):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert stages_run(folder, *alone) == str(stage)
    assert stages_run(folder, *options) == ""
    return exp


@pytest.fixture(scope="module")
def speech2text(synthetic):
    forestall_downloads(synthetic)
    from espnet2.bin.asr_inference import Speech2Text

    model = synthetic / "asr"
    return Speech2Text(model / "config.yaml", model / "valid.loss.ave.pth", beam_size=3, nbest=3)


class FirstCharacter:
    def propose(self, lines):
        return [[Proposal(0, 1, "鲸", 0.9)] for _ in lines]


def test_the_recogniser_resumed_and_the_results_are_labelled(synthetic):
    log = (synthetic / "asr/train.log").read_text()
    assert (log.count(" 1epoch results"), log.count("nltk_data")) == (1, 0)
    result, listed = json.loads((synthetic / "results.json").read_bytes())
    assert (result["system"], listed["system"]) == ("bert_fastcorrect", "bert_fastcorrect, n-best")
    assert result["lines"] == 18
    assert result["baseline_error_rate"] > 0
    assert "speech is synthetic" in (synthetic / "RESULTS.md").read_text()


def test_pairs_come_from_the_early_epoch_too_and_have_n_best_lists(synthetic):
    pairs = synthetic / "pairs/train"
    hypotheses, references = read_table(pairs / "hyp"), read_table(pairs / "ref")
    assert list(hypotheses) == list(references)
    errors = {
        early: sum(
            Levenshtein.distance(hypotheses[name].text, references[name].text)
            for name in references
            if name.endswith("-2epoch") == early
        )
        for early in (True, False)
    }
    assert len(references) == 24
    assert errors[True] > errors[False]
    assert read_table(synthetic / "pairs/test/3best_recog/score")


def test_the_committed_sentences_do_not_overlap():
    files = (ROOT / "local/sentences").glob("*.txt")
    lines = [line for path in files for line in path.read_text("utf-8").split()]
    assert len(set(lines)) == len(lines) > 500


def test_the_wrapper_changes_only_the_text(synthetic, speech2text):
    import soundfile

    row = next(iter(read_table(synthetic / "data/train/wav.scp").values()))
    speech, _ = soundfile.read(row.text)
    wrapped = asrfix.espnet.with_correction(speech2text, Corrector(FirstCharacter(), 0.5))
    before, after = speech2text(speech), copy.copy(wrapped)(speech=speech)
    assert len(before) == 3
    assert [text for text, *_ in after] == ["鲸" + before[0][0][1:], before[1][0], before[2][0]]
    for old, new in zip(before, after, strict=True):
        assert (type(new), *new[1:3]) == (type(old), *old[1:3])
        assert new[3].score == old[3].score
    assert wrapped.asr_model is speech2text.asr_model


def test_espnets_scoring_reads_a_corrected_decode_folder(cli, synthetic, tmp_path, toy_model):
    cli("correct", synthetic / "decode/test", "--model", toy_model, "--decode-dir", tmp_path)
    forestall_downloads(synthetic)
    # asr.sh pastes this command's lines beside those of utt2spk.
    tokenise = [sys.executable, "-m", "espnet2.bin.tokenize_text", "-f", "2-", "-t", "char"]
    lines = subprocess.check_output([*tokenise, "-i", tmp_path / "text", "-o", "-"], text=True)
    corrected = read_table(tmp_path / "text")
    assert list(corrected) == list(read_table(synthetic / "data/test/utt2spk"))
    assert [line.replace(" ", "") for line in lines.splitlines()] == [
        row.text for row in corrected.values()
    ]


def test_the_custom_recipe_takes_a_model_and_shards_give_the_same_pairs(synthetic, tmp_path):
    options = ["--recipe", "custom", "--exp", "exp", "--asr-model", synthetic / "asr", "--nj", 2]
    for name in ("train", "dev", "test"):
        options += [f"--{name}", synthetic / "corpus" / name]
    options += ["--decode-config", ROOT / "conf/asr/decode_tiny.yaml", "--sample-rate", 8000]
    assert stages_run(tmp_path, *options, "--stop-stage", 3) == "13"
    assert (tmp_path / "exp/decode/test/logdir/output.2").is_dir()
    for file in ("train/hyp", "test/hyp", "test/2best_recog/text"):
        assert (tmp_path / "exp/pairs" / file).read_bytes() == (
            synthetic / "pairs" / file
        ).read_bytes()


def test_audio_at_another_rate_is_refused(refused, synthetic, tmp_path):
    model = ["--asr-model", synthetic / "asr", "--config", ROOT / "conf/asr/decode_tiny.yaml"]
    assert "--sample-rate 8000" in refused(
        "decode", synthetic / "corpus/dev", *model, "-o", tmp_path
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sample-rate", 16000], "give --sample-rate 8000"),
        (["--asr-set", "frontend_conf=fs=16k"], "give --sample-rate 16000"),
        (["--asr-set", "most_epochs=3"], "--most_epochs"),
    ],
)
def test_the_recogniser_is_checked_before_any_stage(tmp_path, options, message):
    status, output = run_recipe(tmp_path, "--exp", "exp", *options)
    assert (status, message in output, "Stage" in output) == (1, True, False), output


def test_espnets_own_failure_is_named(refused, synthetic, tmp_path):
    data = ["--train", synthetic / "data/dev", "--dev", synthetic / "data/dev", "-o", tmp_path]
    assert "'lstm9'" in refused("train-asr", ROOT / "conf/asr/tiny.yaml", "encoder=lstm9", *data)


def test_the_aishell1_recipe_on_a_miniature(data, synthetic, tmp_path, toy_base):
    archive, held_out = write_archive(data / "audio/aishell_sample", tmp_path / "source")
    dump = bz2.compress(WIKIPEDIA.replace("HELD_OUT", held_out).encode())
    name = "zhwiki-20260101-pages-articles.xml.bz2"
    files = {
        "/data_aishell.tgz": archive,
        "/latest/zhwiki-latest-md5sums.txt": f"{hashlib.md5(dump).hexdigest()}  {name}\n".encode(),
        f"/20260101/{name}": dump,
    }
    options = ["--recipe", "aishell1", "--exp", "exp", "--downloads", "downloads"]
    options += ["--asr-model", synthetic / "asr/valid.loss.ave.pth", "--sample-rate", 8000]
    options += ["--decode-config", ROOT / "conf/asr/decode_tiny.yaml", "--base-model", toy_base]
    options += ["--corrector", "ar", "--mask-ratio", 0, "--set", "model.width=32"]
    with serve(files) as (url, ranges):
        options += ["--url", f"{url}/data_aishell.tgz", "--wikipedia-url", url]
        options += ["--md5", hashlib.md5(archive).hexdigest()]
        status, output = run_recipe(tmp_path, *options)
        assert status == 1
        assert "stage 0 (fetch the corpus) failed: download.py" in output
        assert stages_run(tmp_path, *options) == "01345678"
        assert ranges == [f"bytes={len(archive) // 2}-"]
        status, output = run_recipe(tmp_path, *options, "--md5", "0" * 32, "--exp", "other")
        assert (status, "MD5 is not" in output) == (1, True)

    exp = tmp_path / "exp"
    assert "train: 7 utterances; 1 dropped" in (exp / "log/stage1.log").read_text()
    assert " " not in next(iter(read_table(exp / "data/test/text").values())).text
    text = (exp / "text/wikipedia.txt").read_text("utf-8").split()
    assert text == ["数学是研究数量和结构的学科", "计算机可以执行程序"]
    assert json.loads((exp / "results.json").read_bytes())[0]["system"] == "bert_transformer"
    assert "0.15" not in (exp / "corrector/model/README.md").read_text().partition("## Dev")[0]

    local = ["--recipe", "aishell1", "--exp", "local", "--corpus", "source", "--pretrain", "false"]
    assert stages_run(tmp_path, *local, "--stop-stage", 0) == "0"
    assert len((tmp_path / "local/corpus/audio.list").read_text().splitlines()) == 16
