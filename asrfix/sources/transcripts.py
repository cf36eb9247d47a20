"""Evidence from other transcripts of the same speech: recognisers, scripts and rewrites."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from asrfix.formats.other_transcripts import OtherTranscript
from asrfix.lang.en.edits import STOPS
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source, Weighed
from asrfix.sources.disagreements import ALIKE, DIGIT, Disagreements, Speech
from asrfix.sources.spoken import folded, likeness
from asrfix.sources.utterance import Utterance
from asrfix.text.alignment import Change, Tokens
from asrfix.text.script import HAN_RUN
from asrfix.text.spans import Span
from asrfix.text.view import View, is_word

# In words, on each side of a change.
_NEAR, _FAR = 3, 15
# Imagined changes that hold a short document's estimates near the middle.
_PRIOR = 2
# The other sources' log-odds for a usual difference between recognisers, and their spread.
_USUAL_ODDS, _SPREAD = -4.0, 4.0
_PREFIX = "transcripts."


class _Opinion(NamedTuple):
    """Each transcript's vote on a candidate, and the log-odds that all other evidence gives it."""

    votes: list[float]
    odds: float
    alike: float
    sounds_different: bool

    @property
    def merit(self) -> float:
        return math.tanh((self.odds - _USUAL_ODDS) / _SPREAD)

    @property
    def probability(self) -> float:
        return (1 + math.tanh(self.odds / 2)) / 2


