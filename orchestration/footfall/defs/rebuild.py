"""Rebuilds from the UI: one job makes the cursors and starts their backfill, and another switches."""

from datetime import date

import dagster as dg

from footfall import days
from footfall.dagster_internals import start_backfill
from footfall.defs.resources import WorkspaceResource
from footfall.entities import EVENTS
from footfall.rebuild.attach import cancel_rebuild, start_rebuild
from footfall.rebuild.progress import rebuild_progress
from footfall.rebuild.switch import switch, switch_back
from footfall.rebuild.work import build_cursor, fill, plan_cursors
from footfall.storage.views import SOURCE_SCHEMA

_CURSORS = "rebuild_cursors"
_NO_DAYS = "no days"


class RebuildConfig(dg.Config):
    first_day: str | None = None
    last_day: str | None = None


class SwitchConfig(dg.Config):
    back: bool = False


@dg.asset(
    partitions_def=dg.DynamicPartitionsDefinition(name=_CURSORS),
    deps=[dg.AssetKey([SOURCE_SCHEMA, EVENTS.name])],
    group_name="rebuild",
)
def rebuild_cursor(context: dg.AssetExecutionContext, workspace: WorkspaceResource) -> dg.MaterializeResult[None]:
    """A run of days in the secondary target. The `rebuild` job makes the partitions."""
    first, _, last = context.partition_key.partition("..")
    keys = [str(day) for day in days.between(date.fromisoformat(first), date.fromisoformat(last))] if last else []
    with workspace.open() as opened:
        report = build_cursor(opened, keys)
    if errors := [attempt.error for attempt in report.attempts if attempt.error]:
        raise dg.Failure(errors[0], allow_retries=False)
    return dg.MaterializeResult(metadata={"days_built": len(report.days_built), **report.rows})


@dg.asset(deps=[rebuild_cursor], group_name="rebuild")
def secondary_target(workspace: WorkspaceResource) -> dg.MaterializeResult[None]:
    """The secondary with its failed sessions retried and its whole tables built, ready for the `switch` job."""
    with workspace.open() as opened:
        if rebuild_progress(opened):
            fill(opened, opened.settings.processing.cursor_rows)
        progress = rebuild_progress(opened)
    if progress and progress.errors:
        raise dg.Failure(progress.errors[0], allow_retries=False)
    return dg.MaterializeResult(
        metadata={"is_attached": bool(progress), "is_complete": bool(progress and progress.is_complete)}
    )


@dg.op
def start(context: dg.OpExecutionContext, config: RebuildConfig, workspace: WorkspaceResource) -> None:
    with workspace.open() as opened:
        first, last = (date.fromisoformat(day) if day else None for day in (config.first_day, config.last_day))
        start_rebuild(opened, first, last)
        keys = [f"{cursor[-1]}..{cursor[0]}" for cursor, _ in plan_cursors(opened)] or [_NO_DAYS]
    start_backfill(context, "Rebuild", _CURSORS, keys, [rebuild_cursor.key, secondary_target.key])


@dg.op
def switch_targets(config: SwitchConfig, workspace: WorkspaceResource) -> None:
    with workspace.open() as opened:
        switch_back(opened) if config.back else switch(opened)


@dg.op
def detach(workspace: WorkspaceResource) -> None:
    with workspace.open() as opened:
        cancel_rebuild(opened)


@dg.job(name="rebuild", executor_def=dg.in_process_executor)
def rebuild_job() -> None:
    """Empties the secondary target, and fills it by a backfill of cursors."""
    start()


@dg.job(name="switch", executor_def=dg.in_process_executor)
def switch_job() -> None:
    """Makes the secondary target the primary, or with `back` undoes that."""
    switch_targets()


@dg.job(name="cancel_rebuild", executor_def=dg.in_process_executor)
def cancel_job() -> None:
    """Detaches the secondary target."""
    detach()
