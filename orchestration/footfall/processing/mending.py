"""Recovers from damage to the store: all that was built from the collection can be built again."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from footfall.dbt.graph import BY_DAY, PINNED_VIEW, STAGES, Graph
from footfall.dbt.project import current_graph
from footfall.dbt.scope import Scope
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.errors import DamagedStoreError
from footfall.ledger import files, pool, rounds, targets
from footfall.ledger.database import Transaction
from footfall.ledger.files import COLLECTION, TASKS, DataFile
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
        graph = current_graph(workspace)
        with workspace.ledger.write() as tx:
            for target in targets.tracked(tx):
                _queue_for(tx, graph, target, reports)


def drop_damaged_input(workspace: Workspace) -> list[Damage]:
    """For want of a backup, go on without the damaged files that cannot be built again. Returns those."""
    graph = current_graph(workspace)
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
                for stage in STAGES:
                    if any(tables.intersection(node.sources) for node in graph.ancestors(graph.stored_by(stage))):
                        _queue_whole(tx, workspace, stage)
    return lost


def _queue_whole(tx: Transaction, workspace: Workspace, stage: Work) -> None:
    for target in targets.tracked(tx):
        keys = Scope.take(tx, workspace.store, target).all_days(workspace) if stage == Work.DAY else [pool.ALL]
        pool.queue(tx, stage, keys, target)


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


def _queue_for(tx: Transaction, graph: Graph, target: str, damage: Sequence[Damage]) -> None:
    damaged = [each.file._replace(table=each.tables[target]) for each in damage if target in each.tables]
    work = {each for file in damaged for each in _work_for(tx, graph, target, file)}
    has_stored_months = rounds.stored_months(tx, target).by_month
    is_draft_damaged = any(rounds.draft_of(target) in each.tables for each in damage)
    if is_draft_damaged or (has_stored_months and (Work.INSIGHTS, pool.ALL) in work):
        rounds.start_afresh(tx, target)
    # Queueing it again would end a back-off, and undo the check-in of a build that is under way.
    waiting = {(item.kind, item.key) for item in pool.items(tx, target) if item.is_waiting and not item.details}
    for stage, key in work - waiting:
        pool.queue(tx, stage, [key], target)
    if target not in targets.attached(tx):
        # Nobody reads it, and nothing is built for it before a switch back.
        files.remove(tx, target, damaged)


def _work_for(tx: Transaction, graph: Graph, target: str, file: DataFile) -> list[tuple[Work, str]]:
    """The work that replaces a file. One that no work would replace is taken off the list."""
    models = [node for node in graph.nodes.values() if node.is_stored and node.name == file.table]
    if file.table.startswith(PINNED):
        models = [node for node in graph.of_kind(PINNED_VIEW) if file.table.removeprefix(PINNED) in node.sources]
    if not models:
        files.drop_model(tx, target, file.table)
    elif models[0].kind != BY_DAY:
        return [(Work(node.stage), pool.ALL) for node in models if node.stage]
    elif file.part:
        return [(Work.DAY, file.part)]
    else:
        files.remove(tx, target, [file])
    return []
