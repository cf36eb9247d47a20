import math
from random import Random

import pytest
import torch
import toy
from hypothesis import given
from hypothesis import strategies as st

import asrfix
from asrfix.cli.main import main
from asrfix.models.folder import ModelFolder
from asrfix.models.transformer.cursor import cursors
from asrfix.models.transformer.from_scratch import Transformer
from asrfix.models.transformer.on_bert import BertTransformer
from asrfix.models.transformer.pieces import Pieces
from asrfix.models.transformer.search import Search
from asrfix.models.transformer.settings import TransformerSettings
from asrfix.models.transformer.symbols import END, MASKED, Generation, Symbols

NOISY = [fault(sentence) for sentence in toy.TEST for fault in [str, *toy.FAULTS]]


def train(tmp_path_factory, corpus, model, epochs, **settings):
    folder = tmp_path_factory.mktemp("ar")
    config = toy.write_config(folder / "toy.yaml", corpus, model, epochs, **settings)
    assert main(["train", str(config)]) == 0
    return folder / "out/model"


@pytest.fixture(scope="module")
def pointing(tmp_path_factory, corpus):
    return train(tmp_path_factory, corpus, toy.transformer_model(), 8)


@pytest.fixture(scope="module")
def plain(tmp_path_factory, corpus):
    return train(tmp_path_factory, corpus, toy.transformer_model(pointer=False), 10)


@pytest.fixture(scope="module")
def on_bert(tmp_path_factory, corpus, toy_model):
    model = {"architecture": "bert_transformer", "model": {"layers": 1, "width": 64}}
    return train(tmp_path_factory, corpus, model, 4, start_from=str(toy_model))


def load(path, kind=Transformer):
    return kind.load(ModelFolder.open(path)).eval()


def untrained(seed, **settings):
    """It edits at random, and its outputs end at random."""
    torch.manual_seed(seed)
    sizes = {"layers": 2, "width": 16, "feed_forward": 16, "heads": 2, "tied": False}
    model = Transformer(TransformerSettings(**sizes, **settings), Pieces(list("甲乙丙丁"), None))
    for name, weight in model.trained_state().items():
        weight.normal_(std=0.05 if "pull" in name else 0.6)
    return model.eval()


def ids(generations):
    return [generation and generation.ids for generation in generations]


@pytest.mark.parametrize("fault", [str, *toy.FAULTS], ids=lambda fault: fault.__name__)
@pytest.mark.parametrize("trained", ["pointing", "plain", "on_bert"])
def test_each_model_learns_every_kind_of_edit(request, trained, fault):
    corrector = asrfix.load(request.getfixturevalue(trained))
    results = corrector.correct_many(map(fault, toy.TEST))
    right = sum(result.text == meant for result, meant in zip(results, toy.TEST, strict=True))
    assert right >= 0.9 * len(toy.TEST)


def test_the_pointer_copies_before_any_training():
    pieces, lines = Pieces(toy.CHARACTERS, None), [list(sentence) for sentence in toy.TEST]
    copied = {}
    for pointer in (True, False):
        torch.manual_seed(0)
        model = Transformer(TransformerSettings(layers=1, width=64, pointer=pointer), pieces).eval()
        outputs = zip(ids(Search([model]).generate(lines)), lines, strict=True)
        copied[pointer] = sum(output == pieces.symbols.ids(line) for output, line in outputs)
    assert copied[True] > 0.8 * len(lines)
    assert copied[False] == 0


