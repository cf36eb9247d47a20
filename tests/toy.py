"""A tiny language whose errors a tiny model can learn in seconds."""

from itertools import product
from random import Random

import yaml

WHO = ["老师", "学生", "医生", "工人", "经理", "朋友"]
WHEN = ["今天", "明天", "上午", "周末", "下午"]
WHAT = ["打扫房间", "修理电脑", "参观工厂", "准备晚饭", "练习钢琴", "阅读报纸"]
SENTENCES = ["".join(parts) for parts in product(WHO, WHEN, WHAT)]
Random(0).shuffle(SENTENCES)
TRAIN, DEV, TEST = SENTENCES[:130], SENTENCES[130:155], SENTENCES[155:]
HOMOPHONES = dict(zip("房电观备钢报", "防店官倍刚抱", strict=True))
CHARACTERS = sorted(set("".join(SENTENCES)) | set(HOMOPHONES.values()) | {"嗯"})


def substituted(sentence):
    return sentence.translate(str.maketrans(HOMOPHONES))


def with_extra(sentence):
    return sentence[:4] + "嗯" + sentence[4:]


def with_missing(sentence):
    return sentence[:5] + sentence[6:]


FAULTS = [substituted, with_extra, with_missing]


def write_pairs(folder, pairs):
    folder.mkdir(parents=True, exist_ok=True)
    for name, texts in zip(("hyp", "ref"), zip(*pairs, strict=True), strict=True):
        lines = (f"utt{i} {text}\n" for i, text in enumerate(texts))
        (folder / name).write_text("".join(lines), encoding="utf-8")
    return folder


def write_corpus(root):
    for name, sentences in {"train": TRAIN, "dev": DEV, "test": TEST}.items():
        write_pairs(root / name, [(fault(s), s) for s in sentences for fault in [str, *FAULTS]])
    (root / "clean.txt").write_text("\n".join(TRAIN), encoding="utf-8")
    (root / "sounds").write_text("".join(f"{a},{b}\n" for a, b in HOMOPHONES.items()), "utf-8")
    (root / "shapes").write_text("人,工\n", "utf-8")
    return root


def write_base_model(folder, seed=0, width=64):
    """A random two-layer BERT in the hub's layout."""
    import torch
    from transformers import BertConfig, BertForMaskedLM

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS]
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=width,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=2 * width,
        initializer_range=0.1,
    )
    BertForMaskedLM(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    return folder


SCRATCH_MODEL = {
    "architecture": "fastcorrect",
    "model": {
        # So few pieces that each is one character, and a missing one needs a duration of two.
        "vocabulary_size": len(CHARACTERS) + 4,
        "layers": 1,
        "width": 64,
        "feed_forward": 128,
        "heads": 4,
        "duration_blocks": 2,
        "dropout": 0.05,
    },
}


def transformer_model(**settings):
    sizes = {"layers": 1, "width": 64, "feed_forward": 128, "heads": 4, "dropout": 0.0}
    model = {"vocabulary_size": len(CHARACTERS) + 4, **sizes, **settings}
    return {"architecture": "transformer", "model": model}


def bert_model(base):
    return {"architecture": "bert_fastcorrect", "model": {"base_model": str(base), "rank": 8}}


def write_config(path, corpus, model, epochs, **settings):
    pairs = [{"pairs": str(corpus / "train")}]
    pace = {"learning_rate": 4e-3, "warmup_steps": 10}
    config = {
        "output": str(path.parent / "out"),
        "precision": "no",
        "batch_tokens": 256,
        "stages": [
            {"name": "masked", "data": pairs, "epochs": epochs, "mask_ratio": 0.15, **pace},
            {"name": "unmasked", "data": pairs, "epochs": 2, **pace, "learning_rate": 1e-3},
        ],
        "dev": {"pairs": str(corpus / "dev")},
        **model,
        **settings,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(config), encoding="utf-8")
    return path
