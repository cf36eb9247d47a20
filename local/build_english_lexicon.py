"""Build asrfix/lang/en/lexicon.npz: English words, their sounds and a pruned bigram model.

It needs `pip install pocketsphinx==5.1.1`, which carries the CMU dictionary and a trigram model,
and SCOWL's word lists, from Debian's wamerican-large and wbritish-large:

    python local/build_english_lexicon.py /usr/share/dict/{american,british}-english-large
"""

import argparse
import math
import re
import struct
from pathlib import Path

import numpy as np
import pocketsphinx

from asrfix.lang.en.dictionary import LEXICON, UNSEEN

# A fifth of them, which keeps the file small.
BIGRAMS = 400_000


def read_ngrams() -> tuple[dict[str, float], dict[tuple[str, str], float]]:
    """The log-probabilities of the unigrams and the bigrams.

    PocketSphinx crashes in writing this model as ARPA, so the n-grams are listed from its trie,
    whose layout is in its src/lm/lm_trie.c.
    """
    path = pocketsphinx.get_model_path("en-us/en-us.lm.bin")
    model, data = pocketsphinx.NGramModel.readfile(path), Path(path).read_bytes()
    size, _, trigrams = struct.unpack_from("<3I", data, 20)
    words = [word.decode() for word in data.rsplit(b"\0", size + 1)[1:-1]]
    # After the header come three quantisation tables, and then 12 bytes for each unigram.
    offset = 36 + 3 * 4 * 2**16
    starts = np.frombuffer(data, "<u4", 3 * (size + 1), offset)[2::3].tolist()
    offset, width = offset + 12 * (size + 1), size.bit_length() + 32 + trigrams.bit_length()

    def previous(bigram: int) -> str:
        byte, bit = divmod(bigram * width, 8)
        return words[
            (struct.unpack_from("<I", data, offset + byte)[0] >> bit) % 2 ** size.bit_length()
        ]

    unit = math.log(1.0001)
    pairs = ((previous(n), w) for i, w in enumerate(words) for n in range(*starts[i : i + 2]))
    return (
        {word: unit * model.prob([word]) for word in words if "<" not in word},
        {pair: unit * model.prob([*pair[::-1]]) for pair in pairs},
    )


def as_bytes(lines: list[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word_lists", type=Path, nargs="+")
    listed = "\n".join(path.read_text("utf-8") for path in parser.parse_args().word_lists)
    cmu = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text("utf-8")
    sounds = re.findall(r"^([a-z']+)(?:\(\d\))? (.*)$", cmu, re.MULTILINE)
    counted, pairs = read_ngrams()

    spelt = re.findall("^[a-z]+$", listed.lower(), re.MULTILINE)
    as_listed = set(listed.split())
    words = sorted({*counted, *spelt, *(word for word, _ in sounds)})
    ids = {word: number for number, word in enumerate(words)}
    unigrams = np.array([counted.get(word, UNSEEN) for word in words])

    rows = [(ids[a], ids[b], value) for (a, b), value in pairs.items() if a in ids and b in ids]
    first, second, bigrams = map(np.array, zip(*rows, strict=True))
    # Weighted-difference pruning (Seymore and Rosenfeld, 1996).
    worth = np.exp(unigrams[first] + bigrams) * np.abs(bigrams - unigrams[second])
    kept = np.argsort(-worth, kind="stable")[:BIGRAMS]
    kept = kept[np.lexsort((second[kept], first[kept]))]
    first, second, bigrams = first[kept], second[kept], bigrams[kept]
    left, left_alone = (
        np.maximum(1 - np.bincount(first, np.exp(values), len(words)), 1e-3)
        for values in (bigrams, unigrams[second])
    )
    np.savez_compressed(
        LEXICON,
        words=as_bytes(words),
        pronunciations=as_bytes([f"{word}\t{phones}" for word, phones in sounds]),
        lower_case=np.array([word in as_listed for word in words]),
        unigrams=unigrams.astype(np.float16),
        backoffs=np.log(left / left_alone).astype(np.float16),
        bigram_starts=np.searchsorted(first, np.arange(len(words) + 1)).astype(np.int32),
        bigram_words=second.astype(np.int32),
        bigrams=bigrams.astype(np.float16),
    )


if __name__ == "__main__":
    main()
