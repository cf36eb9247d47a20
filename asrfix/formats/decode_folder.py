"""ESPnet decode folders, merged or still in `logdir/output.*`."""

import re
from collections.abc import Iterator
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.formats.segments import Segment
from asrfix.formats.tables import read_table

_RANK = re.compile(r"(\d+)best_recog")


def _parts(folder: Path) -> list[Path]:
    """The folders that hold `<n>best_recog`: this one, or one for each decoding job."""
    if (folder / "1best_recog").is_dir():
        return [folder]
    jobs = [*folder.glob("logdir/output.*"), *folder.glob("output.*")]
    return sorted(job for job in jobs if job.is_dir())


def is_decode_folder(folder: Path) -> bool:
    return (folder / "text").is_file() or (folder / "logdir").is_dir() or bool(_parts(folder))


def result_files(folder: Path) -> list[Path]:
    """What the recogniser wrote."""
    ranked = (path for part in _parts(folder) for path in part.glob("*best_recog/*"))
    return [*folder.glob("text"), *ranked]


def has_lists(pair_folder: Path) -> bool:
    return (pair_folder / "2best_recog").is_dir()


def ranks(folder: Path) -> list[int]:
    names = (path.name for part in _parts(folder) for path in part.iterdir())
    return sorted({int(match[1]) for name in names if (match := _RANK.fullmatch(name))})


def read_rank(folder: Path, rank: int, name: str) -> dict[str, tuple[Path, Segment]]:
    """Each id's line of the file `name`, with its file. A list may be too short to have one."""
    rows: dict[str, tuple[Path, Segment]] = {}
    for path in (part / f"{rank}best_recog" / name for part in _parts(folder)):
        if path.exists() or (rank, name) == (1, "text"):
            for utterance, row in read_table(path).items():
                if utterance in rows:
                    raise AsrfixError(
                        f"{path}:{row.line}: '{utterance}' is also in {rows[utterance][0]}; "
                        "remove the output of an earlier decoding"
                    )
                rows[utterance] = path, row
    return rows


def _check_finished(folder: Path, found: dict[str, tuple[Path, Segment]]) -> None:
    for keys in folder.glob("logdir/keys.*.scp"):
        if missing := [name for name in read_table(keys) if name not in found]:
            raise AsrfixError(f"{keys}: '{missing[0]}' has no result; let the decoding finish")


def read_best(folder: Path) -> Iterator[Segment]:
    """The 1-best as Kaldi text, in the merged file's order or else sorted as asr.sh sorts it."""
    if (folder / "text").is_file():
        rows = list(read_table(folder / "text").values())
    elif _parts(folder):
        _check_finished(folder, found := read_rank(folder, 1, "text"))
        rows = [found[name][1] for name in (found if _parts(folder) == [folder] else sorted(found))]
    else:
        raise AsrfixError(
            f"{folder}: not an ESPnet decode folder; it needs `text`, `1best_recog/text` "
            "or `logdir/output.*/1best_recog/text`"
        )
    return (Segment(line, r.id, f"{r.id} ", r.text, "\n") for line, r in enumerate(rows, 1))
