"""Time `asrfix serve` over loopback, beside the batch command and Python.

Needs $ASRFIX_DATA and an idle Linux machine.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import workloads

import asrfix
from asrfix.scoring.report import markdown_table

ASRFIX = (sys.executable, "-m", "asrfix")
CLIENTS = 32
SINGLE_LINES = 200


@contextmanager
def started(*arguments: str) -> Iterator[tuple[int, str]]:
    """Yield a server's process id and address."""
    command = [*ASRFIX, *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            assert server.stdout
            said = server.stdout.readline().decode()
            yield server.pid, (re.findall(r"http://[^\s;]+", said) or sys.exit(said))[0]
        finally:
            server.terminate()


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def send(connection: HTTPConnection, line: str) -> str:
    body = json.dumps({"lines": [line]}).encode()
    connection.request("POST", "/v1/correct", body, {"Content-Type": "application/json"})
    return str(json.load(connection.getresponse())["results"][0]["text"])


def send_together(host: str, lines: Sequence[str]) -> list[str]:
    results, waiting = [""] * len(lines), enumerate(lines)

    def client(connection: HTTPConnection) -> None:
        for index, line in waiting:
            results[index] = send(connection, line)

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, [HTTPConnection(host) for _ in range(CLIENTS)]))
    return results


def command_output(lines: Sequence[str], threads: str) -> list[str]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "lines.txt")).write_text("\n".join(lines), "utf-8")
        command = [*ASRFIX, "correct", str(path), "--threads", threads]
        return subprocess.run(command, check=True, capture_output=True).stdout.decode().split("\n")


def megabytes(process: int) -> str:
    status = Path(f"/proc/{process}/status").read_text()
    return f"{int(status.partition('VmRSS:')[2].split()[0]) / 1024:.0f}"


def measure(requests: int, threads: str) -> Iterator[list[str]]:
    lines = [pair.hypothesis for pair in workloads.sample(requests)]
    part, corrector = requests // 10, asrfix.load(threads=int(threads))
    # The command's start is left out, as the service's is.
    start_up, start = timed(command_output, lines[:1], threads), time.perf_counter()
    expected = command_output(lines, threads)
    batch_rate = requests / (time.perf_counter() - start - start_up)

    with started("serve", "--threads", threads) as (process, address):
        host = urlsplit(address).netloc
        connection, singles = HTTPConnection(host), lines[:SINGLE_LINES]
        waits = [(timed(send, connection, x), timed(corrector.correct, x)) for x in singles]
        results, memory, start = [], [], time.perf_counter()
        for first in range(0, requests, part):
            results += send_together(host, lines[first : first + part])
            memory.append(megabytes(process))
        rate = requests / (time.perf_counter() - start)

    yield ["Batch command, lines per second", f"{batch_rate:.0f}"]
    yield [f"{CLIENTS} clients, lines per second", f"{rate:.0f} ({rate / batch_rate:.0%})"]
    yield ["Results that differ from the command's", str(sum(map(str.__ne__, results, expected)))]
    yield ["One line in Python, median ms", f"{1000 * median(own for _, own in waits):.1f}"]
    yield ["One client's extra wait, median ms", f"{1000 * median(a - b for a, b in waits):.1f}"]
    yield [f"Memory after each {part:,} requests, MB", " ".join(memory)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--threads", default="1")
    options = parser.parse_args()
    print(markdown_table(("Measure", "Figure"), measure(options.requests, options.threads)))


if __name__ == "__main__":
    main()
