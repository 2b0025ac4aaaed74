"""Runs a task: splits its input into cursors in the pool, works through them, and publishes."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial

from footfall.dbt.leasing import Wanted, lease
from footfall.dbt.scope import Scope
from footfall.errors import FootfallError, LeaseLostError, require_in_order, summary_of
from footfall.ledger import files, pool
from footfall.ledger.database import Transaction
from footfall.ledger.files import TASKS
from footfall.ledger.pool import Item, Work
from footfall.processes import LocalWorkers, WorkerGroup
from footfall.processing import cursors
from footfall.storage.faults import is_machine_fault
from footfall.storage.publish import publish
from footfall.storage.snapshot import Snapshot
from footfall.tasks.api import Task
from footfall.tasks.cursor import work_on
from footfall.tasks.inputs import Inputs
from footfall.tasks.registry import task_named
from footfall.workspace import Workspace

_LONGEST_FIRST_WAIT_SECONDS = 0.5


@dataclass(frozen=True)
class TaskReport:
    cursors: int
    was_resumed: bool
    rows: int | None
    """In the task's table, if it has one."""
    errors: list[str]


def run_task(
    workspace: Workspace, name: str, first: date | None = None, last: date | None = None,
    group: WorkerGroup | None = None, on_progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> TaskReport:  # fmt: skip
    """An unfinished run over the same range goes on from its checkpoints. Any other starts afresh."""
    require_in_order(first, last)
    task, group = task_named(workspace, name), group or LocalWorkers(workspace)
    with workspace.ledger.write() as tx:
        unfinished = _cursors_of(tx, name)
        was_resumed = bool(unfinished) and unfinished[0].details["range"] == _as_text(first, last)
        if was_resumed:
            pool.revive(tx, unfinished)
        else:
            pool.remove(tx, TASKS, Work.TASK, [item.key for item in unfinished])
            _queue(tx, workspace, task, first, last, group.size)
        total = len(_cursors_of(tx, name))

    def tick() -> None:
        with workspace.ledger.read() as tx:
            on_progress(total - len(_cursors_of(tx, name)), total)

    def is_done() -> bool:
        with workspace.ledger.read() as tx:
            return all(item.is_dead for item in _cursors_of(tx, name))

    group.work(partial(work_through, name=name), is_done, tick)
    publish(workspace)
    with workspace.ledger.read() as tx:
        output = Snapshot.take(tx, workspace.store, TASKS)
        errors = list(dict.fromkeys(item.error for item in _cursors_of(tx, name) if item.error))
    return TaskReport(total, was_resumed, output.rows(name) if name in output.models else None, errors)


def work_through(workspace: Workspace, name: str, on_progress: Callable[[], None] = lambda: None) -> None:
    """Until every cursor is done or a dead letter. Someone is waiting, so the back-off is short."""
    task, processing = task_named(workspace, name), workspace.settings.processing
    policy = processing.model_copy(update={"retry_seconds": min(processing.retry_seconds, _LONGEST_FIRST_WAIT_SECONDS)})

    def choose(tx: Transaction) -> Wanted:
        alive = [item for item in _cursors_of(tx, name) if not item.is_dead]
        free = [item.key for item in alive if item.is_due(tx.now) and not item.worker_id]
        return {Work.TASK: free[:1]} if free else {} if alive else None

    while True:
        with suppress(LeaseLostError), lease(workspace, f"task {name}", TASKS, choose) as leased:
            if not leased:
                return
            worker, scope = leased
            (item,) = (item for item in scope.waiting if item.key in scope.leases[Work.TASK])
            try:
                work_on(worker, task, item)
            except Exception as error:
                if is_machine_fault(error) or isinstance(error, LeaseLostError):
                    raise
                with worker.commit() as tx:
                    reason = f"The task {name} failed: {type(error).__name__}: {summary_of(error)}"
                    pool.fail(tx, TASKS, Work.TASK, [item.key], reason, policy)
        publish(workspace)
        on_progress()


def _cursors_of(tx: Transaction, name: str) -> list[Item]:
    return [item for item in pool.items(tx, TASKS, Work.TASK) if item.details["task"] == name]


def _as_text(first: date | None, last: date | None) -> list[str | None]:
    return [str(day) if day else None for day in (first, last)]


def _queue(
    tx: Transaction, workspace: Workspace, task: Task, first: date | None, last: date | None, workers: int
) -> None:
    scope = Scope.take(tx, workspace)
    if task.name in scope.target.models:
        raise FootfallError(f"The task {task.name} has the name of a dbt model. Rename one of them.")
    inputs = Inputs(workspace, scope, task, first, last)
    rows = inputs.rows_by_part()
    # A part that has output but no input any more is emptied.
    parts = rows.keys() | {file.part for file in files.live(tx, TASKS).get(task.name, ()) if inputs.covers(file.part)}
    run = {"task": task.name, "run": uuid.uuid4().hex[:8], "range": _as_text(first, last)}
    for cursor in cursors.split(parts, rows, workspace.settings.processing.cursor_rows, workers):
        pool.queue(tx, Work.TASK, [f"{task.name}/{cursor[-1]}..{cursor[0]}"], TASKS, {**run, "parts": cursor[::-1]})
