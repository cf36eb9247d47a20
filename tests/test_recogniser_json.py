"""Each recogniser's layout is written for some sentences, and must come back as for their edits."""

import json
import re
from itertools import pairwise

import pytest
from by_rule import ByRule, results, rewritten
from hypothesis import given, settings
from hypothesis import strategies as st

from asrfix.formats.blocks import Input
from asrfix.formats.counterparts import counterparts
from asrfix.formats.transcripts import match_files

TAGS = "<|zh|><|HAPPY|><|Speech|><|withitn|>"
RULES = {"防": "房", "嗯": "", "扫": "打扫", "爱疯": "iPad"}
sentences = st.lists(
    st.lists(st.sampled_from([*"老师防嗯扫𠮷，", "爱疯师"]), max_size=6).map(
        lambda parts: f"天{''.join(parts)}。"
    ),
    min_size=1,
    max_size=3,
)


def spoken(text):
    return re.findall(r"[A-Za-z]+|\w", text)


def pairs(tokens):
    return [[2000 + 100 * i, 2100 + 100 * i] for i in range(len(tokens))]


def timed(texts, start, end, per_second, **more):
    """The first lasts from 2 to 4 seconds."""
    return [
        {start: (5 * i + 2) * per_second, end: (5 * i + 4) * per_second}
        | {key: make(text) for key, make in more.items()}
        for i, text in enumerate(texts)
    ]


def words(text, key="text"):
    return [{key: word} for word in re.findall(r"\w{1,2}", text)]


def chars(text):
    return [{"char": c, "start": i / 10, "end": (i + 1) / 10} for i, c in enumerate(text)]


def funasr(texts, key="text"):
    whole = "".join(texts)
    more = {key: str, "spk": lambda _: 7, "timestamp": lambda t: pairs(spoken(t))}
    rest = {"raw_text": " ".join(spoken(whole)), "timestamp": pairs(spoken(whole))}
    return {
        "key": "a",
        "text": whole,
        "sentence_info": timed(texts, "start", "end", 1000, **more),
    } | rest


def funasr_runtime(texts):
    more = {"text_seg": lambda t: " ".join(spoken(t)), "ts_list": lambda t: pairs(spoken(t))}
    return {
        "text": "".join(texts),
        "timestamp": json.dumps(pairs(spoken("".join(texts)))),
        "stamp_sents": timed(texts, "start", "end", 1000, **more),
    }


def sensevoice(texts):
    tokens = [re.findall(r"[A-Za-z]+|.", text) for text in texts]
    return [{"text": TAGS + "".join(t), "words": t, "timestamp": pairs(t)} for t in tokens]


def sherpa(texts):
    tokens = spoken("".join(texts))
    times = [start / 1000 for start, _ in pairs(tokens)]
    return {"text": "".join(texts), "tokens": tokens, "timestamps": times, "ys_log_probs": times}


def whisperx(texts):
    more = {"text": str, "words": lambda t: words(t, "word"), "chars": chars}
    segments = timed(texts, "start", "end", 1, speaker=lambda _: "7", **more)
    return {"segments": segments, "word_segments": [w for s in segments for w in s["words"]]}


def whisper_cpp(texts):
    rows = zip(texts, timed(texts, "from", "to", 1000), strict=True)
    return {
        "transcription": [
            {"offsets": times, "text": text, "tokens": [{"text": "[_BEG_]"}, *words(text)]}
            for text, times in rows
        ]
    }


def dashscope(texts):
    more = {"text": str, "words": words, "speaker_id": lambda _: 7}
    channel = {
        "text": "".join(texts),
        "sentences": timed(texts, "begin_time", "end_time", 1000, **more),
    }
    return {"transcripts": [channel, channel]}


def volcengine(texts):
    more = {"text": str, "words": words, "additions": lambda _: {"speaker": "7"}}
    utterances = timed(texts, "start_time", "end_time", 1000, **more)
    return {"result": {"text": "".join(texts), "utterances": utterances}}


