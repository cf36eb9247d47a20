import shutil

import pytest
import toy

LINES = {f"utt{i}": toy.with_extra(sentence) for i, sentence in enumerate(toy.TEST[:11])}
LINES["utt3"] = ""


@pytest.fixture
def decoded(tmp_path):
    """Eleven jobs, so that output.10 sorts before output.2."""
    for job, (name, text) in enumerate(LINES.items(), 1):
        (part := tmp_path / f"decode/logdir/output.{job}/1best_recog").mkdir(parents=True)
        (part / "text").write_text(f"{name} {text}\n", "utf-8")
        (tmp_path / f"decode/logdir/keys.{job}.scp").write_text(f"{name} {name}.wav\n")
    return tmp_path / "decode"


def test_unmerged_output_is_sorted_as_asr_sh_sorts_it(cli, decoded, toy_model):
    expected = "".join(f"{name} {LINES[name].replace('嗯', '')}\n" for name in sorted(LINES))
    assert cli("correct", decoded, "--model", toy_model) == expected


def test_a_merged_folder_keeps_its_order(cli, decoded, toy_model):
    (decoded / "text").write_text("".join(f"{n} {t}\n" for n, t in LINES.items()), "utf-8")
    cli("correct", decoded, "--model", toy_model, "--decode-dir", decoded.with_name("fixed"))
    rows = decoded.with_name("fixed").joinpath("text").read_text("utf-8").splitlines()
    assert rows == [f"{name} {text.replace('嗯', '')}" for name, text in LINES.items()]


def test_unfinished_or_stale_decoding_is_refused(refused, decoded):
    shutil.copytree(decoded / "logdir/output.2", decoded / "logdir/output.12")
    assert "'utt1' is also in" in refused("correct", decoded)
    for job in (2, 12):
        shutil.rmtree(decoded / f"logdir/output.{job}")
    assert "'utt1' has no result" in refused("correct", decoded)


def test_the_recognisers_own_folder_is_never_written(refused, decoded):
    assert "name a new folder" in refused("correct", decoded, "--decode-dir", decoded)
    assert "not an ESPnet decode folder" in refused("correct", decoded.parent, "--format", "espnet")
    assert "would overwrite" in refused(
        "correct", decoded, "-o", decoded / "logdir/output.1/1best_recog/text"
    )


def test_a_real_folder_reads_the_same_merged_or_not(cli, data, tmp_path, toy_model):
    real = data / "formats/espnet2"
    shutil.copytree(real / "logdir", tmp_path / "logdir")
    for folder in (real, tmp_path):
        assert cli("correct", folder, "--model", toy_model) == (real / "text").read_text()
