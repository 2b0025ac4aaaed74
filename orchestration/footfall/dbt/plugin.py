"""The dbt-duckdb plugin named in profiles.yml. Macros reach it through `adapter.store_relation`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt_common.exceptions import DbtRuntimeError

from footfall import days
from footfall.dbt.build import Build, new_rows_of
from footfall.dbt.contract import check_contract
from footfall.dbt.graph import TEST, Graph, Node
from footfall.dbt.internals import Invocation
from footfall.dbt.month_files import write_months
from footfall.dbt.parents import provide
from footfall.dbt.scope import Scope
from footfall.dbt.terminal import TerminalRun
from footfall.errors import FootfallError, summary_of
from footfall.ledger.builds import DAY_LENGTH
from footfall.ledger.pool import Work
from footfall.storage import engine
from footfall.storage.engine import Connection
from footfall.storage.faults import explain
from footfall.workspace import Workspace


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._role, self._dbt = plugin_config["role"], Invocation()
        self._has_parents = False

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        with _as_dbt_error():
            self._terminal = None if self._dbt.build else TerminalRun(self._dbt, self._role)
        self._build: Build = self._terminal.build if self._terminal else self._dbt.build
        config.update(engine.options(self._build.scope.workspace.settings.processing, self._build.scratch))

    def configure_connection(self, conn: Connection) -> None:
        self._build.open(conn)

    def configure_cursor(self, cursor: Connection) -> None:
        """In a terminal, parents wait for the first cursor, since compiling one may itself need a connection."""
        if self._terminal and not self._has_parents:
            self._has_parents = True
            try:
                self._terminal.provide_parents()
            except Exception as error:
                raise DbtRuntimeError(explain(error) or summary_of(error)) from error

    def provide_parents(self) -> None:
        provide(self._build, self._dbt, (), self._dbt.selected, ())

    def store(self, target_config: TargetConfig) -> None:
        request = target_config.config
        arguments = dict(request["arguments"])
        if node_id := arguments.pop("node_id", None):
            arguments["node"] = self._build.graph.nodes[node_id]
        with _as_dbt_error():
            request["answer"] = getattr(self, f"_on_{request['action']}")(**arguments)

    def _on_facts(self, is_unit_test: bool) -> dict[str, Any]:
        """Unit tests see the defaults, whatever the workspace holds."""
        if is_unit_test:
            facts = Build(Graph({}), Scope.empty(Workspace(Path(), needs_settings=False)), Path()).facts
            return {**facts, "today": "9999-12-31"}
        return self._build.facts

    def _on_drop_relation(self, node: Node) -> None:
        """`dbt retry` names no selection, so its models have been provided like parents."""
        if node.id in self._dbt.selected:
            return
        with self._build.db.cursor() as db:
            try:
                db.execute(f"drop view if exists {node.relation}")
            except duckdb.CatalogException:
                db.execute(f"drop table {node.relation}")

    def _on_partitions(self, node: Node) -> dict[str, Any]:
        due = self._build.due_parts(node)
        ranges = None if due is None else days.ranges_of(due)
        return {"relation": new_rows_of(node), "column": node.partition_column, "ranges": ranges}

    def _on_write_months(self, node: Node) -> None:
        write_months(self._build, node)

    def _on_new_rows(self, node: Node) -> None:
        self._build.show_new_rows(node)

    def _on_view(self, node: Node, query: str) -> None:
        self._build.view_queries[node.id] = query

    def _on_contract(self, node: Node, relation: str) -> None:
        with self._build.db.cursor() as db:
            check_contract(db, node, relation)

    def _on_state_of(self, model: str, schema: str) -> dict[str, Any]:
        """Where this build's own rows of a model are, and which of its parts will still wait after it."""
        build, scope = self._build, self._build.scope
        found = build.graph.where(lambda node: node.kind != TEST and (node.schema, node.alias) == (schema, model))
        if not found or not (stage := found[0].stage):
            return {"waiting": []}
        due = {node.id for node in scope.models if node.stage == stage}
        if self._dbt.builds and stage in scope.leases and due <= self._dbt.selected:
            waiting = []
        elif stage == Work.DAY:
            waiting = [item.key[:DAY_LENGTH] for item in scope.queued(Work.DAY, Work.SESSION)]
        else:
            waiting = [node.name for node in build.versions.stale(stage)]
        return {"new_rows": found[0].id in build.built_in_parts and new_rows_of(found[0]), "waiting": waiting}

    def _on_finish(self, results: list[Any]) -> str:
        return self._terminal.finish(results) if self._terminal else ""


@contextmanager
def _as_dbt_error() -> Iterator[None]:
    """dbt prints its own errors without a traceback."""
    try:
        yield
    except (FootfallError, duckdb.Error) as error:
        raise DbtRuntimeError(str(error)) from error
