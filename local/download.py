"""Download a large file: resume where an earlier try stopped, and check its MD5."""

import argparse
import hashlib
import subprocess
import sys
from pathlib import Path

from asrfix import __version__
from asrfix.cli.main import guarded
from asrfix.errors import AsrfixError

# curl's status when a server will not send part of a file.
_NO_RANGES = 33
# Wikimedia turns away clients that go by their library's name.
_USER_AGENT = f"asrfix/{__version__} (downloads a corpus for a speech recognition recipe) curl"


def curl(url: str, *options: str | Path) -> subprocess.CompletedProcess[bytes]:
    quiet = [] if sys.stderr.isatty() else ["--silent", "--show-error"]
    command = ["curl", "--fail", "--location", "--retry", "3", "--user-agent", _USER_AGENT]
    command += [*quiet, *map(str, options), "--url", url]
    return subprocess.run(command, stdout=subprocess.PIPE)


def _matches(path: Path, md5: str) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "md5").hexdigest() == md5


def download(url: str, md5: str, path: Path) -> None:
    if _matches(path, md5):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # Named by its checksum, so that it is never continued with another file's bytes.
    part = path.with_name(f"{path.name}.{md5[:8]}.part")
    status = curl(url, "--continue-at", "-", "--output", part).returncode
    if status == _NO_RANGES:
        status = curl(url, "--output", part).returncode
    if _matches(part, md5):
        part.replace(path)
    elif status:
        raise AsrfixError(f"{url}: the download failed (curl status {status}); rerun to resume")
    else:
        part.unlink(missing_ok=True)
        raise AsrfixError(f"{url}: the file's MD5 is not {md5}; rerun, or try another mirror")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("md5")
    parser.add_argument("path", type=Path)
    download(**vars(parser.parse_args()))


if __name__ == "__main__":
    raise SystemExit(guarded("download.py", main))
