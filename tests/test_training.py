import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
import toy
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import asrfix
from asrfix.cli.main import main
from asrfix.formats.pairs import Pair
from asrfix.models import model_class
from asrfix.models.masking import MASK
from asrfix.tasks import Goal
from asrfix.text.spans import Proposal
from asrfix.training.checkpoint import fingerprints
from asrfix.training.config import Stage, TrainConfig, read_config
from asrfix.training.stream import Position, StageStream
from asrfix.training.trainer import Trainer, learning_rate
from asrfix.training.validation import validate_model

CONFIGS = sorted((Path(__file__).parent.parent / "conf/corrector").glob("*.yaml"))


@pytest.fixture
def config(tmp_path, corpus):
    return toy.write_config(tmp_path / "run/toy.yaml", corpus, toy.SCRATCH_MODEL, epochs=1)


@pytest.fixture(scope="module")
def scratch_model(tmp_path_factory, corpus):
    folder = tmp_path_factory.mktemp("scratch")
    config = toy.write_config(folder / "toy.yaml", corpus, toy.SCRATCH_MODEL, epochs=15)
    assert main(["train", str(config)]) == 0
    return folder / "out/model"


@pytest.mark.parametrize("fault", [str, *toy.FAULTS], ids=lambda fault: fault.__name__)
@pytest.mark.parametrize("trained", ["scratch_model", "toy_model"])
def test_both_encoders_learn_every_kind_of_edit(request, trained, fault):
    corrector = asrfix.load(request.getfixturevalue(trained))
    results = corrector.correct_many(map(fault, toy.TEST))
    right = sum(result.text == meant for result, meant in zip(results, toy.TEST, strict=True))
    # A random two-layer encoder finds each gap, but fills some with the wrong character.
    share = 0.75 if (trained, fault) == ("toy_model", toy.with_missing) else 0.9
    assert right >= share * len(toy.TEST)


def test_the_scratch_model_keeps_what_it_cannot_spell(scratch_model):
    corrector = asrfix.load(scratch_model)
    lines = ["GPU 2 号🎉", "嗯", toy.with_extra(toy.TEST[0]), "老师 said hello world 今天" * 30]
    results = corrector.correct_many(lines)
    assert results[0].text == lines[0]
    assert results[3].text.count(" said hello world ") == 30
    assert [r.text for r in results] == [corrector.correct(line).text for line in lines]


def test_logs_and_card_are_written(scratch_model):
    events = EventAccumulator(str(scratch_model.parent / "tensorboard/masked")).Reload()
    losses = [event.value for event in events.Scalars("train/loss")]
    assert losses[-1] < losses[0] / 2
    assert events.Scalars("dev/werr")[-1].value > 50
    card = (scratch_model / "README.md").read_text(encoding="utf-8")
    assert "| masked |" in card
    assert str(scratch_model.parent.parent.parent) not in card


def test_a_killed_run_resumes_to_the_same_weights(spawn, tmp_path, corpus):
    whole, killed = (
        toy.write_config(
            tmp_path / name / "toy.yaml", corpus, toy.SCRATCH_MODEL, 4, checkpoint_seconds=0
        )
        for name in ("whole", "killed")
    )
    process = spawn("train", killed)
    while process.poll() is None and not (killed.parent / "out/checkpoints/masked.pt").exists():
        time.sleep(0.05)
    process.kill()
    process.wait()
    assert b"masked: resuming after step" in spawn("train", killed).communicate()[1]
    spawn("train", whole).communicate()
    weights = [
        (path.parent / "out/model/model.safetensors").read_bytes() for path in (whole, killed)
    ]
    assert weights[0] == weights[1]


def test_only_changed_stages_run_again(cli, config):
    def saved_at():
        return [p.stat().st_mtime_ns for p in sorted(config.parent.glob("out/checkpoints/*.pt"))]

    cli("train", config)
    first = saved_at()
    cli("train", config)
    assert saved_at() == first
    cli("train", config, "stages.1.epochs=1")
    assert [old == new for old, new in zip(first, saved_at(), strict=True)] == [True, False]


