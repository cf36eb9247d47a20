from collections import Counter
from random import Random

import pytest

from asrfix.models.batching import token_batches
from asrfix.models.examples import Example
from asrfix.models.masking import MASK, mask_correct
from asrfix.models.phonetic_bert.labels import EditTag, decoder_row, encoder_row

EXAMPLE = Example.of(list("今天嗯我门去机场接人"), list("今天我们去飞机场接人"))
CORRECT = [i for i, duration in enumerate(EXAMPLE.durations) if duration == 1]


def masked(ratio, times):
    rng = Random(0)
    return [mask_correct(EXAMPLE, ratio, ["?"], rng) for _ in range(times)]


def test_a_share_of_correct_tokens_is_drawn_and_split_80_10_10():
    shown = Counter(example.shown[i] for example in masked(0.15, 20_000) for i in CORRECT)
    assert shown[MASK] / shown.total() == pytest.approx(0.15 * 0.8, rel=0.03)
    assert shown["?"] / shown.total() == pytest.approx(0.15 * 0.1, rel=0.08)


def test_errors_targets_and_durations_are_untouched():
    for example in masked(1.0, 50):
        assert (example.target, example.durations) == (EXAMPLE.target, EXAMPLE.durations)
        assert all(i in CORRECT for i, token in enumerate(example.shown) if token in (MASK, "?"))


def test_ratio_zero_masks_nothing():
    assert masked(0.0, 50) == [EXAMPLE] * 50


def test_encoder_rows_spell_out_the_durations():
    row = encoder_row(EXAMPLE)
    assert [slot.shown for slot in row.slots] == EXAMPLE.source
    assert [slot.edit_tag for slot in row.slots][2:5] == [
        EditTag.DELETED,
        EditTag.KEPT,
        EditTag.REPLACED,
    ]
    assert [i for i, gap in enumerate(row.gaps) if gap] == [6]


def test_decoder_rows_never_show_a_masked_answer():
    rng = Random(0)
    rows = [decoder_row(EXAMPLE, rng) for _ in range(200)]
    assert (MASK, "门", "们") in {slot for row in rows for slot in row.slots}
    for row in rows:
        meant = "".join(slot.meant for slot in row.slots)
        assert meant == ("今天我们去机场接人" if any(row.gaps) else "今天我们去飞机场接人")
        assert all(slot.shown in (MASK, slot.heard) for slot in row.slots)


def test_batches_hold_every_row_within_the_token_limit():
    rng = Random(0)
    rows = ["x" * rng.randint(1, 30) for _ in range(200)] + ["x" * 100]
    batches = list(token_batches(rows, 64))
    assert sorted(row for batch in batches for row in batch) == sorted(rows)
    assert all(len(batch) * max(map(len, batch)) <= 64 for batch in batches[:-1])
    assert batches[-1] == ["x" * 100]
