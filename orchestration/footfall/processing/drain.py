"""Works through the pool: leases a scope, builds it, publishes, and takes the next."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING

from footfall.dbt.graph import STAGES, Graph
from footfall.dbt.project import Project, current_graph
from footfall.dbt.scope import Scope
from footfall.entities import ORDER_ITEMS, ORDERS
from footfall.errors import LeaseLostError
from footfall.ledger import files, pool, rounds, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Item, Work
from footfall.ledger.rounds import Step
from footfall.processing import cursors
from footfall.processing.report import Attempt, WorkReport
from footfall.processing.staleness import queue_stale_work
from footfall.storage.publish import publish
from footfall.storage.worker import Worker, reap
from footfall.workspace import Workspace

if TYPE_CHECKING:
    from footfall.processing.builder import Builder

Progress = Callable[[Attempt], None]
_POLL_SECONDS = 0.1
LINES_AS_HEAVY_AS_AN_EVENT = 10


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
        if Work.DAY in stages:
            self._retry_sessions()
            with self.workspace.ledger.read() as tx:
                began_in = targets.rebuild_began_in(tx, self.target)
                keys = [item.key for item in pool.items(tx, self.target, Work.DAY) if item.generation > began_in]
            if keys or not began_in:
                self.days(graph, keys)
        for stage in STAGES[1:]:
            if stage in stages and not self._is_left_to_a_rebuild():
                self._whole(graph, stage)
        return self.report

    def days(self, graph: Graph, keys: Collection[str], cursor_rows: int | None = None) -> None:
        """Build those of these days that are waiting."""
        self._work(Work.DAY, keys, cursor_rows)
        if not keys and self.wait:
            self._create_day_tables(graph)

    def plan_insights(self) -> None:
        """Begin a round, unless one is under way that has all the sales."""
        self._work(Work.INSIGHTS, [pool.ALL], step=Step.PLAN)

    def batches(self, keys: Collection[str] | None = None, cursor_rows: int | None = None) -> None:
        """Build the round's waiting batches: these, or all."""
        with self.workspace.ledger.read() as tx:
            waiting = [item.key for item in pool.items(tx, self.target, Work.BATCH)]
        self._work(Work.BATCH, waiting if keys is None else keys, cursor_rows)

    def finish_insights(self) -> None:
        """End the round, if all its batches are in."""
        self._work(Work.INSIGHTS, [pool.ALL], step=Step.FINISH)

    def _create_day_tables(self, graph: Graph) -> None:
        """Before any day is built, the tables are built for none, so that they exist and are empty."""
        with self.workspace.ledger.read() as tx:
            if files.stored_models(tx, self.target).keys() >= {node.name for node in graph.stored_by(Work.DAY)}:
                return
        with Worker(self.workspace, "run") as worker:
            with self.workspace.ledger.read() as tx:
                scope = replace(Scope.take(tx, self.workspace.store, self.target), leases={Work.DAY: []}, days=[])
            self._record(self._build(worker, scope, Work.DAY))

    def _whole(self, graph: Graph, stage: Work) -> None:
        with self.workspace.ledger.read() as tx:
            is_waiting = any(item.worker_id or self._is_due(item, tx) for item in pool.items(tx, self.target, stage))
        if is_waiting and stage == Work.INSIGHTS and self._has_sales():
            self.plan_insights()
            self.batches()
            self.finish_insights()
        elif is_waiting and graph.stored_by(stage):
            if stage != Work.INSIGHTS:
                self._create_day_tables(graph)
            self._work(stage, [pool.ALL])
        elif is_waiting:
            with self.workspace.ledger.write() as tx:
                graph.drop_vanished_models(tx, self.target)
                pool.check_in(tx, self.target, stage, [pool.ALL], tx.revision)

    def _has_sales(self) -> bool:
        """Without any, the insights' empty tables are not worth a round of three builds."""
        with self.workspace.ledger.read() as tx:
            return not files.live(tx, files.COLLECTION).keys().isdisjoint((ORDER_ITEMS.name, ORDERS.name))

    def _is_left_to_a_rebuild(self) -> bool:
        with self.workspace.ledger.read() as tx:
            began_in = targets.rebuild_began_in(tx, self.target)
            return any(item.generation <= began_in for item in pool.items(tx, self.target, Work.DAY) if began_in)

    def _work(
        self, stage: Work, keys: Collection[str], cursor_rows: int | None = None, step: Step | None = None
    ) -> None:
        remaining = set(keys)
        while remaining and not self.should_stop():
            reap(self.workspace)
            with self.workspace.ledger.read() as tx:
                items = self._items(tx, stage, step)
            items = [item for item in items if item.key in remaining]
            remaining = {item.key for item in items if self._is_due(item, tx) and (self.wait or not item.worker_id)}
            if all(item.worker_id for item in items if item.key in remaining):
                time.sleep(_POLL_SECONDS if remaining else 0)
                continue
            try:
                with Worker(self.workspace, "run") as worker:
                    scope = self._lease(worker, stage, remaining, cursor_rows, step)
                    attempts = self._record(self._build(worker, scope, stage, step)) if scope.leases[stage] else []
            except LeaseLostError:
                continue
            remaining -= set(scope.leases[stage])
            if any(attempt.is_blocking for attempt in attempts):
                self._postpone(stage, remaining, attempts[-1])
                return

    def _items(self, tx: Transaction, stage: Work, step: Step | None) -> list[Item]:
        if self.target not in targets.attached(tx):
            return []
        is_in_turn = step is None or step == rounds.next_step(tx, self.target, may_start_over=step == Step.PLAN)
        return pool.items(tx, self.target, stage) if is_in_turn else []

    def _is_due(self, item: Item, tx: Transaction) -> bool:
        return item.is_due(tx.now, skips_back_off=self.wait)

    def _lease(
        self, worker: Worker, stage: Work, wanted: set[str], cursor_rows: int | None, step: Step | None
    ) -> Scope:
        with worker.commit() as tx:
            scope = Scope.take(tx, self.workspace.store, self.target)
            items = self._items(tx, stage, step)
            free = {
                item.key: item for item in items if item.key in wanted and not item.worker_id and self._is_due(item, tx)
            }
            keys, only = list(free), None
            cursor_rows = cursor_rows or self.workspace.settings.processing.cursor_rows
            if stage == Work.DAY and free:
                # Days that need all their tables go before those that need only some.
                keys = [key for key, item in free.items() if not item.details] or keys
                only = (free[keys[0]].details or {}).get("only")
                rows = cursors.rows_by_day(scope.collection, self.workspace.zone, keys)
                keys = cursors.split(keys, rows, cursor_rows)[0]
            elif stage == Work.BATCH and free:
                lines = Counter({key: item.details["lines"] for key, item in free.items()})
                keys = cursors.split(keys, lines, LINES_AS_HEAVY_AS_AN_EVENT * cursor_rows, most_keys=len(keys))[0]
            pool.lease(tx, worker.id, self.target, stage, keys)
        return replace(scope, leases={stage: keys}, only=only)

    def _build(self, worker: Worker, scope: Scope, stage: Work, step: Step | None = None) -> Iterator[Attempt]:
        # Importing dbt takes seconds, which a pass that finds nothing to do must not pay.
        from footfall.processing.round_work import RoundWork
        from footfall.processing.whole_work import build_whole

        builder = builder_for(worker)
        if stage == Work.DAY:
            from footfall.processing.day_work import DayWork

            yield from DayWork(builder, scope).run()
        elif stage == Work.BATCH:
            yield from RoundWork(builder, scope).batches()
        elif step:
            yield RoundWork(builder, scope).plan() if step == Step.PLAN else RoundWork(builder, scope).finish()
        else:
            yield build_whole(builder, scope, stage)

    def _record(self, attempts: Iterable[Attempt]) -> list[Attempt]:
        recorded = []
        for attempt in attempts:
            if attempt.rows and not attempt.is_draft:
                publish(self.workspace)
            recorded.append(attempt)
            self.report.attempts.append(attempt)
            self.on_attempt(attempt)
        return recorded

    def _postpone(self, stage: Work, keys: set[str], cause: Attempt) -> None:
        with self.workspace.ledger.write() as tx:
            free = [item.key for item in pool.items(tx, self.target, stage) if item.key in keys and not item.worker_id]
            pool.postpone(tx, self.target, stage, free, cause.error or "", self.workspace.settings.processing)

    def _retry_sessions(self) -> None:
        by_day = defaultdict(list)
        with self.workspace.ledger.read() as tx:
            for item in pool.items(tx, self.target, Work.SESSION):
                if self._is_due(item, tx):
                    by_day[date.fromisoformat(item.details["day"])].append(item)
        for day, items in by_day.items():
            from footfall.processing.day_work import DayWork

            with Worker(self.workspace, "retry") as worker:
                with self.workspace.ledger.read() as tx:
                    scope = replace(Scope.take(tx, self.workspace.store, self.target), days=[day])
                DayWork(builder_for(worker), scope).retry_sessions(items)


def builder_for(worker: Worker) -> "Builder":
    from footfall.dbt.parsing import parse
    from footfall.processing.builder import Builder

    return Builder(worker, parse(Project.of(worker.workspace)))


def drain(
    workspace: Workspace,
    stages: Collection[Work] = STAGES,
    *,
    wait: bool = True,
    on_attempt: Progress = lambda _attempt: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> WorkReport:
    """Bring every attached target up to date, the primary first, and publish."""
    graph = current_graph(workspace)
    queue_stale_work(workspace, graph, is_in_a_loop=not wait)
    with workspace.ledger.read() as tx:
        attached = targets.attached(tx)
    report = WorkReport()
    for target in attached:
        Drain(workspace, target, wait, on_attempt, should_stop, report).stages(graph, stages)
        publish(workspace)
    return report
