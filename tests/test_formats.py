import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrfix import AsrfixError, Edit
from asrfix.files import text_writer
from asrfix.formats.pairs import Pair, read_pairs
from asrfix.formats.segments import FORMATS, read_segments
from asrfix.formats.splice import splice

awkward = st.text("a1天 \t\r\n\ufeff\u3000\u2028\x0c🎉", max_size=40)


@given(awkward, st.sampled_from(FORMATS))
def test_segments_add_up_to_the_file(tmp_path_factory, content, format_name):
    path = tmp_path_factory.getbasetemp() / "awkward"
    path.write_bytes(content.encode())
    segments = read_segments(path, format_name)
    assert "".join(s.prefix + s.text + s.suffix for s in segments) == content


@given(st.lists(st.tuples(awkward, awkward, awkward), max_size=5))
def test_splicing_changes_only_the_edits(parts):
    text, expected, edits = "", "", []
    for kept, before, after in parts:
        start = len(text + kept)
        edits.append(Edit(start, start + len(before), before, after, 1.0))
        text, expected = text + kept + before, expected + kept + after
    assert splice(text, edits) == expected


def test_an_edit_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        splice("今天", [Edit(0, 1, "明", "昨", 1.0)])


@pytest.mark.parametrize(
    "saved",
    [
        "a1 你好\na2\na3 再 见\n",
        "\ufeffa1 你好\r\na2\r\na3 再 见\r\n",
        "a1\t你好\n\n  \na2\t\n a3   再 见",
        "a1 你好\ra2\ra3\u3000再 见\r",
    ],
)
def test_kaldi_files_as_people_save_them(tmp_path, saved):
    (tmp_path / "text").write_bytes(saved.encode())
    found = [(s.id, s.text) for s in read_segments(tmp_path / "text") if s.id]
    assert found == [("a1", "你好"), ("a2", ""), ("a3", "再 见")]


def test_pairs_are_matched_by_id(tmp_path):
    (tmp_path / "hyp").write_text("b two\na one\n")
    (tmp_path / "ref").write_text("a 1\nb 2\n")
    assert list(read_pairs(tmp_path)) == [Pair("one", "1"), Pair("two", "2")]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("line 你好\n".encode(encoding))
    with pytest.raises(AsrfixError, match=r"a\.txt:1: not UTF-8"):
        list(read_segments(tmp_path / "a.txt"))


@pytest.mark.parametrize(
    ("data", "given", "message"),
    [
        ("a\n明天上午开会\n".encode("gbk"), "utf-8", ":2: .* --encoding gb18030"),
        ("明天上午開會\n".encode("big5"), "utf-8", ":1: .* --encoding big5"),
        ("他在那裏開會\n".encode("cp950"), "big5", ":1: .* --encoding cp950"),
        ("明天请𠮷田先生开会\n".encode("gb18030"), "gbk", ":1: .* --encoding gb18030"),
        ("\ufeff开会\n".encode("utf-16-be"), "utf-8", ":1: .* --encoding utf-16-be"),
        ("开会\n".encode() + b"\xb0\xa1\n", "utf-8", ":2: byte 0xB0 at column 1 "),
        ("明天上午开会".encode()[:-1], "utf-8", ":1: byte 0xE4 at column 6 "),
        ("明天上午".encode("gbk")[:-1] + b"\n", "gbk", ":1: byte 0xCE at column 4 "),
    ],
    ids=range(8),
)
def test_undecodable_text_gets_its_true_cause(tmp_path, data, given, message):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(AsrfixError, match=message):
        list(read_segments(tmp_path / "a.txt", encoding=given))


def test_sentences_are_not_mistaken_for_ids(tmp_path):
    (tmp_path / "notes").write_text("今天下雨\n", encoding="utf-8")
    with pytest.raises(AsrfixError, match=r"notes:1: .* --format text"):
        list(read_segments(tmp_path / "notes"))


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), text_writer(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert (os.listdir(tmp_path), path.read_text()) == (["out"], "old")


def test_writing_keeps_links_and_permissions(tmp_path):
    private, link = tmp_path / "private", tmp_path / "link"
    private.touch(mode=0o600)
    link.symlink_to(private)
    with text_writer(link) as stream:
        stream.write("new")
    assert (link.is_symlink(), private.read_text()) == (True, "new")
    assert stat.S_IMODE(private.stat().st_mode) == 0o600
