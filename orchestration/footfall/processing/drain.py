"""Works through the pool: leases a scope, builds it, publishes, and takes the next."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from footfall.dbt.current import current_graph
from footfall.dbt.graph import STAGES, Graph
from footfall.dbt.leasing import Wanted, lease
from footfall.dbt.report import Attempt, WorkReport
from footfall.dbt.scope import Scope
from footfall.dbt.staleness import queue_stale_work, store_empty
from footfall.dbt.versions import Versions
from footfall.errors import LeaseLostError
from footfall.ledger import files, pool, refreshes, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Item, Work
from footfall.ledger.refreshes import Step
from footfall.processing import cursors
from footfall.processing.mending import mend
from footfall.storage.publish import publish
from footfall.storage.snapshot import Snapshot
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

Progress = Callable[[Attempt], None]
LINES_AS_HEAVY_AS_AN_EVENT = 10
_SECONDS_BETWEEN_LOOKS_FOR_DAMAGE = 5


@dataclass
class Drain:
    """One pass over what is waiting for one target. What is queued meanwhile is left for the next pass."""

    workspace: Workspace
    target: str
    wait: bool = True
    """Wait for work that others hold, and try failed work without waiting out its back-off."""
    on_attempt: Progress = lambda _attempt: None
    should_stop: Callable[[], bool] = lambda: False
    report: WorkReport = field(default_factory=WorkReport)

    def stages(self, graph: Graph, stages: Collection[Work] = STAGES) -> WorkReport:
        for position, stage in enumerate(ordered := [stage for stage in STAGES if stage in stages]):
            # What one stage builds makes the next ones stale, also if this pass only waited for it.
            if position == 0 or self.wait or self.report.attempts:
                queue_stale_work(self.workspace, graph, ordered[position:])
            self._stage(graph, stage)
        return self.report

    def _stage(self, graph: Graph, stage: Work) -> None:
        with self.workspace.ledger.read() as tx:
            began_in, days = targets.rebuild_began_in(tx, self.target), pool.items(tx, self.target, Work.DAY)
            is_due = any(item.is_due(tx.now, self.wait) for item in pool.items(tx, self.target, stage))
        if stage == Work.DAY:
            self.work(Work.SESSION)
            # The days that a rebuild has queued are its own to do, and the whole tables wait for those.
            self.work(Work.DAY, lambda item: item.generation > began_in)
            if self.wait and not days:
                self._create_day_tables(graph)
        elif began_in and any(item.generation <= began_in for item in days):
            return
        elif stage == Work.INSIGHTS:
            self.work(stage, step=Step.PLAN)
            self.work(Work.BATCH)
            self.work(stage, step=Step.FINISH)
        else:
            if is_due:
                self._create_day_tables(graph)
            self.work(stage)

    def work(
        self,
        kind: Work,
        is_wanted: Callable[[Item], bool] = lambda _: True,
        cursor_rows: int | None = None,
        step: Step | None = None,
    ) -> WorkReport:
        """Do the wanted items of one kind that are waiting now. Those of the insights take a `step`."""
        with self.workspace.ledger.read() as tx:
            remaining = {item.key for item in pool.items(tx, self.target, kind) if is_wanted(item)}
            collection = Snapshot.take(tx, self.workspace.store) if kind == Work.DAY and len(remaining) > 1 else None
        rows = cursors.rows_by_day(collection, self.workspace.zone, remaining) if collection else Counter[str]()

        def choose(tx: Transaction) -> Wanted:
            is_in_turn = step is None or step == refreshes.next_step(tx, self.target, may_start_over=step == Step.PLAN)
            items = pool.items(tx, self.target, kind) if is_in_turn and self.target in targets.attached(tx) else []
            due = [item for item in items if item.key in remaining and item.is_due(tx.now, skips_back_off=self.wait)]
            if free := [item for item in due if not item.worker_id]:
                return {kind: self._first_cursor(free, rows, cursor_rows)}
            remaining.intersection_update(item.key for item in due)
            return {} if due and self.wait and not self.should_stop() else None

        while remaining and not self.should_stop():
            with suppress(LeaseLostError), lease(self.workspace, "run", self.target, choose) as leased:
                if not leased:
                    break
                blocking = self._record(_attempts(*leased, step))
                remaining.difference_update(leased[1].leases[kind])
                if blocking:
                    self._postpone(kind, remaining, blocking)
                    break
        return self.report

    def _first_cursor(self, free: list[Item], rows: Counter[str], cursor_rows: int | None) -> list[str]:
        cursor_rows, keys = cursor_rows or self.workspace.settings.processing.cursor_rows, [item.key for item in free]
        if free[0].kind == Work.BATCH:
            lines = Counter({item.key: item.details["lines"] for item in free})
            return cursors.split(keys, lines, LINES_AS_HEAVY_AS_AN_EVENT * cursor_rows, most_keys=len(keys))[0]
        if free[0].kind != Work.DAY:
            return keys[:1]
        # Days that need all their models go before those that need only some.
        first = min(free, key=lambda item: bool(item.details))
        return cursors.split([item.key for item in free if item.details == first.details], rows, cursor_rows)[0]

    def _create_day_tables(self, graph: Graph) -> None:
        """Before any day is built, its tables are there and empty. With no events, their contracts are enough."""
        with self.workspace.ledger.read() as tx:
            if files.stored_models(tx, self.target).keys() >= {node.name for node in graph.stored_by(Work.DAY)}:
                return
        with Worker(self.workspace, "run") as worker:
            with worker.commit() as tx:
                versions = Versions(graph, Scope.take(tx, self.workspace, self.target))
                missing = [n for n in graph.stored_by(Work.DAY) if n.name not in versions.scope.target.models]
                if self.target not in targets.attached(tx):
                    return
                if all(node.contract and versions.has_no_input(node) for node in missing):
                    store_empty(tx, versions, missing)
                    return
            self._record(_attempts(worker, replace(versions.scope, leases={Work.DAY: []}), None))

    def _record(self, attempts: Iterator[Attempt]) -> str | None:
        """Returns the error that would stop other work too, if there is one."""
        blocking = None
        for attempt in attempts:
            if attempt.rows and not attempt.is_staged:
                publish(self.workspace)
            self.report.attempts.append(attempt)
            self.on_attempt(attempt)
            blocking = attempt.error if attempt.is_blocking else None
        return blocking

    def _postpone(self, kind: Work, keys: set[str], error: str) -> None:
        with self.workspace.ledger.write() as tx:
            free = [item.key for item in pool.items(tx, self.target, kind) if item.key in keys and not item.worker_id]
            pool.postpone(tx, self.target, kind, free, error, self.workspace.settings.processing)


def _attempts(worker: Worker, scope: Scope, step: Step | None) -> Iterator[Attempt]:
    # Importing dbt takes seconds, which a pass that finds nothing to do must not pay.
    from footfall.batches.steps import RefreshSteps
    from footfall.dbt.builder import Builder, with_consequence
    from footfall.processing.day_work import DayWork
    from footfall.processing.failing_sessions import retry

    builder, (kind,) = Builder(worker), scope.leases
    refresh = RefreshSteps(builder, scope.target.area)

    def build_whole(scope: Scope) -> Attempt:
        return with_consequence(builder.attempt(replace(scope, models=Versions(builder.graph, scope).stale(kind))))

    ways: dict[Work, Callable[[Scope], Attempt]] = {
        Work.DAY: DayWork(builder).attempt,
        Work.SESSION: lambda scope: retry(builder, scope),
        Work.INSIGHTS: refresh.plan if step == Step.PLAN else refresh.finish,
        Work.BATCH: refresh.batches,
    }
    return builder.work(scope, ways.get(kind, build_whole))


def drain(
    workspace: Workspace,
    stages: Collection[Work] = STAGES,
    *,
    wait: bool = True,
    on_attempt: Progress = lambda _attempt: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> WorkReport:
    """Bring every attached target up to date, the primary first, and publish."""
    graph, report = current_graph(workspace), WorkReport()
    mend(workspace, 0 if wait else _SECONDS_BETWEEN_LOOKS_FOR_DAMAGE)
    with workspace.ledger.read() as tx:
        attached = targets.attached(tx)
    for target in attached:
        Drain(workspace, target, wait, on_attempt, should_stop, report).stages(graph, stages)
        publish(workspace)
    return report
