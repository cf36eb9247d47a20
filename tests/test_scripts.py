import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.correct.scripts import in_script
from asrfix.text.script import is_other_language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("效果很显著，這點沒錯", "效果很显著，这点没错"),
        ("她拿著一本名著走进来", "她拿着一本名著走进来"),
        ("随著时间过去", "随着时间过去"),
        ("这本书是巴金著", "这本书是巴金著"),
        ("萧乾写过很多书", "萧乾写过很多书"),
        ("然後把手洗乾净", "然后把手洗干净"),
        ("頭髮還很乾", "头发还很干"),
        ("什么时候開會", "什么时候开会"),
        ("請看 D:\\資料\\會議.docx", "请看 D:\\資料\\會議.docx"),
    ],
)
def test_only_traditional_text_is_simplified(text, expected):
    assert in_script(text, "simplified") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("問題很快被发现了", "問題很快被發現了"),
        ("她的头发很长", "她的頭髮很長"),
        ("范先生说范围太大", "范先生說範圍太大"),
        ("這是范小姐，她住在台中，开车来的", "這是范小姐，她住在台中，開車來的"),
        ("皇后在這裡", "皇后在這裡"),
        ("然后", "然後"),
        ("毛巾已经干了", "毛巾已經乾了"),
        ("这个工作我不干", "這個工作我不幹"),
        ("请看 www.example.org/简体 这页", "請看 www.example.org/简体 這頁"),
    ],
)
def test_only_simplified_text_is_made_traditional(text, expected):
    assert in_script(text, "traditional") == expected


@given(st.text("发髮干乾著后這这范 \n\ra1，𠮷🎉"), st.sampled_from(["simplified", "traditional"]))
def test_conversion_keeps_each_character_in_its_place(text, script):
    pairs = zip(text, in_script(text, script), strict=True)
    assert all(old == new for old, new in pairs if old in " \n\ra1，𠮷🎉")


def test_a_murmur_is_not_cantonese():
    assert not any(map(is_other_language, ["唔，让我想想", "唔唔唔好吧", "这个嘛，唔"]))
    assert all(map(is_other_language, ["我唔知道", "唔該晒", "今日は雨"]))


def test_a_stray_configuration_is_not_read(tmp_path):
    (tmp_path / "t2s.json").write_text("[]")
    code = "from asrfix.text.script import convert; assert convert('t2s', '\\u9019') == '\\u8fd9'"
    path = os.pathsep.join(sys.path)
    subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        check=True,
    )


def test_rules_apply_in_any_language(corrector):
    assert corrector.correct("阿名喺度", terms=["阿名 -> 阿明"]).text == "阿明喺度"