@pytest.mark.parametrize("pointer", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_drafts_give_the_greedy_result_in_any_batch(seed, pointer):
    rng, model = Random(seed), untrained(seed, pointer=pointer, pre_norm=seed % 2)
    lines = [rng.choices("甲乙丙丁戊", k=rng.randint(1, 9)) for _ in range(12)]
    stepwise = [Search([model], drafts=False).generate([line])[0] for line in lines]
    assert ids(Search([model]).generate(lines)) == ids(stepwise)


def test_drafts_take_far_fewer_steps(on_bert, monkeypatch):
    model, steps = load(on_bert, BertTransformer), []
    advance = model.advance
    monkeypatch.setattr(model, "advance", lambda *a: steps.append(1) or advance(*a))
    outputs, counts = [], []
    for drafts in (True, False):
        steps.clear()
        outputs.append([ids(Search([model], drafts=drafts).generate([list(s)])) for s in NOISY])
        counts.append(len(steps))
    assert outputs[0] == outputs[1]
    assert counts[0] < counts[1] / 4


def test_a_wide_beam_finds_likelier_outputs_and_scores_them_rightly():
    gains = []
    for seed in range(8):
        model, lines = untrained(seed), [list("甲乙"), list("丙"), list("丁甲丁")]
        found = (Search([model], beam).generate(lines) for beam in (1, 40))
        for line, greedy, wide in zip(lines, *found, strict=True):
            forced = model.advance(model.start([line], [line]), [wide.ids], [0])
            scores = forced[range(len(forced)), [*wide.ids, END]].tolist()
            assert wide.log_probabilities == pytest.approx(scores, abs=1e-3)
            gains.append(sum(scores) - (sum(greedy.log_probabilities) if greedy else -math.inf))
    assert min(gains) > -1e-3
    assert max(gains) > 0.1


def test_an_ensemble_averages_probabilities(pointing, plain):
    members, line = [load(pointing), load(plain)], [list(toy.with_extra(toy.TEST[0]))]
    alone = [Search([member]).generate(line)[0] for member in members]
    (together,) = Search(members).generate(line)
    assert together.ids == alone[0].ids == alone[1].ids
    mean = torch.tensor([each.log_probabilities for each in alone]).exp().mean(dim=0)
    assert together.log_probabilities == pytest.approx(mean.log().tolist(), abs=1e-4)


def test_the_command_takes_a_beam_and_an_ensemble(cli, refused, tmp_path, pointing, plain, on_bert):
    (text := tmp_path / "in.txt").write_text(toy.with_extra(toy.TEST[0]) + " OK🎉", "utf-8")
    both = ["--model", pointing, "--model", plain]
    assert cli("correct", text, *both, "--beam", 4) == toy.TEST[0] + " OK🎉"
    assert "vocabulary differs" in refused("correct", text, *both, "--model", on_bert)
    assert "only an autoregressive" in refused("correct", text, "--beam", 4)


def test_the_fast_engine_agrees_with_pytorch(plain):
    fast, exact = (asrfix.load(plain, precision=p).correct_many(NOISY) for p in ("int8", "fp32"))
    assert [result.text for result in fast] == [result.text for result in exact]
    confidences = [[e.confidence for r in results for e in r.edits] for results in (fast, exact)]
    # Processors without VNNI round more coarsely, and so narrow a model feels it.
    differences = [abs(one - other) for one, other in zip(*confidences, strict=True)]
    assert 0 < sum(differences) / len(differences) < 0.03
    assert max(differences) < 0.15


def test_a_runaway_or_unspellable_output_changes_nothing():
    symbols = Symbols("甲乙")
    unknown = Generation(symbols.ids("甲戊"), [0.0] * 3)
    for output in (None, unknown):
        assert [r.after for r in symbols.rewrites("甲乙", output)] == ["甲", "乙"]


def test_the_cursor_follows_each_kind_of_edit():
    source = [10, 11, 12, 13]
    assert cursors(source, [10, 99, 12]) == [0, 1, 2, 3]
    assert cursors(source, [10, 12, 13]) == [0, 1, 3, 4]
    assert cursors(source, [10, 99, 11, 12]) == [0, 1, 2, 2, 3]
    assert cursors([10, MASKED, 12], [10, 12, 12]) == [0, 1, 2, 3]


@given(st.lists(st.integers(3, 8), max_size=9), st.lists(st.integers(3, 8), max_size=9))
def test_the_cursor_never_looks_ahead_or_leaves_the_source(source, output):
    whole = cursors(source, output)
    assert all(cursors(source, output[:n]) == whole[: n + 1] for n in range(len(output)))
    assert all(0 <= cursor <= len(source) for cursor in whole)
