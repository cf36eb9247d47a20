"""The fast engine against the PyTorch class that it was exported from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

import asrfix
from asrfix.correct.assembly import Model
from asrfix.formats.pairs import read_pairs
from asrfix.models.folder import ModelFolder
from asrfix.models.masking import MASK
from asrfix.models.phonetic_bert.model import BertFastCorrect

LINES = [
    "会议室的投影议坏了",
    "这个月的水电废还没有交",
    "火车晚点了两个小时",
    "孩子们在草场上踢足球",
    "银行下调了贷款利绿，买房的人多了起来。",
    "把 PDF 发到我的油箱里",
    "研究人员发现了一种新的病毒",
    "冰箱里还有几个鸡旦",
    "考试成记下周公布",
    "好",
]


@pytest.fixture(scope="module")
def model():
    return BertFastCorrect.load(ModelFolder.open("zh")).eval()


def test_int8_gives_the_probabilities_of_pytorch(model, corrector):
    line = LINES[4]
    rows = [model.inventory.row(line, line), model.inventory.row([MASK, *line[1:]], line)]
    with torch.no_grad():
        expected = model.predict(rows)
    for reader, tolerance in [
        (model.proposer().reader, 0.01),
        (corrector.model.phonetic.reader, 0.15),
    ]:
        computed, _ = reader.read(rows, lambda batch, computed: [computed] * len(batch))
        found = np.hstack([reader.characters(computed), computed.edit_tags])
        wanted = torch.cat([expected.characters.softmax(-1), expected.edit_tags.softmax(-1)], -1)
        assert np.exp(found) == pytest.approx(wanted.flatten(0, 1).numpy(), abs=tolerance)
        assert computed.gaps == pytest.approx(expected.gaps.flatten().numpy(), abs=10 * tolerance)


def test_int8_makes_the_edits_of_pytorch(model, corrector):
    exact = replace(corrector, model=Model.of(model.proposer())).correct_many(LINES)
    assert sum(bool(result.edits) for result in exact) >= 5
    assert [r.text for r in corrector.correct_many(LINES)] == [r.text for r in exact]


def assert_independent(corrector, lines):
    together = corrector.correct_many(lines)
    assert sum(bool(result.edits) for result in together) >= 5
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(corrector.correct, lines)) == together
    for threads in (1, 3):
        assert asrfix.load(threads=threads).correct_many(lines[::-1])[::-1] == together


def test_batches_and_threads_change_nothing(corrector):
    assert_independent(corrector, [line[start:] for line in LINES for start in range(4)])


def test_batches_and_threads_change_nothing_on_real_output(corrector, data):
    pairs = list(read_pairs(data / "asr/train/aishell1_dev_weak"))[:80]
    assert_independent(corrector, [pair.hypothesis for pair in pairs])
