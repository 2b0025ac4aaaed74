"""Keeps the workspace small with no operator: merges small files, and deletes what nobody can need any more."""

import fcntl
import os
import shutil
import struct
import sys
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import sqlalchemy as sa
from filelock import Timeout

from footfall.entities import FIRST_EVENTS, OUTBOX
from footfall.ledger.files import COLLECTION, DataFile
from footfall.ledger.schema import files, publications, workers
from footfall.storage import shared_days
from footfall.storage.damage import known_damage
from footfall.storage.edit import COLLECTION_LOCK, editing
from footfall.storage.publish import PUBLISH_LOCK, current_publication
from footfall.storage.snapshot import Snapshot, by_path, select_files
from footfall.storage.worker import reap
from footfall.workspace import Workspace

_FILES_WORTH_MERGING = 8
_LARGE_FILE_ROWS = 2_000_000
_LEFTOVER_SECONDS = 3600
_FLOCK = struct.Struct("hhqqi4x")


def tidy_up(workspace: Workspace) -> None:
    reap(workspace)
    compact(workspace)
    delete_replaced_files(workspace, workspace.settings.processing.grace_seconds)
    _delete_leftovers(workspace)


def compact(workspace: Workspace) -> None:
    """Merge the small files of each part of the collection, or month of small days. It gives way to any ingest."""
    with workspace.ledger.read() as tx:
        damaged = known_damage(tx)
        if not _merges(Snapshot.take(tx, workspace.store), damaged):
            return
    with suppress(Timeout), workspace.lock(COLLECTION_LOCK).acquire(timeout=0), editing(workspace, "upkeep") as edit:
        for group in _merges(edit.before, damaged):
            rows = select_files(edit.store, group, edit.before.layout(group[0].table))
            if group[0].table == FIRST_EVENTS:
                rows = f"select visitor_id, min(occurred_at) as occurred_at from ({rows}) group by visitor_id"
            edit.replace(group, rows)
        with edit.worker.commit() as tx:
            edit.apply(tx)


def _merges(collection: Snapshot, damaged: set[str]) -> list[list[DataFile]]:
    merges = []
    for table, table_files in collection.tables.items():
        by_month = _small_days(table_files) if table in shared_days.TABLES else set()
        groups = defaultdict(list)
        for path, listed in by_path(table_files).items():
            if _rows_in(listed) < _LARGE_FILE_ROWS and table != OUTBOX and path not in damaged:
                part = listed[0].part
                groups[part[:7] if listed[0].shared_rows or part in by_month else part].append(listed)
        for group in groups.values():
            group.sort(key=_rows_in)
            # A file that outweighs all the others stays, or each small addition would copy it again.
            while len(group) > 1 and _outweighs(_rows_in(group[-1]), sum(map(_rows_in, group[:-1]))):
                group.pop()
            if len(group) >= _FILES_WORTH_MERGING:
                merges.append(list(chain(*group)))
    return merges


def _outweighs(rows: int, other_rows: int) -> bool:
    return rows > 4 * other_rows > 0 and rows > shared_days.ROWS_WORTH_A_FILE


def _small_days(listed: Sequence[DataFile]) -> set[str]:
    """The last day is not among them, since it may yet grow."""
    rows: Counter[str] = Counter()
    for file in listed:
        rows[file.part] += file.rows
    return {day for day in sorted(rows)[:-1] if rows[day] < shared_days.ROWS_WORTH_A_FILE}


def _rows_in(listed: Sequence[DataFile]) -> int:
    return listed[0].shared_rows or listed[0].rows


def delete_replaced_files(workspace: Workspace, grace_seconds: float) -> None:
    """A replaced file stays through the grace period, and for as long as a worker or a reader has it in view."""
    with workspace.lock(PUBLISH_LOCK):
        with workspace.ledger.read() as tx:
            expired = tx.db.execute(sa.select(files).where(files.c.removed_at <= tx.now - grace_seconds)).all()
            published = tx.db.execute(sa.select(publications).order_by(publications.c.published_at)).all()
            oldest_worker = tx.db.scalar(sa.select(sa.func.min(workers.c.started_in))) or tx.revision
        current = current_publication(workspace)
        replaced_at = [later.published_at for later in published[1:]] + [tx.now] * bool(published)
        unread = [
            row.path
            for row, moment in zip(published, replaced_at, strict=True)
            if moment <= tx.now - grace_seconds and workspace.publications / row.path != current
            if not _is_open(workspace.publications / row.path)
        ]
        in_view = sorted(row.revision for row in published if row.path not in unread)
        doomed = [row for row in expired if row.removed_in <= oldest_worker and not _is_seen(row, in_view)]
        if unread or doomed:
            _delete(workspace, unread, doomed)


def delete_all_but_live_files(workspace: Workspace) -> None:
    """With no grace for readers, and so only for a caller that has the workspace to itself."""
    with workspace.lock(PUBLISH_LOCK):
        with workspace.ledger.read() as tx:
            replaced = tx.db.execute(sa.select(files).where(files.c.removed_in.is_not(None))).all()
            live = set(tx.db.scalars(sa.select(files.c.path).where(files.c.removed_in.is_(None))))
            published = set(tx.db.scalars(sa.select(publications.c.path)))
        _delete(workspace, sorted(published - {workspace.reporting.resolve().name}), replaced)
        for path in workspace.store.glob("*/*/*"):
            if path.relative_to(workspace.store).as_posix() not in live:
                path.unlink()


def _is_seen(file: sa.Row[tuple[object, ...]], revisions: Sequence[int]) -> bool:
    """Whether a publication of one of these revisions can list the file. Only targets are published."""
    first = bisect_left(revisions, file.added_in)
    return file.area != COLLECTION and first < len(revisions) and revisions[first] < file.removed_in


def _delete(workspace: Workspace, unread: Sequence[str], doomed: Sequence[sa.Row[tuple[object, ...]]]) -> None:
    """The files go inside the transaction: after a crash their rows are still there, and the next pass tries again."""
    with workspace.ledger.write() as tx:
        for name in unread:
            for path in workspace.publications.glob(f"{name}*"):
                path.unlink()
            tx.db.execute(sa.delete(publications).where(publications.c.path == name))
        if doomed:
            tx.db.execute(
                sa.delete(files).where(files.c.id == sa.bindparam("old")), [{"old": row.id} for row in doomed]
            )
        for path in {row.path for row in doomed}:
            # A carried day or a pinned view shares its files with another area.
            if tx.db.scalar(sa.select(files.c.id).where(files.c.path == path).limit(1)) is None:
                (workspace.store / path).unlink(missing_ok=True)


def _is_open(path: Path) -> bool:
    """DuckDB holds a shared lock on a file while a reader has it open. Off Linux, the grace period must do."""
    if sys.platform != "linux":
        return False
    try:
        with path.open("rb") as file:
            # Asks who holds a lock without taking one, which would turn away a reader that is just arriving.
            answer = fcntl.fcntl(file, fcntl.F_OFD_GETLK, _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0))
    except FileNotFoundError:
        return False
    return bool(_FLOCK.unpack(answer)[0] != fcntl.F_UNLCK)


def _delete_leftovers(workspace: Workspace) -> None:
    """Scratch folders of processes that died before the ledger knew of them."""
    with workspace.ledger.read() as tx:
        living = set(tx.db.scalars(sa.select(workers.c.id)))
    for entry in os.scandir(workspace.scratch):
        with suppress(FileNotFoundError):
            if entry.name not in living and entry.stat().st_mtime < time.time() - _LEFTOVER_SECONDS:
                shutil.rmtree(entry.path, ignore_errors=True)
