"""Commits the bodies of HTTP requests. Those that wait together share one commit."""

import asyncio
import queue
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

from footfall.ingest.inputs import InputFile, RefusedFileError
from footfall.ingest.load import ingest_inputs
from footfall.ledger.deliveries import Delivery
from footfall.live.troubles import log
from footfall.workspace import Workspace


@dataclass(frozen=True)
class Receipt:
    delivery_id: int
    loaded: int
    already_known: int
    rejected: int

    @classmethod
    def of(cls, delivery: Delivery, is_repeat: bool) -> "Receipt":
        loaded = 0 if is_repeat else delivery.loaded
        return cls(delivery.id, loaded, delivery.loaded + delivery.known - loaded, delivery.rejected)


@dataclass(frozen=True)
class _Submission:
    source: str
    body: InputFile
    answer: Future[Receipt] = field(default_factory=Future)


class Intake:
    def __init__(self, workspace: Workspace, on_commit: Callable[[], None]) -> None:
        self._workspace = workspace
        self._on_commit = on_commit
        self._waiting: queue.SimpleQueue[_Submission] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="intake", daemon=True).start()

    async def submit(self, source: str, body: Path) -> Receipt:
        """Returns once the records are committed to the collection."""
        file = await asyncio.to_thread(InputFile.inspect, body, shown_as="(HTTP)")
        if self._workspace.settings.source(source).format == "cdp_stream":
            # Its events carry neither id nor time, so the same body again is the same page viewed again.
            file = replace(file, digest=f"{file.digest}-{uuid.uuid4().hex}")
        submission = _Submission(source, file)
        submission.answer.set_running_or_notify_cancel()
        self._waiting.put(submission)
        return await asyncio.wrap_future(submission.answer)

    def _serve(self) -> None:
        while True:
            by_source = defaultdict(list)
            for submission in [self._waiting.get(), *(self._waiting.get() for _ in range(self._waiting.qsize()))]:
                by_source[submission.source].append(submission)
            for source, submissions in by_source.items():
                try:
                    self._commit(source, submissions)
                except Exception as error:
                    for submission in submissions:
                        submission.answer.set_exception(error)
            self._on_commit()

    def _commit(self, source: str, submissions: list[_Submission]) -> None:
        report = ingest_inputs(self._workspace, source, [submission.body for submission in submissions])
        for note in report.notes:
            log.warning("%s", note)
        fresh = {delivery.digest: delivery for delivery in report.delivered}
        known = {delivery.digest: delivery for delivery in report.repeated}
        for submission in submissions:
            body = submission.body
            if body.path in report.refused:
                submission.answer.set_exception(RefusedFileError(f"The body {report.refused[body.path]}"))
            elif body.digest in fresh:
                submission.answer.set_result(Receipt.of(fresh.pop(body.digest), is_repeat=False))
            else:
                submission.answer.set_result(Receipt.of(known[body.digest], is_repeat=True))
