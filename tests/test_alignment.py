from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from asrfix.models.examples import Example, cut
from asrfix.text.alignment import EMPTY, align, count_ngrams, spans, token_edits

COUNTS = {tuple("北京"): 90, tuple("京大"): 10, tuple("飞机"): 70, tuple("去飞"): 2}
short = st.text("abc", max_size=6)
ngram_counts = st.dictionaries(
    st.text("abc", min_size=2, max_size=3).map(tuple), st.integers(1, 50), max_size=12
)


@pytest.mark.parametrize(
    ("source", "target", "durations"),
    [
        ("今天下雨", "今天下雨", [1, 1, 1, 1]),
        ("我门出发", "我们出发", [1, -1, 1, 1]),
        ("今天嗯下雨", "今天下雨", [1, 1, 0, 1, 1]),
        ("气很好", "天气很好", [-2, 1, 1]),
        ("我想喝", "我想喝水", [1, 1, -2]),
        ("嗯好", "好的", [0, -2]),
        ("北大学", "北京大学", [-2, 1, 1]),
        ("去机厂", "去飞机场", [1, -2, -1]),
    ],
)
def test_published_vectors(source, target, durations):
    assert align(source, target, COUNTS) == durations


def test_counts_decide_which_neighbour_takes_an_insertion():
    assert align("北大学", "北京大学", count_ngrams(["京大", "京大", "北京"])) == [1, -2, 1]


def paths(source, target):
    """Every edit path, as a string of M(atch), S, D and I steps."""
    if not source and not target:
        yield ""
    if source and target:
        step = "M" if source[0] == target[0] else "S"
        yield from (step + rest for rest in paths(source[1:], target[1:]))
    if source:
        yield from ("D" + rest for rest in paths(source[1:], target))
    if target:
        yield from ("I" + rest for rest in paths(source, target[1:]))


def span_lengths(path):
    """Every way to share a path's insertions between their neighbours."""
    own = [int(step != "D") for step in path if step != "I"]
    runs = [len(run) for run in path.replace("M", "D").replace("S", "D").split("D")]
    for inner in product(*(range(run + 1) for run in runs[1:-1])):
        to_left = [0, *inner, runs[-1]]
        yield [size + runs[i] - to_left[i] + to_left[i + 1] for i, size in enumerate(own)]


def brute_force(source, target, counts):
    """The publication's four steps, by enumeration."""
    ranked = [((len(p) - p.count("M"), -p.count("M")), p) for p in paths(source, target)]
    best = min(ranked)[0]
    options = [sizes for rank, path in ranked if rank == best for sizes in span_lengths(path)]
    scores = [sum(counts.get(tuple(s), 0) for s in spans(sizes, target)) for sizes in options]
    return [
        [
            1 if span == token else -len(span)
            for token, span in zip(source, spans(sizes, target), strict=True)
        ]
        for sizes, score in zip(options, scores, strict=True)
        if score == max(scores)
    ]


@settings(max_examples=400)
@given(short.filter(bool), short, ngram_counts)
def test_agrees_with_brute_force(source, target, counts):
    assert align(source, target, counts) in brute_force(source, target, counts)


@given(st.text("abcd", max_size=40), st.text("abcd", max_size=40))
def test_no_pair_is_dropped(source, target):
    example = Example.of(list(source), list(target))
    assert example.source == (list(source) or [EMPTY])
    assert len(example.durations) == len(example.source)
    assert sum(map(abs, example.durations)) == len(target)


def test_an_hour_of_speech_on_one_line():
    rng = Random(0)
    target = rng.choices("abcdefghijklmnop", k=15_000)
    source = [
        new for old in target for new in rng.choices(["", "x", old * 2, old], [1, 3, 1, 45])[0]
    ]
    assert len(list(token_edits(source, target))) == Levenshtein.distance(source, target)


def test_unrelated_lines_that_defeat_enumeration():
    source, target = [f"s{i}" for i in range(60)], [f"t{i}" for i in range(130)]
    durations = align(source, target)
    assert sum(durations) == -130
    assert max(durations) == -1


@given(st.text("abc", max_size=15), st.text("abc", max_size=15))
def test_token_edits_are_minimal_and_give_the_target(source, target):
    edits = list(token_edits(list(source), list(target)))
    result = list(source)
    for position, before, after in reversed(edits):
        assert source[position : position + len(before)] == before
        result[position : position + len(before)] = after
    assert "".join(result) == target
    assert len(edits) == Levenshtein.distance(source, target)


@given(st.text("abc", min_size=1, max_size=50), st.text("abc", max_size=50), st.integers(1, 20))
def test_cutting_loses_nothing(source, target, longest):
    parts = list(cut(Example.of(source, target), longest))
    assert "".join(part.source for part in parts) == source
    assert "".join(part.target for part in parts) == target
    assert all(len(part.source) <= longest for part in parts)
