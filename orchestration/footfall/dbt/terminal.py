"""Gives dbt in a terminal the same leases, commit and publishing as Footfall's own runs."""

import atexit
import tempfile
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from footfall.dbt.build import Build
from footfall.dbt.commit import commit
from footfall.dbt.facts import obstacle_to_insights
from footfall.dbt.graph import SEED, STAGES, TEST, Graph
from footfall.dbt.leasing import lease_when_free
from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Scope
from footfall.errors import FootfallError
from footfall.ledger import pool, targets
from footfall.ledger.pool import Work
from footfall.storage.publish import publish
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


class TerminalRun:
    def __init__(self, workspace: Workspace, graph: Graph, role: str, building: Collection[str]) -> None:
        """`building` names the nodes whose results are to be stored. With none, the workspace is only read."""
        self._cleanup = ExitStack()
        atexit.register(self.close)
        ancestors = graph.ancestors(node for node in graph.nodes.values() if node.id in building and node.kind != TEST)
        self.seeds = {node.id for node in ancestors if node.kind == SEED and node.id not in building}
        """Those that the models read. They count as built, so that no `dbt seed` has to come first."""
        self._stages = [stage for stage in STAGES if any(node.id in building for node in graph.stored_by(stage))]
        if self._stages or workspace.exists:
            self._worker = self._cleanup.enter_context(Worker(workspace, "dbt"))
            scope = lease_when_free(self._worker, role, self._wanted) if self._stages else self._read(workspace, role)
            scratch = self._worker.scratch
        else:
            scope = Scope.empty(workspace.store)
            scratch = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        if Work.INSIGHTS in self._stages and (obstacle := obstacle_to_insights(workspace.settings, scope.collection)):
            self.close()
            raise FootfallError(obstacle)
        self.build = Build(workspace, graph, scope, scratch)

    def finish(self, results: Iterable[Any]) -> str:
        """Commit and publish. Returns what to tell the user."""
        if not self._stages:
            return ""
        with self._cleanup:
            outcome = Outcome.of(results)
            outcome.passed.update(dict.fromkeys(self.seeds, 0.0))
            stored = commit(self.build, self._worker, outcome, self._stages)
            if not stored:
                return "Footfall stored nothing, and the last reports are kept."
            publish(self.build.workspace)
            return f"Footfall stored {len(stored)} models, and published {self.build.workspace.reporting}."

    def close(self) -> None:
        self._cleanup.close()
        atexit.unregister(self.close)

    def _wanted(self, scope: Scope) -> dict[Work, Collection[str]]:
        return {s: scope.all_days(self._worker.workspace) if s == Work.DAY else [pool.ALL] for s in self._stages}

    @staticmethod
    def _read(workspace: Workspace, role: str) -> Scope:
        with workspace.ledger.read() as tx:
            return Scope.take(tx, workspace.store, targets.in_role(tx, role))
