import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import toy

import asrfix
from asrfix import NBest
from asrfix.text.alignment import token_edits

# Alone, each line reads well. Only the recogniser can tell which was said.
TIMES = ["会议在十点开始", "会议在四点开始"]


def test_scores_decide_what_the_model_cannot(corrector):
    assert corrector.correct(NBest(TIMES, [-0.1, -9.0])).text == TIMES[0]
    assert corrector.correct(NBest(TIMES, [-9.0, -0.1])).text == TIMES[1]


@pytest.mark.parametrize("scores", [[-1.0, -1.5, -1.6], None])
def test_the_result_can_mix_candidates(corrector, scores):
    texts = ["我门明天下午去图书管借书", "我们明天下午去图书管借书", "我门明天下午去图书馆借书"]
    assert corrector.correct(NBest(texts, scores)).text == "我们明天下午去图书馆借书"


def test_the_result_can_be_in_no_candidate(corrector):
    texts = ["这个月的水电废还没有交", "这个月的水电肺还没有交"]
    assert corrector.correct(NBest(texts, [-1, -2])).text == "这个月的水电费还没有交"


def test_lists_of_any_length_mix_with_lines_and_threads(corrector):
    items = [
        NBest(TIMES),
        "天气预抱说明天有大雨",
        NBest(["好"]),
        NBest(["", "好"]),
        NBest(["好的", ""]),
    ]
    items.append(NBest([TIMES[0] * 20, TIMES[0] * 19 + TIMES[1]], [-9, 0]))
    together = corrector.correct_many(items)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(corrector.correct, items)) == together
    assert together[1] == corrector.correct(NBest([items[1]]))
    assert together[-1].text.endswith(TIMES[1])


def test_candidates_align_by_sound(corrector):
    key = corrector.model.phonetic.sounds.toneless_of
    assert list(token_edits("嗯权力", "全利", key)) == [
        (0, "嗯", ""),
        (1, "权", "全"),
        (2, "力", "利"),
    ]


def test_a_sure_recogniser_gets_fewer_edits_than_a_doubtful_one(corrector):
    text = "这个月的水电废还没有交"
    sure, doubtful = (
        corrector.correct(NBest([text], confidences=[p] * len(text))) for p in (0.999, 0.1)
    )
    assert sure.edits[0].confidence < doubtful.edits[0].confidence


def test_every_list_format_gives_the_same_result(cli, tmp_path):
    (tmp_path / "text").write_text(f"a-2 {TIMES[1]}\na-1 {TIMES[0]}\nb-1 好\n", "utf-8")
    (tmp_path / "cost").write_text("a-1 9\na-2 0.1\nb-1 3\n")
    for rank, (text, score) in enumerate(
        zip(TIMES, ["tensor(-9.)", "tensor(-0.1, device='cuda:0')"], strict=True), 1
    ):
        (part := tmp_path / f"decode/{rank}best_recog").mkdir(parents=True)
        (part / "text").write_text(f"a {text}\n" + "b 好\n" * (rank == 1), "utf-8")
        (part / "score").write_text(f"a {score}\n" + "b -3\n" * (rank == 1))
    row = {"id": "a", "nbest": [{"text": TIMES[0], "score": -9}, {"text": TIMES[1], "score": -0.1}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))

    kaldi = [tmp_path / "text", "--format", "nbest", "--costs", tmp_path / "cost"]
    assert cli("correct", *kaldi) == cli("correct", tmp_path / "decode") == f"a {TIMES[1]}\nb 好\n"
    assert cli("correct", tmp_path / "decode", "--nbest", 1) == f"a {TIMES[0]}\nb 好\n"
    assert json.loads(cli("correct", tmp_path / "a.jsonl"))["nbest"][0]["text"] == TIMES[1]

    (tmp_path / "ref").write_text(f"a {TIMES[1]}\nb 好\n", "utf-8")
    for lists in ([tmp_path / "decode"], kaldi[:3]):
        result = json.loads(cli("score", "--ref", tmp_path / "ref", "--json", "--hyp", *lists))
        assert (result["errors"], result["oracle_error_rate"]) == (1, 0)


@pytest.mark.parametrize(
    ("text", "cost", "message"),
    [
        ("a-1 好\na 好\n", "", "text:2: 'a' has no rank"),
        ("a-2 好\n", "a-2 1", "text:1: 'a' has no first candidate"),
        ("a-1 好\n", "a-1 high", "cost:1: 'high' is no score"),
        ("a-1 好\na-2 号\n", "a-1 1", "cost: missing ids"),
        ("".join(f"a-{i} 好\n" for i in range(1, 1002)), "", "text:1001: a list holds"),
    ],
    ids=range(5),
)
def test_a_malformed_list_is_named_with_its_line(refused, tmp_path, text, cost, message):
    (tmp_path / "text").write_text(text, "utf-8")
    (tmp_path / "cost").write_text(cost)
    assert message in refused(
        "correct", tmp_path / "text", "--format", "nbest", "--costs", tmp_path / "cost"
    )


def test_another_architecture_borrows_the_shipped_model_for_lists(tmp_path, corpus, cli):
    cli("train", toy.write_config(tmp_path / "toy.yaml", corpus, toy.transformer_model(), 1))
    corrector = asrfix.load(tmp_path / "out/model", min_confidence=0.6)
    (edit,) = set(corrector.correct(NBest(TIMES, [-9, 0])).edits) - set(
        corrector.correct(TIMES[0]).edits
    )
    assert (edit.before, edit.after) == ("十", "四")


def test_a_document_mends_a_name_from_its_other_lines(corrector):
    lines = [
        "今天我们请到了画家沈砚秋",
        "沈砚秋从小就喜欢画画",
        "沈燕秋的作品多次获奖",
        "谢谢沈砚秋接受采访",
    ]
    corrector = replace(corrector, min_confidence=0.45)
    assert corrector.correct_many(lines)[2].text == lines[2]
    results = corrector.correct_many(lines, context=True)
    assert [r.text for r in results] == [line.replace("燕", "砚") for line in lines]
