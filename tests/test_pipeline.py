"""The pipeline, on sources that follow a table."""

import pickle
from dataclasses import replace
from itertools import pairwise, starmap

import pytest
from fake_source import TableProposer, on_table
from hypothesis import given
from hypothesis import strategies as st

from asrfix import Corrector, Edit, NBest, Terms
from asrfix.correct.files import FileCorrector
from asrfix.formats.blocks import Input
from asrfix.formats.readers import read_blocks
from asrfix.formats.splice import splice
from asrfix.text.windows import WINDOW, windows


def correct(text, table, min_confidence=0.5):
    return Corrector(TableProposer(table), min_confidence).correct(text)


def test_edits_have_code_point_offsets_and_skip_spaces():
    result = correct("🎉 公 试和公试", {"公试": "攻势"})
    assert result.text == "🎉 攻 势和攻势"
    assert result.edits == [
        Edit(2, 3, "公", "攻", 0.9),
        Edit(4, 5, "试", "势", 0.9),
        Edit(6, 8, "公试", "攻势", 0.9),
    ]


def test_insertions_and_deletions():
    result = correct("嗯去机场", {"嗯": "", "去机": "去飞机"})
    assert result.edits == [Edit(0, 1, "嗯", "", 0.9), Edit(2, 2, "", "飞", 0.9)]


def test_unsure_proposals_are_dropped():
    assert correct("我门", {"门": "们"}, min_confidence=0.95).edits == []


def test_candidates_for_one_place_share_one_posterior():
    rows = [("公试", "公式", 0.0), ("公试", "公示", 1.0)]
    assert on_table(rows).correct("看公试").edits == [Edit(2, 3, "试", "示", 0.576)]
    (suggestion,) = on_table(rows, 0.6).correct("看公试").suggestions
    assert (suggestion.before, suggestion.reason) == ("试", "low_confidence")
    assert suggestion.error_probability == 0.788
    assert [(a.text, a.confidence) for a in suggestion.alternatives] == [
        ("示", 0.576),
        ("式", 0.212),
    ]


def test_a_place_can_be_wrong_with_no_good_candidate():
    (suggestion,) = on_table([("试", "式", 0.0)], none=2.0).correct("看公试").suggestions
    assert (suggestion.reason, suggestion.error_probability) == ("no_candidate", 0.893)


def test_a_change_is_as_sure_as_all_the_candidates_that_include_it():
    rows = [("宾威", "濒威", 1.0), ("宾威", "濒危", 1.1)]
    assert on_table(rows, 0.4).correct("宾威物种").text == "濒危物种"
    assert on_table(rows, 0.8).correct("宾威物种").text == "濒威物种"


def test_costly_features_decide_but_only_for_what_is_open():
    corrector = on_table(
        [("甲", "假", 9, -9), ("乙", "已", 0, 3), ("丙", "饼", 1, -3), ("丁", "钉", -9, 9)]
    )
    assert corrector.correct("甲，乙，丙，丁").text == "假，已，丙，丁"
    assert sorted(corrector.model.sources[0].verified) == ["已", "饼"]


def test_a_list_s_insertion_of_several_characters_stays_whole():
    corrector = on_table([], nbest_listed=3.0)
    assert corrector.correct(NBest(["我去北京", "我去了一趟北京"])).text == "我去了一趟北京"


def test_a_document_pools_the_evidence_for_one_change():
    corrector = on_table([("希克教", "锡克教", 3), ("希克人", "锡克人", -0.5)], pool_share=4.0)
    lines = ["信希克教", "希克教的庙", "两位希克人"]
    assert corrector.correct_many(lines)[2].text == "两位希克人"
    assert corrector.correct_many(lines, context=True)[2].text == "两位锡克人"


@pytest.mark.parametrize(
    ("name", "context", "pooled"),
    [("a.srt", None, True), ("a.srt", False, False), ("a.txt", None, False), ("a.txt", True, True)],
)
def test_timed_text_is_a_document_by_default(tmp_path, name, context, pooled):
    corrector = on_table([("希克教", "锡克教", 3), ("希克人", "锡克人", -0.5)], pool_share=4.0)
    cue = "{0}\n00:0{0}:00,000 --> 00:0{0}:02,000\n{1}\n\n" if name == "a.srt" else "{1}\n"
    lines = ["信希克教。", "希克教的庙。", "两位希克人。"]
    (tmp_path / name).write_text("".join(starmap(cue.format, enumerate(lines, 1))), "utf-8")
    (batch,) = FileCorrector(corrector, context).correct(read_blocks(Input(tmp_path / name)))
    assert sum(len(edits) for each in batch for edits in each.edits) == 2 + pooled


def test_the_pruning_threshold_says_what_is_open():
    corrector = on_table([("乙", "已", -1, 3), ("丙", "饼", -2.5, 3)])
    assert corrector.correct("乙，丙").text == "已，饼"
    weights = corrector.weights.model_copy(update={"pruning_threshold": 0.2})
    assert replace(corrector, weights=weights).correct("乙，丙").text == "已，丙"