class Transcripts(Source):
    """Built for one recording, from all its utterances.

    Features say how many of the others are `for` a candidate, `against` it or for `neither`, each
    also multiplied by what makes that voice count for more or less.

    Raises:
        AsrfixError: One of the others is not a transcript of this speech.
    """

    def __init__(self, utterances: Sequence[Utterance], others: Sequence[OtherTranscript]) -> None:
        self._first = Speech.of([utterance.view for utterance in utterances])
        self._others = [Disagreements(self._first, other) for other in others]
        self._characters = list(map(_character, self._others))
        self._terseness = list(map(_terseness, self._others))

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        window = Span(segment.window.start, segment.window.end)
        start, end = self._words(segment.utterance, window)
        for other in self._others:
            for whole in other.touching(start, end):
                for change in (whole, *self._seconded_parts(other, whole)):
                    if candidate := _candidate(other, change, segment.utterance.number):
                        yield candidate

    def _seconded_parts(self, other: Disagreements, change: Change) -> Iterator[Change]:
        """Two others may agree on a change's first or last words, though not on all of it."""

        def is_seconded(part: Change) -> bool:
            words = part.start, part.end, other.said(part)
            return sum(_vote(each, *words) == 1 for each in self._others) > 1

        if len(self._others) < 2 or is_seconded(change):
            return
        start, end, new_start, new_end = change
        for old, new in product(range(end - start + 1), range(new_end - new_start + 1)):
            if 0 < max(old, new) <= 2 and (old == new or not (old and new)):
                head = Change(start, start + old, new_start, new_start + new)
                tail = Change(end - old, end, new_end - new, new_end)
                yield from filter(is_seconded, (head, tail))

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        start, end, new = self._change(segment.utterance, candidate)
        votes = [_vote(other, start, end, new) for other in self._others]
        ayes = sum(max(vote or 0, 0) for vote in votes)
        kind = self._kind(start, end, new) if ayes else {}
        found: Features = defaultdict(float)
        voters = zip(self._others, self._characters, self._terseness, votes, strict=True)
        for other, character, terse, vote in voters:
            if vote is None:
                continue
            near, far = (other.neighbourhood(start, end, reach) for reach in (_NEAR, _FAR))
            standing = {"near": min(near) - 1, "far": sum(far) / 2 - 1} | character
            if vote > 0:
                # Whether a script's other words are mends or rewordings depends on the script.
                traits = character | {"both": character["verbatim"] * character["written"]}
                unlike = {f"{name}_unlike": t * kind["unlike"] for name, t in traits.items()}
                unlike["dense_unlike"] = standing["far"] * kind["unlike"]
                tidied = {
                    f"terse_{n}": terse * kind[n] for n in ("deletion", "insertion", "repeat")
                }
                _add(found, "for", vote, standing | kind | unlike | tidied)
                _add(found, "partly", vote < 1, {})
            _add(found, "against", max(-vote, 0), standing)
            _add(found, "neither", 1 - abs(vote), {"near": standing["near"]})
        _add(found, "backed", min(ayes, 1), {})
        _add(found, "seconded", votes.count(1) > 1, kind)
        _add(found, "outvoted", min(ayes, 1) * (-1 in votes), {})
        return found

    def pooled_features(
        self, rows: Sequence[Weighed], weigh: Callable[[Features], float]
    ) -> Iterator[Features]:
        """How well all other evidence thinks of a candidate, and of each transcript's changes."""
        opinions = []
        for utterance, candidate, features in rows:
            start, end, new = self._change(utterance, candidate)
            votes = [_vote(other, start, end, new) or 0 for other in self._others]
            odds = weigh({name: v for name, v in features.items() if not name.startswith(_PREFIX)})
            # A language model also likes a rewording, so only what sounds alike shows good hearing.
            is_copied = candidate.origin == "transcript"
            alike = likeness(self._first.texts[start:end], new)
            opinions.append(_Opinion(votes, odds, is_copied * alike**2, alike < ALIKE))
        trusts = [_trust(opinions, number) for number in range(len(self._others))]
        for opinion in opinions:
            found: Features = defaultdict(float)
            for vote, trust in zip(opinion.votes, trusts, strict=True):
                for name, value in trust.items():
                    found[f"{_PREFIX}{'for' if vote > 0 else 'against'}_{name}"] += (
                        abs(vote) * value
                    )
                found[f"{_PREFIX}for_preferred_merit"] += (
                    max(vote, 0) * trust["preferred"] * opinion.merit
                )
            backed = max(*opinion.votes, 0)
            # Text alone cannot know a rare name, so its veto counts for less against a transcript.
            found[f"{_PREFIX}backed_veto"] = backed * max(_USUAL_ODDS - opinion.odds, 0)
            found[f"{_PREFIX}backed_merit"] = backed * opinion.merit
            found[f"{_PREFIX}seconded_merit"] = (opinion.votes.count(1) > 1) * opinion.merit
            found[f"{_PREFIX}rewording"] = self._is_rewording(opinion)
            yield found

    def _is_rewording(self, opinion: _Opinion) -> bool:
        """Whether other words rest on one transcript that is not known to follow the speech."""
        votes = zip(self._characters, opinion.votes, strict=True)
        backers = [character for character, vote in votes if vote > 0]
        is_alone = len(backers) == 1 and opinion.odds < 0
        return opinion.sounds_different and is_alone and backers[0]["verbatim"] <= 0

    def _words(self, utterance: Utterance, span: Span) -> tuple[int, int]:
        """A span of a line's tokens, as words of the recording."""
        words, line = self._first.words, utterance.number
        start = bisect_left(words, (line, span.start + 1), key=lambda word: (word.line, word.end))
        end = bisect_left(words, (line, span.end), key=lambda word: (word.line, word.start))
        return start, max(start, end)

    def _change(self, utterance: Utterance, candidate: Candidate) -> tuple[int, int, list[str]]:
        return *self._words(utterance, candidate), list(filter(None, map(folded, candidate.tokens)))

    def _kind(self, start: int, end: int, new: Tokens) -> Features:
        texts = self._first.texts
        old, alike = texts[start:end], likeness(texts[start:end], new)
        moved = new or old
        beside = texts[max(start - len(moved), 0) : start], texts[end : end + len(moved)]
        return {
            "unlike": 1 - alike,
            "homophone": alike**4,
            "insertion": float(not old),
            "deletion": float(not new),
            "repeat": float(not (old and new) and list(moved) in beside),
            "size": math.log(max(len(old), len(new))),
            "uneven": float(bool(old and new) and len(old) != len(new)),
        }


