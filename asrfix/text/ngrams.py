"""Count a text's n-grams of any length up to a limit, through a sorted list of its suffixes."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from asrfix.text.alignment import Tokens

LONGEST_NGRAM = 8
# Words are numbered from a code point that Unicode leaves unassigned.
_FIRST_WORD, _UNSEEN_WORD, _LAST = 0x40000, "\U0010fffe", "\U0010ffff"


class NgramIndex:
    """An n-gram is a string with a character for each token. Punctuation and case do not count."""

    def __init__(self, tokens: Tokens) -> None:
        words = dict.fromkeys(token.lower() for token in tokens if token[1:])
        self._codes = {word: chr(code) for code, word in enumerate(words, _FIRST_WORD)}
        text = self.encoded(tokens)
        self._suffixes = sorted(text[i : i + LONGEST_NGRAM] for i in range(len(text)))

    def __len__(self) -> int:
        return len(self._suffixes)

    def encoded(self, tokens: Iterable[str]) -> str:
        said = (token.lower() for token in tokens if token[0].isalnum())
        return "".join([self._codes.get(t, _UNSEEN_WORD) if t[1:] else t for t in said])

    def count(self, ngram: str) -> int:
        first = bisect_left(self._suffixes, ngram)
        if first == len(self._suffixes) or not self._suffixes[first].startswith(ngram):
            return 0
        return bisect_left(self._suffixes, ngram + _LAST, first) - first

    def around(self, left: str, middle: str, right: str) -> Iterator[tuple[str, int]]:
        """Each n-gram that occurs, with its count, of `middle` and some of its neighbours.

        An empty middle is a gap, which takes a neighbour on each side.
        """
        least, room = int(not middle), LONGEST_NGRAM - len(middle)
        for before in range(least, min(len(left), room) + 1):
            for after in range(least, min(len(right), room - before) + 1):
                ngram = left[len(left) - before :] + middle + right[:after]
                if count := self.count(ngram):
                    yield ngram, count
                elif after == least:
                    return
                else:
                    break

    def continuations(self, opening: str, size: int, most: int) -> list[str]:
        """What follows `opening`, `size` tokens of it, at the first few places where it occurs."""
        first = bisect_left(self._suffixes, opening)
        found = (s for s in self._suffixes[first : first + most] if s.startswith(opening))
        return list(dict.fromkeys(suffix[len(opening) :][:size] for suffix in found))
