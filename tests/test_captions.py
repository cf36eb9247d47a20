"""Cues are read by the sentence, and each gets its own edits back."""

import pytest
from by_rule import ByRule, results, rewritten

from asrfix.correct import streaming

# It needs the character in front, which may be in another cue.
RULE = {r"(?<=厨)防|(?<=厨\n)防": "房"}


def srt(*texts, step=1):
    times = [f"00:{i * step // 60:02}:{i * step % 60:02},000" for i in range(len(texts) + 1)]
    return "".join(f"{i + 1}\n{times[i]} --> {times[i + 1]}\n{t}\n\n" for i, t in enumerate(texts))


def read(path, raw):
    results(path, raw, corrector := ByRule({}))
    return corrector.read


@pytest.mark.parametrize(
    ("cues", "sentence"),
    [
        (
            ["他正在打扫厨", "他正在打扫厨\n防里的地板", "防里的地板\n然后做饭"],
            "他正在打扫厨\n防里的地板\n然后做饭",
        ),
        (["<u>打扫</u>厨防地板", "打扫<u>厨</u>防地板", "打扫厨<u>防</u>地板"], "打扫厨防地板"),
        (["打扫", "打扫厨防", "打扫厨防的地板"], "打扫厨防的地板"),
        (["谢", "谢", "厨", "防", "的", "iPad"], "谢\n谢\n厨\n防\n的\niPad"),
    ],
)
@pytest.mark.parametrize("chunk", [1, 2000])
def test_a_line_is_read_once_and_changed_everywhere(tmp_path, monkeypatch, cues, sentence, chunk):
    monkeypatch.setattr(streaming, "CHUNK", chunk)
    assert read(tmp_path / "a.srt", srt(*cues)) == [sentence]
    assert rewritten(tmp_path / "a.srt", srt(*cues), RULE) == srt(*cues).replace("防", "房")


def test_words_are_joined_to_the_end_of_their_sentence(tmp_path):
    words = [*"天地" * 20, "人。", "這", "是"]
    assert [len(text.split()) for text in read(tmp_path / "a.srt", srt(*words))] == [41, 2]


def test_each_line_of_a_cue_has_its_own_language(tmp_path):
    lines = ["他在打扫厨防", "台所を掃除している", "He is cleaning"]
    assert read(tmp_path / "a.srt", srt("\n".join(lines))) == lines


def test_a_change_across_cues_reaches_both(tmp_path):
    rules = {"李\n明": "黎鸣", "安\n卓": "Android"}
    changed = rewritten(tmp_path / "a.srt", srt("我找李", "明借安", "卓手机"), rules)
    assert changed == srt("我找黎", "鸣借Android", "手机")


def test_the_script_is_chosen_across_tags_and_cues(tmp_path):
    changed = rewritten(
        tmp_path / "a.srt", srt("<b>头</b>发长了，要理", "发"), {}, script="traditional"
    )
    assert changed == srt("<b>頭</b>髮長了，要理", "髮")


def test_suggestions_are_located_in_their_cues(tmp_path):
    corrector = ByRule({}, {"厨\n防": "厨房", "地版": "地板"})
    found = results(tmp_path / "a.srt", srt("打扫厨", "<i>防</i>和地<b>版</b>"), corrector)
    assert found[0].suggestions == [[]]
    shown = [(s.start, s.end, s.alternatives[0].text) for s in found[1].suggestions[0]]
    assert shown == [(3, 4, "房"), (9, 14, "地板")]
