"""Folders and buckets as the homes of exports, with made-up files so that no model has to run."""

import base64
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from moto.s3.models import s3_backends

from footfall.errors import FootfallError
from footfall.lake import bucket_lock
from footfall.lake.consumers import faults_of
from footfall.lake.manifest import ExportedFile, Manifest
from footfall.lake.places import open_place

DAY = date(2024, 1, 2)


@pytest.fixture(params=["folder", "bucket"])
def location(request, tmp_path):
    return str(tmp_path / "a [lake]") if request.param == "folder" else request.getfixturevalue("bucket").url


def publish(location, tmp_path, *contents):
    place, files, origins = open_place(location), [], {}
    for content in contents:
        digest = hashlib.sha256(content.encode()).hexdigest()
        name = f"guests/part-{digest[:12]}.parquet"
        (path := tmp_path / digest).write_text(content)
        files.append(ExportedFile(path=name, entity="guests", day=None, rows=1, bytes=len(content), sha256=digest))
        origins[name] = path
    nothing = {"rebuilt_days": [], "carried_days": [], "dead_letters": 0, "lines_without_rate": 0, "day_signatures": {}}
    manifest = Manifest(
        export_date=DAY, cutoff=datetime.now(UTC), timezone="UTC", rows={"guests": len(files)}, files=files, **nothing
    )
    with place.writing():
        place.publish(manifest, origins)
    return place


def test_exports_of_one_date_at_once_leave_one_whole_and_no_leftovers(location, tmp_path):
    with ThreadPoolExecutor(3) as threads:
        place, *_ = threads.map(lambda n: publish(location, tmp_path, *(f"{n} {k}" for k in range(n))), [2, 3, 4])
    assert faults_of(place, DAY) == []
    publish(location, tmp_path, "only")
    assert len(place.list(str(DAY))) == 3


def test_wait_verify_and_copy_need_no_workspace(shop, location, tmp_path):
    assert "did not appear" in shop("export", "wait", location, "--date", DAY, "--timeout", 0, code=1).err
    threading.Timer(0.3, publish, [location, tmp_path, "one", "two"]).start()
    assert shop("export", "wait", f"{location}/{DAY}").out == f"{location}/{DAY}\n"
    shop("export", "copy", location, f"{location}-twin")
    shop("export", "copy", f"{location}-twin", tmp_path / "copy")
    assert "2 files" in shop("export", "verify", tmp_path / "copy" / str(DAY)).out

    changed, gone = sorted((tmp_path / "copy").rglob("*.parquet"))
    changed.write_text("six")
    gone.rename(gone.with_name("stray"))
    errors = shop("export", "verify", tmp_path / "copy", code=1).err
    assert [fault in errors for fault in ("is not the file", "is missing", "stray is not in")] == [True] * 3
    assert "was not copied" in shop("export", "copy", tmp_path / "copy", location, code=1).err
    assert not shop.root.exists()


def test_a_crash_in_a_folder_leaves_the_last_export_whole(tmp_path):
    place = publish(str(tmp_path / "lake"), tmp_path, "one")
    manifest = place.manifest(DAY)
    (tmp_path / "first").write_text("1")
    with pytest.raises(FileNotFoundError), place.writing():
        place.publish(manifest, {"guests/a": tmp_path / "first", "guests/b": tmp_path / "never written"})
    assert faults_of(place, DAY) == []


def test_more_than_a_thousand_objects_are_listed_and_deleted(bucket, tmp_path):
    (backend,) = (each for account in s3_backends.values() for each in account.values() if bucket.name in each.buckets)
    for number in range(1100):
        backend.put_object(bucket.name, f"some/prefix/{DAY}/events/{number}", b"old")
    assert len(open_place(bucket.url).list(str(DAY))) == 1100
    publish(bucket.url, tmp_path, "one")
    assert len(bucket.names()) == 3
    assert sum(body.count(b"<Key>") for body, _ in bucket.deletions) > 1100
    for body, content_md5 in bucket.deletions:
        assert content_md5 == base64.b64encode(hashlib.md5(body).digest()).decode()


def test_another_machines_lock_is_waited_for_until_it_is_abandoned(bucket, tmp_path, monkeypatch):
    def take_lock():
        bucket.client.put_object(Bucket=bucket.name, Key="some/prefix/.lock", Body=b"elsewhere")

    take_lock()
    with ThreadPoolExecutor(1) as threads:
        waiting = threads.submit(publish, bucket.url, tmp_path, "one")
        with pytest.raises(TimeoutError):
            waiting.result(timeout=1.5)
        monkeypatch.setattr(bucket_lock, "_ABANDONED_SECONDS", -1)
        place = waiting.result()
    with place.writing():
        take_lock()
        with pytest.raises(FootfallError, match="taken over"):
            place.publish(place.manifest(DAY), {})
    assert faults_of(place, DAY) == []


def test_a_missing_bucket_and_an_unknown_scheme_are_named(shop, bucket):
    assert "NoSuchBucket" in shop("export", "verify", "s3://no-such-bucket/x", code=1).err
    assert "neither a folder" in shop("export", "verify", "gs://bucket/x", code=2).err
