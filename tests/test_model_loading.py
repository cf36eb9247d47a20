"""Model folders, the base model's download, and the cache."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
import toy

import asrfix

WRONG, RIGHT = "老师今天打扫防间\n".encode(), "老师今天打扫房间\n".encode()
REVISION = "0123456789" * 4


@pytest.fixture
def model(toy_model, tmp_path, monkeypatch):
    """A copy of the toy model that has not been converted, and whose base is on a hub."""
    monkeypatch.setenv("ASRFIX_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "999999999")
    monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
    folder = shutil.copytree(toy_model, tmp_path / "model")
    config = json.loads((folder / "config.json").read_bytes())
    config["settings"] |= {"base_model": "toy/base", "revision": REVISION}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.fixture
def hub(toy_base):
    """A stand-in for the hub on loopback. It offers Xet and cannot serve it, as mirrors do.

    With `online` off, it hangs up on every request.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append((self.command, self.path.rpartition("/")[2]))
            if not server.online:
                return
            content = (toy_base / server.requests[-1][1]).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("X-Xet-Hash", hashlib.sha256(content).hexdigest())
            self.send_header("X-Xet-Refresh-Route", f"{server.environment['HF_ENDPOINT']}/xet")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content)

        do_GET = do_HEAD

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.online = [], True
    server.environment = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_two_first_uses_share_one_download_and_later_uses_need_none(model, hub, spawn):
    processes = [spawn("correct", "--model", model, **hub.environment) for _ in range(2)]
    outputs, errors = zip(*(process.communicate(WRONG) for process in processes), strict=True)
    assert outputs == (RIGHT, RIGHT), errors
    assert sum(b"Converting" in text for text in errors) == 1
    assert hub.requests.count(("GET", "model.safetensors")) == 1
    assert {name for _, name in hub.requests} == {"config.json", "vocab.txt", "model.safetensors"}

    hub.requests.clear()
    output, errors = spawn("correct", "--model", model, **hub.environment).communicate(WRONG)
    assert (output, errors) == (RIGHT, b"asrfix-correct: 1 of 1 line changed\n")
    assert hub.requests == []


def test_no_network_on_first_use(model, hub, spawn):
    hub.online = False
    process = spawn("correct", "--model", model, **hub.environment)
    output, errors = process.communicate(WRONG)
    assert (process.returncode, output, errors.count(b"\n")) == (1, b"", 1), errors
    assert b"HF_ENDPOINT" in errors
    assert b"--base-model" in errors


def test_a_local_base_model_replaces_the_download(model, toy_base):
    corrector = asrfix.load(model, base_model=toy_base)
    assert corrector.correct(WRONG.decode()).text == RIGHT.decode()


def test_other_users_can_read_the_cache(model, toy_base, tmp_path):
    asrfix.load(model, base_model=toy_base)
    (tmp_path / "plain").touch()
    modes = {path.name: path.stat().st_mode for path in tmp_path.glob("cache/*/*")}
    assert "encoder.weights" in modes
    assert set(modes.values()) == {(tmp_path / "plain").stat().st_mode}


def test_another_base_model_is_refused_and_not_cached(model, tmp_path):
    with pytest.raises(asrfix.AsrfixError, match="give a copy of toy/base"):
        asrfix.load(model, base_model=toy.write_base_model(tmp_path / "other", seed=1))
    assert not [path for path in tmp_path.glob("cache/*") if path.is_dir()]


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "vocabulary.json"])
def test_a_damaged_model_is_refused(model, name):
    (model / name).write_bytes((model / name).read_bytes()[:-9])
    with pytest.raises(asrfix.AsrfixError, match=f"{name}: missing or damaged"):
        asrfix.load(model)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors"])
def test_a_damaged_base_model_is_refused(model, toy_base, tmp_path, name):
    base = shutil.copytree(toy_base, tmp_path / "base")
    (base / name).write_bytes((base / name).read_bytes()[:-9])
    with pytest.raises(asrfix.AsrfixError, match=f"{name}: damaged"):
        asrfix.load(model, base_model=base)


def test_a_damaged_cache_is_named(model, toy_base, tmp_path):
    asrfix.load(model, base_model=toy_base)
    (converted,) = tmp_path.glob("cache/*/encoder.weights")
    converted.write_bytes(converted.read_bytes()[:1000])
    with pytest.raises(asrfix.AsrfixError, match="delete that folder"):
        asrfix.load(model)


def test_a_newer_format_asks_for_an_upgrade(model):
    (model / "config.json").write_text('{"format_version": 99}')
    with pytest.raises(asrfix.AsrfixError, match="upgrade asrfix"):
        asrfix.load(model)


def test_cuda_is_used_or_refused(toy_model):
    if torch.cuda.is_available():
        assert asrfix.load(toy_model, device="cuda").correct(WRONG.decode()).text == RIGHT.decode()
    else:
        with pytest.raises(asrfix.AsrfixError, match="--device cpu"):
            asrfix.load(toy_model, device="cuda")
