import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.correct.hallucinations import find_hallucinations
from asrfix.formats.splice import splice


def dropped(texts, context=True):
    found = find_hallucinations(texts, context)
    return [splice(text, edits) for text, edits in zip(texts, found, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("明天去" + "仓库" * 9 + "盘点", "明天去仓库盘点"),
        ("然后" + "他" * 15 + "就走了", "然后他就走了"),
        ("把门关上，" * 5 + "把门关上。", "把门关上。"),
        ("這個軟體" + "很難用" * 8 + "很難", "這個軟體很難用"),
        ("𠮷野家" + "哈哈哈哈真好吃" * 4, "𠮷野家哈哈哈哈真好吃"),
        ("So we " + "went to " * 8 + "town.", "So we went to town."),
        ("I'm sorry. " + "i'm sorry, " * 6 + "I'm sorry.", "I'm sorry."),
        ("嗯" * 80, "嗯"),
    ],
)
def test_a_loop_keeps_one_copy(text, expected):
    assert dropped([text]) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "本字幕由远山字幕组制作",
        "字幕由Amara.org社區提供",
        "中文字幕志愿者 林小满",
        "（字幕：K Wong）",
        "请不吝点赞 订阅 转发 打赏支持明镜与点点栏目",
        "記得按讚、分享並開啟小鈴鐺喔！",
        "谢谢观看",
        "Subtitles by the Amara.org community",
        "Transcribed by https://otter.ai",
        "Don't forget to like and subscribe!",
        "If you enjoyed this video, please subscribe to our channel.",
        "Thanks for watching!",
    ],
)
def test_credits_and_appeals_go(text):
    assert dropped([text], context=False) == [""]


def test_a_stock_phrase_goes_without_the_speech_beside_it():
    texts = [
        "会议到此结束。感谢观看。",
        "Thanks for watching. Next, the budget.",
        "Go. Please subscribe",
    ]
    assert dropped(texts) == ["会议到此结束。", "Next, the budget.", "Go."]


@pytest.mark.parametrize(
    "text",
    [
        "大家高高兴兴地研究研究",
        "哈" * 40,
        "对对对对对对对对对对对对，就是这样",
        "一二一，一二一，一二一，一二一，一二一",
        "卡号是六二二二零零零零零零零零零零零零",
        "0 0 0 0 0 0 0 0 0 0 0 0 0 0",
        "注意安全，注意安全，注意安全",
        "-" * 40,
        "no, no, no, no, no, no, no, no, no, no, no, no",
        "ha " * 40,
        "字幕由客户提供",
        "字幕由哪个字幕组制作？",
        "字幕 太小了",
        "这部电影的字幕由志愿者提供，质量不错",
        "请大家订阅明年的党报",
        "我喜欢点赞和转发",
        "他每期都说请点赞订阅我的频道",
        "Subtitles by themselves are not enough.",
        "Please subscribe to the topic before you publish.",
        "You subscribe to the channel",
        "Thanks for watching the kids.",
    ],
)
def test_real_speech_stays(text):
    assert dropped([text]) == [text]


def test_a_credit_is_found_among_cues_that_are_read_together():
    assert dropped(["先切葱\n感谢观看\n再放盐", "感谢\n观看"]) == ["先切葱\n\n再放盐", ""]


def test_a_repeated_line_keeps_its_first_only_within_a_document():
    texts = ["开始", "水烧开了", "水烧开了。", "", "水烧开了", "水燒開了", "下面条"]
    assert dropped(texts) == ["开始", "水烧开了", "", "", "", "", "下面条"]
    assert dropped(texts, context=False) == texts


def test_lines_that_take_turns_keep_their_first_round():
    assert dropped(["Turn left.", "Then stop."] * 5) == ["Turn left.", "Then stop."] + [""] * 8


@pytest.mark.parametrize("texts", [["快点跑"] * 3, ["嗯"] * 6, ["一", "二"] * 8, ["♪"] * 9])
def test_lines_that_people_repeat_stay(texts):
    assert dropped(texts) == texts


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["山", "山水", "谢谢观看", "。", " ", "go on "]), st.integers(1, 14)
        )
    )
)
def test_edits_fit_their_line_and_only_delete(parts):
    text = "".join(part * copies for part, copies in parts)
    [result] = dropped([text])
    remaining = iter(text)
    assert all(character in remaining for character in result)
    assert ("山" in result) == ("山" in text)
