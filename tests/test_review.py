"""The server's side of the review page."""

import signal
from importlib.resources import files
from itertools import pairwise
from typing import get_args

import pytest
import urllib3
from fake_corrector import running
from hypothesis import given
from hypothesis import strategies as st

from asrfix.errors import AsrfixError
from asrfix.formats.blocks import HIDDEN, Input
from asrfix.formats.splice import Edit, Reason, splice
from asrfix.web.review.decisions import Decision
from asrfix.web.review.document import Document
from asrfix.web.review.retyping import retyped, visible
from asrfix.web.review.sound_alikes import SoundIndex
from asrfix.web.review.store import Store

CUE = "1\r\n00:00:01,000 --> 00:00:02,000\r\n"
texts = st.text("水电废费ab <>😀", max_size=10)


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("ASRFIX_STATE", str(tmp_path / "state"))


def document(name, text):
    return Document(Store().add(name, text.encode(), Input(None)))


def shown(text, decisions):
    edits = [Edit(d.start, d.end, text[d.start : d.end], d.text, 1) for d in decisions]
    return visible(splice(text, edits))


@given(st.text(f"水电废ab <>😀\n{HIDDEN}", max_size=12), texts, st.data())
def test_retyping_gives_what_was_typed(text, typed, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=4)))
    spans = [(a, data.draw(st.sampled_from([a, b]))) for a, b in list(pairwise(cuts))[::2]]
    marks = [Decision(cue=0, start=a, end=b, before="", text=data.draw(texts)) for a, b in spans]
    assert retyped(text, marks, shown(text, marks)) == []
    runs = [
        Decision(cue=0, start=run.start, end=run.end, before="", text=run.typed)
        for run, _ in retyped(text, marks, typed)
    ]

    def is_kept(mark):
        return not any(
            mark.place == run.place or (mark.start < run.end and run.start < mark.end)
            for run in runs
        )

    assert shown(text, sorted([*runs, *filter(is_kept, marks)], key=lambda d: d.place)) == typed


@pytest.mark.parametrize(
    ("written", "typed", "saved"),
    [
        ("<i>水电</i>废和<b>图书管</b>", "水电费和图书馆", "<i>水电</i>费和<b>图书馆</b>"),
        ("one to\r\nthree", "one two\nand three", "one two\r\nand three"),
        ("上\r\n下", "\n下", "下"),
    ],
)
def test_retyping_keeps_markup_and_line_ends(written, typed, saved):
    subtitles = document("a.srt", f"{CUE}{written}\r\n")
    assert subtitles.rewritten(subtitles.retype(0, [], typed, [])).decode() == f"{CUE}{saved}\r\n"


def test_decisions_that_would_spoil_the_file_are_refused():
    lines = document("a.txt", "水电废\n")
    with pytest.raises(AsrfixError, match="format"):
        lines.retype(0, [], "水电\n废", [])
    fitting = Decision(cue=0, start=2, end=3, before="废", text="费")
    for wrong in ({"cue": 1}, {"before": "电"}, {"end": 9}):
        with pytest.raises(AsrfixError, match="does not fit"):
            lines.rewritten([fitting.model_copy(update=wrong)])
    with pytest.raises(AsrfixError, match="does not fit"):
        lines.rewritten([fitting, fitting])


@pytest.mark.parametrize(
    ("lines", "typed", "phrases", "term", "alikes"),
    [
        (["请沈燕秋到前台", "沈 艳 秋 说"], "请沈砚秋到前台", [], "沈砚秋", ["沈砚秋", "沈 砚 秋"]),
        (["欢迎顾知恒老师"], "欢迎顾知珩老师", ["顾知珩"], "顾知珩", ["顾知珩"]),
        (["there car", "over there"], "their car", [], None, []),
        (["他说好", "他说不好"], "她说好", [], None, []),
        (["use cube control", "the cube control"], "use kubecontrol", [], "kubecontrol", None),
    ],
)
def test_terms_are_learnt(lines, typed, phrases, term, alikes):
    text = document("a.txt", "\n".join(lines))
    assert {decision.term for decision in text.retype(0, [], typed, phrases)} == {term}
    found = [mark["alternatives"][0]["text"] for mark in text.sound_alikes(filter(None, [term]))]
    assert found == ([term] * 2 if alikes is None else alikes)


def test_sound_alikes_cross_scripts_and_accents_but_not_punctuation():
    places = SoundIndex(["請瀋艷秋來", "沈，燕秋", "深秋", "盛燕秋"]).find("沈砚秋")
    assert places == [(0, 1, 4), (3, 0, 3)]
    assert SoundIndex(["四十", "实施"]).find("事实") == [(1, 0, 2)]


def test_the_page_can_word_every_reason():
    strings = (files("asrfix.web") / "static/strings.js").read_text("utf-8")
    assert [reason for reason in get_args(Reason) if f"  {reason}: [" not in strings] == []


def test_only_the_given_files_are_served_and_only_with_the_token(tmp_path):
    (path := tmp_path / "a.txt").write_text("水电废", "utf-8")
    (audio := tmp_path / "a.wav").write_bytes(b"0123456789")
    with running("review", path, "--audio", audio, "--no-browser", "--port", 0) as (server, url):
        base, query = url.split("?")
        review = query.rpartition("=")[2]

        def ask(route, method="GET", **options):
            return urllib3.request(method, f"{base}{route}?{query}", retries=False, **options)

        assert urllib3.request("GET", f"{base}v1/reviews/{review}").status == 401
        assert ask(f"v1/reviews/{review}/audio", headers={"Range": "bytes=2-4"}).data == b"234"
        for route in ("static/..%2Fapp.py", "v1/reviews/token", "v1/reviews/%2E%2E/steps"):
            assert ask(route).status == 404
        dropped = ask("v1/reviews", "POST", fields={"file": ("../b.txt", b"text")}).json()
        assert ask(f"v1/reviews/{dropped}/audio").status == 404
        nothing = {"shown": [], "decided": []}
        assert ask(f"v1/reviews/{dropped}/replacement", "POST", json=nothing).status == 403
        assert ask(f"v1/reviews/{dropped}", "DELETE").status == 200
        assert list(Store().folders()) == [review]
        assert Store().path.stat().st_mode & 0o077 == 0
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0


def test_bad_files_are_refused_before_the_page_opens(refused, tmp_path):
    (empty := tmp_path / "empty.txt").write_text("\n")
    assert "holds no text" in refused("review", empty)
    assert "missing.srt" in refused("review", tmp_path / "missing.srt")
    assert "missing.wav" in refused("review", "--audio", tmp_path / "missing.wav")
    assert "goes with a FILE" in refused("review", "--also", empty)
    assert not Store().folders()
