"""The daily schedules. All are on by default."""

from typing import Any

import dagster as dg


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
