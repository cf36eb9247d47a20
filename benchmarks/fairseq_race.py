"""Check an imported base-size Transformer against fairseq-generate, and time both.

It also times FastCorrect against plain greedy search at the published sizes. It needs
$ASRFIX_DATA, an idle machine, and an environment with conda-forge's fairseq:

    micromamba create -p ENV -c conda-forge fairseq=0.12.3 'pytorch=*=cpu*'
"""

import argparse
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from evaluation_data import data_folder
from fairseq_model import binarise, build, fairseq

from asrfix.engines.transformer import FastTransformer
from asrfix.fairseq.importing import import_fairseq
from asrfix.formats.pairs import Pair, read_pairs
from asrfix.models.batching import token_batches
from asrfix.models.fastcorrect import FastCorrect, FastCorrectSettings
from asrfix.models.folder import ModelFolder
from asrfix.models.subwords import Subwords
from asrfix.models.transformer.from_scratch import Transformer
from asrfix.models.transformer.search import Search
from asrfix.models.transformer.symbols import Generation
from asrfix.scoring.report import markdown_table
from asrfix.text.alignment import Tokens
from asrfix.text.view import tokenise

Generate = Callable[[Sequence[Tokens]], Sequence[Generation | None]]


def run_peer(
    options: argparse.Namespace, checkpoint: Path, pairs: list[Pair], batch: int
) -> tuple[list[list[str]], float]:
    """fairseq's outputs, and the seconds that it reports for its search alone."""
    shutil.rmtree(folder := options.work / "test", ignore_errors=True)
    dictionary = options.work / "data/dict.src.txt"
    binarise(options.fairseq, pairs, folder, "--srcdict", dictionary, "--testpref")
    search = ("--path", checkpoint, "--cpu", "--beam", 1, "--batch-size", batch)
    log = fairseq(options.fairseq, "generate", folder, *search, threads=options.threads)
    outputs = dict(re.findall(r"^H-(\d+)\t\S+\t(.*)$", log, re.MULTILINE))
    (rate,) = re.findall(r"([\d.]+) sentences/s", log)
    return [outputs[str(i)].split() for i in range(len(pairs))], len(pairs) / float(rate)


def timed(work: Callable[[Sequence[Tokens]], Sequence], lines: list[Tokens], tokens: int) -> tuple:
    work(lines[:1])
    start = time.perf_counter()
    batches = list(token_batches(lines, tokens))
    found = {
        id(line): out for batch in batches for line, out in zip(batch, work(batch), strict=True)
    }
    return [found[id(line)] for line in lines], time.perf_counter() - start


def race(options: argparse.Namespace, checkpoint: Path, pairs: list[Pair]) -> Iterator[list[str]]:
    folder = ModelFolder.open(options.work / "model")
    model = Transformer.load(folder).eval()
    fast = FastTransformer(folder, model.settings, options.threads, "cpu")
    contenders: dict[str, tuple[Generate, int]] = {
        "fp32, step by step": (Search([model], drafts=False).generate, 1024),
        "fp32, drafts": (Search([model]).generate, 1024),
        "int8, drafts (default)": (fast.generate, 8192),
    }
    for mode, chosen, batch in (("one line", pairs[:150], 1), ("batched", pairs, 128)):
        expected, theirs = run_peer(options, checkpoint, chosen, batch)
        yield [mode, "fairseq-generate", f"{len(chosen) / theirs:.1f}", "", ""]
        lines: list[Tokens] = [tokenise(pair.hypothesis) for pair in chosen]
        for name, (generate, tokens) in contenders.items():
            outputs, ours = timed(generate, lines, tokens if batch > 1 else 1)
            spelt = [output and model.symbols.spelt(output.ids) for output in outputs]
            same = sum(a == b for a, b in zip(spelt, expected, strict=True))
            rate, gain = f"{len(lines) / ours:.1f}", f"{theirs / ours:.1f}×"
            yield [mode, name, rate, gain, f"{same} of {len(lines)}"]
    copied = sum(a == list(b) for a, b in zip(expected, lines, strict=True))
    print(f"The model copies {copied} of {len(lines)} lines unchanged.")


def race_fastcorrect(work: Path, pairs: list[Pair]) -> None:
    """FastCorrect's time does not depend on its weights, given durations of one."""
    model = Transformer.load(ModelFolder.open(work / "model")).eval()
    characters = [piece for piece in model.symbols.plain if len(piece) == 1]
    parallel = FastCorrect(FastCorrectSettings(), Subwords.learn(characters, len(model.symbols)))
    last = parallel.durations.duration[-1]
    for name, parameter in last.named_parameters():
        parameter.data.fill_(name == "bias")
    lines: list[Tokens] = [tokenise(pair.hypothesis) for pair in pairs]
    proposers = parallel.eval().proposer(), Search([model], drafts=False).proposer()
    ours, stepwise = (1000 * timed(p.propose, lines, 1)[1] / len(lines) for p in proposers)
    print(f"FastCorrect {ours:.1f} ms a line, greedy search {stepwise:.1f}: {stepwise / ours:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fairseq", type=Path, metavar="ENV")
    parser.add_argument("--work", type=Path, default=Path("exp/fairseq"))
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    checkpoint = build(options.fairseq, options.work)
    import_fairseq(checkpoint, [options.work / "data"], None, options.work / "model")
    torch.set_num_threads(options.threads)
    pairs = Random(0).sample(list(read_pairs(data_folder() / "asr/dev/aishell1_wenet")), 1000)
    header = ("Input", "Decoder", "Lines per second", "Gain", "Same output")
    print(markdown_table(header, list(race(options, checkpoint, pairs))))
    race_fastcorrect(options.work, pairs[:150])


if __name__ == "__main__":
    main()
