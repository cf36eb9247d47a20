"""Unpack AISHELL-1, and list it as Kaldi data folders.

data_aishell.tgz holds the transcript and an archive for each speaker, wav/S0002.tar.gz, which in
turn holds train/S0002/*.wav (or dev, or test).
"""

import argparse
import shutil
import tarfile
import zlib
from pathlib import Path
from typing import IO

from asrfix.cli.main import guarded
from asrfix.errors import AsrfixError
from asrfix.espnet.data_folder import Utterance, write_data_folder
from asrfix.files import new_folder, resumable_folder, staged, text_writer
from asrfix.formats.pairs import read_sentences
from asrfix.formats.tables import read_table

TRANSCRIPT = "aishell_transcript_v0.8.txt"
AUDIO_LIST = "audio.list"
SETS = ("train", "dev", "test")


def _unpack_speaker(stream: IO[bytes], name: str, output: Path) -> None:
    if not (folder := output / "speakers" / name.removesuffix(".tar.gz")).exists():
        with new_folder(folder) as scratch, tarfile.open(fileobj=stream, mode="r|*") as archive:
            archive.extractall(scratch, filter="data")


def _unpack_archive(path: Path, output: Path) -> None:
    with tarfile.open(path, "r|*") as archive:
        for member in archive:
            name = Path(member.name).name
            if not member.isfile() or not (stream := archive.extractfile(member)):
                continue
            if name == TRANSCRIPT:
                with staged(output / TRANSCRIPT) as scratch:
                    scratch.write_bytes(stream.read())
            elif name.endswith(".tar.gz"):
                _unpack_speaker(stream, name, output)


def _unpack_folder(corpus: Path, output: Path) -> list[Path]:
    """Return the audio that is unpacked already. The user's folder is only read."""
    corpus = corpus / "data_aishell" if (corpus / "data_aishell").is_dir() else corpus
    shutil.copyfile(corpus / "transcript" / TRANSCRIPT, output / TRANSCRIPT)
    packed = sorted(corpus.glob("wav/*.tar.gz"))
    for path in packed:
        with path.open("rb") as stream:
            _unpack_speaker(stream, path.name, output)
    speakers = {path.name.removesuffix(".tar.gz") for path in packed}
    return [path for path in corpus.glob("wav/*/*/*.wav") if path.parent.name not in speakers]


def unpack(corpus: Path, output: Path) -> None:
    if (corpus / "data_aishell.tgz").is_file() and not (corpus / "data_aishell").is_dir():
        corpus /= "data_aishell.tgz"
    resumable_folder(output, [], [corpus.resolve(), corpus.stat().st_size])
    audio = []
    try:
        if corpus.is_dir():
            audio = _unpack_folder(corpus, output)
        else:
            _unpack_archive(corpus, output)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise AsrfixError(f"{corpus}: a damaged archive ({error}); fetch it again") from error
    audio += output.glob("speakers/[!.]*/*/*/*.wav")
    with text_writer(output / AUDIO_LIST) as stream:
        stream.writelines(f"{path}\n" for path in sorted(map(Path.absolute, audio)))


def list_sets(output: Path) -> None:
    texts = {name: row.text for name, row in read_table(output / TRANSCRIPT).items()}
    audio = list(map(Path, read_sentences(output / AUDIO_LIST)))
    for name in SETS:
        files = [path for path in audio if path.parent.parent.name == name]
        known = [path for path in files if texts.get(path.stem, "").strip()]
        if not known:
            raise AsrfixError(f"{output / AUDIO_LIST}: no transcribed audio of the {name} set")
        with new_folder(output / name) as scratch:
            utterances = (Utterance(p.stem, p.parent.name, texts[p.stem], str(p)) for p in known)
            write_data_folder(utterances, scratch)
        print(f"{name}: {len(known)} utterances; {len(files) - len(known)} dropped, untranscribed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    unpacking, listing = commands.add_parser("unpack"), commands.add_parser("list")
    unpacking.add_argument("corpus", type=Path, help="data_aishell.tgz, or its folder")
    for command in (unpacking, listing):
        command.add_argument("output", type=Path)
    options = vars(parser.parse_args())
    if options.pop("command") == "unpack":
        unpack(**options)
    else:
        list_sets(**options)


if __name__ == "__main__":
    raise SystemExit(guarded("aishell1.py", main))