@pytest.mark.parametrize(("line", "second"), [("宾威，甲", "濒危，甲"), ("宾威", "濒威")])
def test_the_second_iteration_finds_what_an_error_hid(line, second):
    """It is spent only where more errors are expected, as 甲 makes them."""
    rows = [("宾", "濒", 9), ("濒威", "濒危", 9), ("甲", "假", -0.1)]
    corrector = on_table(rows)
    assert corrector.correct(line).text == second.replace("危", "威")
    weights = corrector.weights.model_copy(update={"second_iteration": True})
    assert replace(corrector, weights=weights).correct(line).text == second


def test_two_iterations_together_make_no_number():
    corrector = on_table([("是", "十", 9), ("十吴", "十五", 9), ("甲", "假", -0.1)])
    weights = corrector.weights.model_copy(update={"second_iteration": True})
    result = replace(corrector, weights=weights).correct("是吴，甲")
    assert result.text == "十吴，甲"
    assert [suggestion.reason for suggestion in result.suggestions] == ["number", "low_confidence"]


def test_a_document_that_looks_right_makes_the_corrector_careful():
    corrector, doubtful = (
        on_table([("门", "们", 9), ("在", "再", 0.3)], pool_error_rate=1.0),
        "明天在说",
    )
    assert corrector.correct_many([doubtful, *["我门走吧"] * 99], context=True)[0].edits
    assert not corrector.correct_many([doubtful, *["我们走吧"] * 99], context=True)[0].edits


def test_a_listed_term_is_protected_and_an_unrelated_list_changes_nothing():
    corrector = on_table([("门", "们", 2)])
    assert corrector.correct("我门走", terms=["我门"]).text == "我门走"
    assert corrector.correct("我门走", terms=["沈砚秋"]) == corrector.correct("我门走")


def test_terms_survive_pickling():
    terms = pickle.loads(pickle.dumps(Terms(["小红 -> 晓虹"])))
    assert on_table([]).correct("小红来了", terms).text == "晓虹来了"


def test_hallucinations_are_suggested_and_dropped_only_if_asked():
    corrector, text = on_table([("门", "们", 9)]), "我门先看" + "这个问题" * 6
    kept = corrector.correct(text)
    assert kept.text == text.replace("门", "们")
    assert [suggestion.reason for suggestion in kept.suggestions] == ["hallucination"]
    assert corrector.correct(text, drop_hallucinations=True).text == "我们先看这个问题"


pieces = st.text("甲乙丙", min_size=1, max_size=3)


@given(
    st.text("甲乙丙 ，", max_size=20),
    st.lists(st.tuples(pieces, st.text("甲乙丁", max_size=3), st.floats(-3, 5)), max_size=5),
    st.floats(0.05, 1),
)
def test_edits_and_suggestions_fit_the_text_and_never_overlap(text, rows, threshold):
    corrector = on_table(rows, threshold)
    result = corrector.correct(text)
    assert splice(text, result.edits) == result.text
    assert all(edit.confidence >= threshold for edit in result.edits)
    assert result.text.count("，") == text.count("，")
    places = sorted((each.start, each.end) for each in [*result.edits, *result.suggestions])
    assert all(a[1] <= b[0] for a, b in pairwise(places))
    assert all(text[each.start : each.end] == each.before for each in result.suggestions)
    assert replace(corrector, min_confidence=1).correct(text).text == text


@pytest.mark.parametrize(
    ("text", "table", "expected"),
    [
        ("這個頭法很長", {"头法": "头发"}, "這個頭髮很長"),
        ("這個法現很重要", {"法现": "发现"}, "這個發現很重要"),
        ("他在這理等著", {"这理": "这里"}, "他在這裡等著"),
        ("这个头法很長", {"头法": "头发"}, "这个头发很長"),
    ],
)
def test_edits_follow_the_script_of_their_line(text, table, expected):
    assert correct(text, table).text == expected


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("用 app 看", {"app": "爱普"}),
        ("第 3 个", {"3": "三"}),
        ("好<unk>的", {"<unk>": "好"}),
        ("好，的", {"，": ""}),
        ("王堃来了", {"堃": "昆"}),
        ("见 https://example.com/我门", {"门": "们"}),
        ("他来了", {"他": "她"}),
        ("天気は良い", {"良": "凉"}),
        ("佢今日唔返工", {"返": "反"}),
    ],
)
def test_some_text_is_never_edited(text, table):
    assert correct(text, table).text == text


@given(st.integers(0, 1000))
def test_windows_own_every_place_once_with_context(length):
    found = list(windows(length))
    assert [place for w in found for place in w.owned] == list(range(length + 1) if length else [])
    for window in found:
        assert 0 <= window.start < window.end <= min(length, window.start + WINDOW)
        assert window.start == 0 or window.owned[0] - window.start >= 8
        assert window.end == length or window.end - window.owned[-1] >= 8


@given(
    st.lists(
        st.sampled_from(["我门", "好", " ", "🎉", "ab", "嗯", "，", "\t"]),
        min_size=60,
        max_size=400,
    )
)
def test_long_lines_are_corrected_throughout(parts):
    text = "".join(parts)
    expected = text.replace("我门", "我们").replace("嗯", "")
    assert correct(text, {"我门": "我们", "嗯": ""}).text == expected
