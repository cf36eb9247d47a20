"""The same texts in every format, dressed as real files are, and readers that are not ours."""

import ast
import csv
import io
import json
import re

import pysubs2


def _time(seconds, mark):
    return f"00:{seconds // 60:02}:{seconds % 60:02}{mark}500"


def srt(texts):
    cues = (
        f"{i + 1}\n{_time(5 * i, ',')} --> {_time(5 * i + 2, ',')}\n"
        f'{{\\an8}}<font color="红">{text[:5]}</font>{text[5:]}\n'
        for i, text in enumerate(texts)
    )
    return "\n".join(cues)


def vtt(texts):
    cues = (
        f"电影{i}\n{_time(5 * i, '.')} --> {_time(5 * i + 2, '.')} align:start\n"
        f"<v 防店>{text[:4]}<c.loud>{text[4:]}</c>\n\nNOTE 防店\n"
        for i, text in enumerate(texts)
    )
    return "\n".join(["WEBVTT 防店\n\nSTYLE\n::cue { color: red }\n", *cues])


def ass(texts):
    head = (
        "[Script Info]\nTitle: 防店\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,防店\n"
    )
    return head + "".join(
        f"Dialogue: 0,0:{i:02}:00.00,0:{i:02}:02.00,Default,防店,0,0,0,,"
        f"{{\\k20 防}}{text[:5]}{{\\b1}}{text[5:]}\n"
        for i, text in enumerate(texts)
    )


def lrc(texts):
    # A time with no text ends the line before it.
    rows = (
        f"[{i:02}:00.50]{t[:5]}<{i:02}:01.00>{t[5:]}\n[{i:02}:02.00]\n" for i, t in enumerate(texts)
    )
    return "[ar:防店]\n" + "".join(rows)


def recogs(texts):
    return "".join(f"u{i}:\tref=['防']\nu{i}:\thyp={list(t)}\n" for i, t in enumerate(texts))


def _recogs_texts(raw):
    lists = [ast.literal_eval(row.partition("hyp=")[2]) for row in raw.splitlines()[1::2]]
    assert all(len(token) == 1 for tokens in lists for token in tokens)
    return list(map("".join, lists))


def whisper(texts, escaped=True):
    segments = [
        {
            "id": i,
            "start": 5.0 * i,
            "end": 5 * i + 2.50,
            "text": text,
            "speaker": "防店",
            "words": [
                {"word": text[j : j + 2], "start": 5 * i + j / 100, "probability": 0.7}
                for j in range(0, len(text), 2)
            ],
        }
        for i, text in enumerate(texts)
    ]
    whole = {"segments": segments, "text": "".join(texts), "language": "zh"}
    return json.dumps(whole, ensure_ascii=escaped, indent=None if escaped else 1) + "\n"


def ctm(texts):
    rows = (
        f"rec{i} A {j / 10:.2f} 0.20 {text[j : j + 2]} 0.70\n"
        for i, text in enumerate(texts)
        for j in range(0, len(text), 2)
    )
    return ";; 防店\n" + "".join(rows)


def jsonl(texts):
    rows = ({"z": 1e3, "text": "防店", "pred_text": t, "id": f"u{i}"} for i, t in enumerate(texts))
    return "".join(json.dumps(row, ensure_ascii=i % 2) + "\n" for i, row in enumerate(rows))


def table(texts, delimiter, quoting):
    writer = csv.writer(
        out := io.StringIO(), delimiter=delimiter, quoting=quoting, lineterminator="\n"
    )
    writer.writerows(
        [["id", "text", "note"], *([f"u{i}", t, "防,店"] for i, t in enumerate(texts))]
    )
    return out.getvalue()


def _cues(raw):
    return [cue.plaintext for cue in pysubs2.SSAFile.from_string(raw) if not cue.is_comment]


def _whisper_texts(raw):
    whole = json.loads(raw)
    texts = [segment["text"] for segment in whole["segments"]]
    assert "".join(texts) == whole["text"]
    assert texts == ["".join(w["word"] for w in s["words"]) for s in whole["segments"]]
    return texts


def _ctm_texts(raw):
    tracks = {}
    for name, _, _, _, word, _ in (row.split() for row in raw.splitlines()[1:]):
        tracks[name] = tracks.get(name, "") + word
    return list(tracks.values())


def _column(raw, delimiter):
    return [row["text"] for row in csv.DictReader(io.StringIO(raw), delimiter=delimiter)]


# A file's name: how to write it, and how to read its texts back.
FORMATS = {
    "a.txt": (lambda texts: "".join(f"{t}\n" for t in texts), str.splitlines),
    "text": (
        lambda texts: "".join(f"u{i}\t{' '.join(t)} \n" for i, t in enumerate(texts)),
        lambda raw: ["".join(row.split()[1:]) for row in raw.splitlines()],
    ),
    "a.trn": (
        lambda texts: "".join(f"{t} (u{i})\n" for i, t in enumerate(texts)),
        lambda raw: [row.rpartition(" (")[0] for row in raw.splitlines()],
    ),
    "a.srt": (srt, _cues),
    "a.vtt": (vtt, lambda raw: [text.split("\n")[0] for text in _cues(raw)]),
    "a.ass": (ass, _cues),
    "a.lrc": (lrc, lambda raw: re.sub(r"[<\[].*?[>\]]", "", raw).splitlines()[1::2]),
    "recogs-a.txt": (recogs, _recogs_texts),
    "a.json": (whisper, _whisper_texts),
    "b.json": (lambda texts: whisper(texts, escaped=False), _whisper_texts),
    "a.ctm": (ctm, _ctm_texts),
    "a.jsonl": (jsonl, lambda raw: [json.loads(row)["pred_text"] for row in raw.splitlines()]),
    "a.csv": (lambda texts: table(texts, ",", csv.QUOTE_MINIMAL), lambda raw: _column(raw, ",")),
    "b.csv": (lambda texts: table(texts, ";", csv.QUOTE_ALL), lambda raw: _column(raw, ";")),
    "a.tsv": (lambda texts: table(texts, "\t", csv.QUOTE_MINIMAL), lambda raw: _column(raw, "\t")),
}
