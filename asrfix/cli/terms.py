"""List the names and jargon in your documents, and the corrections that recur in proofreading."""

import argparse
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.files import identity, text_writer
from asrfix.formats.lines import read_whole
from asrfix.formats.references import read_reference, reference_texts
from asrfix.formats.term_lists import Term, delimiters_of, key_of, parse_terms, read_terms
from asrfix.lang import DEFAULT_LANGUAGE
from asrfix.models.folder import ModelFolder
from asrfix.models.phonetic_bert.inventory import read_lexicon
from asrfix.sources.term_mining import mine_corrections, mine_terms, overlap

log = logging.getLogger(__name__)
# Two transcripts of one speech share far more of their trigrams, and other texts far fewer.
_SAME_SPEECH = 0.25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="checked transcripts, text, Markdown, Word, PowerPoint or PDF",
    )
    add(
        "--hyp",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the recogniser's draft of one of the files; repeatable",
    )
    add(
        "-o", "--output", type=Path, help="a term list to make or add to (default: standard output)"
    )


def run(options: argparse.Namespace) -> None:
    output: Path | None = options.output
    inputs = map(identity, [*options.files, *options.hyp])
    if output and output.is_file() and identity(output) in inputs:
        raise AsrfixError(f"{output}: is one of the inputs; name another file for the list")
    texts = reference_texts(options.files)
    pairs = [_with_checked_text(path, texts) for path in options.hyp]
    shipped = ModelFolder.open(DEFAULT_LANGUAGE)
    lexicon = read_lexicon(shipped)
    lines = [*mine_corrections(pairs, lexicon), *mine_terms("\n".join(texts), lexicon)]
    _add_to_list(output, lines)


def _with_checked_text(path: Path, texts: Sequence[str]) -> tuple[str, str]:
    draft = read_reference(path, is_checked=False)
    share, checked = max((overlap(draft, text), text) for text in texts)
    if share < _SAME_SPEECH:
        raise AsrfixError(f"{path}: is no draft of any FILE; give its checked version too")
    return draft, checked


def _add_to_list(path: Path | None, lines: Sequence[str]) -> None:
    """Lines that are there stay as they are. A term that is commented out is not added again."""
    old, listed = "", []
    if path and path.is_file():
        old, listed = read_whole(path), read_terms(path)
    declined = (line.partition("#")[2] for line in old.splitlines())
    known = {term.wrong or term.key for term in listed} | {term.key for term in listed}
    known |= {key_of(line.partition("->")[0]) for line in declined}
    new = []
    for line in lines:
        [term] = parse_terms([line])
        if (term.wrong or term.key) not in known:
            new.append(line)
            known |= {term.wrong, term.key}
    line_end = "\r\n" if "\r\n" in old else "\n"
    whole = re.sub(r"(?<=[^\r\n])\Z", line_end, old) + "".join(line + line_end for line in new)
    if listed and path and not _reads_as(whole, path, [*listed, *parse_terms(new)]):
        raise AsrfixError(f"{path}: plain lines do not fit its columns; write to a new .txt file")
    with text_writer(path) as stream:
        stream.write(whole)
    log.info(f"{len(new):,} new, {len(listed):,} listed already")


def _reads_as(text: str, path: Path, expected: Sequence[Term]) -> bool:
    """A list's layout is told from all its lines, so new ones could change how the old are read."""
    try:
        return list(parse_terms(text.splitlines(), delimiters=delimiters_of(path))) == expected
    except AsrfixError:
        return False