def test_the_best_checkpoint_is_exported_not_the_last(cli, config):
    # A warm-up to a ruinous rate: early steps are fine and late ones are not.
    ruin = ["stages.1.learning_rate=30", "stages.1.warmup_steps=10000", "dev.every_steps=3"]
    cli("train", config, "stages.0.epochs=15", "--stop-after", "masked")
    cli("train", config, "stages.0.epochs=15", *ruin)
    events = EventAccumulator(str(config.parent / "out/tensorboard/unmasked")).Reload()
    gains = [event.value for event in events.Scalars("dev/werr")]
    assert max(gains) > gains[-1] + 10
    assert f"| {max(gains):.2f}% |" in (config.parent / "out/model/README.md").read_text()


def test_text_is_noised_and_masked_afresh_each_epoch(config, corpus):
    settings = read_config(
        config, [f"stages.0.data=[{{text: {corpus}/clean.txt}}]", "stages.0.epochs=2"]
    )
    model = Trainer(settings).model
    masked, unmasked = (StageStream(settings, stage, model) for stage in settings.stages)
    steps = list(masked.steps(Position()))
    epochs = [
        {tuple(row.source) for s in steps if s.following.epoch == epoch for row in s.batches[0]}
        for epoch in range(2)
    ]
    assert epochs[0] != epochs[1]
    assert any(MASK in row.shown for step in steps for row in step.batches[0])
    assert not any(
        MASK in row.shown for step in unmasked.steps(Position()) for row in step.batches[0]
    )
    assert list(masked.steps(steps[5].following)) == steps[6:]
    ahead = StageStream(settings.model_copy(update={"workers": 2}), settings.stages[0], model)
    assert list(ahead.steps(steps[5].following)) == steps[6:]


def test_the_threshold_keeps_harm_within_its_limit():
    class Eager:
        def propose(self, lines):
            sureness = {"甲": 0.9, "乙": 0.5, "丙": 0.4}
            return [[Proposal(0, 1, "对", sureness[line[0]])] for line in lines]

    sets = {"dev": [Pair("甲", "对"), Pair("乙", "乙"), Pair("丙", "对"), Pair("丙", "对")]}
    careful, bold = (
        validate_model(asrfix.Corrector(Eager(), 0), sets, Goal(max_harm, "zh"))
        for max_harm in (0.0, 1.0)
    )
    assert (careful.min_confidence, round(careful.dev_score), careful.harm) == (0.55, 33, 0)
    assert (bold.min_confidence, round(bold.dev_score), bold.harm) == (0.4, 67, 1)


def test_learning_rate_schedules():
    linear = Stage(name="a", data=[{"text": "a"}], learning_rate=1, warmup_steps=100)
    root = linear.model_copy(update={"decay": "inverse_sqrt"})
    assert [learning_rate(linear, *at) for at in [(49, 0.0), (500, 0.75)]] == [0.5, 0.25]
    assert [learning_rate(root, step, 0.5) for step in (49, 99, 399)] == [0.5, 1, 0.5]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("batch_tokns=5", "unknown key 'batch_tokns'"),
        ("stages.0.mask_raito=0.1", "unknown key 'stages.0.mask_raito'"),
        ("model.layrs=2", "model: unknown key 'layrs'"),
        ("paths.trian=x", "unknown key 'paths.trian'"),
        ("stages.0.mask_ratio=15", "stages.0.mask_ratio"),
        ("stages.7.epochs=1", "stages"),
        ("architecture=lstm", "bert_fastcorrect"),
        ("dev.pairs=nowhere", "nowhere/hyp: No such file"),
        ("epochs", "key=value"),
        ("skip=[warmup]", "no stage is named 'warmup'"),
        ("start_from=zh", "cannot start from a bert_fastcorrect"),
    ],
)
def test_config_mistakes_are_errors(refused, config, override, message):
    assert message in refused("train", config, override)


