"""The examples in the README and the docs run, on the shipped model and on files made here.

Each `python` block runs, and `value  # literal` is checked. Of a shell block, the asrfix commands
run; those that train, need audio or serve only have their arguments parsed. A line that holds
`<!-- not run -->`, just above a block, leaves it out. An example's LLM is a stand-in.
"""

import ast
import os
import re
import shlex
import shutil
from contextlib import suppress
from importlib import import_module
from itertools import groupby, pairwise
from pathlib import Path

import pytest
import samples
from llm_server import serving
from test_reference_files import write_pdf

import asrfix
from asrfix.cli.main import main
from asrfix.correct import loading
from asrfix.models.folder import ModelFolder

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(
    r"(?P<skip><!-- not run\b.*-->\s*)?^(?P<indent> *)```(?P<kind>\w*)\n(?P<code>(?s:.*?))^ *```$",
    re.MULTILINE,
)
ADDRESS = re.compile(r"https?://[^\s\"']+")
ONLY_PARSED = {
    *("adapt", "train", "fit", "compare", "import-fairseq"),
    *("prepare-audio", "train-asr", "decode", "serve", "review"),
}
OUTPUTS = {"-o", "--output", "--edits", "--suggestions", "--html", "--decode-dir"}
WRONG, RIGHT = (
    ["这个月的水电废还没有交", "请沈燕秋到前台来"],
    ["这个月的水电费还没有交", "请沈砚秋到前台来"],
)
TERM = "沈砚秋"


def blocks(*kinds):
    for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]):
        text = path.read_text("utf-8")
        for found in BLOCK.finditer(text):
            if found["kind"] in kinds and not found["skip"]:
                code = re.sub(f"(?m)^{found['indent']}", "", found["code"])
                line = text.count("\n", 0, found.start("code"))
                yield pytest.param(code, id=f"{path.relative_to(ROOT).as_posix()}:{line}")


def commands(code):
    """Each asrfix command's arguments, with any text echoed into it. `[--option]` is taken."""
    for line in re.sub(r"\[(--[^]]*)\]", r"\1", code.replace("\\\n", " ")).splitlines():
        if "asrfix" not in line:
            continue
        words = groupby(shlex.split(line, comments=True), {"|", "&&", "||", ">", "<"}.__contains__)
        parts = [list(part) for is_operator, part in words if not is_operator]
        for earlier, part in pairwise([[""], *parts]):
            while re.match(r"\w+=", part[0]) and part[1:]:
                part = part[1:]
            if part[0] in ("asrfix", "asrfix-correct"):
                arguments = part[1:] if part[0] == "asrfix" else ["correct", *part[1:]]
                yield arguments, earlier[-1] if earlier[0] == "echo" else ""


def lines(texts, template="{text}\n"):
    return "".join(template.format(id=f"u{i}", text=text) for i, text in enumerate(texts))


def content(path, option, metric):
    """What a file of this name holds, after this option."""
    is_right = option in ("--ref", "--corrected") or re.match("ref|checked|clean|corr", path.name)
    texts = RIGHT if is_right else WRONG
    if metric:
        answer = {"sighan": "u0, 7, 费\n", "cged": "u0, 7, 7, R\n", "m2": "a cat\n"}[metric]
        gold = "S an cat\nA 0 1|||Det|||a|||REQUIRED|||-NONE-|||0\n"
        return gold if path.suffix == ".m2" else answer
    if option in ("--terms", "--hotwords") or path.stem == "terms":
        return f"{TERM}\n"
    if option == "--profile":
        return "{}"
    if path.suffix == ".json":
        return samples.whisper(texts)
    if path.suffix in (".srt", ".vtt", ".ass", ".lrc", ".ctm", ".jsonl"):
        return getattr(samples, path.suffix[1:])(texts)
    if option in ("diagnose", "--corrected"):
        return lines(texts, "{id}\t{text}\n")
    return lines(texts) if path.suffix else lines(texts, "{id} {text}\n")


