"""Train a model further on your recogniser's output, on text from your domain, or on both."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from asrfix.cli.inputs import add_input_options, matched_inputs
from asrfix.cli.options import add_base_model_option
from asrfix.errors import AsrfixError, training_extra
from asrfix.formats.blocks import HIDDEN, Input
from asrfix.formats.lines import check_encoding
from asrfix.formats.pairs import Pair
from asrfix.formats.readers import implied_format, read_blocks
from asrfix.lang import DEFAULT_LANGUAGE
from asrfix.scoring.report import interval, markdown_table, percent

if TYPE_CHECKING:
    from asrfix.training.adaptation import Adaptation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--hyp", type=Path, help="the recogniser's output")
    add("--ref", type=Path, help="the right transcripts")
    add("--text", type=Path, action="append", default=[], help="correct sentences; repeatable")
    add("-o", "--output", type=Path, required=True, help="the model folder to write")
    add(
        "--model",
        default=DEFAULT_LANGUAGE,
        help="the model to start from (default: the shipped zh)",
    )
    add(
        "--max-harm",
        type=float,
        default=0.02,
        metavar="P",
        help="the share of correct lines that may change",
    )
    add("--seed", type=int, default=0)
    add_input_options(parser, references=True)
    add_base_model_option(parser)


def _sentences(path: Path, encoding: str) -> list[str]:
    name = implied_format(Input(path))
    blocks = read_blocks(
        Input(path, "text" if name in (None, "kaldi") else name, None, encoding, True)
    )
    return [
        " ".join(t.text.replace(HIDDEN, "").split()) for block in blocks for t in block.transcripts
    ]


def _report(result: "Adaptation", output: Path) -> str:
    old, new, gain = (score.comparison for score in (result.parent, result.adapted, result.gain))
    assert old and new and gain, "baselines were given"
    rows = [
        ["Uncorrected", percent(old.baseline_error_rate), "", ""],
        ["Before adapting", *map(percent, (result.parent.error_rate, old.werr, old.harm))],
        ["After", *map(percent, (result.adapted.error_rate, new.werr, new.harm))],
    ]
    lines = f"{result.adapted.lines} held-out lines"
    if result.is_pseudo:
        lines += " with synthetic errors, which only hint at the gain on real ones"
    if not (gain.werr and gain.werr > 0):
        advice = "The adapted model is no better than the one it started from. Keep using that one."
    elif not gain.werr_interval or gain.werr_interval[0] <= 0:
        advice = "The adapted model is not clearly better: on so few lines the gain may be chance."
    else:
        advice = (
            f"The adapted model leaves {percent(gain.werr)} fewer errors (95% interval "
            f"{interval(gain.werr_interval)}). Use it with: asrfix-correct --model {output}"
        )
    return f"On {lines}:\n\n{markdown_table(('', 'Error rate', 'WERR', 'Harm'), rows)}\n{advice}"


def run(options: argparse.Namespace) -> None:
    if bool(options.hyp) != bool(options.ref) or not (options.hyp or options.text):
        raise AsrfixError("give --hyp and --ref, or --text, or all three")
    if not 0 <= options.max_harm <= 1:
        raise AsrfixError(f"--max-harm is a share from 0 to 1, not {options.max_harm}")
    pairs = []
    if options.hyp:
        rows = zip(*matched_inputs(options, [options.hyp]), strict=True)
        pairs = [Pair(" ".join(hyp.text.split()), " ".join(ref.text.split())) for ref, hyp in rows]
    text = [
        line for path in options.text for line in _sentences(path, check_encoding(options.encoding))
    ]
    with training_extra("adapting"):
        from asrfix.training.adaptation import adapt
    result = adapt(
        pairs,
        text,
        options.output,
        options.model,
        options.base_model,
        options.max_harm,
        options.seed,
    )
    print(_report(result, options.output))
