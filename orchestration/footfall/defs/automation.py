"""Sensors and schedules that start work. All are on by default."""

import time
from typing import Any

import dagster as dg

from footfall.defs.reports import RetryConfig
from footfall.defs.resources import WorkspaceResource
from footfall.ingest.landing import finished_arrivals
from footfall.ledger.backend import LIVE_LOCK, is_held
from footfall.retry import due_work, is_building_days

_PAUSE_AFTER_FAILURE_SECONDS = 60
_RUNNING = dg.DefaultSensorStatus.RUNNING


def landing_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(name="landing", job=job, minimum_interval_seconds=5, default_status=_RUNNING)
    def landing(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> dg.RunRequest | dg.SkipReason:
        """Starts a run when a file has landed, or when work waits that nobody is doing."""
        with workspace.open() as opened:
            if is_held(opened.lock(LIVE_LOCK)):
                return dg.SkipReason("`footfall live` is doing this work.")
            if not finished_arrivals(opened):
                if all(item.error for item in due_work(opened)):
                    return dg.SkipReason("Nothing is waiting.")
                if is_building_days(opened):
                    return dg.SkipReason("Days are being built. What is left over follows them.")
        return _reason_to_wait(context, job) or dg.RunRequest()

    return landing


def retry_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(name="retry", job=job, minimum_interval_seconds=30, default_status=_RUNNING)
    def retry(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> dg.RunRequest | dg.SkipReason:
        """Starts a run when failed work has waited out its back-off."""
        with workspace.open() as opened:
            if is_held(opened.lock(LIVE_LOCK)) or not any(item.error for item in due_work(opened)):
                return dg.SkipReason("No failed work is due.")
        config = dg.RunConfig(ops={"pool_retry": RetryConfig(revives_dead_letters=False)})
        return _reason_to_wait(context, job) or dg.RunRequest(run_config=config)

    return retry


def daily_run(job: Any, zone: str) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        name="daily_run",
        job=job,
        cron_schedule="10 0 * * *",
        execution_timezone=zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Does waiting work and the upkeep, even on a day when nothing lands.",
    )


def daily_export(job: Any, zone: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        name="daily_export",
        job=job,
        cron_schedule="0 1 * * *",
        execution_timezone=zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def export_today(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        """Exports everything up to the midnight just past."""
        return dg.RunRequest(partition_key=str(context.scheduled_execution_time.date()))

    return export_today


def _reason_to_wait(context: dg.SensorEvaluationContext, job: Any) -> dg.SkipReason | None:
    """Requests carry no run key: a failed run would use it up, and the files would never be read."""
    for last in context.instance.get_run_records(dg.RunsFilter(job_name=job.name), limit=1):
        if not last.dagster_run.is_finished and not _is_abandoned(last):
            return dg.SkipReason("A run is under way.")
        if last.dagster_run.is_failure and time.time() - (last.end_time or 0) < _PAUSE_AFTER_FAILURE_SECONDS:
            return dg.SkipReason("The last run has just failed.")
    return None


def _is_abandoned(run: dg.RunRecord) -> bool:
    """A run whose process was killed never finishes. Starting another beside a slow one is safe."""
    return time.time() - run.create_timestamp.timestamp() > 10 * _PAUSE_AFTER_FAILURE_SECONDS
