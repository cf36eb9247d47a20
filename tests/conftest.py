import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import toy
from hypothesis import settings

import asrfix
from asrfix.cli.main import main
from asrfix.cluster.jobs import cores

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# These download or train a model, read evaluation data, or start a browser.
SLOW_FIXTURES = {"corrector", "data", "toy_base", "corpus", "browser", "english"}
SLOW_FILES = {"test_espnet.py", "test_autoregressive.py", "test_cluster.py", "test_training.py"}
# Each worker holds PyTorch and a model or two.
MOST_WORKERS = 4

if "PYTEST_XDIST_WORKER" in os.environ:
    # Workers that each took every core would spend their time waiting for one another.
    share = max(cores() // int(os.environ["PYTEST_XDIST_WORKER_COUNT"]), 1)
    os.environ.setdefault("OMP_NUM_THREADS", str(share))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return min(cores(), MOST_WORKERS)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The longest files start first, so that the workers finish together.
    items.sort(key=lambda item: item.path.name not in SLOW_FILES)
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or item.path.name in SLOW_FILES:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASRFIX_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("ASRFIX_DATA"):
        pytest.skip("set ASRFIX_DATA to the folder of evaluation data")
    return Path(os.environ["ASRFIX_DATA"])


@pytest.fixture(scope="session")
def corrector(private_cache):
    return asrfix.load()


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return toy.write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def toy_base(tmp_path_factory):
    return toy.write_base_model(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory, private_cache, corpus, toy_base):
    """The default architecture, trained on the toy language."""
    folder = tmp_path_factory.mktemp("toy")
    config = toy.write_config(folder / "bert.yaml", corpus, toy.bert_model(toy_base), epochs=12)
    assert main(["train", str(config), "dev.fit_rescorer=true"]) == 0
    return folder / "out/model"


@pytest.fixture(scope="module")
def browser():
    from browser import open_browser

    if not (driver := open_browser()):
        pytest.skip("needs chromium and chromedriver")
    yield driver
    driver.quit()


@pytest.fixture
def hold(tmp_path, monkeypatch):
    """The fake corrector stops at the line "wait" until this file is removed."""
    monkeypatch.setenv("HOLD", str(path := tmp_path / "hold"))
    path.touch()
    yield path
    path.unlink(missing_ok=True)


@pytest.fixture
def cli(capfd):
    """Run a command in this process, and return its standard output."""

    def run(*arguments):
        capfd.readouterr()
        status = main(list(map(str, arguments)))
        output, errors = capfd.readouterr()
        assert status == 0, errors
        return output

    return run


@pytest.fixture
def refused(capfd):
    """Run a command that must fail with one line and no output, and return that line."""

    def run(*arguments):
        capfd.readouterr()
        status = main(list(map(str, arguments)))
        output, errors = capfd.readouterr()
        assert (status, output, errors.count("\n")) == (1, "", 1), errors
        return errors

    return run


@pytest.fixture
def spawn():
    """Start a command in a process of its own, with pipes."""
    started = []

    def start(*arguments, **environment):
        command = [sys.executable, "-m", "asrfix", *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # A shell's background job ignores Ctrl-C, and its children would too.
        hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        started.append(
            subprocess.Popen(command, env=os.environ | environment, preexec_fn=hearing, **pipes)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
