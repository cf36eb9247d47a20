import shlex

import numpy as np
import pytest

from asrfix.espnet.data_folder import read_data_folder

kaldiio = pytest.importorskip("kaldiio", reason="needs the espnet extra")
soundfile = pytest.importorskip("soundfile", reason="needs the espnet extra")


def tone(hertz, seconds, rate):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate)


def write_folder(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")
    return folder


def heard(folder):
    """Each utterance's length in seconds and its pitch."""
    found = {}
    for utterance in read_data_folder(folder):
        samples, rate = soundfile.read(utterance.audio)
        assert (rate, samples.ndim, round(abs(samples).max(), 1)) == (16_000, 1, 0.5)
        pitch = abs(np.fft.rfft(samples)).argmax() * rate / len(samples)
        found[utterance.id] = round(len(samples) / rate, 2), round(pitch, -1)
    return found


def test_files_pipes_and_archives_become_mono_audio_at_one_rate(cli, tmp_path):
    plain, stereo, ark = tmp_path / "a b.wav", tmp_path / "c.flac", tmp_path / "d.ark"
    soundfile.write(plain, tone(400, 1, 16_000), 16_000)
    soundfile.write(stereo, np.stack([tone(600, 1, 44_100)] * 2, axis=1), 44_100)
    samples = (tone(800, 1, 8000) * 32767).astype(np.int16)
    kaldiio.save_ark(str(ark), {"ark": (8000, samples)}, scp=str(tmp_path / "d.scp"))
    scp = f"file {plain}\n../flac {stereo}\npipe cat {shlex.quote(str(plain))} |\n"
    data = write_folder(
        tmp_path / "data",
        wav_scp=scp + (tmp_path / "d.scp").read_text(),
        text="\ufefffile 你 好\r\n\r\n../flac\t打开 wi fi 吧\r\npipe [noise] 好\r\nark 好\r\n",
    )
    cli("prepare-audio", data, "-o", tmp_path / "out")
    expected = {"file": (1, 400), "../flac": (1, 600), "pipe": (1, 400), "ark": (1, 800)}
    assert heard(tmp_path / "out") == expected
    assert (tmp_path / "out/text").read_text("utf-8").startswith("../flac 打开wi fi吧\nark 好\n")
    assert f"file {plain}\n" in (tmp_path / "out/wav.scp").read_text()


@pytest.mark.parametrize("shards", [1, 2])
def test_segments_are_cut_and_perturbed(cli, tmp_path, shards):
    recording = np.concatenate([tone(500, 1, 16_000), tone(1000, 2, 16_000)])
    soundfile.write(tmp_path / "r.wav", recording, 16_000)
    data = write_folder(
        tmp_path / "data",
        wav_scp=f"r {tmp_path}/r.wav",
        segments="a r 0 1\nb r 1.0 -1\nblip r 0 0.01\n",
        text="a 一\nb 二\nblip 三\n",
        utt2spk="a li\nb li\nblip li\n",
    )
    cli("prepare-audio", data, "-o", tmp_path / "out", "--speeds", 1, 1.25, "--nj", shards)
    faster = {"sp1.25-a": (0.8, 620), "sp1.25-b": (1.6, 1250)}
    assert heard(tmp_path / "out") == {"a": (1, 500), "b": (2, 1000), **faster}
    assert (tmp_path / "out/spk2utt").read_text() == "li a b\nsp1.25-li sp1.25-a sp1.25-b\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"text": "b 二"}, "none of its utterances"),
        ({"text": "a 一\na 二"}, "text:2: repeated ids"),
        ({"text": ""}, "no utterances"),
        ({"utt2spk": "a"}, "utt2spk:1: 'a' has no speaker"),
        ({"wav_scp": "a nowhere.wav"}, "wav.scp:1: cannot read 'nowhere.wav': No such file"),
        ({"wav_scp": "a echo words |"}, "wav.scp:1: cannot read"),
        ({"segments": "a b 0 1"}, "none of its utterances"),
        ({"segments": "a a 1 0.5"}, "segments:1: 1 to 0.5 is no span"),
        ({"segments": "a a 0"}, "segments:1: expected"),
        ({"segments": "a a 0 9"}, "lasts 1.00 s"),
    ],
)
def test_a_faulty_folder_gets_one_line_and_no_output(refused, tmp_path, files, message):
    soundfile.write(tmp_path / "a.wav", tone(400, 1, 16_000), 16_000)
    sound = {"wav_scp": f"a {tmp_path}/a.wav", "text": "a 一"}
    data = write_folder(tmp_path / "data", **sound | files)
    assert message in refused("prepare-audio", data, "-o", tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.wav", "data"]


def test_the_output_never_replaces_a_users_folder(refused, tmp_path):
    data = write_folder(tmp_path / "data", wav_scp="a a.wav", text="a 一")
    other = write_folder(tmp_path / "other", notes="mine")
    assert "would replace" in refused("prepare-audio", data, "-o", data)
    assert "holds other files" in refused("prepare-audio", data, "-o", other)


def test_utterances_that_a_file_lacks_are_dropped_and_counted(tmp_path, caplog):
    data = write_folder(tmp_path / "data", wav_scp="a a.wav\nb b.wav", text="b 二\nc 三")
    assert [utterance.id for utterance in read_data_folder(data)] == ["b"]
    assert "kept 1 utterances; dropped 2" in caplog.text
