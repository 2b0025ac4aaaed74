"""Runs dbt inside this process on one build, reusing the parsed project."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt_common.events.base_types import EventMsg

from footfall.dbt import plugin
from footfall.dbt.build import Build
from footfall.dbt.graph import LIST, Node
from footfall.dbt.internals import install_caches
from footfall.dbt.outcome import Outcome
from footfall.dbt.parsing import Parsed
from footfall.errors import FootfallError, summary_of
from footfall.storage import engine

_FAILURE_EVENTS = ("CatchableExceptionOnRun", "InternalErrorOnRun", "GenericExceptionOnRun")

# dbt keeps its flags, adapter and database in globals.
_one_at_a_time = threading.Lock()


@contextmanager
def dbt_build(parsed: Parsed, build: Build, nodes: Sequence[Node]) -> Iterator[Outcome]:
    """Build and test exactly these nodes. What they built stays in `build.db` until the block ends."""
    install_caches()
    for node in parsed.manifest.nodes.values():
        _forget_compilation(node)
    selection = ["--select", *(f"fqn:{node.selector}" for node in nodes if node.kind != LIST)]
    selection += ["--indirect-selection", "empty", "--exclude-resource-type", "unit_test"]
    threads = engine.queries_at_once(build.workspace.settings.processing)
    options = ["--no-populate-cache", "--threads", str(threads), *parsed.arguments(build.scratch / "dbt")]
    raised: list[BaseException] = []

    def keep_exception(event: EventMsg) -> None:
        # dbt's results hold only text. It fires these events while it is still handling the exception.
        if event.info.name in _FAILURE_EVENTS and (error := sys.exception()):
            raised.append(error)

    with _one_at_a_time, plugin.serving(build):
        # A fresh database each time, or the last build's rows would show through.
        DuckDBConnectionManager.close_all_connections()
        try:
            result = dbtRunner(parsed.manifest, [keep_exception]).invoke(["build", *selection, *options])
            if isinstance(result.exception, Exception) and not isinstance(result.exception, FootfallError):
                raise FootfallError(f"dbt could not run: {summary_of(result.exception)}") from result.exception
            if result.exception:
                raise result.exception
            results: Any = result.result
            yield Outcome.of(results, raised)
        finally:
            DuckDBConnectionManager.close_all_connections()


def _forget_compilation(node: Any) -> None:
    """dbt would otherwise reuse an ephemeral model as it was compiled for an earlier scope."""
    if getattr(node, "compiled", False):
        node.compiled, node.compiled_code, node.extra_ctes_injected, node.extra_ctes = False, None, False, []
