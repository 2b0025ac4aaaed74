"""Builds named work again, whether or not it is waiting."""

from collections.abc import Collection
from datetime import date

from footfall.dbt.current import current_graph
from footfall.dbt.graph import STAGES
from footfall.dbt.report import WorkReport
from footfall.dbt.scope import Scope
from footfall.dbt.staleness import queue_stale_work
from footfall.ledger import builds, pool, targets
from footfall.ledger.files import WHOLE
from footfall.ledger.pool import Work
from footfall.processing.drain import Drain, drain
from footfall.workspace import Workspace


def backfill_days(workspace: Workspace, first: date, last: date) -> WorkReport:
    """Both ends included. Days that never had an event cost nothing."""
    queue_stale_work(workspace, current_graph(workspace), [Work.DAY])
    with workspace.ledger.write() as tx:
        scope = Scope.take(tx, workspace)
        keys = {key for key in scope.all_days() if str(first) <= key <= str(last)}
        pool.queue(tx, Work.DAY, keys, scope.target.area)
    return Drain(workspace, scope.target.area).work(Work.DAY, lambda item: item.key in keys)


def rebuild_tables(workspace: Workspace, stage: Work, names: Collection[str]) -> WorkReport:
    """Build these whole tables of one stage and what reads them there, after whatever waits in earlier stages."""
    earlier = drain(workspace, STAGES[: STAGES.index(stage)] if stage != Work.INSIGHTS else ())
    if earlier.failures:
        return earlier
    with workspace.ledger.write() as tx:
        builds.forget(tx, targets.primary(tx), names, [WHOLE])
    committed = [attempt for attempt in earlier.attempts if not attempt.error]
    return WorkReport(committed + drain(workspace, [stage]).attempts)
