"""A prefix in S3, or in a store that speaks its protocol, as the home of exports."""

import base64
import hashlib
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from dagster_aws.s3 import S3Resource

from footfall.errors import FootfallError, summary_of
from footfall.lake.bucket_lock import BucketLock, code_of
from footfall.lake.manifest import SUCCESS, Manifest
from footfall.lake.place import Origin, Place, Stored

_MOST_KEYS_IN_A_DELETE = 1000
_TRANSFERS_AT_ONCE = 8


def _add_content_md5(request: Any, **_: object) -> None:
    """boto3 sends a CRC32 in its place, which some stores that speak S3 do not accept for this request."""
    digest = hashlib.md5(request.body, usedforsecurity=False).digest()
    del request.headers["Content-MD5"]
    request.headers["Content-MD5"] = base64.b64encode(digest).decode()


class Bucket(Place):
    """The client retries throttling and server errors with back-off, and splits files too large for one request."""

    def __init__(self, name: str, prefix: str) -> None:
        self.name = name
        self.prefix = f"{prefix}/" if prefix else ""
        self.location = f"s3://{name}/{prefix}".rstrip("/")
        with self._explained():
            self._s3 = S3Resource().get_client()
        self._s3.meta.events.register("before-sign.s3.DeleteObjects", _add_content_md5)
        self._lock = BucketLock(self._s3, name, f"{self.prefix}.lock")

    def folders(self) -> list[str]:
        found = self._paged("list_objects_v2", "CommonPrefixes", "", Delimiter="/")
        return [entry["Prefix"].removeprefix(self.prefix).rstrip("/") for entry in found]

    def exists(self, name: str) -> bool:
        # A listing, unlike a HEAD, tells a missing object from a missing bucket or a refusal.
        return any(entry["Key"] == self.prefix + name for entry in self._paged("list_objects_v2", "Contents", name))

    def read(self, name: str) -> bytes | None:
        with self._explained():
            try:
                return bytes(self._s3.get_object(Bucket=self.name, Key=self.prefix + name)["Body"].read())
            except self._s3.exceptions.NoSuchKey:
                return None

    def download(self, name: str, path: Path) -> None:
        with self._explained():
            self._s3.download_file(self.name, self.prefix + name, str(path))

    def digest(self, name: str) -> str:
        digest = hashlib.sha256()
        with self._explained():
            for chunk in self._s3.get_object(Bucket=self.name, Key=self.prefix + name)["Body"].iter_chunks(1 << 20):
                digest.update(chunk)
        return digest.hexdigest()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._explained(), self._lock.held():
            yield

    def publish(self, manifest: Manifest, origins: Mapping[str, Origin]) -> None:
        """S3 cannot rename, so the folder is changed in place."""
        folder = f"{manifest.export_date}/"
        missing = {path: origin for path, origin in origins.items() if origin != Stored(self, folder + path)}
        self.amend(manifest, missing, owns_all=True)

    def remove(self, export_date: date) -> None:
        self._delete([f"{export_date}/{SUCCESS}"])
        self._delete(self.list(f"{export_date}/"))

    def drop_old_versions(self, export_date: date) -> None:
        folder = f"{export_date}/"
        for upload in self._paged("list_multipart_uploads", "Uploads", folder):
            self._s3.abort_multipart_upload(Bucket=self.name, Key=upload["Key"], UploadId=upload["UploadId"])
        if self._keeps_versions():
            old = [entry for entry in self._paged("list_object_versions", "Versions", folder) if not entry["IsLatest"]]
            self._delete_objects([{"Key": entry["Key"], "VersionId": entry["VersionId"]} for entry in old])

    def _keeps_versions(self) -> bool:
        try:
            return "Status" in self._s3.get_bucket_versioning(Bucket=self.name)
        except ClientError as error:
            if code_of(error) != "NotImplemented":
                raise
            return False

    def _bring(self, origin: Origin, name: str) -> None:
        key = self.prefix + name
        if isinstance(origin, Path):
            self._s3.upload_file(str(origin), self.name, key)
        elif isinstance(origin.place, Bucket):
            self._s3.copy({"Bucket": origin.place.name, "Key": origin.place.prefix + origin.name}, self.name, key)
        else:
            with tempfile.NamedTemporaryFile() as copy:
                origin.place.download(origin.name, Path(copy.name))
                self._s3.upload_file(copy.name, self.name, key)

    def _add(self, origins: Mapping[str, Origin]) -> None:
        with ThreadPoolExecutor(_TRANSFERS_AT_ONCE) as threads:
            for _ in threads.map(self._bring, origins.values(), origins):
                pass

    def _write(self, name: str, content: bytes) -> None:
        self._lock.renew()
        self._s3.put_object(Bucket=self.name, Key=self.prefix + name, Body=content)

    def _delete(self, names: Collection[str]) -> None:
        self._lock.renew()
        self._delete_objects([{"Key": self.prefix + name} for name in names])

    def _delete_objects(self, objects: Sequence[dict[str, str]]) -> None:
        for start in range(0, len(objects), _MOST_KEYS_IN_A_DELETE):
            some = {"Objects": objects[start : start + _MOST_KEYS_IN_A_DELETE], "Quiet": True}
            # The request succeeds even where single keys do not.
            for error in self._s3.delete_objects(Bucket=self.name, Delete=some).get("Errors", ()):
                raise FootfallError(f"s3://{self.name}/{error['Key']} cannot be deleted: {error['Message']}")

    def _paged(self, operation: str, field: str, prefix: str, **more: str) -> list[dict[str, Any]]:
        with self._explained():
            pages = self._s3.get_paginator(operation).paginate(Bucket=self.name, Prefix=self.prefix + prefix, **more)
            return [entry for page in pages for entry in page.get(field, ())]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except NoCredentialsError:
            remedy = "Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            raise FootfallError(f"{self.location}: there are no AWS credentials. {remedy}") from None
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise FootfallError(f"{self.location}: {summary_of(error)}") from None

    def list(self, prefix: str = "") -> dict[str, int]:
        found = self._paged("list_objects_v2", "Contents", f"{prefix.rstrip('/')}/" if prefix else "")
        return {e["Key"].removeprefix(self.prefix): e["Size"] for e in found if not e["Key"].endswith("/")}
