"""dbt's tests as asset checks."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import dagster as dg

from footfall.dbt.builder import Builder
from footfall.dbt.graph import STAGES, Node
from footfall.dbt.outcome import Outcome
from footfall.dbt.scope import Scope
from footfall.defs.catalog import Catalog
from footfall.defs.ledger_state import Entry
from footfall.ledger import builds
from footfall.ledger.pool import Work
from footfall.processing import cursors
from footfall.processing.drain import drain
from footfall.processing.failing_sessions import withheld_from
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

Results = dict[dg.AssetCheckKey, dg.AssetCheckEvaluation]
_TERMINAL = "dbt"


def results_of(catalog: Catalog, outcomes: Iterable[Outcome]) -> Results:
    """One for each test that ran. It fails if it failed in any of the builds."""
    results: Results = {}
    for outcome in outcomes:
        for key, test in catalog.tests.items():
            fault = outcome.failures.get(test.node.id) or outcome.warnings.get(test.node.id)
            if fault or (test.node.id in outcome.passed and key not in results):
                results[key] = evaluation(key, not fault, fault, is_warning=test.node.id in outcome.warnings)
    return results


def implied_results(catalog: Catalog, reported: Mapping[dg.AssetKey, list[Entry]], errors: Sequence[str]) -> Results:
    """Footfall commits a build only if its tests pass, and the pool names one that failed. `dbt run` runs none."""
    results: Results = {}
    for key, test in catalog.tests.items():
        built = [entry for entry in reported.get(key.asset_key, ()) if entry.built_at]
        model = catalog.models.get(key.asset_key)
        if any(f"The test {key.name} found " in error for error in errors):
            results[key] = evaluation(key, False, "It failed, so the last build was not published.")
        elif (
            built
            and model
            and test.node.stage in (model.stage, None)
            and not test.can_warn
            and all(entry.built_by != _TERMINAL and (entry.built_at or 0) > test.edited_at for entry in built)
        ):
            results[key] = evaluation(key, True, "It passed before the build was published.")
    return results


def run_tests(workspace: Workspace, catalog: Catalog, keys: Collection[dg.AssetCheckKey]) -> Results:
    """On all that is stored. Waiting work is done first, since some tests compare a table with its input."""
    ids = {catalog.tests[key].node.id for key in keys}
    stages = {catalog.tests[key].node.stage or Work.DAY for key in keys}
    drain(workspace, STAGES[: max(STAGES.index(Work(stage)) for stage in stages) + 1])
    with Worker(workspace, "check") as worker:
        builder = Builder(worker)
        outcomes = list(_outcomes(builder, builder.graph.where(lambda node: node.id in ids)))
    results = results_of(catalog, outcomes)
    why = next((outcome.error for outcome in outcomes if outcome.error), "dbt no longer has it.")
    return {key: results.get(key) or evaluation(key, False, f"It could not run. {why}") for key in keys}


def _outcomes(builder: Builder, tests: list[Node]) -> Iterator[Outcome]:
    """The tests of days go cursor by cursor, as builds do, so that they fit in memory."""
    workspace = builder.workspace
    with workspace.ledger.read() as tx:
        scope = Scope.take(tx, workspace)
        keys = builds.days(tx, scope.target.area) - {item.key for item in scope.waiting if item.kind == Work.DAY}
    rows = cursors.rows_by_day(scope.collection, workspace.zone, keys)
    if daily := [test for test in tests if test.stage == Work.DAY]:
        for cursor in cursors.split(keys, rows, workspace.settings.processing.cursor_rows) or [[]]:
            part = replace(scope, days=sorted(map(date.fromisoformat, cursor)))
            with builder.run(part, _with_helpers(builder, daily), withheld_from(builder, part)) as (_, outcome):
                yield outcome
    with builder.run(scope, _with_helpers(builder, [test for test in tests if test not in daily])) as (_, outcome):
        yield outcome


def _with_helpers(builder: Builder, tests: list[Node]) -> list[Node]:
    return builder.graph.ancestors(tests, lambda parent: not parent.is_stored)


def evaluation(
    key: dg.AssetCheckKey,
    has_passed: bool,
    description: str | None,
    metadata: Mapping[str, Any] | None = None,
    is_warning: bool = False,
) -> dg.AssetCheckEvaluation:
    severity = dg.AssetCheckSeverity.WARN if is_warning else dg.AssetCheckSeverity.ERROR
    return dg.AssetCheckEvaluation(
        key.asset_key, key.name, has_passed, metadata or {}, severity=severity, description=description
    )
