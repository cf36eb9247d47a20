import json
import re

import pytest
from llm_server import serving

import asrfix.cli.correct
from asrfix.correct.assembly import Model
from asrfix.correct.corrector import Corrector
from asrfix.formats.pairs import read_utterances
from asrfix.models.rescorer_weights import RescorerWeights, Weights
from asrfix.sources.base import Source
from asrfix.training.fit_sets import FitSet
from asrfix.training.fitting import fit_rescorer


class Doubting(Source):
    def features(self, segment, candidate):
        return {"doubt.bias": 1}


def voting(lang="zh", **weights):
    """No model: a change is made if more transcripts are for it than against it."""
    weights = {"for": 4, "against": -5} | weights
    table = Weights(
        candidate={"doubt.bias": -0.01} | {f"transcripts.{name}": w for name, w in weights.items()},
        none={"transcripts.backed": -9},
    )
    return Corrector(
        Model([Doubting()]), 0.6, lang, None, "asr", RescorerWeights(pruning=table), 0.2
    )


def fixed(lines, *also, lang="zh"):
    return [result.text for result in voting(lang).correct_many(lines, also=also)]


@pytest.fixture
def command(monkeypatch, tmp_path):
    monkeypatch.setattr(asrfix.cli.correct, "corrector_of", lambda *_: voting())
    monkeypatch.setenv("ASRFIX_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "other", "expected"),
    [
        ("請把會議紀錄發給陳精理", "请把会议纪录，发给陈经理。", "請把會議紀錄發給陳經理"),
        ("下面 有请 王 哲 老师 发言", "下面有请王喆老师发言", "下面 有请 王 喆 老师 发言"),
        ("我们把数据放在瑞迪斯里面", "我们把数据放在 Redis 里面", "我们把数据放在Redis里面"),
        ("呃我们三点在门口级合", "我们3点在门口集合", "呃我们三点在门口集合"),
        ("大家先休息，会议上继续", "大家先休息。会议马上继续", "大家先休息，会议马上继续"),
        ("大家先休息，午继续开会", "大家先休息。下午继续开会", "大家先休息，下午继续开会"),
        ("好的，大家先休息一下", "大家先休息一下。谢谢！", "好的，大家先休息一下"),
    ],
)
def test_only_words_are_taken_and_the_first_keeps_its_style(line, other, expected):
    assert fixed([line], [other], [other]) == [expected]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("so we flew to Lisbon and took the night train home", "to Lisbon and took the night-"),
        ("SO WE FLEW TO LIZ BIN. AND TOOK A NIGHT TRAIN HOME", "to liz bin and took a night-"),
        (
            "So we flew to liz bin and took. That night train home",
            "to liz bin and took that night-",
        ),
        ("so we flew to liz bin and took the nighttrain home", "to liz bin and took the night-"),
    ],
)
def test_english_takes_a_names_capital_but_not_a_sentences(other, expected):
    line = "So we flew to liz bin and took the night-train home."
    assert fixed([line], [other], [other], lang="en") == [f"So we flew {expected}train home."]


def test_a_third_transcript_votes():
    first, second, third = "他在公圆里散布看花", "他在公园里散步看画", "他在公园里散布看花"
    assert fixed([first], [second], [third]) == ["他在公园里散布看花"]


def test_two_others_may_agree_on_part_of_a_difference():
    first, second, third = "他在工圆里散步看花", "他在公远里散步看花", "他在公源里散步看花"
    (result,) = voting(**{"for": 0, "seconded": 6}).correct_many([first], also=[[second], [third]])
    assert result.text == "他在公圆里散步看花"


def test_a_number_changes_only_if_two_others_heard_it():
    line, other = "这批货一共有十四箱请点清", ["这批货一共有40箱请点清"]
    (result,) = voting().correct_many([line], also=[other])
    assert (result.text, [s.reason for s in result.suggestions]) == (line, ["number"])
    assert fixed([line], other, ["这批货一共有四十箱请点清"]) == ["这批货一共有四十箱请点清"]


def test_a_difference_that_is_not_taken_is_suggested():
    doubting = voting(**{"for": 0})
    (result,) = doubting.correct_many(["明天去看期中考试的成绩"], also=[["明天去看期终考试的成绩"]])
    (suggestion,) = result.suggestions
    assert (result.edits, suggestion.reason) == ([], "transcripts_disagree")
    assert (suggestion.before, suggestion.alternatives[0].text) == ("中", "终")


def test_a_transcript_is_a_list_of_lines():
    with pytest.raises(TypeError, match="each a list of lines"):
        voting().correct_many(["你好"], also=["你好"])


CUES = "1\r\n00:00:01,000 --> 00:00:02,000\r\n今天讲光合做\r\n\r\n"
CUES += "2\r\n00:00:02,000 --> 00:00:04,000\r\n用和<i>叶绿提</i>的结构\r\n"
RIGHT_CUES = CUES.replace("做", "作").replace("提", "体")


def test_the_command_keeps_the_first_files_layout(command, cli, tmp_path):
    (tmp_path / "a.srt").write_bytes(CUES.encode())
    (tmp_path / "b.txt").write_text("同学们好。今天讲\n光合作用和叶绿体的结构。\n", "utf-8")
    cli("correct", "a.srt", "--also", "b.txt", "-o", "out.srt")
    assert (tmp_path / "out.srt").read_bytes() == RIGHT_CUES.encode()


