"""Other spellings of an English line's words, and how common any candidate's words are."""

from collections.abc import Iterator

from asrfix.lang.en import dictionary
from asrfix.lang.en.dictionary import folded, is_known, word_probability
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source
from asrfix.text.alignment import Tokens
from asrfix.text.view import in_case_of

# Shorter strings that no dictionary has are mostly abbreviations, and are near too many words.
_SHORTEST_UNKNOWN = 4


def bigram_gain(line: Tokens, start: int, end: int, new: Tokens) -> float:
    left, right = line[max(start - 1, 0) : start], line[end : end + 1]
    before, after = ([*left, *words, *right] for words in (line[start:end], new))
    return dictionary.log_probability(folded(after)) - dictionary.log_probability(folded(before))


def _spellings(word: str, following: str) -> Iterator[tuple[int, str]]:
    """Each with the number of words that it replaces."""
    if following and word_probability(word + following) > dictionary.UNSEEN:
        yield 2, word + following
    if is_known(word):
        yield from ((1, other) for other in sorted(dictionary.homophones(word)))
    elif len(word) >= _SHORTEST_UNKNOWN:
        yield from ((1, other) for other in dictionary.near_words(word))


def _is_cased(segment: Segment) -> bool:
    written = "".join(segment.tokens)
    return not (written.isupper() or written.islower())


class Respelling(Source):
    """Proposes homophones, dictionary words for strings that are none, and joined compounds."""

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        tokens, cased, written = segment.tokens, _is_cased(segment), "".join(segment.tokens)
        # A capital marks a name, which is left alone.
        words = [
            word if word.isascii() and word.replace("'", "").isalpha() else ""
            for word in folded([" " if cased and not t.islower() else t for t in tokens])
        ]
        for i, (word, following) in enumerate(zip(words, [*words[1:], ""], strict=True)):
            start = segment.window.start + i
            for length, new in _spellings(word, following) if word else ():
                if (
                    not is_known(word)
                    or bigram_gain(segment.line, start, start + length, [new]) > 0
                ):
                    yield Candidate(
                        start, start + length, (in_case_of(new, "", written),), "lexicon"
                    )

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        if candidate.origin == "term":
            return {}
        line, start, end = segment.line, candidate.start, candidate.end
        old, new = ([w for w in folded(side) if w] for side in (line[start:end], candidate.tokens))
        found: Features = {
            # A recogniser favours common words too; this lets that be counted only once.
            "commonness": sum(map(word_probability, new)) - sum(map(word_probability, old)),
            "bigram_gain": bigram_gain(line, start, end, candidate.tokens),
            "letters": len("".join(new)) - len("".join(old)),
            "distance": dictionary.distance("".join(old), "".join(new)),
        }
        if candidate.origin != "lexicon":
            found |= {
                "added_words": max(len(new) - len(old), 0),
                "dropped_words": max(len(old) - len(new), 0),
                "unknown_before": sum(not is_known(word) for word in old),
                "unknown_after": sum(not is_known(word) for word in new),
            }
            return {f"words.{name}": value for name, value in found.items()}
        kind = "joined" if len(old) > 1 else "homophone" if is_known(old[0]) else "unknown"
        # Recognisers that write capitals spell well, so their odd words are mostly new ones.
        found |= {"proposed": 1, "cased": _is_cased(segment)}
        return {f"respelling.{kind}_{name}": value for name, value in found.items()}
