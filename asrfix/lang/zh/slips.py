"""One slip in a right line, inside a word: for fitting the rescorer, and for measuring it."""

from collections.abc import Callable
from random import Random

import rjieba

from asrfix.lang.zh.numbers import digits_in_words
from asrfix.text.script import HAN_RUN


def _in_a_word(change: Callable[[str, Random], str]) -> Callable[[str, Random], str]:
    def slipped(line: str, rng: Random) -> str:
        words: list[str] = rjieba.cut(line, False)
        changes = [
            (i, change(w, rng)) for i, w in enumerate(words) if w[1:] and HAN_RUN.fullmatch(w)
        ]
        if possible := [(i, new) for i, new in changes if new != words[i]]:
            i, words[i] = rng.choice(possible)
        return "".join(words)

    return slipped


def _repeated(word: str, rng: Random, times: int) -> str:
    i = rng.randrange(len(word))
    return word[:i] + word[i] * times + word[i + 1 :]


def _with_digit(word: str, _: Random) -> str:
    """Only where the word counts nothing, since 1个 is no error."""
    written = word.replace("一", "1")
    return written if any(digits_in_words(written, [word])) else word


SLIPS = {
    "doubled": _in_a_word(lambda word, rng: _repeated(word, rng, 2)),
    "dropped": _in_a_word(lambda word, rng: _repeated(word, rng, 0)),
    "stutter": _in_a_word(lambda word, rng: word[0] * rng.randint(2, 3) + word),
    "digit": _in_a_word(_with_digit),
}
