"""The corrector's own rules, under a proposer that follows a table."""

import pytest
from asrfix.correct.decision import decide
from hypothesis import given
from hypothesis import strategies as st

from asrfix import Edit
from asrfix.correct.corrector import Corrector
from asrfix.models.proposals import Proposal
from asrfix.text.view import View, tokenise
from asrfix.text.windows import WINDOW, windows


class TableProposer:
    def __init__(self, table):
        self.table = {tuple(tokenise(wrong)): tokenise(right) for wrong, right in table.items()}

    def propose(self, lines):
        assert all(0 < len(line) <= WINDOW for line in lines)
        return [
            [
                Proposal(i, i + len(wrong), right, 0.9)
                for wrong, right in self.table.items()
                for i in range(len(line))
                if tuple(line[i : i + len(wrong)]) == wrong
            ]
            for line in lines
        ]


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


def test_the_surer_of_two_overlapping_proposals_wins():
    proposals = [Proposal(0, 2, "公式", 0.6), Proposal(1, 2, "示", 0.8)]
    assert decide(View.of("公试"), proposals, 0.5) == [Edit(1, 2, "试", "示", 0.8)]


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
