import os
import shutil
from pathlib import Path

import pytest
import torch
import toy

import asrfix
from asrfix.models.folder import ModelFolder
from asrfix.models.transformer.from_scratch import Transformer
from asrfix.models.transformer.pieces import Pieces
from asrfix.models.transformer.search import Search

SAMPLE = Path(__file__).with_name("fairseq_sample")
CHECKPOINT = SAMPLE / "checkpoint_last.pt"
DICTIONARIES = SAMPLE / "dict.src.txt", SAMPLE / "dict.tgt.txt"


def lines(path):
    return [line.split() for line in path.read_text(encoding="utf-8").splitlines()]


def altered(tmp_path, change):
    saved = torch.load(CHECKPOINT, weights_only=False)
    change(saved)
    torch.save(saved, tmp_path / "altered.pt")
    return tmp_path / "altered.pt"


@pytest.mark.parametrize("drafts", [True, False])
def test_an_imported_model_writes_what_fairseq_generate_wrote(cli, tmp_path, drafts):
    cli("import-fairseq", CHECKPOINT, *DICTIONARIES, "-o", tmp_path / "model")
    model = Transformer.load(ModelFolder.open(tmp_path / "model")).eval()
    outputs = Search([model], drafts=drafts).generate(lines(SAMPLE / "train.src"))
    assert [model.symbols.spelt(out.ids) for out in outputs] == lines(SAMPLE / "generated.txt")


def test_an_imported_model_corrects_on_both_engines(cli, tmp_path):
    (shutil.copytree(SAMPLE, tmp_path / "data-bin") / "train.src-tgt.src.idx").touch()
    cli("import-fairseq", CHECKPOINT, tmp_path / "data-bin", "-o", tmp_path / "model")
    written, expected = (
        list(map("".join, lines(SAMPLE / name)))[:-1] for name in ("train.src", "generated.txt")
    )
    for precision, least in (("fp32", 1.0), ("int8", 0.9)):
        results = asrfix.load(tmp_path / "model", precision=precision).correct_many(written)
        same = sum(r.text == text for r, text in zip(results, expected, strict=True))
        assert same >= least * len(expected)


def test_code_named_in_a_checkpoint_is_not_run(cli, tmp_path):
    class Callback:
        def __reduce__(self):
            return shutil.copyfile, (os.devnull, str(tmp_path / "ran"))

    path = altered(tmp_path, lambda saved: saved.update(extra_state=Callback()))
    cli("import-fairseq", path, *DICTIONARIES, "-o", tmp_path / "model")
    assert not (tmp_path / "ran").exists()
    torch.load(path, weights_only=False)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: setattr(s["cfg"]["model"], "no_scale_embedding", True), "--no-scale-embedding"),
        (lambda s: s["model"].update({"decoder.gate.weight": torch.ones(1)}), "decoder.gate"),
        (lambda s: s["model"].pop("encoder.embed_tokens.weight"), "not an encoder-decoder"),
        (lambda s: s.pop("model"), "not a fairseq checkpoint"),
    ],
)
def test_other_models_are_refused(refused, tmp_path, change, message):
    path = altered(tmp_path, change)
    assert message in refused("import-fairseq", path, *DICTIONARIES, "-o", tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("天 1\n", "but the model has"),
        ("天 1\n地\n", "dict.txt:2:"),
        ("▁天 1\n", "--sentencepiece"),
    ],
)
def test_wrong_dictionaries_are_refused(refused, tmp_path, text, message):
    (path := tmp_path / "dict.txt").write_text(text, encoding="utf-8")
    assert message in refused("import-fairseq", CHECKPOINT, path, "-o", tmp_path / "model")


def test_a_word_dictionary_cuts_by_longest_match():
    pieces = Pieces(["北京", "北京大学", "大学生", "ab"], None)
    assert pieces.split([*"在北京大学生活", "a", "b"]) == ["在", "北京大学", "生", "活", "a", "b"]


def test_noise_writes_parallel_text_with_durations(cli, tmp_path):
    (text := tmp_path / "clean.txt").write_text("\n".join(toy.SENTENCES), encoding="utf-8")
    cli("noise", text, "--fairseq", "-o", tmp_path)
    sources, targets, durations = (lines(tmp_path / f"train.{n}") for n in ("src", "tgt", "dur"))
    assert list(map("".join, sources)) == cli("noise", text).split()
    assert list(map("".join, targets)) == toy.SENTENCES
    assert list(map(len, durations)) == list(map(len, sources))
    assert [sum(abs(int(n)) for n in row) for row in durations] == list(map(len, targets))
    assert {"0", "1", "-1", "-2"} <= {n for row in durations for n in row}