def _character(other: Disagreements) -> Features:
    """What kind of transcript the alignment shows it to be.

    `verbatim`: the log-odds that a difference sounds alike, as a mishearing does. It starts
    below zero, so that a short text is not taken to be verbatim.
    `written`: how much of it is passages put another way, as in a script.
    """
    texts, changes = other.first.texts, other.changes
    alike = sum(likeness(texts[c.start : c.end], other.said(c)) ** 2 for c in changes)
    return {
        "verbatim": math.log((alike + _PRIOR) / (len(changes) - alike + 3 * _PRIOR)),
        "written": other.replaced / (other.replaced + len(changes) + _FAR),
    }


def _terseness(other: Disagreements) -> float:
    """The log-odds that it leaves a word out rather than adds one, as a tidied transcript does."""
    growths = [new - old for old, new in (change.sizes for change in other.changes)]
    fewer, more = sum(g < 0 for g in growths), sum(g > 0 for g in growths)
    return math.log((fewer + _PRIOR) / (more + _PRIOR))


def _trust(opinions: Sequence[_Opinion], number: int) -> Features:
    """What the other evidence says of one transcript, over all lines.

    `preferred`: how well it thinks of the transcript's changes.
    `mends`: the log-odds that the transcript has its mend for a likely error, and not the error.
    """
    own = [each for each in opinions if each.votes[number] == 1]
    merits, size = sum(o.alike * o.merit for o in own), sum(o.alike for o in own)
    mended, shared = (
        sum(each.probability for each in opinions if each.votes[number] == vote) for vote in (1, -1)
    )
    return {"preferred": merits / (size + _PRIOR), "mends": math.log((mended + 1) / (shared + 1))}


def _add(found: Features, name: str, weight: float, factors: Features) -> None:
    if weight:
        found[f"{_PREFIX}{name}"] += weight
        for factor, value in factors.items():
            found[f"{_PREFIX}{name}_{factor}"] += weight * value


def _vote(other: Disagreements, start: int, end: int, new: Tokens) -> float | None:
    """1 if all of a change brings the text closer to the other's, and -1 if all takes it away."""
    texts = other.first.texts
    if texts[start:end] == new or not other.covers(start, end):
        return None
    # The same insertion or deletion can be aligned a little to either side.
    first, last = other.widened(max(start - _NEAR, 0), min(end + _NEAR, len(texts)))
    said, changed = other.version(first, last), [*texts[first:start], *new, *texts[end:last]]
    gain = Levenshtein.distance(texts[first:last], said) - Levenshtein.distance(changed, said)
    return gain / Levenshtein.distance(texts[start:end], new)


def _candidate(other: Disagreements, change: Change, line: int) -> Candidate | None:
    """None for a change that belongs to another line, or that is only one of style."""
    first, (start, end, new_start, new_end) = other.first, change
    old, view = first.words[start:end], first.views[line]
    if not old:
        # At a break, extra words go with the side that they run on from in the other transcript.
        ahead = start == 0 or (other.other.breaks_before(new_start) and start < len(first.words))
        word = first.words[start - (not ahead)]
        if word.line != line:
            return None
        span = Span(*[word.start if ahead else word.end] * 2)
    else:
        if not old[0].line == old[-1].line == line:
            return None
        span = Span(old[0].start, old[-1].end)
    new = other.spelt(change)
    # Punctuation and hesitations inside the span stay.
    for k in reversed(range(1, len(old))):
        new.insert(min(k, new_end - new_start), view.tokens[old[k - 1].end : old[k].start])
    candidate = Candidate.minimal(view.tokens, span, chain(*new), "transcript")
    return None if _is_style(view, candidate) else candidate


def _is_style(view: View, candidate: Candidate) -> bool:
    """Whether a change would bring in the other's numerals, hyphens or foreign phrases."""
    old, new = view.tokens[candidate.start : candidate.end], candidate.tokens
    said, other = ("".join(map(folded, side)) for side in (old, new))
    if said == other:
        return True
    if DIGIT.search(said + other):
        return not all(side and all(map(str.isdigit, side)) for side in (old, new))
    if HAN_RUN.search(view.text):
        # Amid Chinese, a Latin word may only take the place of what was heard for it.
        if sum(map(is_word, new)) > bool(old) or (any(map(is_word, old)) and not new):
            return True
        return not all(folded(token) or token in old for token in new)
    return not all(is_word(token) or token in STOPS for token in (*old, *new))
