"""AISHELL-1's archive layout around a few real clips, and a loopback server for it."""

import io
import tarfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from asrfix.formats.tables import read_table

SPEAKERS = {"S0002": "train", "S0003": "train", "S0724": "dev", "S0764": "test"}
WIKIPEDIA = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><ns>0</ns><revision><text>{{Infobox|name=数学的信息框在这里。}}
[[File:a.png|thumb|这是一张图片的说明。]]
'''數學'''（英語：Mathematics）是研究[[數|數量]]和結構的學科&lt;ref&gt;这是一条参考资料。&lt;/ref&gt;。
== 历史上的发展 ==
-{zh-hans:计算机;zh-hant:電腦}-可以执行程序。
它的长度是{{convert|3|km}}左右。他在1990年出生于北京。
据说HELD_OUT。</text></revision></page>
<page><ns>0</ns><redirect title="数学"/>
<revision><text>这是一个重定向页面。</text></revision></page>
<page><ns>2</ns><revision><text>这是一位用户的页面。</text></revision></page>
</mediawiki>"""


def write_archive(sample, folder):
    """Lay out data_aishell in `folder`. Return its archive, and a transcript of the test set."""
    (root := folder / "data_aishell").joinpath("wav").mkdir(parents=True)
    clips, lines = iter(read_table(sample / "ref").values()), []
    for speaker, split in SPEAKERS.items():
        with tarfile.open(root / f"wav/{speaker}.tar.gz", "w:gz") as archive:
            for number in range(4):
                clip, name = next(clips), f"BAC009{speaker}W{number:04}"
                archive.add(sample / f"{clip.id}.wav", f"{split}/{speaker}/{name}.wav")
                lines.append(f"{name} {' '.join(clip.text)} \n")
    (root / "transcript").mkdir()
    # The first clip has no transcript, as some in the corpus have none.
    (root / "transcript/aishell_transcript_v0.8.txt").write_text("".join(lines[1:]), "utf-8")
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.add(root, root.name)
    return packed.getvalue(), clip.text


@contextmanager
def serve(files):
    """Yield the server's URL, and the ranges that it is asked for. Its first answer breaks off."""
    ranges, breaks = [], [True]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.headers["User-Agent"].startswith("asrfix/"):
                # As Wikimedia does to a client that gives no name of its own.
                self.send_error(403)
                return
            body, start = files[self.path], 0
            if asked := self.headers["Range"]:
                ranges.append(asked)
                start = int(asked.removeprefix("bytes=").removesuffix("-"))
            self.send_response(206 if asked else 200)
            self.send_header("Content-Length", str(len(body) - start))
            if asked:
                self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
            self.end_headers()
            self.wfile.write(body[start : len(body) // 2 if breaks and breaks.pop() else None])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", ranges
        finally:
            server.shutdown()
