"""Recovers from damage to the store: all that was built from the collection can be built again."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from footfall.dbt.scope import Scope
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.errors import DamagedStoreError
from footfall.ledger import builds, files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import COLLECTION, TASKS
from footfall.ledger.pool import Work
from footfall.storage.damage import Damage, find_damage
from footfall.storage.edit import COLLECTION_LOCK, CollectionEdit, editing
from footfall.storage.snapshot import PINNED
from footfall.workspace import Workspace

_last_looks: dict[Path, float] = {}


def mend(workspace: Workspace, rest_seconds: float = 0) -> None:
    """Queue the work that replaces damaged reports. Their files stay listed until then, so no total is short.

    It does nothing if this process has looked within `rest_seconds`.
    """
    if time.monotonic() < _last_looks.get(workspace.store, float("-inf")) + rest_seconds:
        return
    _last_looks[workspace.store] = time.monotonic()
    damage = [each for each in find_damage(workspace) if not each.is_collected]
    if any(COLLECTION in each.tables for each in damage):
        _replace_first_events(workspace)
    if reports := [each for each in damage if each.tables.keys() - {COLLECTION, TASKS}]:
        with workspace.ledger.write() as tx:
            for target in targets.tracked(tx):
                _queue_for(tx, target, reports)


def drop_damaged_input(workspace: Workspace) -> list[Damage]:
    """For want of a backup, go on without the damaged files that cannot be built again. Returns those."""
    with workspace.lock(COLLECTION_LOCK):
        lost = [each for each in find_damage(workspace) if each.is_collected or TASKS in each.tables]
        paths, tables = {each.file.path for each in lost}, {each.tables.get(COLLECTION) for each in lost}
        with editing(workspace, "verify") as edit:
            edit.drop(file for found in edit.before.tables.values() for file in found if file.path in paths)
            if EVENTS.name in tables:
                _find_first_events(edit)
            with edit.worker.commit() as tx:
                edit.apply(tx)
                files.remove(tx, TASKS, [each.file for each in lost])
                for table in filter(None, tables):
                    builds.note_change(tx, table)
                for target in targets.tracked(tx):
                    readers = tx.get(builds.fingerprint_key(target, Work.DAY), {}).get("readers", ())
                    if tables & {EVENTS.name, *(reader["source"] for reader in readers)}:
                        pool.queue(tx, Work.DAY, Scope.take(tx, workspace, target).all_days(), target)
    return lost


def _replace_first_events(workspace: Workspace) -> None:
    """It gives way to an ingest that is running, and waits for damaged events to be restored."""
    lock = workspace.lock(COLLECTION_LOCK)
    with suppress(Timeout, DamagedStoreError), lock.acquire(timeout=0), editing(workspace, "mend") as edit:
        _find_first_events(edit)
        with edit.worker.commit() as tx:
            edit.apply(tx)


def _find_first_events(edit: CollectionEdit) -> None:
    query = f"select visitor_id, min(occurred_at) as occurred_at from ({edit.select(EVENTS.name)}) group by visitor_id"
    edit.drop(edit.files(FIRST_EVENTS))
    edit.append(FIRST_EVENTS, query)


def _queue_for(tx: Transaction, target: str, damage: Sequence[Damage]) -> None:
    damaged = [each.file._replace(table=each.tables[target]) for each in damage if target in each.tables]
    days = {file.part for file in damaged if len(file.part) == builds.DAY_LENGTH and not file.table.startswith(PINNED)}
    # Queueing a day again would end a back-off, and undo the check-in of a build that is under way.
    waiting = {item.key for item in pool.items(tx, target, Work.DAY) if item.is_waiting and not item.details}
    pool.queue(tx, Work.DAY, days - waiting, target)
    whole = {file.table for file in damaged if file.part not in days or file.table.startswith(PINNED)}
    if any(table.startswith(PINNED) for table in whole):
        whole.update(name for name, model in files.stored_models(tx, target).items() if model.view_sql)
    builds.forget(tx, target, whole)
    if any(refreshes.staging_area(target) in each.tables for each in damage):
        refreshes.end(tx, target)
    if target not in targets.attached(tx):
        # Nobody reads it, and nothing is built for it before a switch back.
        files.remove(tx, target, damaged)
