"""What `asrfix-correct` reads, writes and reports, with a corrector that needs no model."""

import json
import os
import re
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix import AsrfixError, Correction, Edit, NBest
from asrfix.cli.file_jobs import distinct_names
from asrfix.cli.main import main
from asrfix.formats.blocks import Transcript
from asrfix.formats.edit_files import SavedEdits, edit_line
from asrfix.formats.splice import Alternative, Suggestion, splice

WRONG, RIGHT = "明天去博物看展览\n", "明天去博物馆看展览\n"


class FakeCorrector:
    lang = "zh"

    def correct_many(self, texts, **_):
        return [self.correct(NBest.of(text).texts[0]) for text in texts]

    def correct(self, text):
        edits = [Edit(*gap.span(), "", "馆", 0.9) for gap in re.finditer("(?<=博物)(?!馆)", text)]
        suggestions = [
            Suggestion(*found.span(), found[0], reason, 0.4, alternatives)
            for pattern, reason, alternatives in [
                ("四点", "number", [Alternative("十点", 0.3)]),
                ("请不吝点赞", "hallucination", []),
            ]
            for found in re.finditer(pattern, text)
        ]
        return Correction(splice(text, edits), edits, suggestions)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("asrfix.load", lambda **_: FakeCorrector())
    for name in ("a.txt", "in/a.txt", "in/deep/a.txt"):
        write(name, WRONG)
    write("in/terms.txt", "博物\n")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def files(folder="."):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in found}


@pytest.fixture
def stdin_from_file():
    saved = os.dup(0)
    with open("a.txt", "rb") as stream:
        os.dup2(stream.fileno(), 0)
    yield
    os.dup2(saved, 0)
    os.close(saved)


@pytest.mark.parametrize(
    "arguments",
    [
        "a.txt --terms in/terms.txt -o in/terms.txt",
        "a.txt --terms in/terms.txt -o link",
        "a.txt --terms in/terms.txt --suggestions in/deep/../terms.txt",
        "a.txt --apply edits -o edits",
        "a.txt -o new --edits new",
        "a.txt --edits new --suggestions new",
        "a.txt --format nbest --scores edits -o edits",
        "a.txt in/a.txt -o in",
        "in/a.txt in/terms.txt --terms in/terms.txt -o in",
        "--edits a.txt",
    ],
)
def test_no_output_replaces_another_file_of_the_run(refused, stdin_from_file, arguments):
    write("edits", "")
    Path("link").symlink_to("in/terms.txt")
    before = files()
    assert "would overwrite" in refused("correct", *arguments.split())
    assert files() == before


def test_standard_inputs_file_may_be_corrected_in_place(cli, stdin_from_file):
    cli("correct", "-o", "a.txt")
    assert files()["a.txt"] == RIGHT


@pytest.mark.parametrize("option", ["-o", "--edits"])
def test_a_read_only_file_stays(refused, option):
    Path("in/a.txt").chmod(0o444)
    assert "in/a.txt: the file is read-only" in refused("correct", "a.txt", option, "in/a.txt")
    assert files()["in/a.txt"] == WRONG


def test_a_folder_means_the_transcripts_in_it(cli):
    for name in ("in/talk.wav", "in/LICENSE", "in/.hidden/a.txt"):
        write(name, WRONG)
    for _ in range(2):
        cli("correct", "in", "-o", "in/out", "--terms", "in/terms.txt", "--edits", "in/edits.jsonl")
        assert files("in/out") == {"a.txt": RIGHT, "deep/a.txt": RIGHT}


def test_a_folder_without_transcripts_is_refused(refused):
    write("audio/talk.wav", "")
    assert "audio: holds no transcripts" in refused("correct", "audio", "-o", "out")


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ([r"C:\talks\1\a.srt", r"c:\Talks\2\a.srt"], ["1/a.srt", "2/a.srt"]),
        (
            [r"C:\a.srt", r"D:\a.srt", r"\\nas\talks\1\a.srt"],
            ["C/a.srt", "D/a.srt", "nas/talks/1/a.srt"],
        ),
    ],
)
def test_files_on_several_drives_keep_apart(paths, names):
    assert distinct_names(list(map(PureWindowsPath, paths))) == names


