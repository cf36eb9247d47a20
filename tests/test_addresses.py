from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.text.addresses import address_spans


@pytest.mark.parametrize(
    "marked",
    [
        "请访问⟦https://example.org⟧查看详情",
        "见⟦https://example.org/a/b?x=1&y=2#top⟧里的说明。",
        "见 ⟦https://example.org/wiki/语音识别⟧ 这一页",
        "⟦https://example.org/搜索?q=天气&n=2⟧，然后再说",
        "⟦http://例子.cn/首页⟧。",
        "上⟦www.example.org/帮助⟧，或者⟦example.org/a⟧也行",
        "See ⟦http://example.org:8080/a⟧, then ⟦notes.txt⟧.",
        "请发邮件联系⟦li.lei@example.org⟧谢谢",
        "我的邮箱是⟦12345@example.org⟧别写错",
        "请寄给⟦李雷@例子.cn⟧一份",
        "放在⟦C:\\用户\\文档\\年终总节.docx⟧里面了",
        "放在⟦\\\\nas\\共享\\照片⟧，别删",
        "先从⟦/tmp/a⟧里面复制到⟦/home/小王/b⟧下面",
        "看一下 ⟦~/下载/第3期.mp3⟧ 吧",
        "配置写在⟦conf/a.yaml⟧里面还有⟦b.tar.gz⟧也要看",
        "请你打开⟦季度报高2024.xlsx⟧看一下",
        "附件 ⟦在线教成.pdf⟧ 已经发了",
        "都放在⟦素材/片头_v2.mov⟧里",
        "时速八十公里/小时，男/女/其他，和/或",
        "涨了3.5个点，在2024/1/2那天@小王说的",
        "好的.Then we left.",
    ],
)
def test_an_address_is_found_without_its_sentence(marked):
    text = shown = marked.replace("⟦", "").replace("⟧", "")
    for start, end in reversed(address_spans(text)):
        shown = f"{shown[:start]}⟦{shown[start:end]}⟧{shown[end:]}"
    assert shown == marked


@given(st.lists(st.sampled_from([*"天在a1 ./\\@:?=，", "http://", ".txt", "C:\\"])).map("".join))
def test_spans_are_in_order_and_hold_no_space(text):
    spans = address_spans(text)
    assert list(chain(*spans)) == sorted(set(chain(*spans)))
    assert not any(" " in text[start:end] for start, end in spans)
