"""Removes what was made from people's rows: reports that could not be built again, replaced files, and messages."""

import os
import shutil
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from itertools import chain

from footfall.days import around
from footfall.dbt.current import current_graph
from footfall.dbt.graph import STAGES, Graph
from footfall.entities import EVENTS
from footfall.errors import FootfallError
from footfall.ledger import builds, files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import DataFile
from footfall.ledger.pool import Work
from footfall.privacy.purge import Purged
from footfall.storage import engine, writer
from footfall.storage.snapshot import Snapshot, by_path, is_partly, select_files
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def queue_days_that_read_people(workspace: Workspace, graph: Graph, purges: Sequence[Purged]) -> set[str]:
    """Queue all days of the models that read their rows, whatever `changed_days` says. Returns their events' days."""
    erased = {source for purged in purges for source, count in purged.counts.items() if count} - {EVENTS.name}
    if readers := graph.with_readers(graph.where(lambda node: erased.intersection(node.sources)), Work.DAY):
        with workspace.ledger.write() as tx:
            for target in targets.tracked(tx):
                pool.queue_days(tx, target, builds.days(tx, target), [node.name for node in readers])
    return {day for purged in purges for day in purged.days}


def drop_what_was_not_rebuilt(
    tx: Transaction, workspace: Workspace, days: set[str], revisions: Collection[int]
) -> bool:
    """It is all stale, so it comes back once it can be built. Returns whether the primary has lost anything."""
    has_lost, near = False, set(map(str, around(map(date.fromisoformat, days))))
    for target in targets.tracked(tx):
        stored, is_previous = Snapshot.take(tx, workspace.store, target), target == tx.get(targets.PREVIOUS)
        # The purge has queued every day that held them, some for only a few models.
        # A day that was waiting already may still be as another time zone cut it.
        queued = pool.items(tx, target, Work.DAY)
        waiting = [item for item in queued if is_previous or item.generation >= min(revisions) or item.key in near]
        built_days, stale = builds.versions(tx, target, of_days=True), dict[str, list[DataFile]]()
        for table, found in stored.tables.items():
            # A model that was left out of the project has no built days, so it loses them all.
            clean = built_days.get(table, {}).keys() - days - {item.key for item in waiting if item.is_for(table)}
            if old := [file for file in found if file.added_in <= max(revisions) and file.part not in clean]:
                stale[table] = old
        if stale:
            views = {n for n, m in stored.models.items() if m.view_sql and (m.built_in or 0) <= max(revisions)}
            readers = _built_from(workspace, stored, {*stale, *views}) - built_days.keys()
            stale |= {table: stored.files(table) for table in readers}
            # This also ends a refresh that has stopped half way, whose staged tables list the target's files.
            refreshes.make_stale(tx, target, readers)
            has_lost |= target == targets.primary(tx) and not stale.keys().isdisjoint(stored.models)
        for table, found in stale.items():
            files.remove(tx, target, found)
            if table in stored.models:
                files.store_model(tx, target, replace(stored.models[table], built_in=None))
        for stage in STAGES if is_previous else ():
            pool.mark_as_sound(tx, target, stage, [item.key for item in pool.items(tx, target, stage)])
    return has_lost


def rewrite_shared_files(worker: Worker) -> None:
    """A file that days share still holds the rows of those that have been replaced."""
    workspace = worker.workspace
    with workspace.ledger.read() as tx:
        snapshots = [Snapshot.take(tx, workspace.store, target) for target in targets.tracked(tx)]
    partly = [
        (stored.area, listed)
        for stored in snapshots
        for listed in filter(is_partly, by_path(chain(*stored.tables.values())).values())
    ]
    with engine.connect(workspace.settings.processing, worker.scratch) as db:

        def write_anew(listed: list[DataFile]) -> list[DataFile]:
            rows = select_files(workspace.store, listed, listed[0].layout)
            with db.cursor() as own:
                return writer.write_scratch(own, worker, listed[0].table, rows, writer.FEW_DICTIONARIES)

        with ThreadPoolExecutor(engine.queries_at_once(workspace.settings.processing)) as threads:
            written = list(threads.map(write_anew, (listed for _, listed in partly)))
    for (area, listed), scratch_files in zip(partly, written, strict=True):
        (new,) = writer.keep(worker, area, scratch_files)
        days = [new._replace(part=old.part, rows=old.rows, shared_rows=new.rows) for old in listed]
        with worker.commit() as tx:
            files.remove(tx, area, listed)
            files.add(tx, area, days)


def _built_from(workspace: Workspace, stored: Snapshot, tables: set[str]) -> set[str]:
    """The stored models that read these. One that was built since the purge has the people from its parent."""
    try:
        graph = current_graph(workspace)
    except FootfallError:
        return set(stored.models)
    return stored.models.keys() & {node.name for node in graph.descendants(graph.where(lambda n: n.name in tables))}


def clear_scratch(worker: Worker) -> None:
    """Files lying loose there are bodies of HTTP requests, which ingest has yet to check against the list."""
    for entry in os.scandir(worker.workspace.scratch):
        if entry.is_dir() and entry.name != worker.id:
            shutil.rmtree(entry.path)
