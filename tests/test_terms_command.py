import subprocess
import sys

import pytest

from asrfix.formats.term_lists import read_terms

NOTES = """\
今天我们讨论一下明年的工作。闻峤岚负责钻探，她说岩芯要编号。
这批岩芯用GeoLog登记，再交给闻峤岚复核，详见 https://wiki.example.org/DrillSheet 。
The samples go to Marta Okonkwo, who keeps them in SQLite. They are heavy.
"""
CHECKED = (
    "今天请覃砚舟介绍情况。\n"
    "覃砚舟说权利要写清楚，\n合同里的权利很重要。\n我们下周再开会，下周见。\n"
)
DRAFT = "今天请秦彦周介绍情况秦彦周说\n权力要写清楚 合同里的权力很重要 我们明天再开会 明天见\n"


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_names_and_jargon_are_listed_and_everyday_words_are_not(cli, written):
    found = set(cli("terms", written("notes.txt", NOTES)).splitlines())
    assert {"闻峤岚", "岩芯", "GeoLog", "SQLite", "Marta Okonkwo"} <= found
    assert not found & {
        "今天",
        "讨论",
        "工作",
        "闻峤",
        "峤岚",
        "The",
        "They",
        "heavy",
        "DrillSheet",
    }


def test_terms_keep_their_script(cli, written):
    assert "聞嶠嵐" in cli("terms", written("a.txt", "聞嶠嵐負責鑽探。請聞嶠嵐覆核。")).split()


def test_recurring_corrections_become_rules_or_terms(cli, written):
    files = written("notes.txt", NOTES), written("checked.txt", CHECKED)
    found = cli("terms", *files, "--hyp", written("draft.txt", DRAFT)).splitlines()
    # 权力 is a word, so no rule may replace it; 明天 for 下周 was no mishearing.
    assert [line for line in found if "->" in line] == ["秦彦周 -> 覃砚舟"]
    assert "权利" in found
    assert "下周" not in found


def test_a_spelling_that_the_proofreader_also_kept_makes_no_rule(cli, written):
    checked = written("checked.txt", CHECKED + "秦彦周是另一个人。\n")
    found = cli("terms", checked, "--hyp", written("draft.txt", DRAFT + "秦彦周是另一个人\n"))
    assert "->" not in found
    assert "覃砚舟" in found.split()


def test_a_list_keeps_its_lines_and_gains_each_term_once(cli, written):
    old = "\ufeff# mine\r\ngeolog\r\n# 岩芯\r\n重庆\tchong2 qing4"
    notes, listed = written("notes.txt", NOTES), written("terms.txt", old)
    cli("terms", notes, "-o", listed)
    first = listed.read_bytes()
    assert first.startswith(f"{old}\r\n".encode())
    texts = {term.text for term in read_terms(listed)}
    assert {"重庆", "闻峤岚"} <= texts
    assert not texts & {"GeoLog", "岩芯"}
    cli("terms", notes, "-o", listed)
    assert listed.read_bytes() == first


def test_refusals_leave_the_list_alone(refused, written):
    notes, table = written("notes.txt", NOTES), written("t.csv", "wrong,right\n盐心,岩芯\n")
    assert "write to a new .txt file" in refused("terms", notes, "-o", table)
    assert table.read_text("utf-8") == "wrong,right\n盐心,岩芯\n"
    assert "one of the inputs" in refused("terms", notes, "-o", notes)
    assert "d.txt: is no draft" in refused("terms", notes, "--hyp", written("d.txt", DRAFT))


def test_it_needs_no_pytorch(written):
    code = (
        "import sys; sys.modules.update(torch=None, onnxruntime=None, jieba=None)\n"
        "from asrfix.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", code, "terms", written("notes.txt", NOTES)]
    assert b"GeoLog" in subprocess.run(command, capture_output=True, check=True).stdout