def test_an_insertion_applies_once_and_only_to_its_line(cli, refused):
    cli("correct", "a.txt", "-o", "fixed.txt", "--edits", "edits")
    assert cli("correct", "a.txt", "--apply", "edits") == RIGHT
    write("other.txt", "这是完全不同的一句话\n")
    for name in ("fixed.txt", "other.txt"):
        assert "edits:1: line 1 of the input has no gap" in refused(
            "correct", name, "--apply", "edits"
        )


def test_an_insertion_without_context_applies_once(cli, refused):
    write("edits", record := '{"line": 1, "start": 5, "end": 5, "before": "", "after": "馆"}\n')
    cli("correct", "a.txt", "--apply", "edits", "-o", "fixed.txt")
    assert "already has '馆'" in refused("correct", "fixed.txt", "--apply", "edits")
    write("edits", record * 2)
    assert "edits:2: overlaps" in refused("correct", "a.txt", "--apply", "edits")


@pytest.mark.parametrize("output", [[], ["-o", "fixed.txt"], ["-o", "fixed.txt", "--diff"]])
def test_an_edit_that_misfits_late_in_a_long_file_leaves_no_output(refused, output):
    write("long.txt", WRONG * 5000)
    edit = {"start": 0, "end": 1, "after": "今"}
    edits = [edit | {"line": 1, "before": "明"}, edit | {"line": 5000, "before": "昨"}]
    write("edits", "\n".join(map(json.dumps, edits)))
    assert "edits:2: line 5000" in refused("correct", "long.txt", "--apply", "edits", *output)
    assert not Path("fixed.txt").exists()


@given(text=st.text("天去 a，", max_size=20), share=st.floats(0, 1))
def test_a_saved_insertion_fits_its_line_and_not_the_result(tmp_path_factory, text, share):
    edit = Edit(offset := int(share * len(text)), offset, "", "馆", 0.5)
    path, transcript = tmp_path_factory.getbasetemp() / "edits", Transcript(1, "", text, [])
    write(path, edit_line(transcript, edit, ""))
    assert SavedEdits(path).take(transcript) == [edit]
    with pytest.raises(AsrfixError, match="apply edits once"):
        SavedEdits(path).take(Transcript(1, "", splice(text, [edit]), []))


def test_suggestions_are_located_as_edits_are(cli):
    write("hyp", f"u1 {WRONG}u2 会议四点开始\n")
    assert cli("correct", "hyp", "--suggestions", "out") == f"u1 {RIGHT}u2 会议四点开始\n"
    assert json.loads(files()["out"]) == {
        "line": 2,
        "id": "u2",
        "start": 2,
        "end": 4,
        "before": "四点",
        "reason": "number",
        "error_probability": 0.4,
        "alternatives": [{"text": "十点", "confidence": 0.3}],
    }


def test_the_summary_counts_changes_other_languages_and_hallucinations(capfd):
    write("a.txt", f"{WRONG}\n{RIGHT}東京の電車\nsee you there\n12:30\n请不吝点赞\n")
    assert main(["correct", "a.txt", "-o", "out"]) == 0
    assert capfd.readouterr().err.replace("asrfix-correct: ", "").splitlines() == [
        "1 of 6 lines changed",
        "2 lines passed through as another language than --lang zh",
        "1 likely hallucination: a.txt:7",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        [None],
        [[None]],
        [[float("nan")]],
        [iter(["好"])],
        [["好"], [None]],
        [["好"], [float("nan")]],
        [["好"], -1.0],
        *([["好"], None, bad] for bad in (0.5, [], ["0.5"], [float("nan")], [-0.1], [97])),
    ],
)
def test_a_bad_list_gets_a_clear_error(arguments):
    with pytest.raises(AsrfixError):
        NBest(*arguments)


@pytest.mark.parametrize("line", [None, float("nan"), b"text", ["好"]])
def test_a_line_that_is_no_text_gets_a_clear_error(line):
    with pytest.raises(AsrfixError, match="a line must be a string"):
        NBest.of(line)


def test_a_list_takes_arrays():
    nbest = NBest(np.array(["好", "号"]), np.float32([-1, -2]), np.float32([0.5]))
    assert list(nbest.first(1).scores) == [-1]
