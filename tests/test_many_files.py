import json
import os
import pty
import signal
import subprocess
import sys
import termios
import time

import pytest
import toy

from asrfix.cli.main import main

WRONG, RIGHT = "老师今天打扫防间", "老师今天打扫房间"


@pytest.fixture
def correct(cli, toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("in/a/1.txt", "in/b/1.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"{WRONG}\n好\n{WRONG}\n", "utf-8")
    return lambda *arguments: cli("correct", *arguments, "--model", toy_model)


def test_a_bad_file_does_not_stop_the_others(correct, toy_model, tmp_path, capfd):
    (tmp_path / "in/a/0.txt").write_bytes(WRONG.encode("gbk"))
    options = ["-o", "out", "--edits", "edits", "--model", str(toy_model)]
    assert main(["correct", "in/**/*.txt", *options]) == 1
    first, summary, last = capfd.readouterr().err.splitlines()[-3:]
    assert "0.txt:1: not UTF-8" in first
    assert "4 of 6 lines changed" in summary
    assert "1 of 3 files failed" in last
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("out/*/*"))
    assert written == ["out/a/1.txt", "out/b/1.txt"]
    assert (tmp_path / "out/b/1.txt").read_text("utf-8").count(RIGHT) == 2
    edits = map(json.loads, (tmp_path / "edits").read_text("utf-8").splitlines())
    assert [edit["file"] for edit in edits] == ["a/1.txt"] * 2 + ["b/1.txt"] * 2


def test_struck_edits_are_left_out(correct, refused, tmp_path):
    correct("in/a/1.txt", "-o", "all.txt", "--edits", "edits")
    (tmp_path / "edits").write_text((tmp_path / "edits").read_text("utf-8").split("\n")[1], "utf-8")
    assert correct("in/a/1.txt", "--apply", "edits") == f"{WRONG}\n好\n{RIGHT}\n"
    assert "edits:1: line 3 of the input has no '防'" in refused(
        "correct", "all.txt", "--apply", "edits"
    )
    (tmp_path / "short.txt").write_text("好")
    assert "no such file, line or id" in refused("correct", "short.txt", "--apply", "edits")


def test_the_diff_shows_changed_lines_and_tames_control_codes(correct, tmp_path, monkeypatch):
    assert (
        correct("in/a/1.txt", "--diff").splitlines()[1]
        == "in/a/1.txt:3: 老师今天打扫[-防-]{+房+}间"
    )
    (tmp_path / "odd.txt").write_text(f"{WRONG}\x1b", "utf-8")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert correct("odd.txt", "--diff").endswith("\x1b[31;9m防\x1b[0m\x1b[32;1m房\x1b[0m间\n")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_read_and_written(correct, tmp_path, encoding):
    (tmp_path / "old.txt").write_bytes(f"{WRONG}\r\n".encode(encoding))
    correct("old.txt", "--encoding", encoding, "-o", "new.txt")
    assert (tmp_path / "new.txt").read_bytes() == f"{RIGHT}\r\n".encode(encoding)


def test_scripts_are_unified_and_other_languages_left(correct, tmp_path):
    others = "東京の電車は混んでいる\n佢哋喺度食飯\n"
    (tmp_path / "mixed.txt").write_text(f"老師今天打扫防間\n{others}", "utf-8")
    assert correct("mixed.txt", "--script", "simplified") == f"{RIGHT}\n{others}"
    assert correct("mixed.txt", "--script", "traditional") == f"老師今天打掃房間\n{others}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in/a/1.txt", "in/b/1.txt"], "need -o FOLDER"),
        (["in/*.srt", "-o", "out"], "no file matches"),
        (["in/*/*.txt", "-o", "in/a/1.txt"], "-o a folder"),
        (["in/a/1.txt", "--encoding", "klingon"], "unknown encoding"),
    ],
)
def test_mistakes_get_one_line(correct, refused, arguments, message):
    assert message in refused("correct", *arguments)


def test_a_terminal_gets_a_progress_bar(tmp_path, toy_model):
    (tmp_path / "a.txt").write_text("\n".join(toy.SENTENCES * 2), "utf-8")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [
        sys.executable,
        "-m",
        "asrfix",
        "correct",
        "a.txt",
        "-o",
        "b.txt",
        "--model",
        toy_model,
    ]
    subprocess.run(command, cwd=tmp_path, stderr=terminal, check=True)
    assert b"/360" in os.read(screen, 10_000)


def test_ctrl_c_ends_quietly_and_writes_nothing(spawn, tmp_path, toy_model):
    process = spawn("correct", "--model", toy_model, "-o", tmp_path / "out")
    while not os.listdir(tmp_path):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert (process.wait(), process.stderr.read(), os.listdir(tmp_path)) == (130, b"", [])
