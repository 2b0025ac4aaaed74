"""The sensors that start work, and the one that shows work done elsewhere. All are on by default."""

import time
from typing import Any

import dagster as dg

from footfall.dagster_internals import has_backfill_under_way
from footfall.defs.build import RetryConfig
from footfall.defs.catalog import Catalog
from footfall.defs.reconcile import Reconciler
from footfall.defs.resources import WorkspaceResource
from footfall.digests import digest
from footfall.ingest.landing import finished_arrivals
from footfall.ledger.backend import LIVE_LOCK, is_held
from footfall.retry import due_work, is_building_days

_PAUSE_AFTER_FAILURE_SECONDS = 60
_ABANDONED_AFTER_SECONDS = 600
"""A run whose process was killed never finishes. Starting another beside a slow one is safe."""
_FULL_COMPARISON_SECONDS = 60
_MOST_EVENTS_PER_TICK = 1000
"""An event costs Dagster 10 to 20 ms."""
_MOST_FILES_NAMED = 3
_FILES_TAG, _ARRIVALS_TAG = "footfall/files", ".footfall/arrivals"
_RUNNING = dg.DefaultSensorStatus.RUNNING
_UNDER_WAY = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]
_LIVE_DOES_IT = dg.SkipReason("`footfall live` is doing this work.")

Answer = dg.RunRequest | dg.SkipReason


def landing_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(job=job, minimum_interval_seconds=1, default_status=_RUNNING)
    def landing(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> Answer:
        """Starts a run when a file has landed."""
        with workspace.open() as opened:
            if is_held(opened.lock(LIVE_LOCK)):
                return _LIVE_DOES_IT
            if not (files := finished_arrivals(opened)):
                return dg.SkipReason("No file has landed.")
            arrivals = digest(sorted((file.name, file.stamp) for file in files), opened.settings)
        same = dg.RunsFilter(tags={_ARRIVALS_TAG: arrivals}, statuses=[dg.DagsterRunStatus.SUCCESS])
        if any(map(_is_recent, context.instance.get_run_records(same, limit=1))):
            return dg.SkipReason("The last run had to leave these files. Its log says why.")
        names = ", ".join(sorted(file.name for file in files)[:_MOST_FILES_NAMED])
        return _reason_to_wait(context, job) or dg.RunRequest(tags={_FILES_TAG: names, _ARRIVALS_TAG: arrivals})

    return landing


def waiting_work_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(job=job, minimum_interval_seconds=10, default_status=_RUNNING)
    def waiting_work(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> Answer:
        """Starts a run when work waits that nobody is doing, such as after `footfall ingest` or a crash."""
        if _is_building(context.instance) or has_backfill_under_way(context.instance):
            return dg.SkipReason("A run or a backfill is under way. What it leaves follows it.")
        with workspace.open() as opened:
            if is_held(opened.lock(LIVE_LOCK)):
                return _LIVE_DOES_IT
            if not (kinds := sorted({str(item.kind) for item in due_work(opened) if not item.error})):
                return dg.SkipReason("Nothing is waiting.")
            if is_building_days(opened):
                return dg.SkipReason("Days are being built. What is left over follows them.")
        return _reason_to_wait(context, job) or dg.RunRequest(tags={"footfall/waiting": ", ".join(kinds)})

    return waiting_work


def retry_sensor(job: Any) -> dg.SensorDefinition:
    @dg.sensor(job=job, minimum_interval_seconds=30, default_status=_RUNNING)
    def retry(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> Answer:
        """Starts a run when failed work has waited out its back-off."""
        with workspace.open() as opened:
            if is_held(opened.lock(LIVE_LOCK)) or not any(item.error for item in due_work(opened)):
                return dg.SkipReason("No failed work is due.")
        config = dg.RunConfig(ops={"pool_retry": RetryConfig(revives_dead_letters=False)})
        return _reason_to_wait(context, job) or dg.RunRequest(run_config=config)

    return retry


def outside_work_sensor(catalog: Catalog) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=5, default_status=_RUNNING)
    def outside_work(context: dg.SensorEvaluationContext, workspace: WorkspaceResource) -> dg.SensorResult:
        """Shows what `live`, the command line and a terminal's dbt have built, also while Dagster was down."""
        seen_revision, _, seen_at = (context.cursor or " 0").partition(" ")
        with workspace.open() as opened:
            with opened.ledger.read() as tx:
                revision = str(tx.revision)
            if revision == seen_revision and time.time() - float(seen_at) < _FULL_COMPARISON_SECONDS:
                return dg.SensorResult(skip_reason="The ledger has not changed.")
            # A run reports its own work when it ends.
            is_idle = not _is_building(context.instance)
            events = Reconciler(context.instance, opened, catalog).outside_work(_MOST_EVENTS_PER_TICK, is_idle)
        cursor = f"{revision} {time.time() if is_idle and len(events) < _MOST_EVENTS_PER_TICK else 0}"
        if not events:
            return dg.SensorResult(skip_reason="Dagster shows what the ledger has.", cursor=cursor)
        return dg.SensorResult(asset_events=list(events), cursor=cursor)

    return outside_work


def _is_building(instance: dg.DagsterInstance) -> bool:
    """Whether a run is at work on the primary's tables."""
    runs = filter(_is_recent, instance.get_run_records(dg.RunsFilter(statuses=_UNDER_WAY)))
    return any(not run.dagster_run.job_name.startswith(("rebuild", "task_")) for run in runs)


def _reason_to_wait(context: dg.SensorEvaluationContext, job: Any) -> dg.SkipReason | None:
    """Requests carry no run key: a failed run would use it up, and the files would never be read."""
    for last in context.instance.get_run_records(dg.RunsFilter(job_name=job.name), limit=1):
        if not last.dagster_run.is_finished and _is_recent(last):
            return dg.SkipReason("A run is under way.")
        if last.dagster_run.is_failure and time.time() - (last.end_time or 0) < _PAUSE_AFTER_FAILURE_SECONDS:
            return dg.SkipReason("The last run has just failed.")
    return None


def _is_recent(run: dg.RunRecord) -> bool:
    return time.time() - run.create_timestamp.timestamp() < _ABANDONED_AFTER_SECONDS
