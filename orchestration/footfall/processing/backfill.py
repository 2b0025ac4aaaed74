"""Builds named work again, whether or not it is waiting."""

from collections.abc import Collection
from datetime import date

from footfall.dbt.graph import READ_BY, STAGES
from footfall.dbt.project import current_graph
from footfall.dbt.scope import Scope
from footfall.errors import FootfallError
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work
from footfall.processing.drain import Drain, builder_for, drain
from footfall.processing.report import Attempt, WorkReport
from footfall.processing.staleness import queue_stale_work
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def backfill_days(workspace: Workspace, first: date, last: date) -> WorkReport:
    """Both ends included. Days that never had an event cost nothing."""
    graph = current_graph(workspace)
    queue_stale_work(workspace, graph)
    with workspace.ledger.write() as tx:
        target = targets.primary(tx)
        known = Scope.take(tx, workspace.store, target).all_days(workspace)
        keys = [key for key in known if str(first) <= key <= str(last)]
        pool.queue(tx, Work.DAY, keys, target)
    backfill = Drain(workspace, target)
    backfill.days(graph, keys)
    return backfill.report


def rebuild_stage(workspace: Workspace, stage: Work) -> WorkReport:
    """Build a stage of whole tables, after whatever waits in the stages that it reads."""
    before = drain(workspace, [earlier for earlier in STAGES if stage in READ_BY.get(earlier, ())])
    if before.failures:
        raise FootfallError(before.failures[0])
    with workspace.ledger.write() as tx:
        pool.queue(tx, stage, target=targets.primary(tx))
    return drain(workspace, [stage])


def check_models(workspace: Workspace, names: Collection[str]) -> WorkReport:
    """Run models that are never stored, which holds them to their contracts and tests."""
    with Worker(workspace, "check") as worker:
        with workspace.ledger.read() as tx:
            scope = Scope.take(tx, workspace.store, targets.primary(tx))
        builder = builder_for(worker)
        graph = builder.parsed.graph
        with builder.run(scope, graph.with_tests(graph.with_helpers(map(graph.named, names)), None)) as (_, outcome):
            return WorkReport([Attempt(scope.target.area, Work.CUSTOM, [], outcome, error=outcome.error or None)])
