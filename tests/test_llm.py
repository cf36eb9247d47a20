import socket
import subprocess
import sys
import time
from threading import Barrier

import pytest
from llm_server import completion, serving

from asrfix.correct.llm import Llm
from asrfix.errors import AsrfixError

pytest.importorskip("openai", reason="needs the llm extra")

LINES = [f"第{n}位客人在大厅里等侯" for n in range(60)]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASRFIX_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


def mended(question):
    return question.replace("侯", "候")


def test_lines_go_in_batches_with_the_key_terms_and_neighbours(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    terms = [*(f"无关{n}" for n in range(200)), "大庭"]
    with serving(mended) as (url, requests):
        rewrite = Llm(url, "m").rewrite(LINES, terms)
    assert list(rewrite.lines) == list(map(mended, LINES))
    assert list(rewrite.counterparts) == list(range(60))
    assert {(r["key"], r["model"]) for r in requests} == {("Bearer made-up", "m")}
    instruction = requests[0]["messages"][0]["content"]
    assert "大庭" in instruction and instruction.count("无关") < 50
    assert LINES[20] in instruction and LINES[30] not in instruction


def test_a_long_line_goes_in_pieces_and_a_blank_one_not_at_all():
    with serving(str) as (url, requests):
        rewrite = Llm(url, "m").rewrite(["", "word " * 1000])
    assert " ".join(rewrite.lines).split() == ["word"] * 1000
    assert max(len(r["messages"][1]["content"]) for r in requests) < 1500


@pytest.mark.parametrize(
    ("bad", "kind"),
    [
        (lambda q: completion(None, refusal="No."), "refused"),
        (lambda q: completion(q, "content_filter"), "refused"),
        (lambda q: 400, "refused"),
        (lambda q: completion(q[:-2], "length"), "cut off"),
        (lambda q: "Sorry, I cannot help with that.", "garbled"),
        (lambda q: q.rpartition("\n")[0], "garbled"),
        (lambda q: "\n".join(f"{n}. A guest is waiting" for n in range(1, 21)), "garbled"),
        (lambda q: {"choices": []}, "garbled"),
        (lambda q: completion(["text"]), "garbled"),
        (lambda q: b"<html>", "garbled"),
        (lambda q: 503, "failed"),
    ],
)
def test_a_bad_reply_costs_its_batch_and_only_that_is_asked_again(bad, kind):
    broken = [True]
    with serving(lambda q: bad(q) if broken and LINES[0] in q else mended(q)) as (url, requests):
        llm = Llm(url, "m")
        assert list(llm.rewrite(LINES).counterparts) == list(range(20, 60))
        assert llm.losses() == f"m gave no help for 1 of 3 batches (1 {kind})"
        broken.clear()
        requests.clear()
        assert list(Llm(url, "m").rewrite(LINES).lines) == list(map(mended, LINES))
        assert len(requests) == 1


def test_thoughts_and_chatter_around_the_lines_are_ignored():
    with serving(lambda q: f"<think>\n1. Hm\n</think>Here:\n```\n{mended(q)}\n```") as (url, _):
        assert list(Llm(url, "m").rewrite(LINES[:2]).lines) == list(map(mended, LINES[:2]))


def test_a_rate_limit_is_waited_out():
    replies = iter([429, 500])
    with serving(lambda q: next(replies, q)) as (url, requests):
        assert len(Llm(url, "m").rewrite(LINES[:2]).lines) == 2
    assert len(requests) == 3


def test_requests_overlap_up_to_the_limit():
    pair, active, counts = Barrier(2, timeout=20), [], []

    def reply(question):
        active.append(question)
        counts.append(len(active))
        if len(counts) > 1:
            pair.wait()
        active.remove(question)
        return question

    with serving(reply) as (url, _):
        Llm(url, "m", concurrency=2).rewrite([f"line {n}" for n in range(140)])
    assert (len(counts), max(counts)) == (7, 2)


@pytest.mark.parametrize("status", [307, 401, 404])
def test_a_wrong_set_up_stops_at_one_request_and_no_redirect_is_followed(status):
    with serving(lambda q: status) as (url, requests), pytest.raises(AsrfixError) as error:
        Llm(url, "m").rewrite(LINES)
    assert url in str(error.value) and str(status) in str(error.value)
    assert [request["path"] for request in requests] == ["/v1/chat/completions"]


def test_text_for_a_local_server_avoids_a_proxy(monkeypatch):
    with serving(str) as (proxy, passed), serving(str) as (url, requests):
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.removesuffix("/v1"))
        Llm(url, "m").rewrite(LINES[:1])
    assert (len(passed), len(requests)) == (0, 1)


def test_a_server_that_is_down_is_named():
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{idle.getsockname()[1]}/v1"
        with pytest.raises(AsrfixError, match=f"{url}: cannot ask m"):
            Llm(url, "m", retries=0).rewrite(LINES)


@pytest.mark.parametrize("url", ["", "my-server/v1", "http://", "http://[bad", "http://host:port"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(AsrfixError, match="no server's address"):
        Llm(url, "m")


@pytest.fixture
def small_model_server(tmp_path):
    """Transformers' own server, with a model that is too small to follow the instruction."""
    from huggingface_hub import try_to_load_from_cache

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    if not isinstance(try_to_load_from_cache(name, "model.safetensors"), str):
        pytest.skip(f"run `hf download {name}` first")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = free.getsockname()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", name]
    command += ["--host", address[0], "--port", str(address[1]), "--device", "cpu"]
    command += ["--dtype", "float32"]
    with (
        open(log := tmp_path / "log", "w") as stream,
        subprocess.Popen(command, stdout=stream, stderr=stream) as server,
    ):
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(address) == 0:
                        break
                time.sleep(0.5)
            else:
                pytest.skip(f"`transformers serve` did not start: {log.read_text()[-200:]}")
            yield f"http://{address[0]}:{address[1]}/v1", name
        finally:
            server.kill()


def test_a_real_server_is_understood(small_model_server):
    llm = Llm(*small_model_server, retries=0, max_tokens=20)
    rewrite = llm.rewrite(["We walked to the station.", "The train was late."])
    print(llm.outcomes, rewrite)
    assert list(llm.outcomes) in (["answered"], ["garbled"], ["cut off"])
    assert len(rewrite.lines) == 2 * llm.outcomes["answered"]
