"""Speak the sentences in local/sentences, and write Kaldi data folders.

A few hundred sentences could be learnt by heart. So the recogniser also gets `words`: the
training sentences' words in random order, which only listening can transcribe.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import rjieba
import soundfile
from espeak import Speaker, Voice

from asrfix.cli.main import guarded
from asrfix.espnet.data_folder import Utterance, write_data_folder
from asrfix.files import new_folder
from asrfix.formats.pairs import read_sentences

SENTENCES = Path(__file__).with_name("sentences")
VARIANTS = ("m1", "m3", "f2", "f4")
# How many voices read each sentence.
READERS = {"train": 2, "dev": 2, "test": 3}


def word_lists(sentences: list[str], count: int, rng: Random) -> Iterator[str]:
    words = Counter(word for sentence in sentences for word in rjieba.cut(sentence, False))
    # Flattened frequencies give rare words their turn.
    names, weights = list(words), [n**0.6 for n in words.values()]
    return ("".join(rng.choices(names, weights, k=rng.randint(2, 7))) for _ in range(count))


def record(speaker: Speaker, texts: list[str], readers: int, folder: Path, rng: Random) -> None:
    with new_folder(folder) as scratch:
        (scratch / "audio").mkdir()
        utterances = []
        for number, text in enumerate(texts):
            for variant in rng.sample(VARIANTS, readers):
                name = f"{variant}-{folder.name}{number:05}"
                voice = Voice(variant, rng.randint(190, 230), rng.randint(40, 60))
                file = f"audio/{name}.wav"
                soundfile.write(scratch / file, speaker.speak(text, voice), speaker.sample_rate)
                utterances.append(Utterance(name, variant, text, str(folder.resolve() / file)))
        write_data_folder(utterances, scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--sentences", type=int, help="at most this many in each set")
    parser.add_argument("--word-lists", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    speaker, rng = Speaker(), Random(options.seed)
    sets = {
        name: list(read_sentences(SENTENCES / f"{name}.txt"))[: options.sentences]
        for name in READERS
    }
    sets["words"] = list(word_lists(sets["train"], options.word_lists, rng))
    for name, texts in sets.items():
        record(speaker, texts, READERS.get(name, 1), options.output / name, rng)


if __name__ == "__main__":
    raise SystemExit(guarded("make_synthetic.py", main))
