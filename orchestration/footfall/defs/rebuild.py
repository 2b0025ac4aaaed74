"""Rebuilds from the UI. The `rebuild` job's run lasts as long as the rebuild, and ends as it does."""

from collections.abc import Iterator
from typing import Any

import dagster as dg
from filelock import Timeout
from pydantic import Field

from footfall.cluster import workers_for
from footfall.dagster_internals import cancel_run
from footfall.defs.catalog import Catalog
from footfall.defs.reconcile import Reconciler
from footfall.defs.resources import DayRange, WorkspaceResource
from footfall.errors import FootfallError
from footfall.ledger import targets
from footfall.ledger.backend import is_held
from footfall.rebuild.attach import cancel_rebuild, resume_rebuild, start_rebuild
from footfall.rebuild.progress import RebuildProgress, rebuild_progress
from footfall.rebuild.switch import switch, switch_back
from footfall.rebuild.work import fill_secondary
from footfall.workspace import Workspace

_REBUILD = "rebuild"
"""The job, and the lock that a running rebuild holds."""
_CANCELLED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)
_UNFINISHED = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]


class RebuildConfig(DayRange):
    full: bool = Field(False, description="Build every model again, changed or not.")
    resume: bool = Field(False, description="Go on with an unfinished rebuild.")


class SwitchConfig(dg.Config):
    back: bool = Field(False, description="Undo the last switch.")


def rebuild_jobs(catalog: Catalog) -> list[dg.JobDefinition]:
    @dg.op(out=dg.Out(dg.Nothing))
    def start(context: dg.OpExecutionContext, config: RebuildConfig, workspace: WorkspaceResource) -> Iterator[Any]:
        with workspace.open() as opened:
            try:
                progress = _rebuild(context, opened, config)
            except Timeout:
                raise FootfallError("Another rebuild is running. Wait for it, or launch `cancel_rebuild`.") from None
            yield from Reconciler(context.instance, opened, catalog).work_of_a_run()
        if not progress.is_complete:
            error = progress.errors[0] if progress.errors else "The secondary is incomplete."
            raise dg.Failure(f"{error} To go on, launch `rebuild` with `resume: true`.", allow_retries=False)
        context.log.info("The rebuild is complete. Compare it with `footfall diff`, then launch `switch`.")

    @dg.op(out=dg.Out(dg.Nothing))
    def switch_targets(
        context: dg.OpExecutionContext, config: SwitchConfig, workspace: WorkspaceResource
    ) -> Iterator[Any]:
        with workspace.open() as opened:
            if is_held(opened.lock(_REBUILD)) and (progress := rebuild_progress(opened)) and not progress.is_complete:
                raise FootfallError("The rebuild is still running. Switch once it has finished.")
            switch_back(opened) if config.back else switch(opened)
            context.log.info(
                "Switched back. The reports come from the earlier target again."
                if config.back
                else "Switched. The reports now come from the rebuilt target. `back: true` undoes this."
            )
            yield from Reconciler(context.instance, opened, catalog).work_of_a_run(has_changed_days=True)

    @dg.op(out=dg.Out(dg.Nothing))
    def detach(context: dg.OpExecutionContext, workspace: WorkspaceResource) -> Iterator[Any]:
        # One that is still queued has attached nothing yet.
        runs = context.instance.get_runs(dg.RunsFilter(job_name=_REBUILD, statuses=_UNFINISHED))
        for run in runs:
            cancel_run(context.instance, run)
        with workspace.open() as opened:
            was_attached = cancel_rebuild(opened)
            context.log.info(
                "The rebuild is cancelled. The reports are as they were."
                if was_attached or runs
                else "There was no rebuild to cancel."
            )
            yield from Reconciler(context.instance, opened, catalog).work_of_a_run()

    @dg.job(name=_REBUILD, executor_def=dg.in_process_executor)
    def rebuild_job() -> None:
        """Builds history again in the secondary target. Terminating the run cancels the rebuild."""
        start()

    @dg.job(name="switch", executor_def=dg.in_process_executor)
    def switch_job() -> None:
        """Makes the secondary target the primary, or with `back` undoes that."""
        switch_targets()

    @dg.job(name="cancel_rebuild", executor_def=dg.in_process_executor)
    def cancel_job() -> None:
        """Stops a rebuild, and drops what it has built."""
        detach()

    return [rebuild_job, switch_job, cancel_job]


def _rebuild(context: dg.OpExecutionContext, workspace: Workspace, config: RebuildConfig) -> RebuildProgress:
    first, last = config.days()
    if config.resume and (first or last or config.full):
        raise FootfallError("`resume` goes on with the days and models of the unfinished rebuild. Give it alone.")
    logged: set[int] = set()

    def is_cancelled() -> bool:
        run = context.instance.get_run_by_id(context.run.run_id)
        return run is not None and run.status in _CANCELLED

    def on_progress(progress: RebuildProgress) -> None:
        if is_cancelled():
            raise dg.DagsterExecutionInterruptedError
        if progress.days_done not in logged:
            logged.add(progress.days_done)
            context.log.info("%d of %d days are built.", progress.days_done, progress.days)

    with workspace.lock(_REBUILD).acquire(timeout=0):
        group = workers_for(workspace, None, context.log.warning)
        resume_rebuild(workspace) if config.resume else start_rebuild(workspace, first, last, config.full)
        try:
            context.log.info("The secondary is attached. Readers see nothing of it until the switch.")
            return fill_secondary(workspace, group, on_progress)
        except (FootfallError, dg.DagsterExecutionInterruptedError):
            with workspace.ledger.read() as tx:
                is_detached = not tx.get(targets.REBUILD)
            # Dagster is also interrupted when it is shut down. That leaves the rebuild to be resumed.
            if not is_detached and not is_cancelled():
                raise
            cancel_rebuild(workspace)
            if not is_cancelled():
                context.instance.report_run_canceling(context.run, "The rebuild was cancelled from outside this run.")
            context.log.info("The rebuild is cancelled. The reports are as they were.")
            raise dg.DagsterExecutionInterruptedError from None
