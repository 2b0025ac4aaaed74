"""Puts the definitions together for one workspace."""

from pathlib import Path

import dagster as dg

from footfall.cluster import agreement, require_extra
from footfall.cluster.this_worker import this_worker
from footfall.defs import automation, collection, export, forget, outside_work, rebuild, reports
from footfall.defs.dbt_models import DbtModels
from footfall.defs.insights import insights_definitions
from footfall.defs.partitions import export_days, traffic_days
from footfall.defs.resources import WorkspaceResource
from footfall.defs.tasks import task_definitions
from footfall.workspace import Workspace


def build_definitions(root: Path) -> dg.Definitions:
    workspace = Workspace(root)
    zone = workspace.settings.timezone
    models = DbtModels(workspace, traffic_days(workspace))
    reporting = reports.reporting_asset(models, collection.collection_keys(workspace.settings))
    ingest = collection.collection_assets(workspace.settings)
    lake_export = export.lake_export_asset(export_days(workspace))
    here = dg.in_process_executor
    run_job = dg.define_asset_job(
        "run", [ingest, reporting], executor_def=here, description="What `footfall run` does."
    )
    export_job = dg.define_asset_job(
        "export", [lake_export], executor_def=here, description="What `footfall export` does."
    )
    retry = reports.retry_asset(models)
    retry_job = dg.define_asset_job("retry", [retry], executor_def=here, description="What `footfall pool retry` does.")
    core = dg.Definitions(
        assets=[
            collection.landing,
            ingest,
            *models.seeds,
            *models.assets,
            reporting,
            retry,
            lake_export,
            export.export_ready,
            rebuild.rebuild_cursor,
            rebuild.secondary_target,
        ],
        asset_checks=[reports.health_checks],
        jobs=[
            run_job,
            export_job,
            retry_job,
            rebuild.rebuild_job,
            rebuild.switch_job,
            rebuild.cancel_job,
            forget.forget_job(workspace),
        ],
        sensors=[
            automation.landing_sensor(run_job),
            automation.retry_sensor(retry_job),
            export.export_success,
            outside_work.outside_work_sensor(models),
        ],
        schedules=[automation.daily_run(run_job, zone), automation.daily_export(export_job, zone)],
        # Without config, so that no launch can point a job at another folder and its code or secret.
        resources={"workspace": dg.ResourceDefinition.hardcoded_resource(WorkspaceResource(root=str(workspace.root)))},
        executor=_executor(workspace),
    )
    return dg.Definitions.merge(core, insights_definitions(models, zone), task_definitions(workspace))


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
