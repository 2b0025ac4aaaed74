"""A job for each processing task, and a schedule for each that asks for one."""

import logging

import dagster as dg

from footfall.cluster import workers_for
from footfall.defs.resources import DayRange, WorkspaceResource
from footfall.defs.schedules import schedule_of
from footfall.errors import FootfallError
from footfall.tasks.api import Task
from footfall.tasks.registry import registered_tasks
from footfall.tasks.run import run_task
from footfall.workspace import Workspace


class TaskConfig(DayRange):
    workers: int | None = None


def task_definitions(workspace: Workspace) -> dg.Definitions:
    try:
        tasks = list(registered_tasks(workspace).values())
    except FootfallError as error:
        # A broken task must not take the reports' assets and sensors down with it.
        logging.getLogger(__name__).warning("%s", error)
        tasks = []
    jobs = {task.name: _job_for(task) for task in tasks}
    schedules = [
        schedule_of(jobs[task.name], cron, workspace.settings.timezone)
        for task in tasks
        if (cron := workspace.settings.tasks.schedules.get(task.name, task.schedule))
    ]
    return dg.Definitions(jobs=list(jobs.values()), schedules=schedules)


def _job_for(task: Task) -> dg.JobDefinition:
    @dg.op(name=f"run_{task.name}")
    def run(context: dg.OpExecutionContext, config: TaskConfig, workspace: WorkspaceResource) -> None:
        first, last = config.days()
        with workspace.open() as opened:
            report = run_task(opened, task.name, first, last, workers_for(opened, config.workers))
        if report.errors:
            raise dg.Failure(report.errors[0], allow_retries=False)
        context.log_event(
            dg.AssetMaterialization(["tasks", task.name], metadata={"cursors": report.cursors, "rows": report.rows})
        )

    @dg.job(name=f"task_{task.name}", executor_def=dg.in_process_executor, description=task.function.__doc__)
    def job() -> None:
        run()

    return job
