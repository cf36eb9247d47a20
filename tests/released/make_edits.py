"""Write `edits/`: samples, and their edits by rule. Run it with release c370141 importable."""

import json
import os
from pathlib import Path

from asrfix.inference.corrector import Corrector, as_terms

import asrfix
from asrfix.cli.main import main
from asrfix.text.spans import Proposal

RULES = {"防": "房", "嗯": "", "扫": "打扫", "谢": "谢谢"}
TEXTS = ["天晴了，嗯去扫厨防。", "防间很大。", "谢你。"]
WHOLE = "".join(TEXTS)


class ByRule:
    def propose(self, lines):
        return [
            [Proposal(i, i + 1, list(RULES[t]), 0.9) for i, t in enumerate(line) if t in RULES]
            for line in lines
        ]


def spoken(text):
    return list(filter(str.isalnum, text))


def times(text):
    return [[100 * i, 100 * i + 100] for i in range(len(spoken(text)))]


def segments(make, texts=TEXTS):
    return [{"start": 9 * i, "end": 9 * i + 2} | make(text) for i, text in enumerate(texts)]


def funasr(texts=TEXTS):
    info = segments(lambda text: {"text": text, "timestamp": times(text)}, texts)
    return {"key": "a", "text": "".join(texts), "sentence_info": info}


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


stamped = segments(lambda text: {"text_seg": " ".join(spoken(text)), "ts_list": times(text)})
worded = segments(lambda text: {"text": text, "words": [{"word": c} for c in spoken(text)]})
SAMPLES = {
    "stamp_sents.json": lines({"text": WHOLE, "stamp_sents": stamped}),
    "sentence_info.json": lines(funasr()),
    "list.json": lines([funasr(), {"text": TEXTS[1]}, funasr(TEXTS[::-1])]),
    "whisper.json": json.dumps({"text": WHOLE, "segments": worded}, indent=1, ensure_ascii=False),
    "words.json": lines({"text": WHOLE, "chunks": [{"text": c} for c in WHOLE]}),
    "rows.jsonl": lines(
        funasr(),
        {"id": None, "text": TEXTS[1]},
        {"text": f" {TEXTS[0]}", "segments": worded[:1]},
        {"id": 7, "text": WHOLE, "segments": worded[:1]},
    ),
    "recogs-a.txt": f"u:\tref={spoken(TEXTS[1])}\nu:\thyp={spoken(TEXTS[1])}\n",
    "lines.srt": f"1\n00:00:01,000 --> 00:00:02,000\n<i>{TEXTS[0]}</i>\nR&amp;D {TEXTS[1]}\n",
    "ruby.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>屋<rt.a>防</rt></ruby>沈&#32;燕秋来了\n",
    "lines.ass": "[Script Info]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{\\p1}m 0 0\n"
    f"Dialogue: 0,0:00:03.00,0:00:04.00,A,,0,0,0,,{TEXTS[0]}沈\\N燕秋用git\\Nhub{TEXTS[2]}\n",
}

os.chdir(Path(__file__).parent / "edits")
terms = as_terms(["沈燕秋 -> 申砚秋", "git hub -> GitHub"])
asrfix.load = lambda **_: Corrector(ByRule(), 0.5, "zh", terms)
for name, content in SAMPLES.items():
    Path(name).write_text(content, encoding="utf-8")
    assert (
        main(["correct", name, "--no-context", "--edits", f"{name}.edits", "-o", os.devnull]) == 0
    )
