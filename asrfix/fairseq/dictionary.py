"""fairseq's dictionary files: a symbol and its count on each line."""

from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.formats.segments import read_segments

_IMPLIED = ("<s>", "<pad>", "</s>", "<unk>")
_OVERWRITE = "#fairseq:overwrite"


def read_dictionary(path: Path) -> list[str]:
    """The symbols in the order of their embeddings."""
    symbols = list(_IMPLIED)
    for segment in read_segments(path, "text"):
        if line := segment.text.rstrip().removesuffix(_OVERWRITE).rstrip():
            symbol, _, count = line.replace("\t", " ").rpartition(" ")
            if not (symbol and count.isdigit()):
                raise AsrfixError(f"{path}:{segment.line}: expected a symbol, a space and a count")
            # A symbol may itself be a wide space.
            symbols.append(symbol.strip(" "))
    return symbols


def find_dictionaries(folder: Path, languages: tuple[str | None, str | None]) -> tuple[Path, Path]:
    """The source's and the target's dictionary in a folder that fairseq-preprocess wrote."""
    if not all(languages) and (split := next(folder.glob("*.*-*.*.idx"), None)):
        # As fairseq does, take them from a name such as train.src-tgt.src.idx.
        languages = split.name.split(".")[1].partition("-")[::2]
    source, target = (folder / f"dict.{language}.txt" for language in languages)
    if source.is_file() and target.is_file():
        return source, target
    found = sorted(folder.glob("dict*.txt"))
    if len({path.read_bytes() for path in found}) == 1:
        return found[0], found[0]
    raise AsrfixError(
        f"{folder}: cannot tell which dictionaries to use; "
        "name the two dictionary files in place of the folder, the source's first"
    )
