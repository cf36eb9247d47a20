"""Score corrected text on a pair folder by a shared task's metric.

The gold labels are the folder's `truth` file, in the task's own format. Without one they come
from the differences between `hyp` and `ref`.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from asrfix.formats.blocks import Input
from asrfix.formats.cged import diagnosis_lines, read_diagnoses
from asrfix.formats.pairs import read_pairs, read_utterances
from asrfix.scoring.tasks.cged import LEVELS, compare_diagnoses
from asrfix.scoring.tasks.counts import share
from asrfix.scoring.tasks.m2 import compare_sentences
from asrfix.scoring.tasks.m2_file import GoldEdit, Sentence, read_m2
from asrfix.scoring.tasks.sighan import compare_passages, misspellings, passage_line, read_passages
from asrfix.text.alignment import changes
from asrfix.text.diagnosis import diagnose


class Item(NamedTuple):
    hypothesis: str
    reference: str
    id: str = ""
    gold: Any = None


def _annotated(hypothesis: str, reference: str) -> Sentence:
    source, target = hypothesis.split(), reference.split()
    found = changes(source, target)
    return Sentence(source, {0: [GoldEdit(a, b, [tuple(target[c:d])]) for a, b, c, d in found]})


def _truth(source: Input, metric: str, ids: list[str]) -> dict[str, Any]:
    if metric != "m2":
        truth: dict[str, Any] = (read_passages if metric == "sighan" else read_diagnoses)(source)
    elif len(sentences := read_m2(source)) == len(ids):
        truth = dict(zip(ids, sentences, strict=True))
    else:
        raise source.error(None, f"{len(sentences)} sentences for the {len(ids)} lines of `ref`")
    if odd := sorted(truth.keys() ^ set(ids)):
        raise source.error(None, f"'{odd[0]}' is in only one of this file and `ref`")
    return truth


def read_set(folder: Path, metric: str | None) -> list[Item]:
    rows = zip(
        read_pairs(folder, verbatim=bool(metric)), read_utterances(folder / "ref"), strict=True
    )
    items = [Item(*pair, row.id) for pair, row in rows]
    if not metric:
        return items
    if (folder / "truth").exists():
        truth = _truth(Input(folder / "truth"), metric, [item.id for item in items])
        return [item._replace(gold=truth[item.id]) for item in items]
    label: Any = {"sighan": misspellings, "cged": diagnose, "m2": _annotated}[metric]
    return [item._replace(gold=label(item.hypothesis, item.reference)) for item in items]


def score_set(
    metric: str, items: Sequence[Item], texts: Sequence[str], strict: bool = False
) -> dict[str, Any]:
    rows, gold = list(zip(items, texts, strict=True)), {item.id: item.gold for item in items}
    if metric == "sighan":
        return compare_passages(
            gold, {i.id: misspellings(i.hypothesis, t) for i, t in rows}, strict
        )
    if metric == "cged":
        return compare_diagnoses(gold, {i.id: diagnose(i.hypothesis, t) for i, t in rows})
    changed = [text != i.hypothesis for i, text in rows if i.hypothesis == i.reference]
    values = compare_sentences([item.gold for item in items], [text.split() for text in texts])
    return values | {"false_positive_rate": share(sum(changed), len(changed))}


def headline(values: dict[str, Any]) -> float:
    """The one figure by which a model is chosen."""
    if values["metric"] == "cged":
        return fmean(values[level]["f_score"] for level in LEVELS if level in values)
    return float(values.get("correction", values)["f_score"])


def official_lines(metric: str, item: Item, text: str) -> Iterator[str]:
    """What the task's own scorer takes for one corrected line."""
    if metric == "cged":
        yield from diagnosis_lines(item.id, diagnose(item.hypothesis, text))
    else:
        yield text if metric == "m2" else passage_line(item.id, misspellings(item.hypothesis, text))
