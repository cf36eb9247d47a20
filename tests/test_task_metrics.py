import json

import pytest


@pytest.fixture
def scored(cli, tmp_path):
    def run(metric, truth, output, *options):
        (tmp_path / "truth").write_text(truth, "utf-8")
        (tmp_path / "output").write_text(output, "utf-8")
        files = ["--ref", tmp_path / "truth", "--hyp", tmp_path / "output"]
        assert cli("score", "--metric", metric, *files, *options).startswith("Metric")
        return json.loads(cli("score", "--metric", metric, *files, "--json", *options))

    return run


def counts(level):
    return level["hits"], level["proposed"], level["gold"]


def test_the_two_sighan_variants_differ_as_documented(scored):
    truth = "a, 0\nb, 1, 天, 2, 地\nc, 3, 人\n"
    output = "\ufeffa, 1, 好\r\nb, 1, 地, 2, 天\r\n\r\nc, 4, 人"
    official, strict = (scored("sighan", truth, output, *flag) for flag in ([], ["--strict"]))
    assert (official["variant"], counts(official["correction"])) == ("official", (1, 2, 2))
    assert (strict["variant"], counts(strict["correction"])) == ("strict", (0, 3, 2))
    assert official["false_positive_rate"] == 100


def test_cged_levels(scored):
    truth = "1, correct\n2, 1, 2, S, 甲, 乙\n2, 5, 5, R\n3, correct\n"
    result = scored("cged", truth, "1,correct\n2,\t1,\t2,\tS,\t丙,\t乙\n2, 6, 6, R\n")
    levels = ("identification", "position", "correction", "correction_top1")
    assert [counts(result[name]) for name in levels] == [(2, 2, 2), (1, 2, 2), (1, 2, 2), (0, 1, 2)]
    assert (result["false_positive_rate"], result["detection_by_flagging_all"]["f_score"]) == (
        50,
        50,
    )


def test_m2_merges_steps_and_picks_the_kinder_annotator(scored):
    truth = (
        "S he go to the school a\n"
        "A 1 2|||V|||went|||REQUIRED|||-NONE-|||0\n"
        "A 1 4|||V|||goes to||went to|||REQUIRED|||-NONE-|||1\n"
    )
    result = scored("m2", truth, "he goes to school b\n")
    assert (counts(result), round(result["f_score"], 1)) == ((1, 2, 1), 55.6)


@pytest.mark.parametrize(
    ("metric", "truth", "output", "message"),
    [
        ("sighan", "a, 0\nb, 0", "a, 0", "missing ids"),
        ("sighan", "a, 0", "今天下雨", "output:1: expected"),
        ("cged", "1, correct", "1, 2, 3, X", "output:1: expected"),
        ("cged", "1, correct", "2, correct", "none of the units"),
        ("m2", "S a\nA 0|||x", "a", "truth:2: expected"),
        ("m2", "S a\n\nS b\n", "a", "1 lines for the 2 sentences"),
    ],
)
def test_faults_get_one_line(refused, tmp_path, metric, truth, output, message):
    (tmp_path / "truth").write_text(truth, "utf-8")
    (tmp_path / "output").write_text(output, "utf-8")
    assert message in refused(
        "score", "--metric", metric, "--ref", tmp_path / "truth", "--hyp", tmp_path / "output"
    )


@pytest.mark.parametrize("metric", ["sighan", "cged", "m2"])
def test_the_official_scorers_counts_are_matched(cli, data, metric):
    for case in json.loads((data / "text/oracle/expected.json").read_bytes())[metric]:
        truth, output = (data / "text" / case[key] for key in ("truth", "output"))
        result = json.loads(
            cli("score", "--metric", metric, "--ref", truth, "--hyp", output, "--json")
        )
        if metric == "m2":
            assert counts(result) == (case["correct"], case["proposed"], case["gold"]), output
            continue
        assert result["false_positive_rate"] == pytest.approx(100 * case["fpr"]["value"], abs=0.01)
        for name in case.keys() & {"detection", "identification", "position", "correction"}:
            keys = ("hits", "precision_denominator", "recall_denominator")
            assert counts(result[name]) == tuple(case[name][key] for key in keys), (output, name)
