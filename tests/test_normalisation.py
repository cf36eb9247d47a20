import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asrfix.formats.pairs import Pair, read_pairs
from asrfix.scoring.score import score
from asrfix.scoring.style import with_hypothesis_style

SAME = [
    ("一九九八年 房价 涨 了 百分之 二十 三 点 五", "1998年，房价涨了23.5%。"),
    ("坐 三零二 路 两 站", "坐302路，2站"),
    ("一共 两千零一十 元", "一共2,010元"),
    ("一百一十 和 一万零五 和 两万五", "110和10005和25000"),
    ("拨 幺三八 零零幺三", "拨138 0013"),
    ("早上 八点半 零下 七 摄氏度", "早上8:30，-7℃"),
    ("三分之二 的 人 等 了 三到五 天", "2/3的人等了3-5天"),
    ("长 7½ 寸", "长7½寸"),
    ("涨了百分之8", "涨了8%"),
    ("二零二一年 三月 五号", "2021-03-05"),
    ("G 二十 峰会", "Ｇ２０峰會"),
    ("IN NINETEEN EIGHTY FOUR ON THE TWENTY FIRST", "In 1984, on the 21st."),
    ("one hundred and five point two million dollars", "$105.2 million"),
    ("don't go [laughter] now", "<|en|>Don’t go — now! 😊"),
]


@pytest.mark.parametrize(("spoken", "written"), SAME)
def test_style_is_no_error_in_either_direction(spoken, written):
    for reference, hypothesis in ((spoken, written), (written, spoken)):
        assert score([reference], [hypothesis]).errors == 0
        assert with_hypothesis_style(Pair(hypothesis, reference)).reference == hypothesis


@pytest.mark.parametrize(
    ("reference", "hypothesis", "errors"),
    [
        ("气温-5度", "气温5度", 1),
        ("涨了15%", "涨了15", 1),
        ("要3.5米", "要35米", 1),
        ("it costs $5", "it costs €5", 1),
        ("学C++", "学C", 1),
        ("一九九八年", "1997年", 1),
        ("十五个", "5个", 1),
        ("两个人", "二个人", 1),
    ],
)
def test_signs_units_and_values_count(reference, hypothesis, errors):
    assert score([reference], [hypothesis]).errors == errors


@pytest.mark.parametrize(
    ("hypothesis", "reference", "styled"),
    [
        ("我门买了3斤苹果。", "我们 买 了 三 斤 苹果", "我们买了3斤苹果。"),
        ("他的頭法很長", "他的头发很长。", "他的頭髮很長"),
        ("今 天 气 好", "今天天气好", "今 天 天 气 好"),
        ("好的，们走", "好的。我们走！", "好的，我们走"),
        ("来了5个", "来了十五个", "来了十五个"),
        ("<|zh|>打开<unk>调", "[noise] 打开空调", "<|zh|>打开空调"),
        ("Their is a a cat, sir.", "THERE IS A CAT HERE SIR", "There is a cat here, sir."),
    ],
)
def test_only_real_errors_are_left(hypothesis, reference, styled):
    assert with_hypothesis_style(Pair(hypothesis, reference)) == (hypothesis, styled)


TEXT = st.lists(st.sampled_from([*"天气好，。 ", " cat ", " Dog ", "[noise]"]), max_size=9).map(
    "".join
)


@settings(derandomize=True, deadline=None)
@given(TEXT, TEXT)
def test_restyling_keeps_the_words(hypothesis, reference):
    styled = with_hypothesis_style(Pair(hypothesis, reference)).reference
    assert score([f"始{reference}"], [f"始{styled}"]).errors == 0


def test_pairs_are_read_without_tags(tmp_path):
    (tmp_path / "hyp").write_text("a [noise] 开<unk>\n", "utf-8")
    (tmp_path / "ref").write_text("a <SPOKEN_NOISE> 开 [笑声] 门 <unk>\n", "utf-8")
    assert list(read_pairs(tmp_path)) == [("开<unk>", "开 门")]
