import argparse

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix import AsrfixError
from asrfix.cli.options import add_model_options, model_arguments
from asrfix.formats.term_lists import parse_terms, read_terms


@pytest.fixture
def read(tmp_path):
    def written(name, saved):
        (tmp_path / name).write_bytes(saved.encode())
        return read_terms(tmp_path / name)

    return written


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.txt", "\ufeff# names\r\n\r\n 岚溪谷 \r\n\t王堃旻"),
        ("a.txt", "岚溪谷 20\n王堃旻 :1.5\n"),
        ("a.txt", "1. 岚溪谷\n2、王堃旻\n"),
        ("a.txt", "1 岚溪谷\n2 王堃旻\n"),
        ("a.txt", "- 岚溪谷\n- 王堃旻\n"),
        ("a.tsv", "term\tlabel_1\n岚溪谷\tLOC\n王堃旻\tPER\n"),
        ("a.tsv", "岚溪谷\t名称\n王堃旻\t人名\n"),
        ("a.tsv", "3\t岚溪谷\n8\t王堃旻\n"),
        ("a.csv", "编号,名称,备注\n1,岚溪谷,营地\n2,王堃旻,\n3,,\n"),
        ("a.csv", "第三期名单,,\n,,\nID;Type;Name\n1;LOC;岚溪谷\n2;PER;王堃旻\n"),
        ("a.csv", ",word\n0,岚溪谷\n1,王堃旻\n"),
        ("a.csv", "#,name\n#REF!,岚溪谷\n2,王堃旻\n"),
        ("a.csv", "行,嘉宾\n1,岚溪谷\n2,王堃旻\n"),
        ("a.csv", "岚溪谷\t10\n王堃旻\t20\n"),
    ],
)
def test_terms_as_people_save_them(read, name, saved):
    assert read(name, saved) == list(parse_terms(["岚溪谷", "王堃旻"]))


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.txt", "南西谷 -> 岚溪谷\n派森三 → Python 3\n"),
        ("a.txt", "错误 -> 正确\n南西谷-->岚溪谷\n派森三=>Python 3\n"),
        ("a.txt", "南西谷=岚溪谷\n派森三 ＝ Python 3\n"),
        ("a.tsv", "南西谷\t->\t岚溪谷\n派森三 -> Python 3\tTECH\n"),
        ("a.csv", "错误写法,正确写法\n南西谷,岚溪谷\n派森三,Python 3\n"),
        ("a.csv", "no,Right,Wrong\n1,岚溪谷,南西谷\n2,Python 3,派森三\n"),
        ("a.tsv", "word\treplacement\n南西谷\t岚溪谷\n派森三\tPython 3\n"),
    ],
)
def test_rules_as_people_save_them(read, name, saved):
    rules = [("".join(term.wrong), term.text) for term in read(name, saved)]
    assert rules == [("南西谷", "岚溪谷"), ("派森三", "Python 3")]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.txt", "单于 chan2 yu2"),
        ("a.txt", "单于\tchán yú"),
        ("a.csv", "term,pinyin\n单于,Chan2\xa0Yu2"),
        ("a.txt", "单于=chan2 yu2"),
        ("a.csv", 'term,reading\n"单于",chan2 yu2'),
        ("a.csv", "拼音\t类型\t词条\nchan2 yu2\t称号\t单于"),
    ],
)
def test_readings_as_people_save_them(read, name, saved):
    assert [(t.text, t.reading) for t in read(name, saved)] == [("单于", ("chan2", "yu2"))]


@pytest.mark.parametrize(
    "lines",
    [["Pixel 9"], ["7 Eleven", "360 Security"], ["E=mc2", "3.5 Sonnet", "Windows 11", "word"]],
)
def test_numbers_and_signs_within_terms_stay(lines):
    assert [term.text for term in parse_terms(lines)] == lines


@pytest.mark.parametrize(
    ("name", "saved", "message"),
    [
        ("a.csv", "南西谷,岚溪谷\n王坤民,王堃旻\n", ":1: ambiguous"),
        ("a.txt", "北京\n1. pie torch\tPyTorch\n", ":2: ambiguous"),
        ("a.csv", "错误,备注\n南西谷,地名\n", ":1: name the column"),
        ("a.csv", "wrong,right\n南西谷,\n", ":2: a rule"),
        ("a.txt", "北京\n重庆\tchong", ":2: .*no reading"),
        ("a.txt", "北京\n重庆\tchong qxng", ":2: .*no reading"),
        ("a.txt", "北京\n-> 对", ":2: a rule"),
        ("a.txt", "北京\n张三、李四", ":2: .*one a line"),
        ("a.txt", "北京\nPER\t张三", ":2: .*first column"),
        ("a.txt", "长" * 101, ":1: .*1 to 100"),
    ],
)
def test_a_doubtful_line_is_named(read, name, saved, message):
    with pytest.raises(AsrfixError, match=name + message):
        read(name, saved)


@given(st.lists(st.none() | st.text('张嫣词 an1.,;=->\t"#\n\u200b', max_size=12), max_size=4))
def test_any_list_gives_terms_or_a_message(lines):
    try:
        terms = list(parse_terms(lines, "list", "\t,;"))
    except AsrfixError as error:
        assert str(error).startswith("list:")
    else:
        assert len(terms) <= len(lines)
        assert all(term.key for term in terms)


def test_every_list_given_counts(tmp_path):
    (tmp_path / "a.txt").write_text("岚溪谷", "utf-8")
    (tmp_path / "b.csv").write_text("wrong,right\n王坤民,王堃旻", "utf-8")
    add_model_options(parser := argparse.ArgumentParser())
    options = parser.parse_args([f"--terms={tmp_path}/a.txt", f"--hotwords={tmp_path}/b.csv"])
    terms = parse_terms(model_arguments(options)["terms"])
    assert [term.text for term in terms] == ["岚溪谷", "王堃旻"]


def test_a_tab_inside_a_cell_of_a_comma_table_is_a_space(tmp_path):
    (tmp_path / "terms.csv").write_text("wrong,right\npie\ttorch,PyTorch\n", "utf-8")
    assert [(t.wrong, t.text) for t in read_terms(tmp_path / "terms.csv")] == [
        (("pie", "torch"), "PyTorch")
    ]
