"""The insights batch by batch: a job plans them as dynamic partitions, and starts their backfill."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
from pydantic import Field

from footfall.dagster_internals import outputs_without_events, start_backfill
from footfall.dbt.report import WorkReport
from footfall.defs import dbt_tests
from footfall.defs.catalog import INSIGHT_BATCH, PUBLISHED_INSIGHTS, Catalog
from footfall.defs.ledger_state import batch_keys
from footfall.defs.reconcile import Event, Part, Reconciler
from footfall.defs.resources import WorkspaceResource
from footfall.defs.schedules import schedule_of
from footfall.entities import ORDER_ITEMS
from footfall.errors import FootfallError
from footfall.insights.batches import build_batch, hand_out_batches
from footfall.insights.refresh import finish_refresh
from footfall.ledger import files
from footfall.ledger.pool import Work
from footfall.workspace import Workspace

_MOST_PARTITIONS = 200
"""Each is a run of its own, which costs Dagster some seconds."""


class InsightsConfig(dg.Config):
    batch_by: str | None = Field(None, description="A customer attribute or customer_id, for a full refresh by it.")
    full: bool = Field(False, description="Redo every month, changed or not.")


def insights_definitions(catalog: Catalog, zone: str) -> dg.Definitions:
    def reported(instance: dg.DagsterInstance, opened: Workspace, report: WorkReport, *asked: Part) -> Iterator[Event]:
        results = dbt_tests.results_of(catalog, (attempt.outcome for attempt in report.attempts))
        yield from Reconciler(instance, opened, catalog).work_of_a_run(False, () if report.failures else asked, results)
        if report.failures:
            raise dg.Failure(report.failures[0], allow_retries=False)

    @dg.multi_asset(specs=[catalog.specs[INSIGHT_BATCH].replace_attributes(skippable=True)])
    def insight_batch(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        with workspace.open() as opened:
            with opened.ledger.read() as tx:
                keys, _ = batch_keys(tx)
            if (key := context.partition_key) not in keys:
                raise FootfallError(f"The latest refresh has no batch {key}. The `insights` job plans the batches.")
            report = build_batch(opened, key)
            context.log.info("Built %s." if report.attempts else "%s was already built.", key)
            yield from reported(context.instance, opened, report, (INSIGHT_BATCH, key))
        yield from outputs_without_events(context, [INSIGHT_BATCH])

    @dg.multi_asset(specs=[catalog.specs[PUBLISHED_INSIGHTS].replace_attributes(skippable=True)])
    def published_insights(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        with workspace.open() as opened:
            yield from reported(context.instance, opened, finish_refresh(opened), (PUBLISHED_INSIGHTS, None))
        yield from outputs_without_events(context, [PUBLISHED_INSIGHTS])

    @dg.op(out=dg.Out(dg.Nothing))
    def plan_batches(
        context: dg.OpExecutionContext, config: InsightsConfig, workspace: WorkspaceResource
    ) -> Iterator[Any]:
        with workspace.open() as opened:
            keys = hand_out_batches(opened, _MOST_PARTITIONS, config.batch_by, config.full or bool(config.batch_by))
            report = WorkReport() if keys else finish_refresh(opened)
            yield from reported(context.instance, opened, report)
            if keys:
                start_backfill(context, "Insights", keys, [INSIGHT_BATCH, PUBLISHED_INSIGHTS])
            else:
                context.log.info(_why_no_batches(opened, report))

    @dg.job(name="insights", executor_def=dg.in_process_executor)
    def job() -> None:
        """Plans a refresh of the insights, and builds it by a backfill of batches."""
        plan_batches()

    description = "Refreshes the insights if sales, models or settings have changed."
    daily = schedule_of(job, "30 0 * * *", zone, "daily_insights", description)
    return dg.Definitions(assets=[insight_batch, published_insights], jobs=[job], schedules=[daily])


def _why_no_batches(workspace: Workspace, report: WorkReport) -> str:
    with workspace.ledger.read() as tx:
        if ORDER_ITEMS.name not in files.live(tx, files.COLLECTION):
            return "There are no sales lines, so there are no batches."
    if report.has_refreshed(Work.INSIGHTS):
        return "The insights are refreshed. No month's sales had changed, so no batch had to be built."
    return "The insights are up to date, so no batch has to be built. `full: true` builds them all again."
