import json

import pytest

MARKUP = "</script><b>粗</b>$DATA"
# Reference, baseline and corrected text.
LINES = {
    "li-1": ("今天下雨", "今天下语", "今天下雨"),
    "li-2": ("明天晴", "明天晴", "明天情"),
    "wu-1": (f"好 {MARKUP}", f"号 {MARKUP}", f"号 {MARKUP}"),
    "wu-<i>2": ("see you", "see you", "see you"),
}


@pytest.fixture
def show(cli, tmp_path, browser):
    for i, name in enumerate(("ref", "baseline", "hyp")):
        rows = (f"{key} {texts[i]}\n" for key, texts in LINES.items())
        (tmp_path / name).write_text("".join(rows), "utf-8")

    def open_page(*options):
        files = ["--ref", tmp_path / "ref", "--hyp", tmp_path / "hyp"]
        cli("score", *files, *options, "--normalise", "none", "--html", tmp_path / "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        return lambda selector: [e.text for e in browser.find_elements("css selector", selector)]

    return open_page


def test_lines_are_filtered_and_tables_filled(show, browser, tmp_path):
    keys = ("line", "id", "start", "end", "before", "after", "confidence")
    edits = [(1, "li-1", 3, 4, "语", "雨", 0.92), (2, "li-2", 2, 3, "晴", "情", 0.35)]
    (tmp_path / "edits").write_text(
        "\n".join(json.dumps(dict(zip(keys, e, strict=True))) for e in edits)
    )
    texts = show("--baseline", tmp_path / "baseline", "--edits", tmp_path / "edits")
    assert texts(".id") == list(LINES)
    for name, expected in {
        "Fixed": ["li-1"],
        "Harmed": ["li-2"],
        "Still wrong": ["li-2", "wu-1"],
    }.items():
        browser.find_element("name", name).click()
        assert texts(".id") == expected
    browser.find_element("id", "search").send_keys("WU")
    assert texts(".id") == ["wu-1"]
    assert "95% interval" in texts("#summary")[0]
    assert "晴 情 0 1" in texts("#confusions tr")
    assert "li 2 14.29% 14.29%" in texts("#speakers tr")
    curve = browser.execute_script("return JSON.parse(document.getElementById('data').text).curve")
    assert [curve[0], curve[2], curve[-1]] == [[0, 0, 50], [0.4, 50, 0], [0.99, 0, 0]]
    assert len(texts("#curve circle")) == len(curve)


def test_transcripts_stay_text(show, browser):
    texts = show()
    assert MARKUP in texts("#lines")[0].replace(" ", "")
    assert texts("b, i") == []
    assert texts("#controls button") == ["All (4)", "Wrong (2)"]
    assert not browser.find_element("id", "curve").is_displayed()
    assert texts("time") == []


def test_cues_show_their_times_and_speakers(cli, browser, tmp_path):
    cues = "WEBVTT\n\n00:00.000 --> 00:01.000\n<v 李>好\n\n1:02:03.900 --> 1:02:05.000\n<v 吴>{}\n"
    for name, text in (("ref.vtt", "下雨"), ("hyp.vtt", "下语")):
        (tmp_path / name).write_text(cues.format(text), "utf-8")
    files = ["--ref", tmp_path / "ref.vtt", "--hyp", tmp_path / "hyp.vtt"]
    cli("score", *files, "--html", tmp_path / "page.html")
    browser.get((tmp_path / "page.html").as_uri())
    places = browser.find_elements("css selector", ".when")
    assert [place.text for place in places] == ["00:00 · 1", "1:02:03 · 2"]
    assert "吴 1 50.00%" in browser.find_element("id", "speakers").text
