"""The plain text of reference material: transcripts, Markdown, Word, PowerPoint and PDF."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from asrfix.errors import AsrfixError, training_extra
from asrfix.formats.blocks import HIDDEN, Input
from asrfix.formats.lines import open_input, read_text
from asrfix.formats.readers import implied_format, read_blocks
from asrfix.text.script import HAN

# Of all the references of one run together. A page holds one to three thousand.
MOST_CHARACTERS = 2_000_000
MOST_PAGES = 2000
# Unpacked bytes of a Word or PowerPoint file. Its XML grows tenfold when parsed.
_LARGEST_ARCHIVE, _LARGEST_XML = 500_000_000, 50_000_000
_OLD_FORMATS = {".doc": ".docx", ".wps": ".docx", ".ppt": ".pptx", ".dps": ".pptx"}
# A PDF ends its lines at the margin, even in the middle of a word.
_WRAP = re.compile(f"(?<=[{HAN}]) *\r?\n *(?=[{HAN}])|[\x02\ufffe\xad](?:\r?\n)?")
_HTML_TAG = re.compile("<[^<>]*>")


def read_reference(path: Path, is_checked: bool = True) -> str:
    """A file's text, with a line for each paragraph or cue.

    Args:
        path: Its name gives its format.
        is_checked: Which side to take of a transcript that holds a reference and a hypothesis.
    """
    suffix = path.suffix.lower()
    if suffix in _OLD_FORMATS:
        raise AsrfixError(f"{path}: an old format; save it as {_OLD_FORMATS[suffix]}")
    reader = DOCUMENTS.get(suffix)
    paragraphs: list[str] = []
    size = 0
    for paragraph in reader(path) if reader else _transcripts(path, is_checked):
        if (size := size + len(paragraph)) > MOST_CHARACTERS:
            raise AsrfixError(f"{path}: over {MOST_CHARACTERS:,} characters; give a part of it")
        paragraphs += filter(None, map(str.strip, paragraph.replace(HIDDEN, "").splitlines()))
    if not any(character.isalpha() for paragraph in paragraphs for character in paragraph):
        raise AsrfixError(f"{path}: holds no text; if it is a scan, run OCR on it first")
    return "\n".join(paragraphs)


def reference_texts(given: Iterable[str | Path]) -> tuple[str, ...]:
    """Read the paths among them. A string is a text already."""
    if isinstance(given, str | Path):
        raise TypeError("references takes a list of texts, or of pathlib.Path")
    texts, size = [], 0
    for each in given:
        if not isinstance(each, str | Path):
            raise TypeError(f"a reference is a text or a pathlib.Path, not {each!r:.40}")
        texts.append(read_reference(each) if isinstance(each, Path) else each)
        if (size := size + len(texts[-1])) > MOST_CHARACTERS:
            raise AsrfixError(
                f"the references hold over {MOST_CHARACTERS:,} characters; give fewer"
            )
    return tuple(texts)


def _transcripts(path: Path, is_checked: bool) -> Iterator[str]:
    source = Input(path, is_reference=is_checked)
    if not implied_format(source):
        raise AsrfixError(f"{path}: unknown format; save it as .txt, .md, .docx, .pptx or .pdf")
    for block in read_blocks(source):
        yield from (transcript.text for transcript in block.transcripts)


def _markdown(path: Path) -> Iterator[str]:
    from markdown_it import MarkdownIt

    if len(source := read_text(path)) > MOST_CHARACTERS:
        # Refused unparsed, as too long.
        yield source
    # Code blocks and link targets are never said aloud.
    for block in MarkdownIt().enable(["table", "strikethrough"]).parse(source):
        if block.type == "html_block":
            yield _HTML_TAG.sub(" ", block.content)
        pieces = (
            "\n" if child.type.endswith("break") else child.content
            for child in block.children or ()
            if child.type != "html_inline"
        )
        yield _WRAP.sub("", "".join(pieces)).replace("\n", " ")


def _paragraphs(root: Any) -> str:
    """Word and PowerPoint name their elements alike, in tables and text boxes too."""
    elements = root.iter("{*}p", "{*}br", "{*}tab", "{*}t")
    return "".join((e.text or "") if e.tag.endswith("}t") else "\n" for e in elements)


def _word(stream: BinaryIO) -> list[Any]:
    import docx

    return [docx.Document(stream).element]


def _slides(stream: BinaryIO) -> list[Any]:
    import pptx

    slides = list(pptx.Presentation(stream).slides)
    notes = [slide.notes_slide for slide in slides if slide.has_notes_slide]
    return [page.element for page in [*slides, *notes]]


def _office(path: Path, roots: Callable[[BinaryIO], list[Any]]) -> Iterator[str]:
    with open_input(path) as stream, training_extra(f"{path}: reading it", "documents"):
        try:
            members = ZipFile(stream).infolist()
            xml = sum(m.file_size for m in members if m.filename.endswith((".xml", ".rels")))
            if xml > _LARGEST_XML or sum(m.file_size for m in members) > _LARGEST_ARCHIVE:
                raise AsrfixError(f"{path}: too large when unpacked; save its text as .txt")
            return map(_paragraphs, roots(stream))
        # lxml raises a SyntaxError, and zipfile a RuntimeError for an encrypted member.
        except (BadZipFile, ZlibError, KeyError, ValueError, SyntaxError, RuntimeError) as error:
            raise _unreadable(path) from error


def _pdf(path: Path) -> Iterator[str]:
    with training_extra(f"{path}: reading it", "documents"):
        import pypdfium2

    try:
        with open_input(path) as stream, closing(pypdfium2.PdfDocument(stream)) as pages:
            if len(pages) > MOST_PAGES:
                raise AsrfixError(f"{path}: over {MOST_PAGES:,} pages; give a part of it")
            for page in pages:
                with closing(page):
                    text = page.get_textpage().get_text_range()
                # Fonts give ligatures for letters, and Kangxi radicals for characters.
                yield _WRAP.sub("", unicodedata.normalize("NFKC", text))
    except pypdfium2.PdfiumError as error:
        raise _unreadable(path) from error


def _unreadable(path: Path) -> AsrfixError:
    return AsrfixError(
        f"{path}: damaged, locked by a password, or no {path.suffix} file; save it again"
    )


DOCUMENTS: dict[str, Callable[[Path], Iterator[str]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".docx": lambda path: _office(path, _word),
    ".pptx": lambda path: _office(path, _slides),
    ".pdf": _pdf,
}
