"""Builds named work again, whether or not it is waiting."""

from collections.abc import Collection
from datetime import date

from footfall.dbt.builder import Builder
from footfall.dbt.current import current_graph
from footfall.dbt.graph import STAGES
from footfall.dbt.report import Attempt, WorkReport
from footfall.dbt.scope import Scope
from footfall.dbt.staleness import queue_stale_work
from footfall.errors import FootfallError
from footfall.ledger import builds, pool, targets
from footfall.ledger.files import WHOLE
from footfall.ledger.pool import Work
from footfall.processing.drain import Drain, drain
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def backfill_days(workspace: Workspace, first: date, last: date) -> WorkReport:
    """Both ends included. Days that never had an event cost nothing."""
    queue_stale_work(workspace, current_graph(workspace), [Work.DAY])
    with workspace.ledger.write() as tx:
        scope = Scope.take(tx, workspace)
        keys = {key for key in scope.all_days() if str(first) <= key <= str(last)}
        pool.queue(tx, Work.DAY, keys, scope.target.area)
    return Drain(workspace, scope.target.area).work(Work.DAY, lambda item: item.key in keys)


def rebuild_stage(workspace: Workspace, stage: Work) -> WorkReport:
    """Build a stage of whole tables, after whatever waits in the stages that it may read."""
    if failures := drain(workspace, STAGES[: STAGES.index(stage)] if stage != Work.INSIGHTS else ()).failures:
        raise FootfallError(failures[0])
    names = [node.name for node in current_graph(workspace).stored_by(stage)]
    with workspace.ledger.write() as tx:
        builds.forget(tx, targets.primary(tx), names, [WHOLE])
    return drain(workspace, [stage])


def check_models(workspace: Workspace, names: Collection[str]) -> WorkReport:
    """Run models that are never stored, which holds them to their contracts and tests."""
    with Worker(workspace, "check") as worker:
        with workspace.ledger.read() as tx:
            scope = Scope.take(tx, workspace)
        builder = Builder(worker)
        with builder.run(scope, builder.graph.to_run(list(map(builder.graph.named, names)), None)) as (_, outcome):
            return WorkReport([Attempt(scope.target.area, Work.CUSTOM, [], outcome, error=outcome.error or None)])
