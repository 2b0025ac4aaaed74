"""A refresh of the primary's insights one step at a time, for a scheduler that hands the batches out."""

import math
from dataclasses import replace
from functools import partial

from footfall.dbt.current import current_graph
from footfall.dbt.report import WorkReport
from footfall.dbt.staleness import queue_stale_work
from footfall.entities import ORDER_ITEMS
from footfall.errors import FootfallError
from footfall.insights.refresh import request_refresh
from footfall.ledger import pool, targets
from footfall.ledger.pool import Item, Work
from footfall.ledger.refreshes import Step
from footfall.processes import WorkerGroup
from footfall.processing.drain import LINES_AS_HEAVY_AS_AN_EVENT, Drain, Progress
from footfall.storage.snapshot import Snapshot
from footfall.workspace import Workspace

_HELD_SECONDS = 1800
"""If the scheduler has not done a batch by then, whoever comes along does."""


def hand_out_batches(workspace: Workspace, most: int, batch_by: str | None, full: bool) -> list[str]:
    """Plan a refresh of about `most` batches at most, and return the keys of those that have work to do."""
    with workspace.ledger.read() as tx:
        lines = Snapshot.take(tx, workspace.store).rows(ORDER_ITEMS.name)
    chosen = workspace.settings.insights
    batching = {"batch_by": batch_by or chosen.batch_by, "batch_rows": max(chosen.batch_rows, math.ceil(lines / most))}
    workspace.settings = workspace.settings.model_copy(update={"insights": chosen.model_copy(update=batching)})
    request_refresh(workspace, full=full)
    planning = _primary(workspace)
    _plan(planning)
    if planning.report.failures:
        raise FootfallError(planning.report.failures[0])
    with workspace.ledger.write() as tx:
        waiting = pool.items(tx, planning.target, Work.BATCH)
        pool.revive(tx, waiting)
        keys = [item.key for item in waiting]
        pool.hold(tx, planning.target, Work.BATCH, keys, _HELD_SECONDS)
    return keys


def build_batch(workspace: Workspace, key: str) -> WorkReport:
    """Nothing is done for a batch that is already in."""
    batching = _primary(workspace)
    with workspace.ledger.write() as tx:
        pool.revive(tx, [item for item in pool.items(tx, batching.target, Work.BATCH) if item.key == key])
    return batching.work(Work.BATCH, lambda item: item.key == key)


def share_out_batches(workspace: Workspace, group: WorkerGroup) -> None:
    """Plan a refresh, and have the workers build its batches. What fails stays in the pool."""
    planning = _primary(workspace)
    _plan(planning)

    def waiting() -> list[Item]:
        with workspace.ledger.read() as tx:
            return [item for item in pool.items(tx, planning.target, Work.BATCH) if not item.error or item.worker_id]

    if batches := waiting():
        share = math.ceil(sum(item.details["lines"] for item in batches) / group.size / LINES_AS_HEAVY_AS_AN_EVENT)
        cursor_rows = max(1, min(share, workspace.settings.processing.cursor_rows))
        group.work(partial(build_batches, cursor_rows=cursor_rows), lambda: not waiting(), lambda *_: None)


def build_batches(workspace: Workspace, cursor_rows: int, on_progress: Progress = lambda _attempt: None) -> None:
    replace(_primary(workspace), on_attempt=on_progress).work(Work.BATCH, cursor_rows=cursor_rows)


def _plan(primary: Drain) -> None:
    queue_stale_work(primary.workspace, current_graph(primary.workspace), [Work.INSIGHTS])
    primary.work(Work.INSIGHTS, step=Step.PLAN)


def _primary(workspace: Workspace) -> Drain:
    with workspace.ledger.read() as tx:
        return Drain(workspace, targets.primary(tx))
