"""Puts dbt in a terminal on the route of Footfall's own runs: find what is stale, lease, build, commit, publish."""

import atexit
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from footfall.dbt.build import Build
from footfall.dbt.commit import commit
from footfall.dbt.graph import SEED, STAGES, TEST, WHOLE_STAGES, Graph
from footfall.dbt.internals import Invocation, Manifest
from footfall.dbt.leasing import Wanted, lease
from footfall.dbt.outcome import Outcome
from footfall.dbt.outlining import outline
from footfall.dbt.parents import provide
from footfall.dbt.project import workspace_of
from footfall.dbt.scope import Scope
from footfall.dbt.staleness import adopt_new_boundaries, queue_stale_work
from footfall.dbt.versions import Versions
from footfall.entities import FIRST_EVENTS
from footfall.errors import FootfallError
from footfall.ledger import builds, pool, targets
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.reports.facts import obstacle_to_insights
from footfall.storage.publish import publish
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


class TerminalRun:
    def __init__(self, dbt: Invocation, role: str) -> None:
        self._dbt, self._role, self._cleanup = dbt, role, ExitStack()
        atexit.register(self._cleanup.close)
        self._workspace, graph = Workspace(workspace_of(dbt.folder), entry_point="dbt"), Graph({})
        if isinstance(dbt.manifest, Manifest):
            graph = outline(dbt.manifest, dbt.vars or None)
        # `dbt retry` names no selection, and has lost the rest of a core stage. It stores only the user's models.
        chosen = dbt.selected or {node.id for node in graph.stored_by(Work.CUSTOM)}
        building = graph.where(lambda node: dbt.stores and node.id in chosen and node.kind != TEST)
        self._seeds = {node.id for node in graph.ancestors(building) if node.kind == SEED and node not in building}
        """Those that the models read. They count as built, so that no `dbt seed` has to come first."""
        self._stages = [stage for stage in STAGES if any(node.stage == stage for node in building)]
        if self._stages or self._workspace.exists:
            self.build = Build(graph, self._lease(graph) if self._stages else self._read(), self._worker.scratch)
        else:
            scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory())
            self.build = Build(graph, Scope.empty(self._workspace), Path(scratch))

    def provide_parents(self) -> None:
        selected, unit_tests = self._dbt.selected, getattr(self._dbt.manifest, "unit_tests", {})
        # A macro that is run by itself may read anything. Inline queries and tests on demand are not in the graph.
        read = [node.id for node in self.build.graph.nodes.values() if not selected or self.build.is_stored(node)]
        outside = selected & (getattr(self._dbt.manifest, "nodes", {}).keys() - self.build.graph.nodes.keys())
        read += [parent for each in outside for parent in self._dbt.manifest.nodes[each].depends_on_nodes]
        # A unit test runs its model's SQL, and takes the columns of its fixtures from the model's parents.
        tested = [model for each in selected & unit_tests.keys() for model in unit_tests[each].depends_on.nodes]
        self.build.show_sources([*self._workspace.settings.all_entities, FIRST_EVENTS])
        provide(self.build, self._dbt, read, {*selected, *tested}, self._seeds)

    def finish(self, results: Iterable[Any]) -> str:
        """Commit and publish. Returns what to tell the user."""
        retried = "A retry stores only your own models. `dbt run` updates the core reports."
        message = "Footfall stored nothing, and the last reports are kept." if self._stages else ""
        with self._cleanup:
            outcome = Outcome.of(results)
            outcome.passed.update(dict.fromkeys(self._seeds, 0.0))
            if self._stages and (stored := commit(self.build, self._worker, outcome)):
                publish(self._workspace)
                message = f"Footfall stored {len(stored)} models, and published {self._workspace.reporting}."
        return retried if self._dbt.stores and not self._dbt.selected else message

    def _read(self) -> Scope:
        self._worker = self._cleanup.enter_context(Worker(self._workspace, "dbt"))
        with self._workspace.ledger.read() as tx:
            return Scope.take(tx, self._workspace, targets.in_role(tx, self._role))

    def _lease(self, graph: Graph) -> Scope:
        workspace = self._workspace
        with workspace.ledger.write() as tx:
            target = targets.in_role(tx, self._role)
            if Work.DAY in self._stages:
                adopt_new_boundaries(tx, workspace, target)
        queue_stale_work(workspace, graph)

        def everything(tx: Transaction) -> Wanted:
            scope = Scope.take(tx, workspace, targets.in_role(tx, self._role))
            obstacle = obstacle_to_insights(workspace.settings, scope.collection)
            if obstacle and Work.INSIGHTS in self._stages:
                raise FootfallError(obstacle)
            days = scope.all_days() | builds.days(tx, target)
            return {stage: days if stage == Work.DAY else {pool.ALL} for stage in self._stages}

        leased = self._cleanup.enter_context(lease(workspace, "dbt", target, everything))
        assert leased
        self._worker, scope = leased
        versions = Versions(graph, scope)
        # A model that lacks some days, as a new one does, is computed rather than read.
        with workspace.ledger.read() as tx:
            partial = {node.name for node in versions.lacking(tx, builds.days(tx, target))}
        whole = {name: model for name, model in scope.target.models.items() if name not in partial}
        stale = [node for stage in WHOLE_STAGES for node in versions.stale(stage)]
        return replace(scope, models=graph.stored_by(Work.DAY) + stale, target=replace(scope.target, models=whole))
