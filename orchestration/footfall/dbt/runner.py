"""Runs dbt inside this process on one build, reusing the parsed project."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb

from footfall.dbt import internals
from footfall.dbt.build import Build
from footfall.dbt.graph import LIST, Node
from footfall.dbt.outcome import Outcome
from footfall.dbt.parsing import Parsed
from footfall.errors import FootfallError, summary_of
from footfall.storage import engine


@contextmanager
def dbt_build(parsed: Parsed, build: Build, nodes: Sequence[Node]) -> Iterator[Outcome]:
    """Build and test exactly these nodes. What they built stays in `build.db` until the block ends."""
    if not nodes:
        yield Outcome()
        return
    ids = [node.id for node in nodes if node.kind != LIST]
    threads = engine.queries_at_once(build.scope.workspace.settings.processing)
    options = ["--no-populate-cache", "--threads", str(threads), *parsed.arguments(build.scratch / "dbt")]
    with internals.building(parsed.manifest, ids, options, build) as (result, raised):
        error = result.exception
        if isinstance(error, Exception) and not isinstance(error, FootfallError | OSError | duckdb.Error):
            raise FootfallError(f"dbt could not run: {summary_of(error)}") from error
        if error:
            raise error
        yield Outcome.of(result.result, raised)
