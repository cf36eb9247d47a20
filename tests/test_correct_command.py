import json
import os
import signal
import subprocess
import sys

import pytest

WRONG, RIGHT = "老师今天打扫防间", "老师今天打扫房间"


@pytest.fixture
def command(toy_model):
    return ["correct", "--model", toy_model]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.txt", "\ufeff{0}\r\n\r\n  {0}\t\r\nplain English\n{0}"),
        ("hyp", "\ufeffutt1\t{0}\r\nutt2\r\n\nutt3   {0} \n"),
        ("empty.txt", ""),
    ],
)
def test_only_the_edits_change(cli, command, tmp_path, name, layout):
    (tmp_path / name).write_bytes(layout.format(WRONG).encode())
    cli(*command, tmp_path / name, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == layout.format(RIGHT).encode()


def test_edits_file_and_correcting_in_place(cli, command, tmp_path):
    path = tmp_path / "hyp"
    path.write_text(f"a {RIGHT}\nb {WRONG}\n", encoding="utf-8")
    cli(*command, path, "-o", path, "--edits", tmp_path / "edits")
    assert path.read_text(encoding="utf-8") == f"a {RIGHT}\nb {RIGHT}\n"
    edit = json.loads((tmp_path / "edits").read_bytes())
    assert 0.5 < edit.pop("confidence") < 1
    assert edit == {"line": 2, "id": "b", "start": 6, "end": 7, "before": "防", "after": "房"}


def test_confidence_one_changes_nothing(cli, command, tmp_path):
    (tmp_path / "a.txt").write_text(WRONG, encoding="utf-8")
    assert cli(*command, tmp_path / "a.txt", "--min-confidence", 1) == WRONG


def test_each_line_is_answered_before_the_next_is_sent(spawn, command):
    process = spawn(*command, LC_ALL="C", PYTHONIOENCODING="ascii")
    for _ in range(3):
        process.stdin.write(f"{WRONG}\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == f"{RIGHT}\n"
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_a_closed_pipe_ends_quietly(spawn, command):
    process = spawn(*command)
    process.stdout.close()
    process.stdin.write(f"{WRONG}\n".encode())
    process.stdin.close()
    assert (process.wait(60), process.stderr.read()) == (141, b"")


def test_bad_bytes_on_stdin_keep_the_old_output(spawn, command, tmp_path):
    (tmp_path / "out").write_text("old")
    process = spawn(*command, "-o", tmp_path / "out", "--edits", tmp_path / "edits")
    _, errors = process.communicate(f"{WRONG}\n".encode() * 5000 + b"\xff\n")
    assert (process.returncode, errors.count(b"\n")) == (1, 1)
    assert b"stdin:5001" in errors
    assert (os.listdir(tmp_path), (tmp_path / "out").read_text()) == (["out"], "old")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        (["bad.txt"], "bad.txt:3001: not UTF-8"),
        (["film.srt"], "--format"),
        (["good.txt", "-o", "nowhere/out.txt"], "nowhere does not exist"),
        (["good.txt", "--edits", "good.txt"], "would overwrite"),
        (["good.txt", "--model", "nonesuch"], "unknown model 'nonesuch'"),
        (["good.txt", "--min-confidence", "50"], "from 0 to 1"),
        (["good.txt", "--threads", "0"], "1 or more"),
        (["good.txt", "--base-model", "."], "no config.json"),
    ],
)
def test_bad_input_gets_one_line(refused, command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name in ("good.txt", "film.srt"):
        (tmp_path / name).write_text(WRONG, encoding="utf-8")
    (tmp_path / "bad.txt").write_bytes(b"fine\n" * 3000 + WRONG.encode("gbk"))
    assert message in refused(*command, *arguments)


def test_correcting_and_scoring_need_no_training_packages(toy_model, corpus, tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "peft", "omegaconf", "sentencepiece"]))
sys.modules.update(dict.fromkeys(["ctranslate2", "tokenizers"]))
from asrfix.cli.main import main
model, pairs, out = sys.argv[1:]
assert main(["correct", pairs + "/hyp", "--model", model, "-o", out]) == 0
assert not {"pypinyin", "rjieba"} & sys.modules.keys(), "these would slow every start"
assert main(["score", "--ref", pairs + "/ref", "--hyp", out]) == 0
assert main(["train", "any.yaml"]) == 1
assert main(["correct", pairs + "/hyp", "--lang", "en"]) == 1
"""
    result = subprocess.run(
        [sys.executable, "-c", script, toy_model, corpus / "test", tmp_path / "out"],
        env=os.environ | {"ASRFIX_CACHE": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert "pip install '.[train]'" in result.stderr
    assert "pip install '.[english]'" in result.stderr
