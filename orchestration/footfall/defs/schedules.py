"""The schedules. All are on by default."""

from typing import Any

import dagster as dg


def schedule_of(
    job: Any, cron: str, zone: str, name: str | None = None, description: str | None = None
) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        name=name,
        job=job,
        cron_schedule=cron,
        execution_timezone=zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=description,
    )


def daily_run(job: Any, zone: str) -> dg.ScheduleDefinition:
    description = "Does waiting work and the upkeep, even on a day when nothing lands."
    return schedule_of(job, "10 0 * * *", zone, "daily_run", description)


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
