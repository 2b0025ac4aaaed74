"""Runs dbt inside this process on one build, reusing the parsed project."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dbt.cli.main import dbtRunner
from dbt_common.events.base_types import EventMsg

from footfall.dbt import internals, plugin
from footfall.dbt.build import Build
from footfall.dbt.graph import LIST, Node
from footfall.dbt.outcome import Outcome
from footfall.dbt.parsing import Parsed
from footfall.errors import FootfallError, summary_of
from footfall.storage import engine

# dbt keeps its flags, adapter and database in globals.
_one_at_a_time = threading.Lock()


@contextmanager
def dbt_build(parsed: Parsed, build: Build, nodes: Sequence[Node]) -> Iterator[Outcome]:
    """Build and test exactly these nodes. What they built stays in `build.db` until the block ends."""
    if not nodes:
        yield Outcome()
        return
    selection = ["--select", *(f"fqn:{node.selector}" for node in nodes if node.kind != LIST)]
    selection += ["--indirect-selection", "empty", "--exclude-resource-type", "unit_test"]
    threads = engine.queries_at_once(build.scope.workspace.settings.processing)
    options = ["--no-populate-cache", "--threads", str(threads), *parsed.arguments(build.scratch / "dbt")]
    raised: list[BaseException] = []

    def keep_exception(event: EventMsg) -> None:
        # dbt's results hold only text.
        if event.info.name in internals.FAILURE_EVENTS and (error := sys.exception()):
            raised.append(error)

    with _one_at_a_time, plugin.serving(build):
        internals.reset(parsed.manifest)
        try:
            result = dbtRunner(parsed.manifest, [keep_exception]).invoke(["build", *selection, *options])
            if isinstance(result.exception, Exception) and not isinstance(result.exception, FootfallError):
                raise FootfallError(f"dbt could not run: {summary_of(result.exception)}") from result.exception
            if result.exception:
                raise result.exception
            results: Any = result.result
            yield Outcome.of(results, raised)
        finally:
            internals.reset(parsed.manifest)
