import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.text.diagnosis import Diagnosis, diagnose, mended


@pytest.mark.parametrize(
    ("source", "corrected", "expected"),
    [
        ("我已经吃了饭了了", "我已经吃了饭了", [(8, 8, "R", ())]),
        ("他北京来", "他从北京来", [(2, 2, "M", ("从",))]),
        ("我很喜欢他", "我很喜欢他。", [(6, 6, "M", ("。",))]),
        ("这是我的经验", "这是我的经历", [(5, 6, "S", ("经历",))]),
        ("吸烟有害处", "吸烟有伤害", [(4, 5, "S", ("伤害",))]),
        ("我学习在大学", "我在大学学习", [(2, 6, "W", ("在大学学习",))]),
        ("我不信相他", "我不相信他", [(3, 4, "S", ("相信",))]),
        ("他有一间问题", "他有一个问题", [(4, 4, "S", ("个",))]),
        ("他就是老师", "他是老师", [(2, 2, "R", ())]),
        ("一切都好", "一切都好", []),
    ],
)
def test_each_kind_of_error(source, corrected, expected):
    assert diagnose(source, corrected) == expected


@given(*[st.text("我们学习中国人的了，。 a", max_size=14)] * 2)
def test_the_errors_give_the_correction_back(source, corrected):
    errors = diagnose(source, corrected)
    assert mended(source, errors) == corrected
    assert all(1 <= e.start <= e.end <= len(source) + (e.kind == "M") for e in errors)


def test_an_error_without_a_correction_is_left():
    assert mended("甲乙丙", [Diagnosis(1, 2, "W"), Diagnosis(3, 3, "R")]) == "甲乙"


@pytest.fixture
def units(tmp_path):
    (tmp_path / "in.txt").write_bytes("\ufeff(sid=7)\t他北京来\r\n\r\n8\t很好\r\n".encode())
    (tmp_path / "out.txt").write_text("8 很好 \n7 他从北京来\n", "utf-8")
    return tmp_path / "in.txt", "--corrected", tmp_path / "out.txt"


def test_the_official_format_is_what_the_scorer_reads(cli, units, tmp_path):
    found = tmp_path / "found.txt"
    cli("diagnose", *units, "-o", found)
    assert found.read_text("utf-8") == "7, 2, 2, M, 从\n8, correct\n"
    scores = json.loads(cli("score", "--metric", "cged", "--ref", found, "--hyp", found, "--json"))
    assert scores["correction"]["hits"] == 1


def test_json_lines(cli, units):
    first, second = map(json.loads, cli("diagnose", *units, "--json").splitlines())
    assert first["errors"] == [{"start": 2, "end": 2, "type": "M", "text": "", "correction": "从"}]
    assert (second["id"], second["errors"]) == ("8", [])


def test_a_model_diagnoses_plain_text(cli, tmp_path, toy_model):
    (tmp_path / "in.txt").write_text("\n老师今天打扫防间\n", "utf-8")
    found = cli("diagnose", tmp_path / "in.txt", "--format", "text", "--model", toy_model)
    assert re.fullmatch(r"2, 7, [78], S, 房间?\n", found)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("7\t他来\n", "has: 8"),
        ("他来了\n", "out.txt:1: expected an id"),
        ("7\t甲\n7\t乙\n", "out.txt:2: the id '7' is repeated"),
    ],
)
def test_bad_input_is_refused(refused, units, text, problem):
    units[2].write_text(text, "utf-8")
    assert problem in refused("diagnose", *units, "-o", units[0].with_name("new"))
    assert not units[0].with_name("new").exists()


def test_it_needs_a_correction_and_spares_its_input(refused, units):
    assert "--corrected" in refused("diagnose", units[0])
    assert "overwrite" in refused("diagnose", *units, "-o", units[0])
