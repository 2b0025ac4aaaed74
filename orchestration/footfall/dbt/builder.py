"""Runs dbt on scopes that one worker holds, and records in the pool how it went."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import duckdb

from footfall.dbt.build import Build, Withheld
from footfall.dbt.commit import commit
from footfall.dbt.graph import LIST, Node
from footfall.dbt.internals import dbt_build
from footfall.dbt.outcome import COMMITTED_TOGETHER, Outcome
from footfall.dbt.parsing import arguments_for, parse
from footfall.dbt.project import Project
from footfall.dbt.report import Attempt
from footfall.dbt.scope import Scope
from footfall.errors import DamagedStoreError, summary_of
from footfall.halving import in_halves
from footfall.ledger import pool
from footfall.ledger.pool import Work
from footfall.storage import engine
from footfall.storage.damage import rule_out_damage
from footfall.storage.faults import explain, is_machine_fault, machine_fault_in
from footfall.storage.worker import Worker


class Builder:
    def __init__(self, worker: Worker) -> None:
        self.worker, self.workspace = worker, worker.workspace
        self._folder, self._manifest, self.graph = parse(Project.of(worker.workspace))

    @contextmanager
    def run(
        self, scope: Scope, nodes: Sequence[Node], withheld: Withheld | None = None, is_lazy: bool = False
    ) -> Iterator[tuple[Build, Outcome]]:
        """Build and test exactly these nodes. What they built stays in the build's database until the block ends.

        A fault of the machine is raised, so the failures in the outcome are those of models and data.
        """
        build = Build(self.graph, scope, self.worker.scratch, withheld, is_lazy)
        if not nodes:
            yield build, Outcome()
            return
        threads = engine.queries_at_once(self.workspace.settings.processing)
        options = ["--threads", str(threads), *arguments_for(self._folder, build.scratch / "dbt")]
        with dbt_build(self._manifest, [n.id for n in nodes if n.kind != LIST], options, build) as (results, raised):
            if fault := self._fault_among(raised):
                raise fault
            yield build, Outcome.of(results)

    def attempt(
        self,
        scope: Scope,
        nodes: Sequence[Node] | None = None,
        withheld: Withheld | None = None,
        store: Callable[[Build], dict[str, int]] | None = None,
    ) -> Attempt:
        """Build and audit the scope's models, or these nodes, and commit. A failure leaves the work leased."""
        ((kind, keys),), rows = scope.leases.items(), {}
        nodes = self.graph.to_run(scope.models, kind) if nodes is None else nodes
        with self.run(scope, nodes, withheld) as (build, outcome):
            if not outcome.failures or kind not in (*COMMITTED_TOGETHER, Work.BATCH):
                rows = store(build) if store else commit(build, self.worker, outcome)
        return Attempt(scope.target.area, kind, keys, outcome, rows, outcome.error or None, is_staged=bool(store))

    def work(self, scope: Scope, attempt: Callable[[Scope], Attempt]) -> Iterator[Attempt]:
        """Leased keys are tried together, and halved until those that fail stand alone. These go back to the pool."""
        ((kind, leased),), target = scope.leases.items(), scope.target.area

        def guarded(keys: Sequence[str]) -> Attempt:
            try:
                return attempt(replace(scope, leases={kind: keys}))
            except Exception as error:
                if not (isinstance(error, OSError | duckdb.Error) or is_machine_fault(error)):
                    raise
                cause = self._fault_among([error]) or error
                message = explain(cause) or f"The result could not be stored. {summary_of(cause)}"
                may_fit_in_halves = len(keys) > 1 and isinstance(cause, duckdb.OutOfMemoryException | MemoryError)
                return Attempt(target, kind, keys, Outcome(), error=message, is_blocking=not may_fit_in_halves)

        left = sorted(leased)
        for keys, result in in_halves(left, guarded, lambda result: result.error and not result.is_blocking):
            if result.error:
                # Work uses up its attempts only if the fault may lie in its own data.
                settle, failed = (pool.postpone, left) if result.is_blocking else (pool.fail, keys)
                with self.worker.commit() as tx:
                    settle(tx, target, kind, failed, result.error, self.workspace.settings.processing)
            yield result
            if result.is_blocking:
                return
            left = left[len(keys) :]

    def _fault_among(self, errors: Sequence[BaseException]) -> BaseException | None:
        if fault := next(filter(None, map(machine_fault_in, errors)), None):
            return fault
        try:
            rule_out_damage(self.workspace, errors)
        except DamagedStoreError as error:
            return error
        return None


def with_consequence(attempt: Attempt) -> Attempt:
    """No single row is to blame when one of Footfall's whole tables fails."""
    if not attempt.error or attempt.stage == Work.CUSTOM:
        return attempt
    error = f"The {attempt.stage} cannot be built, so the last ones are kept. {attempt.error}"
    return replace(attempt, error=error, is_blocking=True)
