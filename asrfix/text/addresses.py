"""Find URLs, e-mail addresses, paths and file names, which nobody may respell.

Chinese has no spaces to end an address. Han characters belong to one where they open a part of it
or lead up to a separator or an extension, and are the sentence's where they only trail Latin text.
"""

import re

from asrfix.text.script import HAN

_LATIN = r"A-Za-z0-9_\-.~%+"
_ANY = _LATIN + HAN
_EXTENSION = r"(?:\.(?:[a-z][a-z0-9]{0,7}|7z|[A-Z][A-Z0-9]{2,3})(?![A-Za-z0-9]))++"
# Words that introduce an address. No file system allows a name of over 255 characters.
_LEAD_IN = "[在到是叫为為见見把给給和或从從至]|打[开開]|查看|下[载載]|上[传傳]|[发發]送"
_FOLDER = rf"[{_ANY}]{{0,255}}+(?<![在到和或是至])[/\\]"
_LAST = rf"(?:[{_ANY}]{{1,255}}?{_EXTENSION}|[{HAN}][{_ANY}]*+|[{_LATIN}]*+)"
_QUERY = rf"(?:[?#&=:@!,;/]++(?=[{_LATIN}]|(?<=[?#&=/])[{HAN}]){_LAST})*+"
_HOST = rf"(?:[{HAN}]{{1,63}}+(?=\.))?[{_LATIN}]++(?:(?<=\.)[{HAN}]{{1,63}}+\.[{_LATIN}]++)?"
_START = r"(?<![A-Za-z0-9])"
_URL = rf"{_START}(?:[A-Za-z][A-Za-z0-9+]{{1,15}}://|(?=www\.)){_HOST}{_QUERY}"
_ROOT = (
    rf"{_START}(?:[A-Za-z]:[/\\]|\\\\|(?:~|\.\.?)[/\\]|(?<![{HAN}/])/(?=[{_ANY}]{{1,255}}+/)"
    rf"|/(?=[A-Za-z][{_LATIN}]{{0,255}}+/))"
)
_ADDRESS = re.compile(
    rf"{_URL}|{_ROOT}(?:{_FOLDER})*+{_LAST}"
    # These are found by their ends, and reach back from there.
    rf"|(?<=[{_ANY}])(?P<end>@{_HOST}|{_EXTENSION}(?:(?=[/?]){_QUERY})?)"
)
_LATIN_NAME = re.compile(rf"(?<![{_LATIN}/\\])[{_LATIN}/\\]*+\Z")
_NAME = re.compile(rf"(?<![{_ANY}/\\])[{_ANY}/\\]*+\Z")
_LEAD = re.compile(rf".*(?:{_LEAD_IN})(?=[^/\\])")
_LETTERS = re.compile("[A-Za-z]{2}")
_OPENERS = " \t\"'“‘「『《(（`"


def _start_of_name(text: str, floor: int, end: int) -> int:
    """Where the name begins that stands before an @ or an extension at `end`."""
    before = text[max(floor, end - 255) : end]
    latin, name = (pattern.findall(before)[0] for pattern in (_LATIN_NAME, _NAME))
    if latin[:1] not in "/\\_-" and (text[end] == "@" or _LETTERS.search(latin) or latin.isalpha()):
        return end - len(latin)
    start = end - len(name)
    lead = None if start and text[start - 1] in _OPENERS else _LEAD.match(name)
    return start + (lead.end() if lead else 0)


def address_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each address, in order and without overlap."""
    spans: list[tuple[int, int]] = []
    for found in _ADDRESS.finditer(text):
        start, end = found.start(), found.start() + len(found[0].rstrip("."))
        if found["end"]:
            if "." not in text[start:end]:
                continue
            start = _start_of_name(text, spans[-1][1] if spans else 0, start)
        if spans and spans[-1][1] == start:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans
