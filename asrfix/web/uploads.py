"""Files that arrive in a request, and the corrected file that goes back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from fastapi import Response, UploadFile

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import Block
from asrfix.formats.splice import Edit

# In characters, so that it fits the 255 bytes of a file's name.
_LONGEST_NAME = 60


def plain_name(name: str | None) -> str:
    """A name from a request is never a path. Its extension tells the format."""
    last = re.split(r"[/\\]", name or "")[-1]
    return re.sub(r'[\x00-\x1f:*?"<>|]', "_", last)[-_LONGEST_NAME:].strip(". ") or "transcript"


def write_upload(upload: UploadFile, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / plain_name(upload.filename)
    path.write_bytes(upload.file.read())
    return path


@contextmanager
def by_name(folder: Path) -> Iterator[None]:
    """Let errors name the user's file, and not where in `folder` its copy lies."""
    try:
        yield
    except AsrfixError as error:
        path = re.escape(str(folder)) + r"(?:[/\\]\w+)*[/\\]"
        raise AsrfixError(re.sub(path, "", str(error))) from error


def rewritten(blocks: Iterable[tuple[Block, Sequence[Sequence[Edit]]]], encoding: str) -> bytes:
    return encoded("".join(block.rewritten(edits) for block, edits in blocks), encoding)


def encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        raise AsrfixError(
            f"{encoding} cannot hold {lacking!r}; convert the input to UTF-8"
        ) from error


def download(name: str, content: bytes) -> Response:
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=disposition, media_type="application/octet-stream")
