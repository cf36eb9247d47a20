"""The hard constraints, under a model that is sure of every change."""

import pytest
from fake_source import on_table
from hypothesis import given
from hypothesis import strategies as st

from asrfix import NBest
from asrfix.lang.zh.numbers import digits_in_words
from asrfix.text.view import tokenise

DIGITS = "零一二三四五六七八九"
NUMERALS = DIGITS + "两十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟"


def forced(text, wrong, right, lang="zh", **options):
    return on_table([(wrong, right, 9)], lang=lang).correct(text, **options)


@pytest.mark.parametrize(
    ("text", "wrong", "right", "reason"),
    [
        ("一共六十一元", "一元", "亿元", "number"),
        ("房租涨了四百", "四百", "十百", "number"),
        ("正确答案是四", "四", "事", "number"),
        ("每次服用五克", "克", "课", "number"),
        ("他跑了是公里", "是", "十", "number"),
        ("应付伍元", "伍", "五", "number"),
        ("号码是三三五", "三三", "三", "number"),
        ("重三点五斤", "点", "店", "number"),
        ("约在星期一", "一", "衣", "number"),
        ("这批零件全不达标", "不", "部", "negation"),
        ("他为参加会议", "为", "未", "negation"),
        ("我不不同意", "不不", "不", "negation"),
        ("它跑得很快", "它", "他", "pronoun"),
        ("王立：下午开会", "立", "丽", "protected"),
        ("[00:12] 王立（产品）: 下午开会", "立", "丽", "protected"),
        ("发言人 王立 03:12", "立", "丽", "protected"),
        ("是松柏的柏，不是白", "的柏", "的白", "protected"),
        ("王立 00:03:12", "立", "丽", "protected"),
        ("【王立】下午开会", "立", "丽", "protected"),
        ("好的。王立：下午开会", "立", "丽", "protected"),
        ("好的\n王立：下午开会", "立", "丽", "protected"),
        ("新书叫《食全食美》", "食全", "十全", "protected"),
        ("别把“在见”写错了", "在", "再", "protected"),
        ("存到 D:\\资聊\\a.txt 里", "聊", "料", "protected"),
        ("变量叫`总树`", "树", "数", "protected"),
        ("车牌是京A12345", "京", "经", "protected"),
    ],
)
def test_a_blocked_change_becomes_a_suggestion(text, wrong, right, reason):
    result = forced(text, wrong, right)
    assert result.text == text
    assert [suggestion.reason for suggestion in result.suggestions] == [reason]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("他一经走了", "一", "已"),
        ("我们以起去", "以", "一"),
        ("山星手机", "山", "三"),
        ("天气飞常好", "飞", "非"),
        ("这不是我的错武", "武", "误"),
        ("花了三百元买菜和水国", "国", "果"),
        ("王立：明天开汇", "汇", "会"),
        ("他说“我们明天下午在见吧”", "在", "再"),
    ],
)
def test_the_text_around_them_is_still_corrected(text, wrong, right):
    assert forced(text, wrong, right).text == text.replace(wrong, right)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [("we have for seats left", "for", "four"), ("i do know that it is so", "know", "no")],
)
def test_english_keeps_its_numbers_and_negations(text, wrong, right):
    assert forced(text, wrong, right, "en").text == text
    assert forced(f"{text} to", "to", "too", "en").text == f"{text} too"


def test_a_list_that_holds_the_change_or_a_rule_lifts_them():
    corrector = on_table([("十", "四", 9), ("他", "她", 9)])
    assert corrector.correct(NBest(["他订了十箱", "她订了四箱"])).text == "他订了四箱"
    assert corrector.correct(NBest(["他订了十箱", "他定了十箱"])).text == "他订了十箱"
    assert corrector.correct("《十箱》", terms=["十箱 -> 四箱"]).text == "《四箱》"


numbers = st.one_of(
    st.text(NUMERALS, min_size=1, max_size=6),
    st.integers(0, 10**6).map(str),
    st.builds("{}点{}".format, st.sampled_from(DIGITS), st.sampled_from(DIGITS)),
)
amounts = st.one_of(
    st.builds(str.__add__, numbers, st.sampled_from(["元", "公斤", "毫升", "岁", "度"])),
    st.builds("{}年{}月{}日".format, numbers, numbers, numbers),
    st.builds("百分之{}".format, numbers),
)


def any_change(data, text, alphabet):
    tokens = tokenise(text)
    start = data.draw(st.integers(0, len(tokens) - 1))
    end = data.draw(st.integers(start + 1, min(start + 3, len(tokens))))
    return "".join(tokens[start:end]), data.draw(st.text(alphabet, max_size=3))


@given(amounts, st.data())
def test_no_edit_changes_an_amount_or_a_date(amount, data):
    text = f"记录写着{amount}请核对"
    result = forced(text, *any_change(data, text, NUMERALS + "是以把就"))
    spoken = str.maketrans("123456789", DIGITS[1:])
    found = result.text.translate(spoken)
    start = found.index(amount.translate(spoken))
    assert found[start - 1 : start] not in list(NUMERALS)


@given(st.sampled_from(["不", "没", "没有", "未", "别", "无法", ""]), st.data())
def test_no_edit_adds_or_removes_a_negation(negation, data):
    text = f"这件事他{negation}提起过"
    result = forced(text, *any_change(data, text, "不没未别无部每为五"))
    assert sum(map(result.text.count, "不没未别无")) == bool(negation)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("万1下雨", ["万一"]),
        ("长得1模1样", ["一模一样", "一模一样", "一样"]),
        ("心里7上8下", ["七上八下", "七上八下"]),
        ("等1会儿", ["一会儿"]),
        ("花了3万1", []),
        ("买了1个", []),
        ("第1名", []),
        ("11样东西", []),
    ],
)
def test_a_digit_is_spelt_out_only_where_it_counts_nothing(text, expected):
    words = {"万一", "一模一样", "一样", "七上八下", "一会儿", "一个", "第一", "第一名"}
    assert [word for _, word in digits_in_words(tokenise(text), words)] == expected
