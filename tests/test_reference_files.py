import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix.errors import AsrfixError
from asrfix.formats import references
from asrfix.formats.references import read_reference


def write_pdf(path, lines):
    """One page in a standard Chinese font, which needs no embedding."""
    shown = "".join(f"<{line.encode('utf-16-be').hex()}> Tj T* " for line in lines)
    content = f"BT /F 12 Tf 14 TL 50 700 Td {shown}ET"
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
        "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        f"/Resources<</Font<</F {font}>>>>>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
    ]
    body = "".join(f"{i} 0 obj\n{text}\nendobj\n" for i, text in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n")
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "\ufeff岩芯取样\r\n\r\n用PyTorch\r\n"),
        ("text", "u1 岩芯取样\nu2 用PyTorch\n"),
        (
            "talk.SRT",
            "1\n00:00:01,000 --> 00:00:02,000\n岩<i>芯</i>取样\n\n"
            "2\n00:00:03,000 --> 00:00:04,000\n用PyTorch\n",
        ),
        ("pairs.jsonl", '{"text": "岩芯取样", "pred_text": "盐心"}\n{"text": "用PyTorch"}\n'),
        ("a.md", "\ufeff# 岩**芯**取样\n\n```\nrm x\n```\n\n- [用](http://a.example/b)`PyTorch`\n"),
        ("b.md", "岩芯\n取样\n\n<p align=center>用PyTorch</p>\n"),
        ("c.md", "| 岩芯取样 | 用PyTorch |\n|---|---|\n"),
    ],
)
def test_text_comes_without_its_markup(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_reference(tmp_path / name) == "岩芯取样\n用PyTorch"


def test_word_joins_runs_and_reads_tables(tmp_path):
    document = pytest.importorskip("docx").Document()
    document.add_paragraph("岩").add_run("芯取样").bold = True
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "钻头", "泥浆"
    document.save(tmp_path / "a.docx")
    assert read_reference(tmp_path / "a.docx") == "岩芯取样\n钻头\n泥浆"


def test_slides_give_grouped_shapes_and_notes(tmp_path):
    deck = pytest.importorskip("pptx").Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = "岩芯取样"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "钻头"
    slide.notes_slide.notes_text_frame.text = "泥浆"
    deck.save(tmp_path / "a.pptx")
    assert read_reference(tmp_path / "a.pptx") == "岩芯取样\n钻头\n泥浆"


def test_a_pdf_word_is_whole_across_a_line_end(tmp_path):
    pytest.importorskip("pypdfium2")
    assert read_reference(write_pdf(tmp_path / "a.pdf", ["先做岩", "芯取样"])) == "先做岩芯取样"
    with pytest.raises(AsrfixError, match="holds no text; if it is a scan"):
        read_reference(write_pdf(tmp_path / "scan.pdf", []))


@pytest.mark.parametrize(("suffix", "library"), [(".docx", "docx"), (".pdf", "pypdfium2")])
@given(content=st.binary(max_size=40))
def test_a_damaged_document_is_named(tmp_path_factory, suffix, library, content):
    pytest.importorskip(library)
    (path := tmp_path_factory.getbasetemp() / f"damaged{suffix}").write_bytes(content)
    with pytest.raises(AsrfixError, match=f"damaged{suffix}: damaged"):
        read_reference(path)


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.doc", r"save it as \.docx"), ("a.key", "unknown format"), ("a.txt", "holds no text")],
)
def test_other_files_are_refused(tmp_path, name, message):
    (tmp_path / name).touch()
    with pytest.raises(AsrfixError, match=message):
        read_reference(tmp_path / name)


def test_limits_hold(tmp_path, monkeypatch):
    monkeypatch.setattr(references, "MOST_CHARACTERS", 10)
    monkeypatch.setattr(references, "_LARGEST_XML", 10)
    for name in ("long.txt", "long.md"):
        (tmp_path / name).write_text("岩芯取样\n" * 3, "utf-8")
        with pytest.raises(AsrfixError, match="over 10 characters"):
            read_reference(tmp_path / name)
    with zipfile.ZipFile(tmp_path / "big.docx", "w") as archive:
        archive.writestr("word/document.xml", " " * 11)
    with pytest.raises(AsrfixError, match="too large when unpacked"):
        read_reference(tmp_path / "big.docx")


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(AsrfixError, match=r"\[documents\]"):
        read_reference(tmp_path / "a.pdf")
