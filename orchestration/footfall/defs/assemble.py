"""Puts the definitions together for one workspace."""

import warnings
from contextlib import closing
from functools import partial
from pathlib import Path

import dagster as dg

from footfall.cluster import agreement, require_extra
from footfall.cluster.this_worker import this_worker
from footfall.dagster_internals import keep_databases_open
from footfall.defs import build, export, forget, health, schedules, sensors
from footfall.defs.catalog import EXPORT_READY, LANDING, REBUILD_CURSOR, SECONDARY, Catalog
from footfall.defs.insights import insights_definitions
from footfall.defs.rebuild import rebuild_jobs
from footfall.defs.resources import WorkspaceResource
from footfall.defs.tasks import task_definitions
from footfall.workspace import Workspace


def build_definitions(root: Path) -> dg.Definitions:
    keep_databases_open()
    with closing(Workspace(root)) as workspace, warnings.catch_warnings():
        # They are meant for whoever chose these features, not for Footfall's users.
        for category in (dg.BetaWarning, dg.PreviewWarning):
            warnings.simplefilter("ignore", category)
        return _definitions(workspace)


def _definitions(workspace: Workspace) -> dg.Definitions:
    zone, catalog = workspace.settings.timezone, Catalog(workspace)
    tables, retry, lake_export = (
        build.build_assets(catalog),
        build.retry_asset(catalog),
        export.lake_export_asset(catalog),
    )
    # A test runs only if its model is built. Dagster would show a selected one that did not as skipped.
    of_a_run = dg.AssetSelection.assets(*tables.keys).without_checks() | dg.AssetSelection.checks(
        *(spec.key for spec in health.SPECS)
    )
    job = partial(dg.define_asset_job, executor_def=dg.in_process_executor)
    run_job = job(build.RUN_JOB, of_a_run, description="What `footfall run` does.")
    export_job = job("export", [lake_export], description="What `footfall export` does.")
    retry_job = job("retry", [retry], description="What `footfall pool retry` does.")
    only_reported = [LANDING, *catalog.lists, EXPORT_READY, REBUILD_CURSOR, SECONDARY]
    core = dg.Definitions(
        assets=[tables, retry, lake_export, *(catalog.specs[key] for key in only_reported)],
        jobs=[run_job, export_job, retry_job, *rebuild_jobs(catalog), forget.forget_job(workspace)],
        sensors=[
            sensors.landing_sensor(run_job),
            sensors.waiting_work_sensor(run_job),
            sensors.retry_sensor(retry_job),
            sensors.outside_work_sensor(catalog),
            export.export_sensor(catalog),
        ],
        schedules=[schedules.daily_run(run_job, zone), schedules.daily_export(export_job, zone)],
        # Without config, so that no launch can point a job at another folder and its code or secret.
        resources={"workspace": dg.ResourceDefinition.hardcoded_resource(WorkspaceResource(root=str(workspace.root)))},
        executor=_executor(workspace),
    )
    return dg.Definitions.merge(core, insights_definitions(catalog, zone), task_definitions(workspace))


def _executor(workspace: Workspace) -> dg.ExecutorDefinition:
    if not workspace.settings.cluster.broker_url:
        # One process keeps dbt warm from step to step, and DuckDB uses every core by itself.
        return dg.in_process_executor
    require_extra()
    from footfall.cluster.services import executor_for

    # Each run loads the definitions anew, so its workers are held to what it has seen.
    if not this_worker.name:
        agreement.announce(workspace)
    return executor_for(workspace.root)
