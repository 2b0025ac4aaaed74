"""The dbt-duckdb plugin named in profiles.yml. Macros reach it through `adapter.store_relation`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.adapters.factory import get_adapter_by_type
from dbt.contracts.graph.manifest import Manifest
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError

from dbt import selected_resources
from footfall.dbt import months
from footfall.dbt.build import SOURCES, Build, staged_relation_of
from footfall.dbt.contract import check_contract
from footfall.dbt.facts import facts_for
from footfall.dbt.graph import SEED, TEST, Graph
from footfall.dbt.outlining import outline
from footfall.dbt.parents import provide
from footfall.dbt.project import workspace_of
from footfall.dbt.scope import Scope
from footfall.dbt.terminal import TerminalRun
from footfall.errors import FootfallError, summary_of
from footfall.ledger.pool import Work
from footfall.settings import Settings
from footfall.storage import engine
from footfall.storage.engine import Connection
from footfall.storage.faults import explain
from footfall.workspace import Workspace

_served: list[Build] = []
_failed_starts: list[Exception] = []
_BUILDING_COMMANDS = ("run", "build", "seed")


@contextmanager
def serving(build: Build) -> Iterator[None]:
    """Have dbt work on this build, and leave the commit to the caller."""
    _served.append(build)
    try:
        yield
    finally:
        _served.pop()
        if _failed_starts:
            raise _failed_starts.pop()


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._role = plugin_config["role"]
        self._terminal: TerminalRun | None = None
        self._has_parents = False
        self._adapter: Any = get_adapter_by_type("duckdb")
        flags = get_flags()
        self._selected = set(selected_resources.SELECTED_RESOURCES)
        self._builds = flags.WHICH in _BUILDING_COMMANDS
        self._stores = self._builds and not (getattr(flags, "EMPTY", False) or getattr(flags, "SAMPLE", None))

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        with _as_dbt_error():
            self._build = _served[-1] if _served else self._start_terminal_run()
        config.update(engine.options(self._build.workspace.settings.processing, self._build.scratch))

    def configure_connection(self, conn: Connection) -> None:
        self._build.open(conn)

    def configure_cursor(self, cursor: Connection) -> None:
        """Parents wait for the first cursor, since compiling one may itself need a connection."""
        cursor.execute("set enable_progress_bar = false")
        if self._has_parents:
            return
        self._has_parents = True
        graph, unit_tests = self._build.graph, getattr(self._adapter.get_macro_resolver(), "unit_tests", {})
        read, run = set(self._selected or graph.nodes), set(self._selected)
        if not _served:
            read.update(node.id for node in graph.nodes.values() if self._build.is_stored(node))
            # A unit test runs its model's SQL, and takes the columns of its fixtures from the model's parents.
            run.update(model for each in run & unit_tests.keys() for model in unit_tests[each].depends_on.nodes)
            # An inline query is not in the graph, and may read anything.
            if any(each.startswith("sql_operation.") for each in self._selected):
                read.update(graph.nodes)
        built = self._selected if self._builds else ()
        reloaded = self._terminal.seeds if self._terminal else ()
        is_repeatable = self._stores and bool(built) and not self._build.is_lazy
        try:
            self._build.show_sources(() if _served else SOURCES)
            provide(self._build, self._adapter, read | run, run, built, reloaded, is_repeatable)
        except Exception as error:
            # Of an error in opening a connection, dbt keeps only the text.
            _failed_starts.extend([error] if _served else [])
            raise DbtRuntimeError(explain(error) or summary_of(error)) from error

    def store(self, target_config: TargetConfig) -> None:
        request = target_config.config
        with _as_dbt_error():
            request["answer"] = getattr(self, f"_on_{request['action']}")(**request["arguments"])

    def _start_terminal_run(self) -> Build:
        config, manifest = self._adapter.config, self._adapter.get_macro_resolver()
        graph = Graph({})
        if isinstance(manifest, Manifest):
            graph = outline(manifest, config.vars.to_dict() or None)
        # `dbt retry` names no selection, and has lost the rest of a core stage. It stores only the user's models.
        building = self._selected or {node.id for node in graph.stored_by(Work.CUSTOM)}
        workspace = Workspace(workspace_of(Path(config.project_root)), entry_point="dbt")
        self._terminal = TerminalRun(workspace, graph, self._role, building if self._stores else ())
        return self._terminal.build

    def _on_facts(self, is_unit_test: bool) -> dict[str, Any]:
        """Unit tests see the defaults, whatever the workspace holds."""
        return facts_for(Settings(), Scope.empty(Path()), date.max) if is_unit_test else self._build.facts

    def _on_make_room(self, node_id: str) -> str:
        node = self._build.graph.nodes[node_id]
        self._build.make_room(node)
        return staged_relation_of(node)

    def _on_due_months(self) -> list[list[date]] | None:
        due = self._build.due_months
        return None if due is None else months.in_shares(due, self._build.scope.collection)

    def _on_staged(self, node_id: str) -> None:
        self._build.show_staged(self._build.graph.nodes[node_id])

    def _on_view(self, node_id: str, query: str) -> None:
        self._build.view_queries[node_id] = query

    def _on_contract(self, relation: str, columns: list[dict[str, Any]], is_open: bool) -> None:
        with self._build.db.cursor() as db:
            check_contract(db, relation, {column["name"]: column["data_type"] for column in columns}, is_open)

    def _on_audit(self, model: str, schema: str | None = None) -> dict[str, Any]:
        """Where a test should look for a model's rows, and whether this invocation rebuilds the model's whole stage."""
        graph = self._build.graph
        models = (node for node in graph.nodes.values() if node.kind != TEST and schema in (None, node.schema))
        node = next((node for node in models if node.alias == model), None)
        if node is None:
            return {"staged": None, "is_rebuilt": False}
        stage = graph.stored_by(Work(node.stage)) if node.stage else []
        is_whole = {each.id for each in stage if each.kind != SEED} <= self._selected
        is_rebuilt = self._builds and (bool(self._build.scope.refresh) or is_whole)
        return {"staged": staged_relation_of(node) if node.id in self._build.staged else None, "is_rebuilt": is_rebuilt}

    def _on_finish(self, results: list[Any]) -> str:
        if self._terminal is None or not self._stores:
            return ""
        message = self._terminal.finish(results)
        return message if self._selected else "A retry stores only your own models. `dbt run` updates the core reports."


@contextmanager
def _as_dbt_error() -> Iterator[None]:
    """dbt prints its own errors without a traceback."""
    try:
        yield
    except FootfallError as error:
        raise DbtRuntimeError(str(error)) from error