def lhotse(texts):
    supervisions = [
        {"start": 1 + 5 * i, "duration": 2, "text": text, "speaker": "7"}
        | {"alignment": {"word": [[word, 0, 0.1, None] for word in spoken(text)]}}
        for i, text in enumerate(texts)
    ]
    return {"id": "c", "start": 1, "supervisions": supervisions}


# How to write each, whether its segments have times, and their speaker.
LAYOUTS = {
    "funasr.json": (lambda texts: [funasr(texts)] * 2, True, "7"),
    "funasr.jsonl": (lambda texts: funasr(texts, "sentence"), True, "7"),
    "runtime.json": (funasr_runtime, True, ""),
    "sensevoice.json": (sensevoice, False, ""),
    "sherpa.jsonl": (sherpa, False, ""),
    "whisperx.json": (whisperx, True, "7"),
    "cpp.json": (whisper_cpp, True, ""),
    "dashscope.json": (dashscope, True, "7"),
    "volcengine.json": (volcengine, True, "7"),
    "lhotse.jsonl": (lhotse, True, "7"),
    "bilibili.bcc": (lambda texts: {"body": timed(texts, "from", "to", 1, content=str)}, True, ""),
    "firered.jsonl": (
        lambda texts: {
            "text": "".join(texts),
            "sentences": timed(texts, "start_ms", "end_ms", 1000, text=str),
            "words": words("".join(texts)),
        },
        True,
        "",
    ),
    "transformers.json": (
        lambda texts: {
            "text": "".join(texts),
            "chunks": [{"text": t, "timestamp": [2 + i, 4 + i]} for i, t in enumerate(texts)],
        },
        True,
        "",
    ),
    "unknown.json": (
        lambda texts: {"text": "".join(texts), "mine": {"parts": words("".join(texts), "w")}},
        False,
        "",
    ),
}


def outline(value, key=""):
    """All text, and the length of each list. Words may be cut anywhere, and times may move."""
    if isinstance(value, dict):
        return {name: outline(item, name) for name, item in value.items()}
    if key == "timestamp" and isinstance(value, str):
        return outline(json.loads(value))
    if key in ("word", "parts", "words", "word_segments", "tokens") and not isinstance(
        value[0], str
    ):
        return "".join(item[0] if key == "word" else next(iter(item.values())) for item in value)
    if isinstance(value, list):
        return list(map(outline, value))
    return value if isinstance(value, str) else None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("json")


@pytest.mark.parametrize("name", LAYOUTS)
@settings(max_examples=30)
@given(sentences, st.booleans())
def test_every_copy_is_corrected_and_lists_keep_in_step(folder, name, texts, escaped):
    write = LAYOUTS[name][0]
    raw = json.dumps(write(texts), ensure_ascii=escaped)
    assert rewritten(folder / name, raw, {}) == raw
    expected = [re.sub("|".join(RULES), lambda found: RULES[found[0]], text) for text in texts]
    assert outline(json.loads(rewritten(folder / name, raw, RULES))) == outline(write(expected))


@pytest.mark.parametrize("name", [name for name, layout in LAYOUTS.items() if layout[1]])
def test_times_are_seconds_whatever_the_layout(folder, name):
    write, _, speaker = LAYOUTS[name]
    (found,) = results(folder / name, json.dumps(write(["天晴了。", "好。"])), ByRule({}))
    first = found.block.transcripts[0]
    assert (first.text, first.times, first.speaker) == ("天晴了。", (2, 4), speaker)


def test_kept_characters_keep_their_times_and_a_new_one_takes_a_share(folder):
    raw = json.dumps({"text": "嗯 我 扫 地", "timestamp": pairs("嗯我扫地")}, indent=1)
    found = json.loads(rewritten(folder / "a.json", raw, RULES))
    assert found["text"] == "我 打 扫 地"
    assert found["timestamp"] == [*map(list, pairwise([2100, 2200, 2250, 2300, 2400]))]


