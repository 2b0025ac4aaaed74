"""Removes what was made from people's rows: reports that could not be built again, replaced files, and messages."""

import os
import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace

from footfall.dbt.graph import STAGES, Graph
from footfall.ledger import builds, files, pool, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import DataFile
from footfall.ledger.pool import Work
from footfall.privacy.purge import Purged
from footfall.storage.snapshot import PINNED, Snapshot
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def queue_days_that_read_people(workspace: Workspace, graph: Graph, purges: Sequence[Purged]) -> set[str]:
    """Returns the days that may hold them: any, if a user's model by day reads contacts or sales."""
    days = {day for purged in purges for day in purged.days}
    read = {source for node in graph.ancestors(graph.stored_by(Work.DAY)) for source in node.sources}
    if any(purged.counts.get(source) for purged in purges for source in read - {"events"}):
        with workspace.ledger.write() as tx:
            days |= {day for target in targets.tracked(tx) for day in builds.days(tx, target)}
            pool.queue(tx, Work.DAY, days)
    return days


def drop_what_was_not_rebuilt(
    tx: Transaction, workspace: Workspace, days: set[str], revisions: Collection[int]
) -> bool:
    """It is all queued, so it comes back once it can be built. Returns whether the primary has lost anything."""
    has_lost, first_revision, last_revision = False, min(revisions), max(revisions)
    for target in targets.tracked(tx):
        stored, is_previous = Snapshot.take(tx, workspace.store, target), target == tx.get(targets.PREVIOUS)
        # The purge has queued every day that held them, some for only a few models.
        waiting = [
            item for item in pool.items(tx, target, Work.DAY) if is_previous or item.generation >= first_revision
        ]
        for table, found in stored.tables.items():
            due = days | {item.key for item in waiting if not item.details or table in item.details["only"]}
            old = [file for file in found if file.added_in <= last_revision]
            stale = [file for file in old if not _is_of_a_day(file) or file.part in due]
            files.remove(tx, target, stale)
            if stale and table in stored.models:
                files.store_model(tx, target, replace(stored.models[table], built_in=None))
                has_lost |= target == targets.primary(tx)
        for stage in STAGES if is_previous else ():
            pool.mark_as_sound(tx, target, stage, [item.key for item in pool.items(tx, target, stage)])
    return has_lost


def clear_scratch(worker: Worker) -> None:
    """Files lying loose there are bodies of HTTP requests, which ingest has yet to check against the list."""
    for entry in os.scandir(worker.workspace.scratch):
        if entry.is_dir() and entry.name != worker.id:
            shutil.rmtree(entry.path)


def _is_of_a_day(file: DataFile) -> bool:
    return len(file.part) == len("2000-01-01") and not file.table.startswith(PINNED)
