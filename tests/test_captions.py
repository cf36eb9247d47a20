"""Cues are read by the sentence, and each gets its own edits back."""

import pysubs2
import pytest
from by_rule import ByRule, results, rewritten
from samples import FORMATS

from asrfix.correct import streaming
from asrfix.formats.blocks import Input
from asrfix.formats.readers import read_blocks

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


def test_a_line_that_is_said_again_is_read_alone(tmp_path):
    cues = ["然后他就走了", "他在打扫厨防", "他在打扫厨防", "然后他就走了"]
    assert read(tmp_path / "a.srt", srt(*cues)) == cues


def test_drawings_ruby_and_entities_are_no_words(tmp_path):
    ass = r"Dialogue: 0,0:00:01.00,0:00:02.00,D,小王,0,0,0,,{\p2}m 1 1{\p0}厨防\N{\i1}台所です"
    assert read(tmp_path / "a.ass", ass) == ["厨防", "台所です"]
    vtt = "WEBVTT\n\n0:01.0 --> 0:02.0\n<ruby>厨<rt.a><b>ㄔ</b></rt>防<rt>防</ruby>R&amp;D\n"
    assert read(tmp_path / "a.vtt", vtt) == ["厨防R&D"]
    assert rewritten(tmp_path / "a.vtt", vtt, {"R&D": "研发"}) == vtt.replace("R&amp;D", "研发")


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("emptied", range(3))
def test_an_emptied_line_leaves_a_valid_file(tmp_path, name, emptied):
    (write, parse), texts = FORMATS[name], ["今天下雨了。", "今天下雪了。", "今天刮风了。"]
    texts[emptied] = "感谢各位收看！"
    raw = rewritten(tmp_path / name, write(texts), {r"感[\s谢各位收看]*！": ""})
    del texts[emptied]
    assert [text for text in parse(raw) if text] == texts
    assert rewritten(tmp_path / name, raw, {}) == raw


def test_an_emptied_line_does_not_end_its_cue_or_lose_its_row(tmp_path):
    raw = rewritten(tmp_path / "a.srt", srt("嗯\n好的", "嗯", "走吧"), {"嗯": ""})
    assert [cue.text for cue in pysubs2.SSAFile.from_string(raw)] == ["好的", "", "走吧"]
    assert raw.count("\n\n") == 3
    assert rewritten(tmp_path / "a.csv", "text\r\n嗯\r\n好", {"嗯": ""}) == 'text\r\n""\r\n好'


@pytest.mark.parametrize(
    ("name", "raw", "speaker"),
    [
        ("a.vtt", "WEBVTT\n\n00:01.500 --> 00:03.000\n<v.loud 小王>好", "小王"),
        ("a.ass", "Dialogue: 0,0:00:01.50,0:00:03.00,D,小王,0,0,0,,好", "小王"),
        ("a.csv", "start,end,speaker,text\n1.5,3,小王,好", "小王"),
        ("a.tsv", "start\tend\ttext\n1500\t3000\t好", ""),
        ("a.jsonl", '{"start": 1.5, "end": 3, "speaker": "小王", "text": "好"}', "小王"),
        ("a.lrc", "[00:01.50]好\n[00:03:00]", ""),
    ],
)
def test_times_and_speakers_are_read(tmp_path, name, raw, speaker):
    (tmp_path / name).write_text(raw, "utf-8")
    first = next(t for block in read_blocks(Input(tmp_path / name)) for t in block.transcripts)
    assert (first.times, first.speaker) == ((1.5, 3), speaker)
