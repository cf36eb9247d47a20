"""Have earlier releases train the toy models in `models/`. It needs a git checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

MODELS = Path(__file__).resolve().with_name("models")
sys.path.insert(0, str(MODELS.parents[1]))
import toy  # noqa: E402

BERT = toy.bert_model("base")
POOR = {"decoding": {"insertion_cost": 50}}
SCRATCH = {"architecture": "fastcorrect", "model": toy.SCRATCH_MODEL["model"] | {"width": 32}}
SCRATCH["model"] |= {"feed_forward": 32, "duration_blocks": 1}
# Each folder's release, model, epochs and `dev` keys.
FOLDERS = {
    "no_verdict": ("dd05474", BERT, 16, {}),
    # The verdict is kept only if it scores better, so the weights without it are made poor.
    "verdict": ("c370141", BERT | {"model": BERT["model"] | POOR}, 16, {"fit_verdict": True}),
    "fastcorrect": ("c370141", SCRATCH, 30, {}),
}

if not (MODELS / "base").exists():
    toy.write_base_model(MODELS / "base", width=32)
for name in sys.argv[1:] or FOLDERS:
    commit, model, epochs, dev = FOLDERS[name]
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        code = subprocess.check_output(["git", "archive", commit, "asrfix"], cwd=MODELS.parents[2])
        subprocess.run(["tar", "-x"], input=code, cwd=work, check=True)
        shutil.copytree(MODELS / "base", work / "base")
        corpus = toy.write_corpus(work)
        config = toy.write_config(
            work / "c.yaml", corpus, model, epochs, dev={"pairs": "dev"} | dev
        )
        train = [sys.executable, "-m", "asrfix", "train", config]
        subprocess.run(train, cwd=work, env=os.environ | {"ASRFIX_CACHE": scratch}, check=True)
        shutil.copytree(work / "out/model", MODELS / name, dirs_exist_ok=True)
