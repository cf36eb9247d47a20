import json
from pathlib import Path

import pytest
import toy
import yaml
from recipe import ROOT, run_recipe

from asrfix.formats.pairs import read_pairs
from asrfix.models import ARCHITECTURES
from asrfix.training.comparison.plan import read_runs
from asrfix.training.comparison.summary import Summary


def test_the_smoke_list_runs_every_system_once(tmp_path, toy_base):
    options = ["--recipe", "compare", "--config", ROOT / "conf/compare/smoke.yaml", "--nj", 2]
    options += ["--exp", tmp_path, "--base-model", toy_base]
    status, output = run_recipe(tmp_path, *options)
    assert status == 0, output
    models = sorted(tmp_path.glob("runs/*/seed0/model/config.json"))
    trained = {json.loads(path.read_bytes())["architecture"] for path in models}
    assert trained == ARCHITECTURES.keys() - {"fastcorrect", "transformer"}
    records = json.loads((tmp_path / "results.json").read_bytes())
    assert len(records) == len(models)
    assert all(
        record["lines_per_second"] > 0 and Path(record["hyp"]).exists() for record in records
    )
    assert "| smoke-fastcorrect | smoke-fastcorrect-p0 |" in (tmp_path / "RESULTS.md").read_text()
    assert {path.stem for path in tmp_path.glob("plots/*.svg")} == {"systems", "curve_mask_ratio"}

    models[0].parent.with_name("result.json").unlink()
    status, output = run_recipe(tmp_path, *options)
    assert (status, output.count("Wrote ")) == (0, 1), output


@pytest.mark.parametrize("name", ["epochs", "mask_ratio", "more_copying", "loss_masking"])
def test_the_ablations_share_their_baseline(name, data):
    def baseline(name):
        runs = read_runs(ROOT / f"conf/compare/{name}.yaml", [f"paths.data={data}"], Path("out"))
        return next(run.config for run in runs if run.system.name == "fastcorrect-8-p0")

    assert baseline(name) == baseline("masking")


def test_a_gain_is_paired_by_seed(tmp_path):
    def summary(name, *mended_by_seed):
        records = []
        for seed, mended in enumerate(mended_by_seed):
            pairs = [("对" if i < mended else "错", "对") for i in range(100)]
            folder = toy.write_pairs(tmp_path / f"{name}{seed}", pairs)
            paths = {"hyp": folder / "hyp", "ref": folder / "ref", "baseline": base / "hyp"}
            records.append({"seed": seed, "normalisation": [], **paths})
        return Summary(None, records)

    base = toy.write_pairs(tmp_path / "base", [("错", "对")] * 100)
    gain = summary("on", 30, 42, 54).gain_over(summary("off", 20, 30, 40, 90))
    assert gain[:2] == (3, 12)
    # Student's t for two degrees of freedom is 4.303, and the standard error 1.155.
    assert gain.over_seeds == pytest.approx((7.03, 16.97), abs=0.01)
    assert 0 < gain.over_lines[0] < 12 < gain.over_lines[1]


@pytest.mark.parametrize(
    ("systems", "problem"),
    [
        ([{"name": "a"}, {"name": "a"}], "a name of its own"),
        ([{"name": "a", "against": "b"}], "`against`"),
        ([{"name": "a", "trained_as": "a"}], "`trained_as`"),
        ([{"name": "../a"}], "name"),
        ([{"name": "a", "set": 3}], "systems.0"),
        ([{"name": "a", "set": {"architecture": "x"}}], "architecture must be"),
        ([{"name": "a", "test": "nowhere"}], "nowhere"),
    ],
)
def test_a_bad_list_is_refused_before_any_training(tmp_path, corpus, refused, systems, problem):
    config = toy.write_config(tmp_path / "train.yaml", corpus, toy.SCRATCH_MODEL, 1)
    defaults = {"config": config.name, "test": str(corpus / "test")}
    (tmp_path / "list.yaml").write_text(yaml.safe_dump({"defaults": defaults, "systems": systems}))
    assert problem in refused("compare", tmp_path / "list.yaml", "-o", tmp_path / "exp")
    assert not (tmp_path / "exp").exists()


def test_ecspell_trains_on_no_line_of_its_test(tmp_path):
    train = [f"第{n}个错子\t第{n}个错字" for n in range(20)]
    (tmp_path / "train.tsv").write_text("\n".join(train * 2), "utf-8")
    (tmp_path / "test.tsv").write_text("第3个措字\t第3个错字\n", "utf-8")
    paths = [f"paths.{name}={tmp_path / name}.tsv" for name in ("train", "test")]
    runs = read_runs(ROOT / "conf/compare/ecspell.yaml", paths, tmp_path / "exp")
    assert [(run.config.stages[0].mask_ratio, run.config.seed) for run in runs] == [
        (ratio, seed) for ratio in (0, 0.2) for seed in range(3)
    ]
    config = runs[0].config
    folders = (config.stages[0].data[0].pairs, *config.dev.pairs, runs[0].system.test)
    sets = [[pair.reference for pair in read_pairs(folder)] for folder in folders]
    assert (list(map(len, sets)), len(set().union(*sets))) == ([17, 2, 1], 20)
