"""Commits the bodies of HTTP requests. Those that wait together share one commit."""

import asyncio
import hashlib
import queue
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

from footfall.errors import FootfallError
from footfall.ingest import deliveries
from footfall.ingest.inputs import InputFile, RefusedFileError
from footfall.ingest.load import ingest_inputs
from footfall.ingest.report import IngestReport
from footfall.live.troubles import log
from footfall.workspace import Workspace

_HASH_LENGTH = 64


class ReusedKeyError(FootfallError):
    """An Idempotency-Key came again with another body."""


@dataclass(frozen=True)
class Receipt:
    delivery_id: int
    counts: dict[str, int]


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

    async def submit(self, source: str, body: Path, idempotency_key: str | None) -> Receipt:
        """Returns once the records are committed to the collection."""
        file = await asyncio.to_thread(InputFile.inspect, body, shown_as="(HTTP)")
        # A delivery is known by its digest, so only a request with the same key can be taken for a retry.
        request = hashlib.sha256((idempotency_key or uuid.uuid4().hex).encode()).hexdigest()
        file = replace(file, digest=request + file.digest, is_request=True)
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
                    self._commit(source, self._without_reused_keys(source, submissions))
                except Exception as error:
                    for submission in submissions:
                        if not submission.answer.done():
                            submission.answer.set_exception(error)
            self._on_commit()

    def _without_reused_keys(self, source: str, submissions: list[_Submission]) -> list[_Submission]:
        firsts: dict[str, str] = {}
        with self._workspace.ledger.read() as tx:
            for submission in submissions:
                digest = submission.body.digest
                key = digest[:_HASH_LENGTH]
                stored = deliveries.digest_between(tx, source, key + "0" * _HASH_LENGTH, key + "f" * _HASH_LENGTH)
                if firsts.setdefault(key, stored or digest) != digest:
                    submission.answer.set_exception(ReusedKeyError("This Idempotency-Key was sent with another body."))
        return [submission for submission in submissions if not submission.answer.done()]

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
                delivery = fresh.pop(body.digest)
                submission.answer.set_result(Receipt(delivery.id, IngestReport(delivered=[delivery]).counts))
            else:
                delivery = known[body.digest]
                submission.answer.set_result(Receipt(delivery.id, IngestReport(repeated=[delivery]).counts))
