"""Repairs the collection when some of its stored files are damaged."""

from contextlib import suppress

from filelock import Timeout

from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.errors import DamagedStoreError
from footfall.ledger import builds, files, pool, targets
from footfall.ledger.files import COLLECTION, TASKS
from footfall.ledger.pool import Work
from footfall.storage.damage import Damage, find_damage
from footfall.storage.edit import COLLECTION_LOCK, CollectionEdit, editing
from footfall.workspace import Workspace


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
                        pool.queue(tx, Work.DAY, builds.days(tx, target), target)
    return lost


def replace_first_events(workspace: Workspace) -> None:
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
