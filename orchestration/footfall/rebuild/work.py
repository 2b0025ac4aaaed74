"""Fills the secondary target: its days in cursors, then the sessions that failed, then the whole tables."""

import math
from collections.abc import Callable, Collection
from functools import partial

from footfall.backlog import share_backlog
from footfall.dbt.current import current_graph
from footfall.dbt.report import WorkReport
from footfall.dbt.staleness import queue_stale_work
from footfall.errors import FootfallError
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work
from footfall.processes import WorkerGroup
from footfall.processing import cursors
from footfall.processing.drain import Drain, drain
from footfall.processing.mending import mend
from footfall.rebuild.progress import RebuildProgress, rebuild_progress
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace


def plan_cursors(workspace: Workspace, workers: int = 1) -> list[tuple[list[str], int]]:
    """The secondary's waiting days in cursors of even size, each with its rows. All workers get equally many."""
    with workspace.ledger.read() as tx:
        keys = [item.key for item in pool.items(tx, targets.in_role(tx, targets.SECONDARY), Work.DAY)]
        rows = cursors.rows_by_day(Snapshot.take(tx, workspace.store), workspace.zone, keys)
    planned = cursors.split(keys, rows, workspace.settings.processing.cursor_rows, workers)
    return [(cursor, sum(rows[day] for day in cursor)) for cursor in planned]


def fill_secondary(
    workspace: Workspace,
    group: WorkerGroup,
    on_progress: Callable[[RebuildProgress], None] = lambda _: None,
    may_share: bool = False,
) -> RebuildProgress:
    def tick(*_: object) -> None:
        if progress := rebuild_progress(workspace):
            on_progress(progress)

    mend(workspace)
    queue_stale_work(workspace, current_graph(workspace), [Work.DAY])
    if may_share:
        share_backlog(workspace, targets.SECONDARY, tick)
    planned = plan_cursors(workspace, group.size)
    cursor_rows = math.ceil(sum(rows for _, rows in planned) / max(len(planned), 1))
    group.work(partial(fill, cursor_rows=cursor_rows), partial(_has_ended, workspace), tick)
    if (progress := rebuild_progress(workspace)) is None:
        raise FootfallError("The rebuild was cancelled.")
    return progress


def build_cursor(
    workspace: Workspace,
    keys: Collection[str],
    cursor_rows: int | None = None,
    on_attempt: Callable[..., None] = lambda _: None,
) -> WorkReport:
    """Those of these days that the secondary still waits for. Nothing, if it has been detached."""
    with workspace.ledger.read() as tx:
        target = targets.secondary(tx)
    if target is None or not keys:
        return WorkReport()
    wanted = set(keys)
    return Drain(workspace, target, on_attempt=on_attempt).work(Work.DAY, lambda item: item.key in wanted, cursor_rows)


def fill(workspace: Workspace, cursor_rows: int, on_progress: Callable[..., None] = lambda _: None) -> None:
    with workspace.ledger.read() as tx:
        keys = [item.key for item in pool.items(tx, targets.other(tx), Work.DAY)]
    if not build_cursor(workspace, keys, cursor_rows, on_progress).failures:
        drain(workspace)


def _has_ended(workspace: Workspace) -> bool:
    progress = rebuild_progress(workspace)
    with workspace.ledger.read() as tx:
        is_idle = all(item.error and not item.worker_id for item in pool.items(tx, targets.other(tx), Work.DAY))
    return progress is None or progress.is_complete or bool(progress.errors and is_idle)
