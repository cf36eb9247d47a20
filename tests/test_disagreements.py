from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Input
from asrfix.formats.other_transcripts import OtherTranscript, paired, read_other
from asrfix.formats.readers import read_blocks
from asrfix.sources.disagreements import Disagreements, Speech
from asrfix.text.view import View

TALK = [
    "今天我们来聊一聊城市里的公共交通",
    "地铁线路越修越长坐车的人也越来越多",
    "可是公交车的客流却在逐年下降",
    "有些线路一天只拉十几位乘客",
]


def aligned(lines, other):
    other = other if isinstance(other, OtherTranscript) else OtherTranscript(other, "other.txt")
    return Disagreements(Speech.of(list(map(View.of, lines))), other)


def changes(lines, other):
    found = aligned(lines, other)
    return [
        ("".join(found.first.texts[start:end]), "".join(found.other.texts[new_start:new_end]))
        for start, end, new_start, new_end in found.changes
    ]


@given(st.lists(st.integers(0, 60), max_size=8), st.sampled_from(["\n", "，", " ", "。\n"]))
def test_where_the_other_is_cut_makes_no_difference(cuts, mark):
    text = list("".join(TALK).replace("客流", "课留"))
    for cut in sorted(cuts, reverse=True):
        text.insert(cut, mark)
    assert changes(TALK, "".join(text).split("\n")) == [("客流", "课留")]


@given(*[st.lists(st.text("事是市的地得好 ，12ab", max_size=12), max_size=6)] * 2)
def test_any_two_texts_give_changes_that_are_real_and_in_order(lines, others):
    found = aligned(lines, OtherTranscript(others, "", range(len(others)), must_match=False))
    reached = (0, 0)
    for start, end, new_start, new_end in found.changes:
        assert found.first.texts[start:end] != found.other.texts[new_start:new_end]
        assert reached[0] <= start <= end and reached[1] <= new_start <= new_end
        reached = end, new_end


@pytest.mark.parametrize(
    ("line", "other"),
    [
        ("二零二三年的客流增长了百分之三点五", "2023年的客流，增長了3.5%。"),
        ("票价涨到了25元呃大家都觉得贵", "[笑声] 票价涨到了二十五元，大家都觉得贵"),
        (
            "um up ten percent in twenty twenty wasn’t it",
            "UP 10% IN 2020, WASN'T IT?",
        ),
    ],
)
def test_style_is_no_disagreement(line, other):
    assert changes([line], [other]) == changes([other], [line]) == []


def test_an_error_beside_a_skipped_passage_is_still_found():
    other = [TALK[0], TALK[2].replace("可是", "渴事"), TALK[3]]
    assert changes(TALK, other) == [("可是", "渴事")]
    assert not aligned(TALK, other).covers(20, 21)


def test_lines_in_another_order_find_their_places():
    assert changes(TALK, [TALK[3].replace("乘", "成"), *TALK[2::-1]]) == [("乘", "成")]


def test_a_part_of_the_recording_matches_either_way():
    assert changes(TALK, TALK[1:2]) == changes(TALK[1:2], TALK) == []


@pytest.mark.parametrize("other", [["先把土豆切成小块再放进锅里用小火慢慢地炖"], ["", "……"], []])
def test_other_speech_is_refused_by_name(other):
    with pytest.raises(AsrfixError, match=r"^other\.txt: "):
        aligned(TALK, other)


def test_long_unrelated_texts_are_refused_though_words_match_by_chance():
    rng, characters = Random(0), "".join(TALK)
    first, other = (["".join(rng.choices(characters, k=n))] for n in (300, 9000))
    with pytest.raises(AsrfixError, match="matches"):
        aligned(first, other)


COMMANDS = {"a": "打开车窗", "b": "打开天窗", "c": "打开车灯"}


def from_files(tmp_path, first, other):
    for name, text in (first, other):
        (tmp_path / name).write_text(text, "utf-8", newline="")
    source = Input(tmp_path / first[0])
    rows = [row for block in read_blocks(source) for row in block.transcripts]
    found = paired(rows, read_other(tmp_path / other[0], source), other[0])
    return changes([row.text for row in rows], found)


@pytest.mark.parametrize(
    "other",
    [
        ("other", "c 打开车等\nb 打开天窗\na 打开车窗\n"),
        ("other.txt", "\ufeffc\t打开车等\r\n\r\nb\t打开天窗\r\na\t打开车窗\r\n"),
        ("other.trn", "打开车等 (c)\n打开天窗 (b)\n打开车窗 (a)\n"),
        ("script", "打开车窗，打开天窗。\n打开车等。\n"),
        ("script.md", "**打开车窗**，打开天窗。\n\n- 打开车等\n"),
    ],
)
def test_ids_place_lines_too_short_to_place_by_sound(tmp_path, other):
    first = "text", "".join(f"{name} {text}\n" for name, text in COMMANDS.items())
    assert from_files(tmp_path, first, other) == [("灯", "等")]


def test_times_place_lines_that_are_listed_out_of_order(tmp_path):
    def cues(*rows):
        return "".join(f"1\n00:00:0{s},000 --> 00:00:0{s},900\n{text}\n\n" for s, text in rows)

    first = "a.srt", cues(*enumerate(COMMANDS.values()))
    other = "b.srt", cues((2, "打开车等"), (0, "打开车窗"), (1, "打开天窗"))
    assert from_files(tmp_path, first, other) == [("灯", "等")]
