"""Builds the steps of a refresh of the insights: the plan, the batches, and the figures that need all customers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from footfall import days
from footfall.batches import files as batch_files
from footfall.batches.plan import Batch, Customer, plan_batches
from footfall.dbt.build import Build
from footfall.dbt.builder import Builder, with_consequence
from footfall.dbt.graph import BY_BATCH, BY_MONTH, Node
from footfall.dbt.leasing import under_lease
from footfall.dbt.outcome import Outcome
from footfall.dbt.report import Attempt
from footfall.dbt.scope import Scope
from footfall.dbt.stages import month_source_of
from footfall.dbt.versions import Versions
from footfall.dbt.written import Written
from footfall.errors import FootfallError, LeaseLostError
from footfall.ledger import builds, files, pool, refreshes
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.ledger.refreshes import Refresh
from footfall.reports.facts import obstacle_to_insights
from footfall.storage.snapshot import PINNED, Snapshot

_FAILED_BATCHES_THAT_END_A_SEARCH = 5


class RefreshSteps:
    def __init__(self, builder: Builder, target: str) -> None:
        self._builder, self._worker, self._graph = builder, builder.worker, builder.graph
        self._target, self._staging = target, refreshes.staging_area(target)
        models = self._graph.stored_by(Work.INSIGHTS)
        self._tables = {*(node.name for node in models), *(PINNED + name for node in models for name in node.sources)}
        self._failed_batches = 0

    def preview(self, scope: Scope) -> list[Batch]:
        """The batches that a plan would make now. Nothing is stored."""
        if obstacle := obstacle_to_insights(scope.workspace.settings, scope.collection):
            raise FootfallError(obstacle)
        nodes = self._graph.ancestors([self._graph.in_role(batch_files.MEMBERS_ROLE)])
        with self._builder.run(replace(scope, models=_stored(nodes), due_months={}), nodes) as (build, outcome):
            if outcome.error:
                raise FootfallError(f"The batches cannot be planned. {outcome.error}")
            return self._batches_of(build)

    def plan(self, scope: Scope) -> Attempt:
        """Builds what the batches need. If no stale model is built by batch, this one step does it all."""
        graph, stale = self._graph, Versions(self._graph, scope).stale(Work.INSIGHTS)
        if obstacle := obstacle_to_insights(scope.workspace.settings, scope.collection):
            return Attempt(self._target, Work.INSIGHTS, [pool.ALL], Outcome(), error=obstacle, is_blocking=True)
        if not (batched := [node for node in stale if node.kind == BY_BATCH]):
            return with_consequence(self._builder.attempt(replace(scope, models=stale, due_months={})))
        planners = [graph.in_role(batch_files.MEMBERS_ROLE)]
        planners += [graph.named(name) for node in batched if (name := node.meta.get("month_checksums"))]
        later = graph.descendants(batched)
        needed = graph.ancestors([*batched, *planners, *(n for n in stale if n.kind == BY_MONTH and n not in later)])
        first = [node for node in stale if node in needed and node not in later]
        nodes = graph.to_run([*first, *planners], Work.INSIGHTS, unbuilt=[node for node in stale if node not in first])
        store = partial(self._store_plan, batched=batched, last=[n for n in stale if n not in (*first, *batched)])
        return with_consequence(self._builder.attempt(replace(scope, models=first, due_months={}), nodes, store=store))

    def batches(self, scope: Scope) -> Attempt:
        keys, (staged, refresh) = scope.leases[Work.BATCH], self._staged(scope)
        if len(keys) < refresh.batches:
            staged = replace(self._with_batch_files(scope), batches=keys)
        store = partial(self._store_batches, refresh=refresh)
        attempt = self._builder.attempt(staged, self._graph.with_helpers(staged.models), store=store)
        if not attempt.error:
            return attempt
        if self._failed_batches == _FAILED_BATCHES_THAT_END_A_SEARCH:
            error = f"The insights cannot be built, so the last ones are kept. {attempt.error}"
            return replace(attempt, error=error, is_blocking=True)
        self._failed_batches += len(keys) == 1
        error = f"The insights wait for {min(keys)}, which failed. The last ones are kept. {attempt.error}"
        return replace(attempt, error=error)

    def finish(self, scope: Scope) -> Attempt:
        staged, refresh = self._staged(scope)
        last = self._graph.stored_by(Work.INSIGHTS, refresh.last_models)
        # The batches' tests have waited until now, so that they see every customer.
        every = self._graph.to_run([*staged.models, *last], Work.INSIGHTS)
        nodes = [node for node in every if node not in staged.models]
        store = partial(self._store_all, refresh=refresh)
        attempt = self._builder.attempt(replace(staged, models=last, due_months={}), nodes, store=store)
        return with_consequence(replace(attempt, is_staged=False))

    def _staged(self, scope: Scope) -> tuple[Scope, Refresh]:
        """The scope of the batches, with the staged tables in the place of the target's."""
        with scope.workspace.ledger.read() as tx:
            if (refresh := refreshes.current(tx, self._target)) is None:
                raise LeaseLostError("The refresh has been called off meanwhile.")
            staged = Snapshot.take(tx, scope.workspace.store, self._staging)
            versions = builds.versions(tx, self._staging)
        others = {name: found for name, found in scope.target.tables.items() if name not in self._tables}
        models = {**scope.target.models, **staged.models}
        target = replace(scope.target, tables={**others, **staged.tables}, models=models)
        batched = self._graph.stored_by(Work.INSIGHTS, refresh.due_months)
        return replace(scope, target=target, versions=versions, models=batched, due_months=refresh.due_months), refresh

    @contextmanager
    def _going_on(self, scope: Scope, refresh: Refresh) -> Iterator[Transaction]:
        with under_lease(scope, self._worker) as tx:
            if (current := refreshes.current(tx, self._target)) is None or current.revision != refresh.revision:
                raise LeaseLostError("The refresh has been called off meanwhile.")
            yield tx

    def _with_batch_files(self, scope: Scope) -> Scope:
        """The first batch that needs its own lines partitions them for all, and the others wait."""
        with scope.workspace.lock(f"batch-files-{self._target}"):
            staged, refresh = self._staged(scope)
            if not refresh.has_batch_files:
                written = batch_files.partition_by_batch(self._worker, self._graph, staged)
                with self._going_on(scope, refresh) as tx:
                    files.add(tx, self._staging, written)
                    refreshes.save(tx, self._target, replace(refresh, has_batch_files=True))
        return self._staged(scope)[0]

    def _batches_of(self, build: Build) -> list[Batch]:
        members = self._graph.in_role(batch_files.MEMBERS_ROLE)
        rows = build.db.execute(f"from {members.relation} order by 1 nulls last, 2 nulls last").fetchall()
        return plan_batches(map(Customer._make, rows), build.scope.workspace.settings.insights.batch_rows)

    def _store_plan(self, build: Build, batched: list[Node], last: list[Node]) -> dict[str, int]:
        scope, batches = build.scope, self._batches_of(build)
        due = {node.name: sorted(build.due_parts(node) or ()) for node in batched}
        source, months = month_source_of(self._graph, batched[0]) or "", build.months[batched[0].name]
        due_rows, all_rows = (
            scope.collection.rows(source, [str(days.first_day_of(month)) for month in each])
            for each in (due[batched[0].name], months)
        )
        written = Written(build, self._worker, scope.models)
        members = batch_files.write_members(build.db, self._worker, self._target, batches)
        with under_lease(scope, self._worker) as tx:
            refreshes.end(tx, self._target)
            refreshes.save(tx, self._target, Refresh(scope.target.revision, due, len(batches), [n.name for n in last]))
            files.copy_tables(tx, self._target, self._staging, self._tables)
            files.add(tx, self._staging, members)
            written.list_in(tx, self._staging)
            for node in batched:
                written.replace_parts(tx, self._staging, node)
                if build.is_stored(node):
                    files.store_model(tx, self._staging, replace(scope.target.models[node.name], built_in=None))
            if any(due.values()) or not all(map(build.is_stored, batched)) or not months:
                sizes = {batch.key: {"lines": round(batch.lines * due_rows / max(all_rows, 1))} for batch in batches}
                pool.queue_each(tx, Work.BATCH, self._target, sizes)
            pool.mark_as_sound(tx, self._target, Work.INSIGHTS, [pool.ALL])
        return written.rows

    def _store_batches(self, build: Build, refresh: Refresh) -> dict[str, int]:
        written = Written(build, self._worker, build.scope.models)
        with self._going_on(build.scope, refresh) as tx:
            written.list_in(tx, self._staging)
            pool.remove(tx, self._target, Work.BATCH, build.scope.leases[Work.BATCH])
        return written.rows

    def _store_all(self, build: Build, refresh: Refresh) -> dict[str, int]:
        """The staged tables and the last figures reach the target in one commit."""
        written = Written(build, self._worker, build.scope.models)
        with self._going_on(build.scope, refresh) as tx:
            files.copy_tables(tx, self._staging, self._target, self._tables)
            written.list_in(tx, self._target)
            refreshes.end(tx, self._target)
            tx.set(f"last_refresh:{self._target}", {"revision": refresh.revision, "batches": refresh.batches})
            pool.check_in(tx, self._target, Work.INSIGHTS, [pool.ALL], refresh.revision)
        return dict.fromkeys(refresh.due_months, 0) | written.rows


def _stored(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.is_stored]
