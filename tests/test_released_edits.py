"""Edits files that release c370141 wrote still apply, and edits still count in a whole text."""

import json
import re
from pathlib import Path

import pytest
from by_rule import ByRule, results, rewritten
from hypothesis import given, settings
from test_recogniser_json import LAYOUTS, RULES, sentences

from asrfix.formats.blocks import Input
from asrfix.formats.edit_files import SavedEdits, edit_line
from asrfix.formats.readers import read_blocks

RELEASED = Path(__file__).parent / "released/edits"
NAMES = sorted(path.stem for path in RELEASED.glob("*.edits"))
MADE = {"防": "房", "嗯": "", "(?=扫)": "打", "(?=谢)": "谢", "沈": "申", "燕": "砚"}


def by_hand(text):
    return re.sub(
        "|".join(f"({p})" for p in MADE), lambda f: [*MADE.values()][f.lastindex - 1], text
    )


def applied(cli, name):
    return cli("correct", RELEASED / name, "--apply", RELEASED / f"{name}.edits")


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("name", [name for name in NAMES if "json" not in name])
def test_old_edits_of_subtitles_and_lines_apply(cli, name):
    assert applied(cli, name) == by_hand((RELEASED / name).read_text("utf-8")).replace(
        r"git\Nhub", r"Git\NHub"
    )


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith(".json")])
def test_old_edits_of_json_reach_every_copy(cli, tmp_path, name):
    raw = (RELEASED / name).read_text("utf-8")
    assert applied(cli, name) == rewritten(tmp_path / name, raw, MADE) != raw
    assert not {*"防嗯"} & {*applied(cli, name)}


def test_old_edits_of_rows_apply_even_where_no_segment_has_the_text(cli):
    olds = map(json.loads, (RELEASED / "rows.jsonl").read_text("utf-8").splitlines())
    for old, new in zip(
        olds, map(json.loads, applied(cli, "rows.jsonl").splitlines()), strict=True
    ):
        assert new["text"] == by_hand(old["text"])
        for key in {"segments", "sentence_info"} & old.keys():
            assert [s["text"] for s in new[key]] == [by_hand(s["text"]) for s in old[key]]


@pytest.mark.parametrize("name", NAMES)
def test_old_edits_apply_only_once(cli, refused, tmp_path, name):
    (tmp_path / name).write_text(applied(cli, name), "utf-8")
    assert "apply edits once" in refused(
        "correct", tmp_path / name, "--apply", RELEASED / f"{name}.edits"
    )


def test_an_edit_across_sentences_is_dealt_out(cli, tmp_path):
    row = {"text": "去厨防，防间", "segments": [{"text": "去厨防"}, {"text": "防间"}]}
    edit = {"line": 1, "start": 2, "end": 5, "before": "防，防", "after": "房。房"}
    files = write(tmp_path / "a.jsonl", row), "--apply", write(tmp_path / "edits", edit)
    expected = {"text": "去厨房。房间", "segments": [{"text": "去厨房"}, {"text": "房间"}]}
    assert json.loads(cli("correct", *files)) == expected


def saved_and_applied(path, raw):
    """The text corrected at once, the same through an edits file, and that file's records."""
    found, edits = results(path, raw, ByRule(RULES)), path.with_name("edits")
    rows = (row for each in found for row in zip(each.block.transcripts, each.edits, strict=True))
    lines = [edit_line(transcript, edit, "") for transcript, its in rows for edit in its]
    edits.write_text("".join(lines), "utf-8")
    saved = SavedEdits(edits)
    taken = list(map(saved.take_block, read_blocks(Input(path))))
    saved.check_used()
    direct = "".join(each.block.rewritten(each.edits) for each in found)
    return direct, "".join(block.rewritten(its) for block, its in taken), map(json.loads, lines)


@pytest.mark.parametrize("name", LAYOUTS)
@settings(max_examples=15)
@given(sentences)
def test_saved_edits_give_what_correcting_gives(tmp_path_factory, name, texts):
    path = tmp_path_factory.getbasetemp() / name
    direct, later, _ = saved_and_applied(path, json.dumps(LAYOUTS[name][0](texts)))
    assert later == direct


def test_a_sentence_is_named_only_where_the_whole_text_differs(tmp_path):
    row = {
        "id": "a",
        "text": "天晴，厨防。2间",
        "segments": [{"text": t} for t in ("天晴", "厨防", "防间")],
    }
    direct, later, records = saved_and_applied(tmp_path / "a.jsonl", json.dumps(row))
    assert [(record["id"], record["start"]) for record in records] == [("a", 4), ("a#2", 0)]
    assert later == direct