@pytest.mark.parametrize("entry", [str, lambda token: {"token": token, "id": 1}])
@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"防": "房"}, ["厨", "房", "<0xE9>", "<0x87>", "<0x8C>", "<0xFF>"]),
        ({"防": ""}, ["厨", "<0xE9>", "<0x87>", "<0x8C>", "<0xFF>"]),
        ({"(?<=里)": "面"}, ["厨", "<0xE9>", "<0x98>", "<0xB2>", "里", "面", "<0xFF>"]),
    ],
)
def test_a_character_spelt_in_bytes_is_rewritten(folder, entry, rules, expected):
    tokens = ["厨", *(f"<0x{byte:02X}>" for byte in "防里".encode()), "<0xFF>"]
    row = {"text": "厨防里", "tokens": list(map(entry, tokens)), "timestamps": list(range(8))}
    found = json.loads(rewritten(folder / "a.json", json.dumps(row), rules))
    assert found["tokens"] == list(map(entry, expected))
    assert len(found["timestamps"]) == len(expected)


def test_recogs_keep_their_times_in_step_and_hold_both_sides(folder):
    lines = "u:\tref=['我']\nu:\thyp={}\nu:\ttimestamp_ref=[0.1]\nu:\ttimestamp_hyp={}\n"
    raw = lines.format(["嗯", "IT'S", "扫"], [0.1, 0.2, 0.3])
    path = folder / "recogs-a.txt"
    assert rewritten(path, raw, RULES) == lines.format(["IT'S", "打", "扫"], [0.2, 0.3, 0.3])
    sides = match_files([Input(path, is_reference=True), Input(path)])
    assert [side[0].text for side in sides] == ["我", "嗯 IT'S 扫"]


@pytest.mark.parametrize(
    ("name", "row", "changed"),
    [
        ("a.json", {"text": "厨防", "label": "厨防", "ref": "厨防", "note": "防"}, "text"),
        ("a.jsonl", {"text": "厨防", "sentence": "厨防", "raw_text": "厨防"}, "text"),
        ("a.jsonl", {"text": "厨防", "pred_text": "厨防", "words": ["厨防", "啊"]}, "pred_text"),
    ],
)
def test_a_reference_is_no_copy(folder, name, row, changed):
    assert json.loads(rewritten(folder / name, json.dumps(row), RULES)) == row | {changed: "厨房"}


def test_a_row_of_several_sentences_is_scored_under_its_id(folder):
    (folder / "hyp.jsonl").write_text(json.dumps(funasr(["天晴了。", "好。"])))
    (folder / "ref").write_text("a 天晴了好\n", "utf-8")
    _, (row,) = match_files([Input(folder / "ref"), Input(folder / "hyp.jsonl")])
    assert (row.id, row.text) == ("a", "天晴了。好。")


@given(*[st.text("天地aA ，<>", max_size=12)] * 2)
def test_counterparts_are_alike_and_in_order(text, other):
    found = [(i, j) for i, j in enumerate(counterparts(text, other)) if j is not None]
    assert all(text[i].lower() == other[j].lower() for i, j in found)
    assert all(j < next_j for (_, j), (_, next_j) in pairwise(found))


def test_recordings_are_read_apart(folder):
    rows = [{"text": "天晴", "timestamp": [[t, t + 100], [t + 100, t + 200]]} for t in (0, 200)]
    results(folder / "a.json", json.dumps(rows), corrector := ByRule({}))
    assert corrector.read == ["天晴", "天晴"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("a.json", {"text": "", "stamp_sents": [{"text_seg": "厨 防", "start": "0", "end": "9"}]}),
        ("a.jsonl", {"text": None, "sentences": [{"text": "厨防"}]}),
        ("a.jsonl", {"tracks": [{"cut": {"supervisions": [{"id": "s"}, {"text": "厨防"}]}}]}),
        ("a.jsonl", {"id": "silence", "supervisions": []}),
    ],
)
def test_segments_are_corrected_without_a_whole_text(folder, name, value):
    raw = json.dumps(value, ensure_ascii=False)
    assert rewritten(folder / name, raw, RULES) == raw.replace("防", "房")
