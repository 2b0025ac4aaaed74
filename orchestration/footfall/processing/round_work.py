"""Builds the steps of a round of the insights: the plan, the batches, and the figures that need all customers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import duckdb

from footfall.dbt import months
from footfall.dbt.build import Build
from footfall.dbt.commit import under_lease
from footfall.dbt.facts import obstacle_to_insights
from footfall.dbt.graph import READ_BY
from footfall.dbt.notes import Notes
from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Refresh, Scope
from footfall.dbt.written import Written
from footfall.errors import DamagedStoreError, FootfallError, LeaseLostError
from footfall.ledger import files, pool, rounds
from footfall.ledger.pool import Work
from footfall.ledger.rounds import Months, Round, Step
from footfall.processing import dealing, round_steps
from footfall.processing.batch_plan import Batch, Customer, plan_batches
from footfall.processing.builder import Builder, unstored
from footfall.processing.report import Attempt
from footfall.processing.whole_work import refusal_to_build_insights, with_consequence
from footfall.storage import sql
from footfall.storage.snapshot import PINNED, Snapshot

_FAILED_BATCHES_THAT_END_A_SEARCH = 5


class RoundWork:
    def __init__(self, builder: Builder, scope: Scope) -> None:
        self._builder, self._worker, self._graph = builder, builder.worker, builder.parsed.graph
        self._workspace = builder.worker.workspace
        self._scope = scope
        self._target = scope.target.area
        self._draft = rounds.draft_of(self._target)

    def preview(self) -> list[Batch]:
        """The batches that a plan would make now. Nothing is stored."""
        if obstacle := obstacle_to_insights(self._workspace.settings, self._scope.collection):
            raise FootfallError(obstacle)
        with self._builder.run(self._to_plan()[0], round_steps.nodes_of(self._graph, Step.PLAN)) as (build, outcome):
            if outcome.error:
                raise FootfallError(f"The batches cannot be planned. {outcome.error}")
            return self._batches_of(build)

    def plan(self) -> Attempt:
        if refusal := refusal_to_build_insights(self._builder, self._scope):
            return refusal
        scope, stored = self._to_plan()
        attempt = self._whole(scope, Step.PLAN, partial(self._store_plan, stored=stored))
        return replace(attempt, is_draft=True)

    def batches(self) -> Iterator[Attempt]:
        """Leased batches are built together. If that fails they are halved, until the failing ones stand alone."""
        waiting, failed = [sorted(self._scope.leases[Work.BATCH])], 0
        while waiting:
            keys = waiting.pop()
            attempt = self._attempt_batches(keys)
            if not attempt.error:
                yield replace(attempt, is_draft=True)
            elif attempt.is_blocking or failed == _FAILED_BATCHES_THAT_END_A_SEARCH:
                rest = [*keys, *(key for each in waiting for key in each)]
                yield self._builder.give_back(replace(with_consequence(attempt, Work.INSIGHTS), keys=rest))
                return
            elif len(keys) > 1:
                waiting += [keys[len(keys) // 2 :], keys[: len(keys) // 2]]
            else:
                failed += 1
                error = f"The insights wait for {keys[0]}, which failed. The last ones are kept. {attempt.error}"
                yield self._builder.give_back(replace(attempt, error=error))

    def finish(self) -> Attempt:
        drafted, round_ = self._in_draft()
        scope = replace(drafted, refresh=Refresh(due_months=()))
        return self._whole(scope, Step.FINISH, partial(self._store_all, round_=round_))

    def _attempt_batches(self, keys: Sequence[str]) -> Attempt:
        drafted, round_ = self._in_draft()
        is_apart = len(keys) < round_.batches
        if is_apart and not dealing.is_dealt(self._graph, drafted.target):
            try:
                self._deal_once(keys)
            except (OSError, duckdb.Error, DamagedStoreError) as error:
                return unstored(self._target, Work.BATCH, keys, Outcome(), error)
            drafted, round_ = self._in_draft()
        refresh = Refresh(due_months=round_.due_months, batches=keys if is_apart else None)
        scope = replace(drafted, leases={Work.BATCH: keys}, refresh=refresh)
        nodes = round_steps.nodes_of(self._graph, Step.BATCHES)
        return self._builder.attempt(scope, Work.BATCH, nodes, store=self._store_batches)

    def _deal_once(self, keys: Sequence[str]) -> None:
        """The first to need its own lines deals them out for all, and the others wait."""
        with self._workspace.lock(f"deal-{self._target}"):
            drafted, round_ = self._in_draft()
            if not dealing.is_dealt(self._graph, drafted.target):
                dealt = dealing.deal(self._worker, self._graph, drafted.target, round_.due_months)
                with under_lease(replace(drafted, leases={Work.BATCH: keys}), self._worker) as tx:
                    dealing.list_in(tx, self._draft, drafted.target, dealt)

    def _whole(self, scope: Scope, step: Step, store: Callable[[Build], dict[str, int]]) -> Attempt:
        attempt = self._builder.attempt(scope, Work.INSIGHTS, round_steps.nodes_of(self._graph, step), store=store)
        return self._builder.give_back(with_consequence(attempt, Work.INSIGHTS)) if attempt.error else attempt

    def _to_plan(self) -> tuple[Scope, Months]:
        with self._workspace.ledger.read() as tx:
            stored = rounds.stored_months(tx, self._target)
        return replace(self._scope, refresh=Refresh(stored.by_month)), stored

    def _in_draft(self) -> tuple[Scope, Round]:
        """The scope with the draft's tables in the place of the target's."""
        with self._workspace.ledger.read() as tx:
            draft, round_ = Snapshot.take(tx, self._workspace.store, self._draft), rounds.current(tx, self._target)
        if round_ is None:
            raise LeaseLostError("The refresh has been called off meanwhile.")
        target = self._scope.target
        others = {name: found for name, found in target.tables.items() if not _is_drafted(name, draft)}
        drafted = replace(target, tables={**others, **draft.tables}, models={**target.models, **draft.models})
        return replace(self._scope, target=drafted), round_

    def _batches_of(self, build: Build) -> list[Batch]:
        settings = self._workspace.settings.insights
        names = ("int_customer_months", "insights_window", "dim_customers")
        relations = {name: self._graph.named(name).relation for name in names}
        query = sql.script(__package__, "batch_customers.sql", attribute=sql.name(settings.batch_by), **relations)
        return plan_batches(map(Customer._make, build.db.execute(query).fetchall()), settings.batch_rows)

    def _store_plan(self, build: Build, stored: Months) -> dict[str, int]:
        target, batched = build.scope.target, round_steps.models_of(self._graph, Step.BATCHES)
        signatures, lines = months.signatures_by_batch(build)
        due, batches = months.changed(signatures, stored.by_batch), self._batches_of(build)
        due_share = sum(lines[month] for month in due) / max(sum(lines.values()), 1)
        version = self._graph.version(Work.INSIGHTS, self._workspace.settings)
        round_ = Round(target.revision, version, Months(build.month_signatures, signatures), due, len(batches))

        written = Written.of(build, self._worker, round_steps.models_of(self._graph, Step.PLAN))
        member_files = dealing.write_members(build.db, self._worker, self._target, batches)
        with under_lease(build.scope, self._worker) as tx:
            rounds.begin(tx, self._target, round_)
            written.list_in(tx, self._draft)
            files.store_model(tx, self._draft, dealing.MEMBERS)
            files.add(tx, self._draft, member_files)
            for node in filter(build.is_stored, batched):
                files.store_model(tx, self._draft, target.models[node.name])
                files.add(tx, self._draft, target.files(node.name, signatures.keys() - set(due)))
            if due or not signatures:
                sizes = {batch.key: {"lines": round(batch.lines * due_share)} for batch in batches}
                pool.queue_each(tx, Work.BATCH, self._target, sizes)
            pool.mark_as_sound(tx, self._target, Work.INSIGHTS, [pool.ALL])
        return written.rows

    def _store_batches(self, build: Build) -> dict[str, int]:
        written = Written.of(build, self._worker, round_steps.models_of(self._graph, Step.BATCHES))
        with under_lease(build.scope, self._worker) as tx:
            written.list_in(tx, self._draft)
            pool.remove(tx, self._target, Work.BATCH, build.scope.leases[Work.BATCH])
        return written.rows

    def _store_all(self, build: Build, round_: Round) -> dict[str, int]:
        """The draft and the last figures reach the target in one commit."""
        written = Written.of(build, self._worker, round_steps.models_of(self._graph, Step.FINISH))
        notes = Notes.read(build, self._graph.stored_by(Work.INSIGHTS))
        with under_lease(build.scope, self._worker) as tx:
            if rounds.current(tx, self._target) != round_:
                raise LeaseLostError("The refresh has been called off meanwhile.")
            dealing.drop_from(tx, self._draft)
            draft = Snapshot.take(tx, self._workspace.store, self._draft)
            for name in files.live(tx, self._target):
                if _is_drafted(name, draft):
                    files.remove_parts(tx, self._target, name)
            files.add(tx, self._target, [file for found in draft.tables.values() for file in found])
            for model in draft.models.values():
                files.store_model(tx, self._target, model)
            written.list_in(tx, self._target)
            rounds.close(tx, self._target, round_)
            pool.check_in(tx, self._target, Work.INSIGHTS, [pool.ALL], round_.revision)
            pool.record_builds(tx, self._target, Work.INSIGHTS, [pool.ALL], round_.version, self._workspace.entry_point)
            for reader in READ_BY[Work.INSIGHTS]:
                pool.queue(tx, reader, target=self._target)
            notes.record(tx)
        return written.rows


def _is_drafted(table: str, draft: Snapshot) -> bool:
    return table in draft.models or table.startswith(PINNED)