def make(path, option="", metric=None, encoding="utf-8"):
    """A sample for a file that an example reads."""
    # Examples for several metrics may name one file.
    if path.exists() and not metric:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if option == "--model":
        path.symlink_to(ModelFolder.open("zh").path)
    elif path.parts[0] in ("data", "exp") and not path.suffix:
        for name in ("hyp", "ref", "text"):
            make(Path(path.resolve(), name))
    elif path.suffix == ".pdf":
        pytest.importorskip("pypdfium2")
        write_pdf(path, RIGHT)
    elif path.suffix == ".docx":
        document = pytest.importorskip("docx").Document()
        document.add_paragraph(lines(RIGHT))
        document.save(path)
    elif path.suffix == ".pptx":
        deck = pytest.importorskip("pptx").Presentation()
        deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = lines(RIGHT)
        deck.save(path)
    else:
        path.write_text(content(path, option, metric), encoding)


def make_inputs(arguments):
    given = dict(pairwise(arguments))
    metric, encoding = given.get("--metric"), given.get("--encoding", "utf-8")
    for option, word in pairwise(arguments):
        is_path = re.search(r"/|\.[a-z]\w*$|^(hyp|ref|corrected)$", word) or option == "--model"
        if is_path and option not in OUTPUTS and word != "zh" and not ADDRESS.match(word):
            make(Path(re.sub(r"\*+", "a", word)), option, metric, encoding)


@pytest.fixture
def llm(tmp_path, monkeypatch, corrector):
    """Work in a new folder, with the model already loaded, and give the stand-in LLM's address."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loading, "_loaded", lambda *_: corrector.model)
    with serving(lambda question: question) as (address, _):
        yield address


@pytest.fixture
def stdin(tmp_path):
    def feed(text):
        (path := tmp_path / ".stdin").write_text(f"{text}\n", "utf-8")
        with path.open("rb") as stream:
            os.dup2(stream.fileno(), 0)

    saved = os.dup(0)
    yield feed
    os.dup2(saved, 0)
    os.close(saved)


SHELL = [block for block in blocks("sh", "bash") if any(commands(block.values[0]))]
PYTHON = list(blocks("python"))


def test_examples_are_found():
    assert len(SHELL) > 10
    assert len(PYTHON) > 3


@pytest.mark.parametrize("code", SHELL)
def test_commands(code, llm, stdin, cli, monkeypatch):
    for arguments, echoed in commands(ADDRESS.sub(llm, code)):
        # English needs another model.
        needs_more = {("--lang", "en"), ("--model", "en"), ("--device", "cuda")}
        if arguments[0] in ONLY_PARSED or needs_more & {*pairwise(arguments)}:
            module, parsed = import_module(f"asrfix.cli.{arguments[0].replace('-', '_')}"), []
            with monkeypatch.context() as patch:
                patch.setattr(module, "run", parsed.append)
                assert main(arguments) == 0
            assert parsed
            continue
        make_inputs(arguments)
        stdin(echoed)
        output = cli(*arguments)
        if echoed == WRONG[0] and len(arguments) == 1:
            assert output == f"{RIGHT[0]}\n"
        for option, name in pairwise(arguments):
            assert option not in OUTPUTS or Path(name).exists()


@pytest.mark.parametrize("code", PYTHON)
def test_python(code, llm, corrector):
    if re.search("[\"']en[\"']", code):
        pytest.skip("English needs another model")
    code = ADDRESS.sub(llm, code)
    for name in re.findall(r"Path\(\"([^\"]+)\"\)", code):
        make(Path(name))
    # What an example takes from the text around it.
    names = {"asrfix": asrfix, "Path": Path, "corrector": corrector, "speech": None}
    names |= {"lines": WRONG, "second_lines": RIGHT, "script_lines": RIGHT}
    names["speech2text"] = lambda speech: [(WRONG[0], list(WRONG[0]), [], None)]
    for statement in ast.parse(code).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), "example", "exec"), names)
            continue
        value = expected = eval(ast.unparse(statement), names)
        with suppress(SyntaxError, ValueError):
            comment = code.splitlines()[statement.end_lineno - 1].partition("  # ")[2]
            expected = ast.literal_eval(comment)
        assert value == expected
