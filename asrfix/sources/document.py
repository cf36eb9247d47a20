"""What the rest of a Mandarin document spells: a cache language model over pairs of characters."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from asrfix.lang.zh.lexicon import Lexicon
from asrfix.lang.zh.pinyin import PinyinInventory
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source
from asrfix.sources.utterance import Utterance
from asrfix.text.spans import Span

Bigram = tuple[str, str]
# The probability that one occurrence elsewhere gives a bigram: about one in a document's length.
_RECURRENCE = 1e-4


class _Bigrams:
    def __init__(self, utterances: Sequence[Utterance], sounds: PinyinInventory) -> None:
        self._sounds = sounds
        self.counts = Counter(pair for each in utterances for pair in pairwise(each.view.tokens))

    def sound(self, pair: Bigram) -> Bigram:
        return self._sounds.toneless_of(pair[0]), self._sounds.toneless_of(pair[1])

    @cached_property
    def spellings(self) -> dict[Bigram, list[Bigram]]:
        """By sound, the commonest first."""
        found = defaultdict(list)
        for pair, _ in self.counts.most_common():
            found[self.sound(pair)].append(pair)
        return found


class DocumentSource(Source):
    """With no `document`, each line is one by itself."""

    def __init__(
        self, document: Sequence[Utterance] | None, lexicon: Lexicon, sounds: PinyinInventory
    ) -> None:
        self._lexicon, self._sounds = lexicon, sounds
        self._shared = _Bigrams(document, sounds) if document else None
        self._own: dict[Utterance, _Bigrams] = {}

    def _bigrams(self, utterance: Utterance) -> _Bigrams:
        if not self._shared and utterance not in self._own:
            self._own[utterance] = _Bigrams([utterance], self._sounds)
        return self._shared or self._own[utterance]

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        line, bigrams = segment.line, self._shared
        for start in sorted({start for i in detected for start in (i - 1, i)}):
            if bigrams and 0 <= start < len(line) - 1:
                written = line[start], line[start + 1]
                for pair in bigrams.spellings[bigrams.sound(written)][:3]:
                    if pair != written:
                        yield Candidate.minimal(line, Span(start, start + 2), pair, "document")

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        line, counts = segment.line, self._bigrams(segment.utterance).counts
        left, right = candidate.sides(line, 1)
        old, new = (
            list(pairwise([*left, *tokens, *right]))
            for tokens in (line[candidate.start : candidate.end], candidate.tokens)
        )
        found: Features = {}
        for name, pairs, others in (("old", old, new), ("new", new, old)):
            elsewhere = {p: counts[p] - old.count(p) for p in pairs if p not in others}
            if seen := {pair: n for pair, n in elsewhere.items() if n > 0}:
                found[f"document.{name}_seen"] = 1
                found[f"document.{name}_count"] = math.log(max(seen.values()))
                found[f"document.{name}_gain"] = max(map(self._gain, seen, seen.values()))
        return found

    def _gain(self, pair: Bigram, count: int) -> float:
        """Recurring says most of what is rare in general."""
        general = self._lexicon.score(pair[0][0] + pair[1][0])
        return math.log1p(count * _RECURRENCE / math.exp(general))
