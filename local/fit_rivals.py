"""Fit the verdict for Mandarin n-best lists, and write it to asrfix/sources/rivals.json.

It starts from the shipped model's verdict, so run it after that has changed.
"""

import argparse
from pathlib import Path

import asrfix
from asrfix.formats.blocks import Input
from asrfix.formats.nbest import NBest
from asrfix.formats.readers import read_blocks
from asrfix.formats.tables import read_table
from asrfix.models.phonetic_bert.decoding import TwoPasses
from asrfix.sources.line import Line
from asrfix.sources.mandarin import MandarinJudge
from asrfix.sources.rivals import VERDICT_FILE
from asrfix.text.view import tokenise
from asrfix.training.fitting import Heard, Lesson, fitted, heard_in

# Lists earn their gain by changing more, so more readings are heard and lower odds will do.
BREADTH = {"readings": 4, "behind_best": 3.5, "behind_written": 3.0, "sure": 99.0}
ODDS = {"least_odds": 1.0, "caution": 0.7}
# A sequel does not see the list, and lengths change at a lower cost.
LIMITS = {"reach": 3, "slip": 3.6}


def fit(folder: Path, before: str) -> None:
    model = asrfix.load().proposer
    assert isinstance(model, TwoPasses) and model.weights.verdict, "the shipped model has a verdict"
    right = {"right": model.weights.verdict.right | {"list_ahead": 1.0}}
    start = model.weights.verdict.model_copy(update=BREADTH | ODDS | LIMITS | right)
    judge, references = MandarinJudge(model, start), read_table(folder / "ref")
    rows = (row for block in read_blocks(Input(folder)) for row in block.transcripts)
    lists = [(row.id, row.nbest) for row in rows if row.nbest and row.id < before]
    # Users' lists are also short, or without scores.
    names, lines = zip(
        *(
            (name, Line.of(variant))
            for name, whole in lists
            for variant in (whole, whole.first(3), NBest(whole.texts))
        ),
        strict=True,
    )

    def hear(batch: list[Line]) -> list[Heard]:
        return heard_in(judge.model.reader, judge.disputes(judge.gather(batch, None, False), False))

    lessons = [
        Lesson.of(*each, tokenise(references[name].text))
        for name, of_line in zip(names, model.reader.in_batches(hear, lines), strict=True)
        for each in of_line
    ]
    VERDICT_FILE.write_text(fitted(lessons, start).model_dump_json(indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an ESPnet decode folder that also holds `ref`")
    parser.add_argument(
        "--before", default="BAC009S0904", help="fit on the ids that sort before this"
    )
    arguments = parser.parse_args()
    fit(arguments.folder, arguments.before)
