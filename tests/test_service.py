import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from threading import Thread

import pytest
import urllib3
from fake_corrector import FakeCorrector, eventually, running

from asrfix.web.app import address_of, create_app, create_server, listen
from asrfix.web.guard import Limits
from asrfix.web.service import MOST_CHARACTERS, service_routes

SRT = "\ufeff1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>沈燕秋</i>交水电废\r\n"


class Client:
    def __init__(self, address):
        self.address, self.port = address, int(address.rpartition(":")[2])
        self._pool = urllib3.PoolManager(maxsize=40, retries=False, timeout=60)

    def get(self, path, **options):
        return self._pool.request("GET", self.address + path, **options)

    def post(self, path="/v1/correct", **options):
        return self._pool.request("POST", self.address + path, **options)

    def texts(self, *lines, **options):
        response = self.post(json={"lines": lines, **options})
        assert response.status == 200, response.data
        return [result["text"] for result in response.json()["results"]]

    def begin(self, body, length=None):
        """Send a request, or part of one, and return the open socket."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        head = "POST /v1/correct HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)
        return connection


@pytest.fixture
def fake():
    return FakeCorrector()


@pytest.fixture
def serve(fake):
    @contextmanager
    def served(corrector=fake, token=None, **limits):
        with listen("127.0.0.1", 0) as listener:
            app = create_app(service_routes(corrector))
            server = create_server(app, listener, token, Limits(**limits))
            (thread := Thread(target=server.run, args=[[listener]])).start()
            yield Client(address_of(listener))
            server.should_exit = True
            thread.join()

    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(served(**options))


def occupy(client, hold, **options):
    connection = client.begin(json.dumps({"lines": ["wait"], **options}).encode())
    eventually(hold.with_suffix(".reached").exists)
    return connection


def status_of(connection):
    with connection:
        return int(connection.recv(1000).split()[1])


def test_lines_and_lists_are_corrected(serve, fake):
    lists = {"nbest": [{"text": "图书管", "score": -1}, {"text": "图书馆", "score": -2}]}
    answer = serve().post(json={"lines": ["😀水电废十四元", lists, {"nbest": ["好"]}, ""]}).json()
    assert fake.calls[0][0][1].scores == [-1, -2]
    expected = fake.correct_many(["😀水电废十四元", "图书管", "好", ""])
    assert answer == {"results": list(map(asdict, expected))}
    assert answer["results"][0]["edits"][0]["start"] == 3


def test_options_apply_to_their_request_only(serve, fake):
    client, line = serve(), "沈燕秋在图书管"
    assert client.texts(line, terms=["沈砚秋"]) == ["沈砚秋在图书馆"]
    assert client.texts(line, min_confidence=0.9, context=True) == [line]
    assert client.texts(line) == ["沈燕秋在图书馆"]
    assert client.texts() == []
    assert [context for _, context, _ in fake.calls[:3]] == [False, True, False]


def test_evidence_reaches_the_corrector(serve, fake):
    client, notes = serve(), "主讲：沈砚秋"
    client.texts("沈燕秋", references=[notes], also=[["沈砚秋"]], drop_hallucinations=True)
    fields = {"references": ("notes.md", f"# {notes}".encode()), "drop_hallucinations": "true"}
    files = {"file": ("a.txt", "沈燕秋".encode()), "also": ("b.txt", "沈砚秋".encode())}
    assert client.post("/v1/correct/file", fields=fields | files).data.decode() == "沈砚秋"
    assert len(fake.calls) == 2
    for *_, evidence in fake.calls:
        assert list(evidence["references"]) == [notes]
        assert evidence["drop_hallucinations"] and len(evidence["also"]) == 1
    assert "without --llm" in client.post(json={"lines": [], "llm": True}).json()["detail"]


def test_waiting_requests_share_a_batch_and_fail_alone(serve, fake, hold, caplog):
    client = serve()
    first = occupy(client, hold)
    bodies = [{"lines": [f"水电废{i}"]} for i in range(5)]
    bodies += [{"lines": ["图书管"], "min_confidence": 0.9}, {"lines": ["crash 密"]}]
    others = [client.begin(json.dumps(body).encode()) for body in bodies]
    client.begin(b'{"lines": ["abandoned"]}').close()
    for _ in range(5):
        assert client.get("/health").json()["status"] == "ok"
    hold.unlink()
    assert list(map(status_of, [first, *others])) == [200] * 7 + [500]
    batches = [texts for texts, *_ in fake.calls]
    assert batches[1] == [*(f"水电废{i}" for i in range(5)), "crash 密"]
    assert ["图书管"] in batches
    assert not any("abandoned" in batch for batch in batches)
    eventually(lambda: "ValueError" in caplog.text)
    assert "密" not in caplog.text


def test_a_document_holds_up_no_line(serve, hold):
    client = serve()
    document = occupy(client, hold, context=True)
    assert client.texts("水电废") == ["水电费"]
    hold.unlink()
    assert status_of(document) == 200


def test_results_are_the_commands(serve, corrector, cli, tmp_path):
    lines = ["天气预抱说明天有大雨", "我门去图书管借书", "这个月的水电废还没交", "hello"] * 4
    (path := tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    client, expected = serve(corrector=corrector), corrector.correct_many(lines)
    with ThreadPoolExecutor(16) as pool:
        answers = pool.map(lambda line: client.post(json={"lines": [line]}).json(), lines)
    assert [answer["results"][0] for answer in answers] == list(map(asdict, expected))
    corrected = client.post("/v1/correct/file", fields={"file": ("a.txt", path.read_bytes())})
    assert path.read_text("utf-8") != corrected.data.decode() == cli("correct", path)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"", "body: Field required"),
        (b'{"lines": [', "JSON"),
        (b'{"lines": ["\xff"]}', "parsing"),
        (b"[" * 100_000, "parsing"),
        (b'{"lines": "a"}', "lines: "),
        (b'{"lines": ["a", 5]}', "lines.1: "),
        (b'{"lines": ["\\ud800"]}', "lines.0"),
        (b'{"lines": [], "\\ud800": 1}', "unicode"),
        (b'{"lines": [{"nbest": []}]}', "lines.0: an n-best list holds"),
        (b'{"lines": [{"nbest": ["a"], "scores": [NaN]}]}', "finite"),
        (b'{"lines": ["a"], "min_confidence": NaN}', "min_confidence"),
        (b'{"lines": ["a"], "terms": "terms.txt"}', "terms: "),
        (b'{"lines": ["a"], "terms": ["a ->"]}', "terms:1: a rule"),
        (b'{"lines": ["a"], "llm": "anything"}', "llm: Input should be a valid boolean"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_request_is_told_why(serve, body, message):
    client = serve()
    response = client.post(body=body, headers={"Content-Type": "application/json"})
    assert response.status in (400, 422)
    assert message in response.json()["detail"]
    assert client.texts("水电废") == ["水电费"]


def test_bodies_have_limits(serve):
    client = serve(body_bytes=2_000_000, body_seconds=2)
    stalled = client.begin(b'{"lines"', 100)
    client.begin(b'{"lines"', 100).close()
    assert status_of(client.begin(b"", 10**10)) == 413
    assert client.post(body=b" " * 8_000_000).status == 413
    assert client.post(body=iter([b" " * 100_000] * 30), chunked=True).status == 413
    assert client.post(json={"lines": ["a" * (MOST_CHARACTERS + 1)]}).status == 413
    assert client.texts("水电废") == ["水电费"]
    assert status_of(stalled) == 408


@pytest.mark.parametrize("limit", [{"requests": 1}, {"held_bytes": 40}])
def test_a_full_queue_says_to_retry(serve, hold, limit):
    client = serve(**limit)
    first = occupy(client, hold)
    response = client.post(json={"lines": ["水电废水电废"]})
    assert (response.status, response.headers["Retry-After"]) == (503, "1")
    assert client.get("/health").status == 200
    hold.unlink()
    assert status_of(first) == 200
    assert client.texts("水电废") == ["水电费"]


def test_host_origin_and_token_are_checked(serve):
    client = serve(token="sésame")
    good = {"Authorization": "Bearer sésame"}

    def status(headers):
        return client.post(json={"lines": []}, headers=headers).status

    assert status(good) == status(good | {"Origin": client.address}) == 200
    assert status({}) == status({"Authorization": "Bearer sesame"}) == 401
    for header in ("Host", "Origin"):
        for value in ("other.example", "http://localhost:1", "[", "null"):
            assert status(good | {header: value}) == 403
    assert client.get("/health").status == 200


def test_another_address_needs_a_token(refused, monkeypatch):
    monkeypatch.delenv("ASRFIX_TOKEN", raising=False)
    assert "ASRFIX_TOKEN" in refused("serve", "--host", "0.0.0.0")


def test_a_taken_port_is_refused(refused):
    with listen("127.0.0.1", 0) as taken:
        assert "in use" in refused("serve", "--port", taken.getsockname()[1])


def test_a_file_changes_only_at_its_edits(serve):
    client = serve()

    def corrected(name, content, **fields):
        return client.post("/v1/correct/file", fields={"file": (name, content), **fields})

    response = corrected("../../讲座.srt", SRT.encode(), terms=("t.txt", "沈砚秋".encode()))
    assert response.data == SRT.replace("废", "费").replace("燕", "砚").encode()
    assert response.headers["Content-Disposition"].endswith("''%E8%AE%B2%E5%BA%A7.srt")
    old = corrected("a", "水电废".encode("gbk"), encoding="gbk", format="text")
    assert old.data == "水电费".encode("gbk")
    assert corrected("a.txt", b"ok\n\xff").json()["detail"].startswith("a.txt:2: ")
    bad_terms = corrected("a.txt", b"ok", terms=("t.txt", b"a ->"))
    assert bad_terms.json()["detail"].startswith("t.txt:1: a rule")
    for fields in ({"format": "espnet"}, {"encoding": "hex"}, {"terms": "terms.txt"}):
        assert corrected("a.txt", b"ok", **fields).status == 422


def test_the_api_is_described_with_nothing_from_the_network(serve):
    client = serve()
    described = client.get("/openapi.json").json()
    assert set(described["paths"]) == {"/health", "/v1/correct", "/v1/correct/file"}
    page = client.get("/docs").data.decode()
    assert "swagger" in page and "https://" not in page


def test_sigterm_waits_for_requests_and_the_log_holds_no_text(hold):
    with running("serve", "--port", 0) as (process, address):
        client = Client(address)
        assert client.post(json={"lines": ["crash 密"]}).status == 500
        waiting = occupy(client, hold)
        process.send_signal(signal.SIGTERM)
        eventually(lambda: _is_closed(client.port))
        hold.unlink()
        assert status_of(waiting) == 200
        assert process.wait(60) == 0
        log = process.stdout.read()
        assert "ValueError" in log and "密" not in log


def _is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0