@pytest.mark.parametrize(
    ("text", "message"), [("a: 1\n\tb: 2\n", ":2: not valid YAML"), ("- a\n", "keys")]
)
def test_broken_yaml_is_an_error(refused, config, text, message):
    config.write_text(text)
    assert message in refused("train", config)


@pytest.mark.parametrize("path", CONFIGS, ids=lambda path: path.name)
def test_committed_configs_mask_and_then_finish_unmasked(path):
    needed = ("data", "work") if "shipped" in path.stem else ("train", "dev", "text")
    settings = read_config(path, [f"paths.{name}=somewhere" for name in needed])
    model_class(settings.architecture).settings_class.model_validate(settings.model)
    ratios = [stage.mask_ratio for stage in settings.stages]
    assert (ratios[:3], ratios[-1]) == ([0.15, 0.15, 0], 0)


def test_mixed_precision_trains(tmp_path, corpus, toy_base, spawn):
    config = toy.write_config(
        tmp_path / "toy.yaml", corpus, toy.bert_model(toy_base), 1, precision="bf16"
    )
    process = spawn("train", config)
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    saved = torch.load(tmp_path / "out/checkpoints/unmasked.pt", weights_only=True)
    assert all(w.dtype == torch.float32 and w.isfinite().all() for w in saved["weights"].values())
    assert saved["best_werr"] > 0


def test_one_key_turns_masking_off_and_another_leaves_a_stage_out():
    paths = [f"paths.{name}=somewhere" for name in ("train", "dev")]
    config = CONFIGS[0].with_name("bert_transformer.yaml")
    for ratio in (0, 0.3):
        stages = read_config(config, [*paths, f"mask_ratio={ratio}", "skip=[pretrain]"]).stages
        assert [(s.name, s.mask_ratio) for s in stages] == [("finetune", ratio), ("unmasked", 0)]


def test_training_can_go_on_from_a_model_folder(cli, config, scratch_model):
    idle = ["skip=[masked]", "stages.1.learning_rate=1e-9", "stages.1.epochs=1"]
    cli("train", config, *idle, f"start_from={scratch_model}")
    corrector = asrfix.load(config.parent / "out/model")
    assert corrector.correct(toy.with_extra(toy.TEST[0])).text == toy.TEST[0]


def test_the_last_checkpoints_are_averaged(config, monkeypatch):
    settings = read_config(config, ["stages.0.average_last=2", "dev.every_steps=4"])
    trainer, seen = Trainer(settings), []

    def prefer_the_latest(proposer, sets, goal):
        seen.append(trainer.model.embedding.weight.detach().clone())
        return SimpleNamespace(dev_score=len(seen), min_confidence=0.5)

    monkeypatch.setattr("asrfix.training.trainer.validate_model", prefer_the_latest)
    state = trainer.run(settings.stages[0], "any")
    assert not torch.equal(seen[-3], seen[-2])
    assert torch.equal(state.best_weights["embedding.weight"], (seen[-3] + seen[-2]) / 2)
    assert torch.equal(state.weights["embedding.weight"], seen[-2])


def test_other_settings_do_not_replace_a_finished_model(cli, config):
    cli("train", config)
    output = config.parent / "out"
    first = (output / "model/model.safetensors").read_bytes()
    for _ in range(2):
        cli("train", config, "seed=1")
    assert sorted(path.name for path in output.glob("model*")) == ["model", "model.1"]
    assert (output / "model.1/model.safetensors").read_bytes() == first


def test_a_stored_fingerprint_outlives_new_noise_keys(tmp_path):
    (tmp_path / "text").write_bytes(b"a line\n")
    stages = [{"name": "one", "data": [{"text": tmp_path / "text"}]}]
    values = {"output": "out", "architecture": "fastcorrect", "dev": {"pairs": "dev"}}
    plain, changed = (
        fingerprints(TrainConfig.model_validate(values | {"stages": stages, "noise": noise}))[0]
        for noise in ({}, {"stutter_share": 0.1})
    )
    # As asrfix 0.3.0 wrote it.
    assert changed != plain == "ef539303c60afd2b248e7d5a1ea93903b8d166bbbb812a2e5d43d00c6c7ec344"
