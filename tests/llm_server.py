"""An OpenAI-compatible server on loopback, whose replies a test chooses."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def completion(text, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    return {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


@contextmanager
def serving(reply):
    """Yield the URL and the requests. `reply` turns a question into text, a body or a status."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(asked | {"key": self.headers["Authorization"], "path": self.path})
            answer = reply(asked["messages"][-1]["content"])
            status, body = (answer, {}) if isinstance(answer, int) else (200, answer)
            body = completion(body) if isinstance(body, str) else body
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
