"""Reviews on disk, in a folder that only the user can read."""

import hashlib
import json
import os
import secrets
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from asrfix.files import staged, text_writer
from asrfix.formats.blocks import Input
from asrfix.web.evidence import Role
from asrfix.web.review.decisions import Decision


@dataclass(frozen=True)
class ReviewFolder:
    """A transcript's copy, the files dropped with it, its latest marks and the user's steps.

    A step is the decisions that one key made, so undoing removes one. Each has its own id, which
    lets a page send it twice, and two pages share a review.
    """

    path: Path

    @property
    def source(self) -> Input:
        name, *how = json.loads((self.path / "input.json").read_bytes())
        return Input(self.path / "transcript" / name, *how)

    @property
    def name(self) -> str:
        return next((self.path / "transcript").iterdir()).name

    def attached(self, role: Role) -> list[Path]:
        return sorted((self.path / role).glob("[!.]*"))

    def read_marks(self) -> list[dict[str, Any]]:
        path = self.path / "marks.json"
        return json.loads(path.read_bytes()) if path.exists() else []

    def write_marks(self, marks: list[dict[str, Any]]) -> None:
        with text_writer(self.path / "marks.json") as stream:
            stream.write(json.dumps(marks))

    def steps(self) -> list[dict[str, Any]]:
        rows = self._query("SELECT id, decisions FROM steps ORDER BY rowid")
        return [{"id": name, "decisions": json.loads(decisions)} for name, decisions in rows]

    def add_step(self, name: str, decisions: Sequence[Decision]) -> None:
        written = json.dumps([decision.model_dump(exclude_none=True) for decision in decisions])
        self._query("INSERT OR IGNORE INTO steps VALUES (?, ?)", name, written)

    def remove_step(self, name: str) -> None:
        self._query("DELETE FROM steps WHERE id = ?", name)

    def _query(self, statement: str, *values: str) -> list[tuple[str, str]]:
        with closing(sqlite3.connect(self.path / "steps.sqlite")) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS steps (id TEXT UNIQUE, decisions TEXT)")
            return database.execute(statement, values).fetchall()


class Store:
    def __init__(self) -> None:
        self.path = Path(os.environ.get("ASRFIX_STATE") or user_state_path("asrfix")) / "reviews"
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        if not (token := self.path / "token").exists():
            with text_writer(token) as stream:
                stream.write(secrets.token_urlsafe(16))
        # Loopback is open to the machine's other users.
        self.token = token.read_text().strip()

    def add(self, name: str, content: bytes, reading: Input) -> ReviewFolder:
        """The same file, read in the same way, finds its earlier review."""
        about = json.dumps([name, reading.format, reading.field, reading.encoding]).encode()
        path = self.path / hashlib.sha256(about + content).hexdigest()[:16]
        if not path.exists():
            with staged(path) as scratch:
                (scratch / "transcript").mkdir(parents=True)
                (scratch / "transcript" / name).write_bytes(content)
                (scratch / "input.json").write_bytes(about)
        return ReviewFolder(path)

    def folders(self) -> dict[str, ReviewFolder]:
        """By id, the latest first."""
        paths = [about.parent for about in self.path.glob("[!.]*/input.json")]
        paths.sort(key=lambda path: -path.stat().st_mtime)
        return {path.name: ReviewFolder(path) for path in paths}

    def remove(self, folder: ReviewFolder) -> None:
        shutil.rmtree(folder.path)
