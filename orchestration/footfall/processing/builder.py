"""Runs dbt on scopes that one worker holds, and records in the pool how it went."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import duckdb

from footfall.dbt.build import Build, Withheld
from footfall.dbt.commit import commit
from footfall.dbt.graph import Node
from footfall.dbt.outcome import Outcome
from footfall.dbt.parsing import Parsed
from footfall.dbt.runner import dbt_build
from footfall.dbt.scope import Scope
from footfall.errors import DamagedStoreError, summary_of
from footfall.ledger import pool
from footfall.ledger.pool import Work
from footfall.processing.report import Attempt
from footfall.storage.damage import rule_out_damage
from footfall.storage.faults import explain, is_machine_fault, machine_fault_in
from footfall.storage.worker import Worker


@dataclass(frozen=True)
class Builder:
    worker: Worker
    parsed: Parsed

    def nodes_of(self, stage: Work, only: Collection[str] | None = None) -> list[Node]:
        """What a stage runs; with `only`, just those of its models and what they need."""
        graph = self.parsed.graph
        models = [node for node in graph.stored_by(stage) if only is None or node.name in only]
        return graph.with_tests(graph.with_helpers(models), stage)

    @contextmanager
    def run(
        self, scope: Scope, nodes: Sequence[Node], withheld: Withheld | None = None, is_lazy: bool = False
    ) -> Iterator[tuple[Build, Outcome]]:
        """A fault of the machine is raised, so the failures in the outcome are those of models and data."""
        with self._run(scope, nodes, withheld, is_lazy) as (build, outcome):
            if fault := self._fault_among(outcome.raised):
                raise fault
            yield build, outcome

    def attempt(
        self,
        scope: Scope,
        stage: Work,
        nodes: Sequence[Node],
        withheld: Withheld | None = None,
        store: Callable[[Build], dict[str, int]] | None = None,
    ) -> Attempt:
        """Build, audit and commit. A failure leaves the work leased, for the caller to look into."""
        target, keys = scope.target.area, scope.leases[stage]
        outcome = Outcome()
        try:
            with self._run(scope, nodes, withheld) as (build, outcome):
                rows = {}
                if stage == Work.CUSTOM or not outcome.failures:
                    rows = store(build) if store else commit(build, self.worker, outcome, [stage])
        except Exception as error:
            if not (isinstance(error, OSError | duckdb.Error) or is_machine_fault(error)):
                raise
            return unstored(target, stage, keys, outcome, self._fault_among([error]) or error)
        if fault := self._fault_among(outcome.raised):
            return replace(unstored(target, stage, keys, outcome, fault), rows=rows)
        return Attempt(target, stage, keys, outcome, rows, outcome.error or None)

    def give_back(self, attempt: Attempt) -> Attempt:
        """Return failed work to the pool. It uses up its attempts only if the fault may lie in its own data."""
        policy = self.worker.workspace.settings.processing
        settle = pool.postpone if attempt.is_blocking else pool.fail
        with self.worker.commit() as tx:
            settle(tx, attempt.target, attempt.stage, attempt.keys, attempt.error or "", policy)
        return attempt

    @contextmanager
    def _run(
        self, scope: Scope, nodes: Sequence[Node], withheld: Withheld | None, is_lazy: bool = False
    ) -> Iterator[tuple[Build, Outcome]]:
        build = Build(
            self.worker.workspace, self.parsed.graph, scope, self.worker.scratch, withheld=withheld, is_lazy=is_lazy
        )
        with dbt_build(self.parsed, build, nodes) as outcome:
            yield build, outcome

    def _fault_among(self, errors: Sequence[BaseException]) -> BaseException | None:
        if fault := next(filter(None, map(machine_fault_in, errors)), None):
            return fault
        try:
            rule_out_damage(self.worker.workspace, errors)
        except DamagedStoreError as error:
            return error
        return None


def unstored(target: str, stage: Work, keys: Collection[str], outcome: Outcome, error: BaseException) -> Attempt:
    message = explain(error) or f"The result could not be stored. {summary_of(error)}"
    return Attempt(target, stage, keys, outcome, error=message, is_blocking=True)
