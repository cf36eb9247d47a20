import json
from itertools import chain, count, islice
from random import Random

import pytest
import toy
from pypinyin import lazy_pinyin

from asrfix.formats.pairs import Pair, read_pairs
from asrfix.lang.noise_profile import NoiseProfile, measure
from asrfix.lang.zh.homophones import Homophones
from asrfix.lang.zh.noise import MandarinNoiser
from asrfix.lang.zh.speech import as_spoken
from asrfix.models.examples import thin
from asrfix.training.pseudo import noised_blocks

PROFILE = NoiseProfile(substitution_rate=0.06, deletion_rate=0.02, insertion_rate=0.01)


def pseudo_pairs(*arguments, **options):
    return chain.from_iterable(noised_blocks(*arguments, **options))


@pytest.fixture(scope="module")
def noiser():
    return MandarinNoiser(PROFILE)


@pytest.fixture(scope="module")
def homophones():
    return Homophones(NoiseProfile())


def test_rates_are_measured_per_reference_token():
    profile = measure(
        [
            Pair("我门出发", "我们出发"),
            Pair("请请开门", "请开门"),
            Pair("", "下雨"),
            Pair("嗯好", "好"),
        ]
    )
    assert (profile.substitution_rate, profile.deletion_rate) == (0.1, 0.2)
    assert (profile.insertion_rate, profile.repeat_share) == (0.2, 0.5)
    assert (profile.substituted, profile.inserted) == ({"们": {"门": 1}}, {"嗯": 1})


def test_noise_has_the_rates_of_its_profile(noiser):
    found = measure(pseudo_pairs(noiser, toy.SENTENCES * 20, copies=1, seed=0))
    for rate in ("substitution_rate", "deletion_rate", "insertion_rate"):
        assert getattr(found, rate) == pytest.approx(getattr(PROFILE, rate), rel=0.15)


def test_the_seed_decides_the_noise(noiser):
    first, again, other = (list(pseudo_pairs(noiser, toy.SENTENCES, 1, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_an_endless_text_streams(noiser):
    endless = (toy.SENTENCES[i % 100] for i in count())
    assert len(list(islice(pseudo_pairs(noiser, endless, copies=2, seed=0), 2500))) == 2500


def test_only_chinese_is_noised():
    lines = ["用 GPU 训练了 3 天，loss 降到 0.5🎉"] * 50
    noised = MandarinNoiser(NoiseProfile().scaled_to(0.9)).noise(lines, Random(0))
    assert lines[0] not in noised
    assert {"".join(c for c in line if not "一" <= c <= "鿿") for line in noised} == {
        " GPU  3 ，loss  0.5🎉"
    }


def test_most_characters_drawn_are_homophones(homophones):
    rng = Random(0)
    drawn = [homophones.character("报", rng) for _ in range(300)]
    assert "报" not in drawn
    assert 0.5 < sum(lazy_pinyin(c) == ["bao"] for c in drawn) / len(drawn) < 1


def test_whole_words_are_swapped(homophones):
    rng = Random(0)
    assert {"攻势", "公示"} <= {homophones.word("公式", rng) for _ in range(300)}


def test_measured_confusions_shape_the_noise():
    accent = Homophones(measure([Pair("湖", "福")] * 200))
    rng = Random(0)
    assert sum(lazy_pinyin(accent.character("服", rng)) == ["hu"] for _ in range(100)) > 60


def test_thinning_keeps_only_real_errors():
    rng = Random(0)
    results = {"".join(thin("我门今天初发", "我们今天出发", 0.5, rng)) for _ in range(100)}
    assert results == {"我门今天初发", "我们今天初发", "我门今天出发", "我们今天出发"}


def test_spoken_text_loses_only_punctuation():
    assert (
        "".join(as_spoken("他说：“明天下雨，记得带伞、关窗。”", Random(0)))
        == "他说明天下雨记得带伞关窗"
    )


def test_align_then_noise_commands(cli, corpus, tmp_path):
    cli("align", corpus / "train", "-o", tmp_path)
    rows = list(map(json.loads, (tmp_path / "durations.jsonl").read_bytes().splitlines()))
    assert len(rows) == 4 * len(toy.TRAIN)
    assert rows[2]["durations"] == [1, 1, 1, 1, 0, 1, 1, 1, 1]

    cli("noise", corpus / "clean.txt", "--profile", tmp_path / "noise.json", "-o", tmp_path / "out")
    pairs = list(read_pairs(tmp_path / "out"))
    assert [pair.reference for pair in pairs] == toy.TRAIN
    assert measure(pairs).error_rate == pytest.approx(3 / 32, rel=0.2)
    printed = cli("noise", corpus / "clean.txt", "--pairs", corpus / "train")
    assert printed.splitlines() == [pair.hypothesis for pair in pairs]


def test_bad_text_leaves_no_pair_folder(refused, tmp_path):
    (tmp_path / "clean.txt").write_bytes("你好\n".encode() + "再见\n".encode("gbk"))
    assert "clean.txt:2" in refused("noise", tmp_path / "clean.txt", "-o", tmp_path / "out")
    assert not list(tmp_path.glob("out/*"))