def test_a_file_longer_than_a_part_is_aligned_whole(command, cli, tmp_path):
    (tmp_path / "a.txt").write_text("好\n" * 2100 + "最后讲叶绿提的结构\n", "utf-8")
    (tmp_path / "b.txt").write_text("最后讲叶绿体的结构\n", "utf-8")
    assert cli("correct", "a.txt", "--also", "b.txt").endswith("好\n最后讲叶绿体的结构\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--also", "b.txt"], "b.txt: only 0% of it matches"),
        (["--also", "missing.txt"], "missing.txt"),
        (["--also", "b.txt", "--nj", "2"], "cannot go with"),
        (["--also", "b.txt", "--edits", "b.txt"], "would overwrite"),
        (["--llm-model", "m"], "go together"),
    ],
)
def test_bad_use_is_refused_with_no_output(command, refused, tmp_path, options, message):
    (tmp_path / "a.srt").write_bytes(CUES.encode())
    (tmp_path / "b.txt").write_text("先把土豆切成小块再放进锅里\n", "utf-8")
    assert message in refused("correct", "a.srt", "-o", "out.srt", *options)
    assert not (tmp_path / "out.srt").exists()


def test_an_llm_lends_words_but_cannot_add_or_drop_a_line(command, cli, tmp_path):
    pytest.importorskip("openai", reason="needs the llm extra")
    (tmp_path / "a.txt").write_text("今天讲叶绿提的结构\n对吧\n先看第一张图\n", "utf-8")
    reply = "1. 今天讲叶绿体的结构。\n2.\n3. 先看第一张图。谢谢观看。"
    with serving(lambda question: reply) as (url, _):
        output = cli("correct", "a.txt", "--llm", url, "--llm-model", "m")
    assert output == "今天讲叶绿体的结构\n对吧\n先看第一张图\n"


def test_lost_batches_are_counted_for_the_user(command, tmp_path, capfd):
    pytest.importorskip("openai", reason="needs the llm extra")
    (tmp_path / "a.txt").write_text("今天讲叶绿提的结构\n", "utf-8")
    with serving(lambda question: "I cannot help.") as (url, _):
        assert asrfix.cli.main.main(["correct", "a.txt", "--llm", url, "--llm-model", "m"]) == 0
    output, errors = capfd.readouterr()
    assert output == "今天讲叶绿提的结构\n" and "1 of 1 batches (1 garbled)" in errors


def test_a_server_that_replays_a_rewrite_acts_as_its_file(command, cli, data, tmp_path):
    pytest.importorskip("openai", reason="needs the llm extra")
    folder = data / "asr/field/dev/aishell2"
    hyp, gpt4o = ([r.text for r in read_utterances(folder / n)][:300] for n in ("hyp", "gpt4o"))
    for name, lines in (("a.txt", hyp), ("b.txt", gpt4o)):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    answers = dict(zip(hyp, gpt4o, strict=True))
    with serving(lambda q: re.sub(r"(?<=\d\. ).*", lambda m: answers[m[0]], q)) as (url, _):
        output = cli("correct", "a.txt", "--llm", url, "--llm-model", "m", "--edits", "edits")
    assert output == cli("correct", "a.txt", "--also", "b.txt")
    assert len(list(map(json.loads, (tmp_path / "edits").read_text("utf-8").splitlines()))) > 30


def test_the_service_takes_other_transcripts_and_asks_only_its_own_llm(command):
    pytest.importorskip("openai", reason="needs the llm extra")
    from fastapi.testclient import TestClient

    from asrfix.web.app import create_app
    from asrfix.web.service import service_routes

    def post(client, **fields):
        return client.post("/v1/correct", json={"lines": ["今天讲叶绿提的结构"], **fields})

    with serving(lambda question: question.replace("提", "体")) as (url, requests):
        client = TestClient(create_app(service_routes(voting(), asrfix.Llm(url, "m"))))
        assert "叶绿体" in post(client, also=[["今天讲", "叶绿体的结构"]]).text
        assert "also[0]" in post(client, also=[["先把土豆切成小块"]]).json()["detail"]
        files = {"file": ("a.srt", CUES), "also": ("b.txt", "今天讲光合作用和叶绿体的结构")}
        assert client.post("/v1/correct/file", files=files).text == RIGHT_CUES
        assert not requests
        assert "叶绿体" in post(client, llm=True).text
    assert post(TestClient(create_app(service_routes(voting()))), llm=True).status_code == 422


def test_a_fit_learns_from_a_folders_other_transcripts(tmp_path):
    texts = {
        "hyp": "请把窗户官上然后回到座位",
        "ref": "请把窗户关上然后回到座位",
        "also/1": "请把窗户关上然后走到座位",
    }
    (tmp_path / "also").mkdir()
    for name, text in texts.items():
        (tmp_path / name).write_text("".join(f"d{n}-0 {text}\n" for n in range(30)), "utf-8")
    sets = [FitSet(pairs=tmp_path, documents=True)]
    corrector = fit_rescorer(voting(**{"for": 0}), sets, only=["transcripts"])
    result = corrector.correct("他把大门所好以后离开了", also=[["他把大门锁好以后跑开了"]])
    assert result.text == "他把大门锁好以后离开了"


def test_a_scripts_spelling_is_taken_but_not_its_wording():
    heard = [
        "呃今天我们就来聊一聊这个植物的光和作用",
        "叶子里面有很多叶绿提",
        "它们可以把阳光变成能量",
        "但是到了晚上这个过程就停下来了",
        "所以卧室里不要放太多的花",
    ]
    script = [
        "今天我们来讨论植物的光合作用。叶片里面有许多叶绿体，它们能够把阳光变成能量。",
        "不过到了晚上，这个过程就停止了，因此卧室里不要放太多的花。",
    ]
    texts = fixed(heard, script)
    assert texts == [line.replace("光和", "光合").replace("绿提", "绿体") for line in heard]
