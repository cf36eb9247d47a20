from itertools import pairwise
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from asrfix.text.long_alignment import matches

texts = st.lists(st.sampled_from("abcd"), max_size=120)


@given(texts, texts, st.data())
def test_matches_pair_equal_tokens_in_order(source, target, data):
    equal = [(i, j) for i, a in enumerate(source) for j, b in enumerate(target) if a == b]
    hints = data.draw(st.lists(st.sampled_from(equal), max_size=5)) if equal else []
    found = matches(source, target, hints)
    assert set(found) <= set(equal)
    assert all(i < k and j < m for (i, j), (k, m) in pairwise(found))


@given(texts)
def test_a_text_matches_itself_whole(text):
    assert matches(text, text) == [(i, i) for i in range(len(text))]


@given(st.integers(0, 30))
def test_a_planted_path_is_found_past_errors_and_passages(seed):
    rng = Random(seed)
    source, target, planted = [], [], set()
    for _ in range(3000):
        token, draw = str(int(400 ** rng.random())), rng.random()
        if draw < 0.004:
            rng.choice((source, target)).extend(str(rng.randrange(400)) for _ in range(200))
        elif draw < 0.12:
            source.append(token)
            target.extend(["wrong"] * rng.randrange(3))
        else:
            planted.add((len(source), len(target)))
            source.append(token)
            target.append(token)
    assert len(planted & set(matches(source, target))) > 0.97 * len(planted)


def test_a_text_that_repeats_itself_still_aligns():
    source = list("abcdefghij" * 2000)
    target = ["x" if i % 97 == 0 else token for i, token in enumerate(source)]
    assert len(matches(source, target)) > 0.9 * len(source)


def test_a_hint_picks_among_repeats():
    assert matches(list("abcabcabc"), list("abc"), [(3, 0)]) == [(3, 0), (4, 1), (5, 2)]
