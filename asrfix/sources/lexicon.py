"""Whole words proposed by sound, and how well a Mandarin candidate divides into words."""

import math
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product, takewhile
from typing import NamedTuple

from asrfix.lang.zh.lexicon import LONGEST_WORD, Lexicon, Word
from asrfix.lang.zh.numbers import SPOKEN_DIGITS, digits_in_words
from asrfix.lang.zh.pinyin import PinyinInventory
from asrfix.lang.zh.word_index import WordIndex
from asrfix.sources.base import Candidate, Detected, Features, Segment, Source
from asrfix.text.alignment import Tokens
from asrfix.text.script import HAN, HAN_RUN
from asrfix.text.spans import Span

# The search is costly, and a whole word is seldom wrong where the model sees no likely error.
_LEAST_ERROR, _WORDS = 0.2, 2
# Log-probabilities are measured from a typical word's, so that "no word" can be zero.
_TYPICAL_WORD, _TYPICAL_CHARACTER = -12.0, -5.0
# Tokens on each side: a few words.
_CONTEXT = 8
# About that of a common surname with two characters that one name in 2,000 has.
_RAREST_NAME = -25.0
_PLACE = re.compile("[路街巷村镇乡庄县苑站]|小区|大厦|广场|花园|公园|酒店|学校|中学|小学|医院|大道")
_DESTINATION = re.compile("导航|[要想]去|^[去到]|带我|前往|目的地|位于|地址")
# The characters with which Chinese spells foreign sounds.
TRANSLITERATING = set(
    "阿埃艾爱安昂奥澳巴拜班邦保堡贝本比彼宾波伯博勃布查达戴丹道德登迪蒂丁杜顿多厄恩尔法凡范菲费芬佛"
    "弗夫福盖甘冈戈哥格根贡古瓜圭哈海汉豪赫黑亨胡华霍基吉加贾杰捷金卡凯坎康考柯科克肯库夸奎昆拉莱"
    "赖兰朗劳勒雷蕾里利莉丽林琳隆卢鲁路伦罗洛马玛迈麦曼芒梅门蒙米密敏摩莫墨默姆穆纳娜奈南内尼妮宁纽"
    "努诺欧帕派潘庞佩彭皮珀普齐奇恰乔切琴丘瑞萨塞赛桑瑟森沙莎尚舍圣施什史舒斯丝松苏索塔泰坦汤唐特滕"
    "提汀廷图托瓦万威韦维温文沃乌伍西希锡夏肖谢辛欣逊雅亚扬耶伊因英尤约泽扎詹朱兹佐"
)
_STUTTER = re.compile(f"([{HAN}])\\1+")


def _text(tokens: Tokens) -> str:
    """A character for each token, so that positions agree."""
    return "".join([token[0] for token in tokens])


def surroundings(line: Tokens, span: Span) -> tuple[str, str]:
    """The text on each side that a word could share with the span."""
    left, right = span.sides(line, LONGEST_WORD - 1)
    return _text(left), _text(right)


def surprisal(lexicon: Lexicon, line: Tokens, span: Span) -> float:
    """How improbable the span is as words, given its neighbours."""
    (left, right), score = surroundings(line, span), lexicon.score
    return score(left) + score(right) - score(left + _text(line[span.start : span.end]) + right)


class _Written(NamedTuple):
    """A span as it stands, which all its candidates share. `word` is the one that it is in."""

    left: str
    text: str
    right: str
    word: Word | None
    settings: list[str]
    shortness: float
    features: Features


