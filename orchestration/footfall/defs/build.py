"""The step that materializes the collection, the dbt models and the reports, and runs their checks.

It is one step because the ledger, not the selection, decides what a build has to include.
"""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from footfall import days
from footfall.dagster_internals import outputs_without_events
from footfall.dbt.graph import BY_DAY, WHOLE_STAGES
from footfall.dbt.report import Attempt, WorkReport
from footfall.defs import dbt_tests, health
from footfall.defs.backfill import backfill_days, rebuild_tables
from footfall.defs.catalog import POOL_RETRY, REPORTING, Catalog
from footfall.defs.forget import log_erasure
from footfall.defs.reconcile import Part, Reconciler
from footfall.defs.resources import WorkspaceResource
from footfall.ingest.landing import ingest_landing
from footfall.ingest.rejects import list_rejects
from footfall.ingest.report import IngestReport
from footfall.ledger.pool import Work
from footfall.privacy.forget import finish_erasures
from footfall.processing.drain import drain
from footfall.retry import revive_failed
from footfall.run import finish_chores, run
from footfall.status import set_aside
from footfall.workspace import Workspace

RUN_JOB = "run"
_MOST_REJECTS_LOGGED = 10


class RetryConfig(dg.Config):
    revives_dead_letters: bool = True


def build_assets(catalog: Catalog) -> dg.AssetsDefinition:
    keys = [*catalog.sources, *catalog.models, REPORTING]

    @dg.multi_asset(
        specs=[catalog.specs[key].replace_attributes(skippable=True) for key in keys],
        check_specs=[*(test.spec for test in catalog.tests.values()), *health.SPECS],
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def build(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        """Reads what has landed, builds the selected models, and reports what was committed."""
        selected = [key for key in keys if key in context.selected_asset_keys]
        with workspace.open() as opened:
            chosen_days = _chosen_days(context, catalog)
            report, errors = _build(context, opened, catalog, chosen_days)
            results = dbt_tests.results_of(catalog, (attempt.outcome for attempt in report.attempts))
            if not errors and (unrun := context.selected_asset_check_keys & catalog.tests.keys() - results.keys()):
                results |= dbt_tests.run_tests(opened, catalog, unrun)
            daily = [key for key in selected if catalog.specs[key].partitions_def]
            asked: list[Part] = [(key, str(day)) for key in daily for day in chosen_days]
            # After a failure, Dagster would show every selected table as failed that this run has not reported.
            if errors or context.job_name != RUN_JOB:
                asked += [(key, None) for key in selected if key not in daily and not (errors and key == REPORTING)]
            yield from Reconciler(context.instance, opened, catalog).work_of_a_run(
                bool(report.days_built), asked, results, context.selected_asset_check_keys, bool(errors)
            )
            if errors:
                raise dg.Failure(errors[0], allow_retries=False)
            if REPORTING in selected:
                _finish(context, opened)
        yield from outputs_without_events(context, selected)

    return build


def retry_asset(catalog: Catalog) -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=[catalog.specs[POOL_RETRY].replace_attributes(skippable=True)],
        backfill_policy=dg.BackfillPolicy.single_run(),
    )
    def pool_retry(
        context: dg.AssetExecutionContext, config: RetryConfig, workspace: WorkspaceResource
    ) -> Iterator[Any]:
        with workspace.open() as opened:
            if config.revives_dead_letters:
                context.log.info("Failed items to try again: %d.", len(revive_failed(opened)))
            report = drain(opened, on_attempt=lambda attempt: _log_attempt(context, attempt))
            finish_chores(opened)
            results = dbt_tests.results_of(catalog, (attempt.outcome for attempt in report.attempts))
            reconciler = Reconciler(context.instance, opened, catalog)
            yield from reconciler.work_of_a_run(bool(report.days_built), [(POOL_RETRY, None)], results)
            if report.failures:
                raise dg.Failure(report.failures[0], allow_retries=False)
            _finish(context, opened)
        yield from outputs_without_events(context, [POOL_RETRY])

    return pool_retry


def _chosen_days(context: dg.AssetExecutionContext, catalog: Catalog) -> list[date]:
    has_daily = any(catalog.specs[key].partitions_def for key in context.selected_asset_keys)
    if not has_daily or not (context.has_partition_key or context.has_partition_key_range):
        return []
    return list(days.between(*map(date.fromisoformat, context.partition_key_range)))


def _build(
    context: dg.AssetExecutionContext, workspace: Workspace, catalog: Catalog, chosen_days: list[date]
) -> tuple[WorkReport, list[str]]:
    """The `run` job builds what waits. Any other run builds its models again, whether they wait or not."""
    selected, report, errors = context.selected_asset_keys, WorkReport(), list[str]()
    models = [node for key, node in catalog.models.items() if key in selected]

    def note(done: WorkReport, is_asked_for: bool) -> None:
        report.attempts += done.attempts
        errors.extend([each.error for each in done.attempts if each.error] if is_asked_for else done.failures)
        for attempt in done.attempts:
            _log_attempt(context, attempt)

    if (
        is_whole_run := context.job_name == RUN_JOB
        and REPORTING in selected
        and bool(selected & catalog.sources.keys())
    ):
        done = run(workspace)
        _log_ingest(context, workspace, done.ingested)
        note(done.work, is_asked_for=False)
    elif selected & catalog.sources.keys():
        _log_ingest(context, workspace, ingest_landing(workspace))
    if chosen_days:
        note(backfill_days(workspace, chosen_days[0], chosen_days[-1]), is_asked_for=True)
    elif not is_whole_run and any(node.kind == BY_DAY for node in models):
        note(drain(workspace, [Work.DAY]), is_asked_for=True)
    for stage in () if is_whole_run else WHOLE_STAGES:
        if not errors and (names := [node.name for node in models if node.stage == stage]):
            note(rebuild_tables(workspace, stage, names), is_asked_for=True)
    if REPORTING in selected and not errors and (chosen_days or not is_whole_run):
        note(drain(workspace), is_asked_for=False)
        finish_chores(workspace)
    return report, errors


def _log_ingest(context: dg.AssetExecutionContext, workspace: Workspace, report: IngestReport) -> None:
    for delivery in report.delivered:
        context.log.info("%s: %s.", delivery.path, IngestReport([delivery]).describe_counts())
        for reject in list_rejects(workspace, _MOST_REJECTS_LOGGED, delivery.id) if delivery.rejected else ():
            context.log.warning("%s, line %d: %s", reject.file, reject.line, health.reason_of_reject(reject.reason))
    for path, reason in report.refused.items():
        context.log.warning("%s %s", path, reason)
    for remark in report.notes:
        context.log.info("%s", remark)


def _log_attempt(context: dg.AssetExecutionContext, attempt: Attempt) -> None:
    if attempt.rows and not attempt.error:
        span = f" for {min(attempt.keys)} to {max(attempt.keys)}" if attempt.stage == Work.DAY and attempt.keys else ""
        context.log.info("Built %s%s.", ", ".join(attempt.rows), span)


def _finish(context: dg.AssetExecutionContext, workspace: Workspace) -> None:
    log_erasure(context.op_execution_context, finish_erasures(workspace))
    for problem in set_aside(workspace):
        context.log.warning("%s", problem)
