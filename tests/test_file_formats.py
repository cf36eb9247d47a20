import json
from itertools import product

import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from samples import FORMATS

from asrfix import AsrfixError
from asrfix.correct.corrector import Corrector
from asrfix.correct.files import FileCorrector
from asrfix.formats.blocks import Input
from asrfix.formats.readers import READERS, read_blocks
from asrfix.formats.resegment import resegmented
from asrfix.text.spans import Proposal
from asrfix.text.view import tokenise

RULES = {"防": "房", "店": "电", "嗯": "", "扫": "打扫"}
texts = st.lists(
    st.text("老师防店扫嗯𠮷🎉，", min_size=1, max_size=12).map("天{}".format),
    min_size=1,
    max_size=4,
)
saves = st.sampled_from(list(product(["", "\ufeff"], ["\n", "\r\n"], [True, False])))


class ByRule:
    def __init__(self, rules):
        self.rules = rules

    def propose(self, lines):
        return [
            [
                Proposal(i, i + 1, list(self.rules[t]), 0.9)
                for i, t in enumerate(line)
                if t in self.rules
            ]
            for line in lines
        ]


def saved(raw, how):
    bom, end, last_end = how
    return bom + (raw if last_end else raw.rstrip("\n")).replace("\n", end)


def corrected(folder, name, raw, rules=RULES, lang="zh", **options):
    (folder / name).write_bytes(raw.encode())
    corrector = FileCorrector(Corrector(ByRule(rules), 0.5, lang))
    batches = corrector.correct(read_blocks(Input(folder / name, **options)))
    return "".join(block.rewritten(edits) for batch in batches for block, edits, _ in batch)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=25)
@given(texts, saves)
def test_a_file_differs_only_at_its_edits(folder, name, texts, how):
    write, _ = FORMATS[name]
    assert corrected(folder, name, saved(write(texts), how), {}) == saved(write(texts), how)
    swaps = {"防": "房", "店": "电"}
    expected = write([text.translate(str.maketrans(swaps)) for text in texts])
    assert corrected(folder, name, saved(write(texts), how), swaps) == saved(expected, how)


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=25)
@given(texts)
def test_other_readers_find_insertions_and_deletions(folder, name, texts):
    write, read = FORMATS[name]
    expected = [text.translate(str.maketrans(RULES)) for text in texts]
    assert read(corrected(folder, name, write(texts))) == expected


@pytest.mark.parametrize("name", sorted(set(READERS) - {"espnet", "nbest"}))
@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([*'天 ,\t"\n\r{}[]:()1\ufeff\\', '"text"', "0:01 --> 0:02\n", "text\n"])
    )
)
def test_any_file_is_kept_whole_or_refused(folder, name, parts):
    try:
        assert corrected(folder, "odd", "".join(parts), {}, format=name) == "".join(parts)
    except AsrfixError as error:
        assert str(folder / "odd") in str(error)