class LexiconSource(Source):
    def __init__(self, lexicon: Lexicon, sounds: PinyinInventory) -> None:
        self._lexicon, self._sounds = lexicon, sounds
        self._written = lru_cache(256)(self._as_written)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self._lexicon, self._sounds)

    def propose(self, segment: Segment, detected: Detected) -> Iterator[Candidate]:
        line, shift, text = segment.line, segment.window.start, _text(segment.tokens)
        spans = {
            Span(start, start + size)
            for (position, error), size in product(detected.items(), range(2, LONGEST_WORD + 1))
            if error >= _LEAST_ERROR
            for start in range(max(position - size + 1, 0), min(position, len(line) - size) + 1)
        }
        for span in sorted(spans, key=lambda span: (span.start, span.end)):
            written = _text(line[span.start : span.end])
            for word, score in self._index.near(written, _WORDS):
                if word != written and score > -surprisal(self._lexicon, line, span):
                    yield Candidate.minimal(line, span, word, "lexicon")
        for run in _STUTTER.finditer(text):
            if not detected.keys().isdisjoint(range(shift + run.start(), shift + run.end())):
                yield Candidate(shift + run.start() + 1, shift + run.end(), (), "lexicon")
        for start, word in digits_in_words(segment.tokens, self._lexicon):
            span = Span(shift + start, shift + start + len(word))
            yield Candidate.minimal(line, span, word, "lexicon")

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        lexicon, frequency = self._lexicon, self._sounds.log_frequencies
        written = self._written(segment, candidate.start, candidate.end)
        left, old, right, broken, settings, shortness, shared = written
        new = _text(candidate.tokens)
        old_score, old_words = lexicon.divide(left + old + right)
        new_score, new_words = lexicon.divide(left + new + right)
        # Apart from its characters' own frequencies, which are features themselves.
        alone = sum(frequency.get(c, 0) for c in new) - sum(frequency.get(c, 0) for c in old)
        is_han = all(character in frequency for character in old + new)
        kind = "completion" if len(new) > len(old) else "cohesion" if new else "deletion_cohesion"
        found = {f"lexicon.{kind}": (new_score - old_score - alone) * is_han}
        # What is left of a repetition is the character in front.
        stays = not new and set(old) == set(left[-1:])
        made = _word_at(new_words, Span(len(left) - stays, len(left + new)))
        for name, word in (("old", broken), ("new", made)):
            if word:
                found[f"lexicon.{name}_word"] = 1
                found[f"lexicon.{name}_long_word"] = word.end - word.start > 2
                found[f"lexicon.{name}_word_frequency"] = word.log_probability - _TYPICAL_WORD
        if broken and made:
            found["lexicon.word_for_word"] = 1
            found["lexicon.word_for_word_gain"] = made.log_probability - broken.log_probability
        if stays:
            twin = _word_at(old_words, Span(len(left) - 1, len(left)))
            found["lexicon.stutter_in_word"] = bool(made)
            found["lexicon.reduplication"] = old[0] * 2 in lexicon
            found["lexicon.reduplication_in_word"] = bool(twin and twin == broken)
            found["lexicon.repeat_between_words"] = bool(twin and broken and twin != broken)
        elif len(new) > len(old):
            found["lexicon.completes_word"] = bool(made and not broken)
        if any(character in SPOKEN_DIGITS for character in old):
            found["lexicon.digit"] = candidate.origin == "lexicon"
        elif len(old) == len(new):
            as_name = self._name_probability(
                left + old + right, left + new + right, len(left), made
            )
            found["lexicon.name"] = as_name
        # Only a long word or a term says how a place, or a line with no context, is spelt.
        is_listed = bool(candidate.spelling or (made and made.end - made.start > 2))
        for setting in settings:
            found[f"lexicon.{'listed' if is_listed else 'unlisted'}_{setting}"] = 1
        if not is_listed:
            found["lexicon.unlisted_foreign_name"] = shared["lexicon.foreign_name"]
        found["lexicon.no_word"] = not (made or broken)
        found["lexicon.short_line_unlisted"] = shortness * (not is_listed and not stays)
        return found | shared

    def _as_written(self, segment: Segment, start: int, end: int) -> _Written:
        line, span = segment.line, Span(start, end)
        (left, right), text = surroundings(line, span), _text(line[start:end])
        words = self._lexicon.divide(left + text + right)[1]
        word = _word_at(words, Span(len(left), len(left + text)))
        settings = {
            "place": _PLACE.search(_text(line[start + 1 : end + LONGEST_WORD])),
            "destination": _DESTINATION.search(_text(line[max(start - 10, 0) : start])),
        }
        strange = surprisal(self._lexicon, line, span) / max(len(text), 1)
        # A short line has little else to go by.
        shortness = math.log(min(len(segment) / (2 * _CONTEXT), 1))
        found = {"lexicon.surprisal": strange, "lexicon.short_line_surprisal": strange * shortness}
        found |= self._context_features(line, span) | _foreign_name_features(left, text, right)
        names = [name for name, match in settings.items() if match]
        return _Written(left, text, right, word, names, shortness, found)

    def _context_features(self, line: Tokens, span: Span) -> Features:
        """Among rare words, such as names and jargon, the model knows less than it claims."""
        runs = [run for side in span.sides(line, _CONTEXT) for run in HAN_RUN.findall(_text(side))]
        words = [word for run in runs for word in self._lexicon.divide(run)[1]]
        size = sum(map(len, runs))
        log_probability = sum(word.log_probability for word in words) - _TYPICAL_CHARACTER * size
        return {
            "lexicon.context": log_probability / (size + LONGEST_WORD),
            "lexicon.context_singles": sum(w.end - w.start == 1 for w in words)
            / (size + LONGEST_WORD),
        }

    def _name_probability(self, old: str, new: str, position: int, made: Word | None) -> float:
        """That the change only respells a given name, or turns a name into a famous one."""
        lexicon, best = self._lexicon, 0.0
        for start, size in product(range(max(position - 2, 0), position + 1), (2, 3)):
            end = start + size
            if (
                old[start] in lexicon.names.surnames
                and position < end <= len(old)
                and old[end:] == new[end:]
            ):
                written, other = (lexicon.name_score(text[start:end]) for text in (old, new))
                if made and (made.start, made.end, size) == (start, end, 3):
                    best = max(best, min(written, other) > _RAREST_NAME)
                elif not made and start < position and other > _RAREST_NAME:
                    sides = lexicon.score(old[:start]) + lexicon.score(old[end:])
                    odds = math.exp(sides + written - lexicon.score(old))
                    best = max(best, odds / (1 + odds))
        return best


def _foreign_name_features(left: str, text: str, right: str) -> Features:
    """A foreign name has many right spellings, of which the model knows one."""
    run = [c for side in (left[::-1], right) for c in takewhile(TRANSLITERATING.__contains__, side)]
    is_part = bool(text) and TRANSLITERATING.issuperset(text)
    return {
        "lexicon.foreign_name": is_part * min(len(run), 2),
        "lexicon.name_dot": "·" in left + right,
    }


def _word_at(words: list[Word], span: Span) -> Word | None:
    """The longest word of several characters that the span is part of, or cuts."""
    cut = (w for w in words if w.end - w.start > 1 and w.start < span.end and span.start < w.end)
    return max(cut, key=lambda word: word.end - word.start, default=None)
