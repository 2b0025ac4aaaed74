"""The published reports, the retry of failed work, and the checks on how both stand."""

from collections.abc import Iterator
from datetime import UTC, datetime

import dagster as dg

from footfall.dbt.graph import STAGES
from footfall.defs.dbt_models import DbtModels
from footfall.defs.forget import log_erasure
from footfall.defs.resources import WorkspaceResource
from footfall.ledger import targets
from footfall.privacy.forget import finish_erasures
from footfall.processing.drain import drain
from footfall.retry import revive_failed
from footfall.run import finish_chores
from footfall.status import read_status, set_aside
from footfall.workspace import Workspace

REPORTING = dg.AssetKey("reporting_database")


class RetryConfig(dg.Config):
    revives_dead_letters: bool = True


def reporting_asset(models: DbtModels, sources: list[dg.AssetKey]) -> dg.AssetsDefinition:
    @dg.asset(key=REPORTING, deps=[*sources, *models.keys_of(*STAGES)], group_name="reports", kinds={"duckdb"})
    def reporting_database(
        context: dg.AssetExecutionContext, workspace: WorkspaceResource
    ) -> dg.MaterializeResult[None]:
        """`reporting.duckdb`, once all that waits in the pool has been built and published."""
        with workspace.open() as opened:
            return _work_through_pool(context, opened, models)

    return reporting_database


def retry_asset(models: DbtModels) -> dg.AssetsDefinition:
    @dg.asset(deps=[REPORTING], group_name="reports")
    def pool_retry(
        context: dg.AssetExecutionContext, config: RetryConfig, workspace: WorkspaceResource
    ) -> dg.MaterializeResult[None]:
        """Tries failed work again. Launched by hand, it tries the dead letters too."""
        with workspace.open() as opened:
            if config.revives_dead_letters:
                revive_failed(opened)
            return _work_through_pool(context, opened, models)

    return pool_retry


def _work_through_pool(
    context: dg.AssetExecutionContext, workspace: Workspace, models: DbtModels
) -> dg.MaterializeResult[None]:
    report = drain(workspace)
    finish_chores(workspace)
    with workspace.ledger.read() as tx:
        primary = targets.primary(tx)
    for attempt in report.attempts:
        if attempt.target == primary and not attempt.error and not attempt.is_staged:
            for event in models.materializations(workspace, attempt.stage, list(attempt.keys)):
                context.log_event(event)
    for key, result in models.check_results(report).items():
        evaluation = dg.AssetCheckEvaluation(
            key.asset_key, key.name, result.passed, {}, severity=result.severity, description=result.description
        )
        context.instance.report_runless_asset_event(evaluation)
    if report.failures:
        raise dg.Failure(report.failures[0], allow_retries=False)
    log_erasure(context.op_execution_context, finish_erasures(workspace))
    for problem in set_aside(workspace):
        context.log.warning("%s", problem)
    return dg.MaterializeResult(
        metadata={"path": dg.MetadataValue.path(workspace.reporting), "days_built": len(report.days_built)}
    )


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(
            "backlog", asset=REPORTING, description="No work has waited for longer than `max_backlog_minutes`."
        ),
        dg.AssetCheckSpec("rejects", asset=REPORTING, description="No row was rejected and no landing file refused."),
        dg.AssetCheckSpec("dead_letters", asset=REPORTING, description="Nothing has failed, or waits for a rate."),
        dg.AssetCheckSpec("freshness", asset=REPORTING, description="Input came within `max_silence_hours`."),
    ],
    can_subset=True,
)
def health_checks(
    context: dg.AssetCheckExecutionContext, workspace: WorkspaceResource
) -> Iterator[dg.AssetCheckResult]:
    with workspace.open() as opened:
        status, limits = read_status(opened), opened.settings.dagster
    oldest = float(status.oldest_waiting_seconds or 0)
    silence = (datetime.now(UTC) - status.last_ingested_at).total_seconds() / 3600 if status.last_ingested_at else None
    findings: dict[str, tuple[bool, dict[str, int | float | str | None]]] = {
        "backlog": (
            oldest <= limits.max_backlog_minutes * 60,
            {"items": status.backlog, "oldest_waiting_seconds": oldest},
        ),
        "rejects": (
            not status.rejects and not status.refused_files,
            {"rows": status.rejects, "refused_files": len(status.refused_files)},
        ),
        "dead_letters": (
            not status.problems,
            {
                "dead_letters": status.dead_letters,
                "failing": status.failing,
                "amounts_without_rate": status.amounts_without_rate,
            },
        ),
        "freshness": (
            silence is not None and silence <= limits.max_silence_hours,
            {"hours_since_input": silence and round(silence, 2), "newest_day": status.newest_day},
        ),
    }
    for key in context.selected_asset_check_keys:
        passed, figures = findings[key.name]
        yield dg.AssetCheckResult(
            passed=passed,
            check_name=key.name,
            asset_key=REPORTING,
            metadata=figures,
            severity=dg.AssetCheckSeverity.WARN,
        )
