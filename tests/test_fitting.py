"""The rescorer's fit."""

import json
from random import Random

import pytest
import toy
from fake_source import on_table

import asrfix
from asrfix.correct.rescorer import score
from asrfix.formats.tables import write_table
from asrfix.models.rescorer_weights import HiddenUnit, RescorerWeights, Weights
from asrfix.training.fit_sets import FitSet
from asrfix.training.fitting import fit_rescorer
from asrfix.training.likelihood import Example, fitted_weights, with_hidden_layer


@pytest.fixture
def examples():
    rng = Random(0)
    rows = [
        {"a.bias": 1.0, "b.telling": rng.gauss(0, 1), "a.idle": rng.gauss(0, 1)} for _ in range(400)
    ]
    return [
        Example([row], [1 if row["b.telling"] + rng.gauss(0, 0.5) > 0 else -1], 1.0) for row in rows
    ]


def test_the_fit_finds_the_feature_that_tells_and_keeps_what_it_never_saw(examples):
    weights = fitted_weights(examples, Weights(candidate={"c.unseen": 0.7})).candidate
    assert weights["b.telling"] > 2 > 0.4 > abs(weights["a.idle"])
    assert weights["c.unseen"] == 0.7


def test_the_fit_can_hold_all_but_one_source(examples):
    weights = fitted_weights(examples, Weights(candidate={"a.idle": 0.5}), only=["b"]).candidate
    assert weights == {"a.idle": 0.5, "b.telling": pytest.approx(3, abs=1)}


def test_hidden_units_learn_what_no_sum_of_features_can():
    rng = Random(0)
    rows = [{"a.x": rng.choice((-1, 1)), "a.y": rng.choice((-1, 1))} for _ in range(4000)]
    examples = [Example([row], [row["a.x"] * row["a.y"]], 1.0) for row in rows]
    linear = fitted_weights(examples, Weights())
    layered = with_hidden_layer(examples, linear, 8)
    assert layered.candidate == linear.candidate
    # A refit of the linear weights counts on the layer, and keeps it.
    weights = Weights.model_validate_json(fitted_weights(examples, layered).model_dump_json())
    assert weights.hidden == layered.hidden
    for example in examples[:20]:
        row = example.rows[0]
        odds = score(weights.candidate, row) + weights.hidden_scores([row])[0, 0]
        assert odds * example.gains[0] > 1


@pytest.mark.parametrize(("overlooked", "confidence"), [(0, 0.6), (0.25, 0.8)])
def test_errors_left_in_the_references_are_allowed_for(tmp_path, overlooked, confidence):
    pairs = [("去公圆", "去公园")] * 600 + [("去公圆", "去公圆")] * 400
    sets = [FitSet(pairs=toy.write_pairs(tmp_path, pairs), overlooked=overlooked)]
    fitted = fit_rescorer(on_table([("圆", "园", 0)], none=0), sets)
    assert fitted.correct("去公圆").edits[0].confidence == pytest.approx(confidence, abs=0.02)


def test_confidence_becomes_the_share_of_right_edits(tmp_path):
    pairs = [("去公圆", "去公园")] * 210 + [("去公圆", "去公圆")] * 60 + [("去公圆", "去公司")] * 30
    sets = [FitSet(pairs=toy.write_pairs(tmp_path, pairs))]
    fitted = fit_rescorer(on_table([("圆", "园", 0)], none=0), sets, rounds=2)
    assert fitted.correct("去公圆").edits[0].confidence == pytest.approx(0.7, abs=0.02)


@pytest.mark.parametrize("follows", [True, False])
def test_the_fit_learns_how_far_to_trust_a_list(tmp_path, follows):
    texts, count = ["去公园", "去公司"], 60
    folder = toy.write_pairs(tmp_path, [(texts[0], texts[follows])] * count)
    for rank, text in enumerate(texts, 1):
        (part := folder / f"{rank}best_recog").mkdir()
        write_table([(f"utt{i}", text) for i in range(count)], part / "text")
        write_table([(f"utt{i}", str(-rank)) for i in range(count)], part / "score")
    fitted = fit_rescorer(on_table([]), [FitSet(pairs=folder)])
    assert fitted.correct(asrfix.NBest(texts, [-1, -2])).text == texts[follows]


def test_a_folder_keeps_its_own_weights_and_takes_only_what_it_lacks():
    own = RescorerWeights(final=Weights(candidate={"model.new": 1.0}))
    shipped = Weights(candidate={"model.new": 2.0, "model.old": 3.0, "terms.bias": 4.0})
    merged = own.completed_by(RescorerWeights(pruning=shipped, final=shipped))
    assert merged.final.candidate == {"model.new": 1.0, "terms.bias": 4.0}
    assert merged.pruning.candidate == {"terms.bias": 4.0}


def test_a_hidden_layer_is_lent_only_with_the_weights_that_it_reads():
    unit = HiddenUnit(inputs={"model.new": 1.0}, bias=0, candidate=1, none=0)
    shipped = RescorerWeights(final=Weights(candidate={"model.new": 2.0}, hidden=[unit]))
    own = RescorerWeights(final=Weights(candidate={"model.new": 1.0}))
    assert own.completed_by(shipped).final.hidden == []
    assert RescorerWeights().completed_by(shipped).final.hidden == [unit]


def test_the_command_writes_a_model_with_new_weights(cli, toy_model, corpus, tmp_path):
    assert "At confidence" in cli(
        "fit", corpus / "dev", "--model", toy_model, "-o", tmp_path / "new"
    )
    old, new = (
        json.loads((path / "config.json").read_bytes()) for path in (toy_model, tmp_path / "new")
    )
    assert old["checksums"] == new["checksums"]
    assert old["rescorer"] != new["rescorer"]
    assert asrfix.load(tmp_path / "new").correct(toy.TEST[0]).text == toy.TEST[0]
