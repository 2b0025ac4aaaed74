"""One writer at a time under an S3 prefix, by conditional writes of a lock object."""

import hashlib
import os
import socket
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError
from filelock import FileLock

from footfall.errors import FootfallError
from footfall.heartbeat import heartbeat

_BEAT_SECONDS = 30
_ABANDONED_SECONDS = 180
_POLL_SECONDS = 1
_TAKEN = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


def code_of(error: ClientError) -> str:
    return str(error.response.get("Error", {}).get("Code"))


class BucketLock:
    def __init__(self, s3: Any, bucket: str, key: str) -> None:
        self._s3 = s3
        self._object = {"Bucket": bucket, "Key": key}
        name = hashlib.sha256(f"{s3.meta.endpoint_url}/{bucket}/{key}".encode()).hexdigest()[:16]
        self._local = Path(tempfile.gettempdir()) / f"footfall-{os.getuid()}-{name}"
        self._renewing = threading.Lock()
        self._holder = self._body = ""

    @contextmanager
    def held(self) -> Iterator[None]:
        # Writers on one machine queue up here. So a lock object from this machine is a dead writer's.
        with FileLock(self._local.with_suffix(".lock")):
            if not self._local.exists():
                self._local.write_text(uuid.uuid4().hex)
            self._holder = f"{socket.gethostname()} {self._local.read_text()}"
            self._body = f"{self._holder} {uuid.uuid4().hex}"
            while not self._take():
                time.sleep(_POLL_SECONDS)
            try:
                with heartbeat(self.renew, _BEAT_SECONDS, FootfallError, BotoCoreError, ClientError):
                    yield
            finally:
                with suppress(FootfallError, BotoCoreError, ClientError):
                    self.renew()
                    self._s3.delete_object(**self._object)

    def renew(self) -> None:
        with self._renewing:
            found = self._read()
            if found is None or found["text"] != self._body or not self._put(IfMatch=found["ETag"]):
                raise FootfallError("This export stalled, and another has taken over its destination.")

    def _take(self) -> bool:
        if (found := self._read()) is None:
            return self._put(IfNoneMatch="*")
        # Both times are the store's, so no machine's clock matters.
        now = parsedate_to_datetime(found["ResponseMetadata"]["HTTPHeaders"]["date"])
        is_abandoned = (now - found["LastModified"]).total_seconds() > _ABANDONED_SECONDS
        return (is_abandoned or found["text"].startswith(self._holder)) and self._put(IfMatch=found["ETag"])

    def _read(self) -> dict[str, Any] | None:
        try:
            found = self._s3.get_object(**self._object)
        except self._s3.exceptions.NoSuchKey:
            return None
        return {**found, "text": found["Body"].read().decode()}

    def _put(self, **condition: str) -> bool:
        try:
            self._s3.put_object(**self._object, Body=self._body.encode(), **condition)
        except ClientError as error:
            if code_of(error) == "NotImplemented" and condition:
                # On a store without conditional writes, two machines that start in the same instant can both win.
                return self._put()
            if code_of(error) not in _TAKEN:
                raise
            return False
        return True
