"""The reviews that one run of `asrfix review` has open, and the thread that corrects them."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import get_args

from fastapi import HTTPException, UploadFile

from asrfix.correct.corrector import Corrector
from asrfix.errors import AsrfixError, one_line
from asrfix.files import staged
from asrfix.formats.blocks import Input, Transcript
from asrfix.formats.lines import LARGEST_FILE, open_input
from asrfix.formats.readers import format_of
from asrfix.web.evidence import READERS, Role, file_corrector
from asrfix.web.guard import log_failure
from asrfix.web.review.decisions import Decision, carried_over, edits_of
from asrfix.web.review.document import Document, Progress
from asrfix.web.review.store import Store
from asrfix.web.uploads import by_name, write_upload


class Workspace:
    """`reading` says how to read every file, and names the one that the command was given, if any.

    Attributes:
        given: The id of that file's review. Only it can be replaced, and `also` is about it.
    """

    def __init__(
        self,
        store: Store,
        load: Callable[[], Corrector],
        reading: Input,
        audio: Path | None = None,
        evidence: Mapping[Role, Sequence[Path]] | None = None,
        context: bool | None = None,
        also: Mapping[str, Sequence[Transcript]] | None = None,
    ) -> None:
        self.store, self.audio, self.evidence = store, audio, evidence or {}
        self._load, self._reading, self._context = cache(load), reading, context
        self._open: dict[str, Document] = {}
        self._queue: SimpleQueue[tuple[Document, Progress]] = SimpleQueue()
        self._also, self._lock, self.given = also or {}, Lock(), None
        for role, paths in self.evidence.items():
            for path in paths:
                READERS[role](path)
        if reading.path:
            with open_input(reading.path) as stream:
                self._on_disk = stream.read(LARGEST_FILE + 1)
            self.given = self.add(reading.path.name, self._on_disk)
        Thread(target=self._work, daemon=True).start()

    def add(self, name: str, content: bytes) -> str:
        if len(content) > LARGEST_FILE:
            raise AsrfixError(f"{name}: over {LARGEST_FILE // 10**6} MB; split the file")
        with self._lock:
            folder = self.store.add(name, content, self._reading)
        try:
            self.document(folder.path.name)
        except AsrfixError:
            if not folder.steps():
                self.store.remove(folder)
            raise
        return folder.path.name

    def document(self, review: str) -> Document:
        with self._lock:
            if review not in self._open:
                if not (folder := self.store.folders().get(review)):
                    raise HTTPException(404, "this review is no longer kept; open its file again")
                self._open[review] = Document(folder)
                self.correct(self._open[review])
            return self._open[review]

    def forget(self, review: str) -> None:
        with self._lock:
            if document := self._open.pop(review, None):
                document.progress = Progress()
            if folder := self.store.folders().get(review):
                self.store.remove(folder)

    def attach(self, document: Document, role: Role, upload: UploadFile) -> None:
        """A file that cannot be read is refused, and leaves the review as it was."""
        with TemporaryDirectory() as name, by_name(Path(name)):
            READERS[role](path := write_upload(upload, Path(name)))
            (document.folder.path / role).mkdir(exist_ok=True)
            with staged(document.folder.path / role / path.name) as scratch:
                shutil.copyfile(path, scratch)
        self.correct(document)

    def correct(self, document: Document) -> None:
        document.progress = Progress(version=document.progress.version)
        self._queue.put((document, document.progress))

    def _work(self) -> None:
        # Load while the user picks a file. A failure recurs, and is shown, once there is one.
        if not self.given:
            with suppress(Exception):
                self._load()
        while True:
            document, progress = self._queue.get()
            try:
                if document.progress is progress:
                    self._correct(document, progress)
            except (AsrfixError, OSError) as error:
                progress.error, progress.stage = one_line(error), "failed"
            except Exception as error:
                log_failure(error)
                progress.error, progress.stage = "a bug; the terminal shows where", "failed"

    def _correct(self, document: Document, progress: Progress) -> None:
        files = {
            role: [*self.evidence.get(role, ()), *document.folder.attached(role)]
            for role in get_args(Role)
        }
        also = self._also if document.folder.path.name == self.given else {}
        corrector = file_corrector(self._load(), files, self._context)
        document.correct(replace(corrector, also=also), progress)
        # The first typed term should not wait for this.
        _ = document.sounds

    def audio_of(self, review: str) -> Path | None:
        return self.audio if self.given in (None, review) else None

    def replaceable(self, review: str) -> Path | None:
        # The result of n-best lists is one line for each, and would lose the others.
        is_given = review == self.given and format_of(self._reading) != "nbest"
        return self._reading.path if is_given else None

    def replace(self, review: str, shown: list[Decision], decided: list[Decision]) -> None:
        """Write over the given file, and let a review of the new file start from `decided`."""
        document, path = self.document(review), self.replaceable(review)
        if not path:
            raise HTTPException(403, "only the file on the command line can be replaced")
        content = document.rewritten(shown)
        with self._lock:
            with staged(path) as scratch:
                scratch.write_bytes(content)
                if not path.is_file() or path.read_bytes() != self._on_disk:
                    problem = f"{path.name} has changed since it was opened; download a copy"
                    raise HTTPException(409, problem)
            self._on_disk = content
            folder = self.store.add(path.name, content, self._reading)
        if folder != document.folder:
            edits = edits_of(shown, document.cues)
            folder.remove_step("saved")
            folder.add_step("saved", list(carried_over(decided, edits, Document(folder).cues)))
