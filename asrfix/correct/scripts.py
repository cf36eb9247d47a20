"""Write a corrected line in one script."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from asrfix.formats.splice import Correction, Edit, Suggestion, splice
from asrfix.text.addresses import address_spans
from asrfix.text.script import convert, in_gb2312, is_other_language, leaning

# Surnames that are also the simplified form of another character.
_SURNAMES = "范余于郁涂朴姜谷岳游沈干"
_CONTEXT = 4


def _words(simplified: str) -> Iterator[tuple[int, str, str]]:
    """Each word's offset, text and part of speech."""
    # Slow to load, and needed only here.
    import rjieba

    start = 0
    for word, tag in rjieba.tag(simplified, False):
        yield start, word, tag
        start += len(word)


def _in_company(texts: Iterable[str]) -> list[int]:
    """Each text's leaning. One of either script follows the last that has one, or the first."""
    leanings = list(map(leaning, texts))
    first = next(filter(None, leanings), 0)
    return list(accumulate(leanings, lambda last, own: own or last, initial=first))[1:]


def _to_simplified(text: str) -> str:
    # OpenCC knows its phrases, such as 顯著, only when they are wholly traditional.
    new = list(convert("tw2s", convert("s2t", convert("t2s", text))))
    plain, back, around = convert("tw2s", text), convert("s2tw", "".join(new)), _in_company(text)
    for i, old in enumerate(text):
        # Both scripts have 乾 and 後. They change among traditional text, or in a known phrase.
        is_shared = in_gb2312(old) and not leaning(old)
        if is_shared and (plain[i] == old or (around[i] <= 0 and back[i] != old)):
            new[i] = old
    if "著" in text:
        # After a name it is "written by", which is 著 in both scripts.
        previous = ""
        for start, word, tag in _words("".join(new)):
            if word == "着" and text[start] == "著":
                is_name = previous.startswith("nr" if around[start] > 0 else "n")
                new[start] = "著" if is_name else "着"
            previous = tag
    return "".join(new)


def _to_traditional(text: str) -> str:
    simplified, around, new, noun = convert("t2s", text), _in_company(text), list(text), ""
    for start, word, tag in _words(simplified):
        # Word by word, since OpenCC would find 被发 (被髮) in 被发送.
        converted = convert("s2tw", word)
        if word == "干":
            # Alone, it is "dry" if it would be so in front of its subject, and else "do".
            converted = convert("s2tw", word + noun)
        elif tag == "nr" and word[0] in _SURNAMES:
            converted = word[0] + converted[1:]
        noun = word if tag.startswith("n") else noun
        side = leaning(text[start : start + len(word)]) or around[start]
        # Both scripts have 后 and 里. They change only in what is simplified.
        is_simplified = side < 0 or (not side and len(word) > 1)
        for i, character in enumerate(converted[: len(word)], start):
            if text[i] == simplified[i] and (is_simplified or leaning(text[i])):
                new[i] = character
    return "".join(new)


def in_script(text: str, script: str) -> str:
    """Convert what is in the other script, character for character. Addresses stay."""
    # A word may be cut by spaces, or by the end of a cue.
    solid = "".join(text.split())
    new = iter(_to_simplified(solid) if script == "simplified" else _to_traditional(solid))
    converted = "".join(old if old.isspace() else next(new) for old in text)
    spans = address_spans(text)
    return splice(converted, (Edit(a, b, converted[a:b], text[a:b], 1) for a, b in spans))


def _edits_in(text: str, edits: list[Edit], script: str, whole: bool) -> list[Edit]:
    converted = in_script(splice(text, edits), script)
    result, copied, growth = [], 0, 0
    for edit in [*edits, Edit(len(text), len(text), "", "", 1.0)]:
        kept = enumerate(converted[copied + growth : edit.start + growth] * whole, copied)
        result += [Edit(i, i + 1, text[i], new, 1.0) for i, new in kept if new != text[i]]
        after = converted[edit.start + growth : edit.start + growth + len(edit.after)]
        if after != edit.before:
            result.append(replace(edit, after=after))
        copied, growth = edit.end, growth + len(edit.after) - len(edit.before)
    return result


def _suggestion_in(text: str, script: str, suggestion: Suggestion) -> Suggestion:
    left = text[max(suggestion.start - _CONTEXT, 0) : suggestion.start]
    right = text[suggestion.end : suggestion.end + _CONTEXT]
    alternatives = [
        replace(a, text=in_script(left + a.text + right, script)[len(left) :][: len(a.text)])
        for a in suggestion.alternatives
    ]
    return replace(suggestion, alternatives=alternatives)


def with_conversion(text: str, found: Correction, script: str, whole: bool = True) -> Correction:
    """Convert the new text and, if `whole`, each other character by an edit of confidence 1."""
    if is_other_language(text) or not (whole or found.edits or found.suggestions):
        return found
    edits = _edits_in(text, found.edits, script, whole)
    suggestions = list(map(partial(_suggestion_in, text, script), found.suggestions))
    return Correction(splice(text, edits), edits, suggestions)


def traditional_by_company(texts: Sequence[str]) -> list[bool]:
    """Which lines could be of either script, but follow a traditional one, or open such a text."""
    rows = zip(texts, _in_company(texts), strict=True)
    return [side > 0 and not leaning(text) for text, side in rows]
