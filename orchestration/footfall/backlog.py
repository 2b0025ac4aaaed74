"""Shares a large backlog of days with a second process. A build cuts its sessions on one core only."""

import copy
import math
import multiprocessing
import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from footfall.dbt.current import current_graph
from footfall.dbt.report import Attempt
from footfall.dbt.staleness import queue_stale_work
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work
from footfall.processes import settle_in_as_child
from footfall.processing import cursors
from footfall.processing.drain import Drain, Progress
from footfall.settings.environment import USUAL_MEMORY_MB
from footfall.settings.jobs import Processing
from footfall.storage import engine
from footfall.storage.snapshot import Snapshot
from footfall.storage.spare import spare_connection
from footfall.workspace import Workspace

Plan = list[list[str]]
_ROWS_WORTH_A_PROCESS = 500_000
_SHARE_OF_A_CURSOR = 2 / 3
"""A build on half the threads needs less memory for each row, and each further cursor reads its margins again."""


def share_backlog(
    workspace: Workspace, role: str = targets.PRIMARY, on_attempt: Progress = lambda _attempt: None
) -> list[Attempt]:
    """Build a target's waiting days, if there are enough. The caller then drains the pool, and so sees failures."""
    with workspace.ledger.read() as tx:
        target = targets.in_role(tx, role)
        days = {item.key for item in pool.items(tx, target, Work.DAY) if not (item.worker_id or item.error)}
        if len(days) < 2 or workspace.settings.cluster.broker_url or multiprocessing.current_process().daemon:
            return []
        rows = cursors.rows_by_day(Snapshot.take(tx, workspace.store), workspace.zone, days)
    sizes = [rows[day] for day in days]
    halved = _halved(workspace.settings.processing) if sum(sizes) >= _ROWS_WORTH_A_PROCESS else None
    if not halved or max(sizes) > min(halved.cursor_rows, sum(sizes) / 2):
        return []
    queue_stale_work(workspace, current_graph(workspace), [Work.DAY])
    plan = cursors.split(days, rows, halved.cursor_rows, multiple_of=2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), settle_in_as_child) as second:
        theirs = second.submit(_build_elsewhere, workspace.root, workspace.entry_point, halved, target, plan)
        try:
            attempts = _build(copy.copy(workspace), halved, target, plan, on_attempt)
            # The days of a process that was killed go back to the pool.
            with suppress(BrokenExecutor):
                attempts += theirs.result()
        except BaseException:
            for child in multiprocessing.active_children():
                child.kill()
            raise
    return [attempt for attempt in attempts if not attempt.error]


def _halved(processing: Processing) -> Processing | None:
    """What each of the two may use. None on one core, or with too little memory for a second dbt."""
    with spare_connection() as db:
        memory = engine.value_of(db, f"select parse_formatted_bytes('{processing.memory_limit}')")
    threads = (processing.threads or os.cpu_count() or 1) // 2
    halves = {
        "memory_limit": f"{memory // 2}B",
        "threads": threads,
        "cursor_rows": math.ceil(processing.cursor_rows * _SHARE_OF_A_CURSOR),
    }
    return processing.model_copy(update=halves) if threads and memory >= USUAL_MEMORY_MB * 10**6 else None


def _build(workspace: Workspace, halved: Processing, target: str, plan: Plan, on_attempt: Progress) -> list[Attempt]:
    """Each cursor goes to the process that leases it first."""
    workspace.settings = workspace.settings.model_copy(update={"processing": halved})
    drain = Drain(workspace, target, False, on_attempt)
    for days in plan:
        drain.work(Work.DAY, partial(_is_among, set(days)), cursor_rows=2 * halved.cursor_rows)
    return drain.report.attempts


def _is_among(days: set[str], item: pool.Item) -> bool:
    return item.key in days


def _build_elsewhere(root: Path, entry_point: str, halved: Processing, target: str, plan: Plan) -> list[Attempt]:
    return _build(Workspace(root, entry_point), halved, target, plan, lambda _attempt: None)