def test_a_sentence_across_cues_is_read_whole(cli, tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n这个月的水电\n\n"
    cues += "2\n00:00:02,000 --> 00:00:03,000\n废还没有交\n"
    (tmp_path / "a.srt").write_text(cues, "utf-8")
    assert cli("correct", tmp_path / "a.srt") == cues.replace("废", "费")


def test_english_words_keep_their_ctm_times(folder):
    rows = [
        "r A 0.0 0.2 THE 0.9",
        "r A 0.2 0.1 UM 0.4",
        "r A 0.3 0.0 BIG 0.5",
        "r A 0.3 0.5 ICECREAM 0.5",
        "r A 0.8 0.2 IS 0.9",
    ]
    rules = {"ICECREAM": ["ICE", "CREAM"], "UM": []}
    assert corrected(folder, "e.ctm", "\n".join(rows) + "\n", rules, "en").splitlines() == [
        rows[0],
        rows[2],
        "r A 0.3 0.5 ICE 0.5",
        "r A 0.3 0.5 CREAM 0.5",
        rows[4],
    ]


@pytest.mark.parametrize(
    ("name", "raw", "options", "expected"),
    [
        ("a.csv", "报告\n\nid,Text\n1,防\n\n", {}, "报告\n\nid,Text\n1,房\n\n"),
        ("a.csv", 'text\n"防""\n店"\n', {}, 'text\n"房""\n电"\n'),
        ("a.csv", "防,店\n", {"field": "2"}, "防,电\n"),
        ("a.tsv", 'id\ttext\n1\t"防\n2\t店"\n', {}, 'id\ttext\n1\t"房\n2\t电"\n'),
        (
            "a.jsonl",
            '{"a": {"b": "防"}, "text": "店"}',
            {"field": "a.b"},
            '{"a": {"b": "房"}, "text": "店"}',
        ),
        (
            "a.jsonl",
            '{"text": null}\n{"text": "<|zh|>防"}',
            {},
            '{"text": null}\n{"text": "<|zh|>房"}',
        ),
        ("a.srt", "1\n0:0:1 --> 0:0:2\n9:00 -> 防\n", {}, "1\n0:0:1 --> 0:0:2\n9:00 -> 房\n"),
        ("a.vtt", "WEBVTT\n\n0:01 --> 0:02\n \n防\n", {}, "WEBVTT\n\n0:01 --> 0:02\n \n房\n"),
        ("text", "u1 老师 嗯 防间\n", {}, "u1 老师  房间\n"),
        (
            "a.vtt",
            "WEBVTT\n\n0:01.0 --> 0:02.0\n防&amp;<ruby>店<rt>店</rt></ruby>",
            {},
            "WEBVTT\n\n0:01.0 --> 0:02.0\n房&amp;<ruby>电<rt>店</rt></ruby>",
        ),
    ],
)
def test_odd_but_ordinary_files(folder, name, raw, options, expected):
    assert corrected(folder, name, raw, **options) == expected


@pytest.mark.parametrize(
    ("name", "raw", "message"),
    [
        ("a.json", '{"text": "a"}\n{"text": "b"}\n', "a.json:2: .*--format jsonl"),
        ("a.json", '{"segments": [1]}', "not a known recogniser's JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "a.jsonl:2: not valid JSON"),
        ("a.jsonl", '{"pred_text": "a"}\n{"text": "b"}\n', "a.jsonl:2: no key 'pred_text'"),
        (
            "a.jsonl",
            '{"nbest": ["a", "b"], "scores": [1]}',
            "a.jsonl:1: 2 candidates have 1 scores",
        ),
        ("a.srt", "今天下雨\n", "a.srt:1: no cue has times"),
        ("a.srt", "1\n00:00:01,000 -> 00:00:02,000\n", "a.srt:2: expected times"),
        ("a.ass", "Dialogue: 0,0:00:01.00\n", "a.ass:1: a Dialogue line"),
        ("a.ctm", "r A 0 1 天\nr A 天\n", "a.ctm:2: expected recording"),
        ("a.trn", "天 (u1)\n天\n", "a.trn:2: a trn line"),
        ("a.lrc", "今天下雨\n", "a.lrc:1: no line has a time"),
        ("a.txt", "u1:\tref=['天']\n", "a.txt:1: .*--format recogs"),
        ("recogs-a.txt", "u1:\thyp=['天\n", "recogs-a.txt:1: expected a list"),
        ("recogs-a.txt", "u1:\tref=[]\nu2:\thyp=[]\n", "recogs-a.txt:1: .* no hyp="),
        ("a.csv", "a,b\n1,天\n", "a.csv:1: cannot tell which column"),
        ("a.csv", "id,text\n1,天,地\n", "a.csv:2: more cells"),
        ("a.txt", "天\n" + "天" * 2_000_001, "a.txt:2: a line holds at most"),
    ],
    ids=range(17),
)
def test_faults_are_named_with_their_line(folder, name, raw, message):
    with pytest.raises(AsrfixError, match=message):
        corrected(folder, name, raw)


def test_a_huge_document_is_refused_unread(refused, tmp_path):
    with (tmp_path / "a.json").open("wb") as stream:
        stream.truncate(300_000_000)
    assert "over 200 MB" in refused("correct", tmp_path / "a.json")


@pytest.mark.parametrize("name", sorted(set(FORMATS) - {"recogs-a.txt"}))
def test_every_format_is_corrected_and_scored_by_the_commands(cli, tmp_path, toy_model, name):
    (write, _), meant = FORMATS[name], toy.TEST[:6]
    (source := tmp_path / name).write_text(write(list(map(toy.substituted, meant))), "utf-8")
    output, edits = tmp_path / "out" / name, tmp_path / "edits"
    output.parent.mkdir()
    cli("correct", source, "-o", output, "--edits", edits, "--model", toy_model)
    assert output.read_text("utf-8") == write(meant)
    assert cli("correct", source, "--apply", edits) == write(meant)
    fields = ["--ref-field", "pred_text"] if name == "a.jsonl" else []
    result = json.loads(cli("score", "--ref", output, "--hyp", source, "--json", *fields))
    # The lyrics have an empty line to end each one.
    lines = 12 if name == "a.lrc" else 6
    assert (result["errors"], result["reference_length"], result["lines"]) == (6, 48, lines)


def test_cues_are_cut_again_at_the_references_lines(cli, tmp_path):
    (tmp_path / "a.srt").write_text(FORMATS["a.srt"][0](["今天下", "雨了明天晴"]), "utf-8")
    (tmp_path / "ref").write_text("u1 今天下雨了\nu2 明天阴\n", "utf-8")
    result = json.loads(
        cli("score", "--ref", tmp_path / "ref", "--hyp", tmp_path / "a.srt", "--json")
    )
    assert (result["errors"], result["reference_length"], result["lines"]) == (1, 8, 2)


def test_a_manifest_holds_both_sides(cli, tmp_path):
    (path := tmp_path / "m.jsonl").write_text(
        '{"text": "今天下雨", "pred_text": "今天下语"}', "utf-8"
    )
    assert json.loads(cli("score", "--ref", path, "--hyp", path, "--json"))["error_rate"] == 25


@given(*[st.lists(st.text("天地人 a", max_size=6), min_size=1, max_size=4)] * 2)
def test_cutting_again_loses_nothing_and_adds_no_error(texts, references):
    cut = resegmented(texts, references)
    wholes = (tokenise(" ".join(side)) for side in (texts, references))
    assert tokenise(" ".join(cut)) == tokenise(" ".join(texts))
    by_line = map(Levenshtein.distance, map(tokenise, cut), map(tokenise, references))
    assert sum(by_line) == Levenshtein.distance(*wholes)


def test_a_cue_of_either_script_follows_its_document(folder):
    write, read = FORMATS["a.srt"]
    raw = corrected(folder, "t.srt", write(["打店", "這是老師", "打店", "这是老师", "打店"]))
    assert read(raw)[::2] == ["打電", "打電", "打电"]


@pytest.mark.parametrize(
    ("name", "options", "parse"),
    [
        ("whisper/zh.srt", [], FORMATS["a.srt"][1]),
        ("whisper/zh.vtt", [], FORMATS["a.srt"][1]),
        ("whisper/zh.tsv", [], FORMATS["a.tsv"][1]),
        ("whisper/zh_words.json", [], FORMATS["a.json"][1]),
        ("nemo/manifest.json", ["--format", "jsonl"], FORMATS["a.jsonl"][1]),
    ],
)
def test_real_files_change_and_other_readers_still_parse_them(cli, data, name, options, parse):
    path = data / "formats" / name
    before, after = parse(path.read_text("utf-8")), parse(cli("correct", path, *options))
    assert len(before) == len(after)
    assert 0 < sum(a != b for a, b in zip(before, after, strict=True)) < len(before) * 0.6
