"""The insights batch by batch: a job plans them as dynamic partitions, and starts their backfill."""

import dagster as dg
from pydantic import Field

from footfall.dagster_internals import start_backfill
from footfall.dbt.graph import BY_BATCH
from footfall.defs.dbt_models import DbtModels
from footfall.defs.resources import WorkspaceResource
from footfall.insights.batches import build_batch, hand_out_batches
from footfall.insights.refresh import finish_refresh
from footfall.ledger.pool import Work

_BATCHES = "insight_batches"
_MOST_PARTITIONS = 200
"""Each is a run of its own, which costs Dagster some seconds."""


class InsightsConfig(dg.Config):
    batch_by: str | None = Field(None, description="A customer attribute or customer_id, for a full refresh by it.")
    full: bool = Field(False, description="Redo every month, changed or not.")


def insights_definitions(models: DbtModels, zone: str) -> dg.Definitions:
    batched = models.graph.where(lambda node: node.kind == BY_BATCH)

    @dg.asset(
        partitions_def=dg.DynamicPartitionsDefinition(name=_BATCHES),
        deps=sorted({models.graph.nodes[parent].name for node in batched for parent in node.parents}),
        group_name="batches",
    )
    def insight_batch(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> dg.MaterializeResult[None]:
        """Some customers' monthly sales, unpublished until all are in. The `insights` job makes the partitions."""
        with workspace.open() as opened:
            report = build_batch(opened, context.partition_key)
        if report.failures:
            raise dg.Failure(report.failures[0], allow_retries=False)
        rows = sum(report.rows[node.name] for node in batched)
        return dg.MaterializeResult(metadata={"was_already_in": not report.attempts, "rows_written": rows})

    @dg.asset(deps=[insight_batch], group_name="batches")
    def published_insights(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> None:
        """The figures that need all customers, published together with all batches."""
        _publish(context.op_execution_context, workspace, models)

    @dg.op
    def plan_batches(context: dg.OpExecutionContext, config: InsightsConfig, workspace: WorkspaceResource) -> None:
        with workspace.open() as opened:
            keys = hand_out_batches(opened, _MOST_PARTITIONS, config.batch_by, config.full or bool(config.batch_by))
        if keys:
            start_backfill(context, "Insights", _BATCHES, keys, [insight_batch.key, published_insights.key])
        else:
            _publish(context, workspace, models)

    @dg.job(name="insights", executor_def=dg.in_process_executor)
    def job() -> None:
        """Plans a refresh of the insights, and builds it by a backfill of batches."""
        plan_batches()

    daily = dg.ScheduleDefinition(
        name="daily_insights",
        job=job,
        cron_schedule="30 0 * * *",
        execution_timezone=zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    return dg.Definitions(assets=[insight_batch, published_insights], jobs=[job], schedules=[daily])


def _publish(context: dg.OpExecutionContext, workspace: WorkspaceResource, models: DbtModels) -> None:
    with workspace.open() as opened:
        report = finish_refresh(opened)
        if report.failures:
            raise dg.Failure(report.failures[0], allow_retries=False)
        for event in models.materializations(opened, Work.INSIGHTS, []) if report.has_refreshed(Work.INSIGHTS) else ():
            context.log_event(event)
