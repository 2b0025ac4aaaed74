"""Commands that work over all history: rebuilds, switches and tasks."""

from dataclasses import astuple, fields
from datetime import date
from typing import Annotated

import typer

from footfall.cli.arguments import parse_date, workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import Format, count, progress, say, show_rows, warn
from footfall.errors import FootfallError, UsageError

app = typer.Typer()

First = Annotated[date | None, typer.Option("--from", parser=parse_date, metavar="DATE", help="The first day.")]
Last = Annotated[date | None, typer.Option("--to", parser=parse_date, metavar="DATE", help="The last day, included.")]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1, max=64, help="How many processes to use. Default: 1, 2 for a large rebuild, or all on many machines."
    ),
]


@app.command()
def rebuild(
    context: typer.Context,
    first: First = None,
    last: Last = None,
    workers: Workers = None,
    full: Annotated[bool, typer.Option("--full", help="Build every model again, changed or not.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an unfinished rebuild.")] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="Stop the rebuild and discard its result.")] = False,
) -> None:
    """Apply changed models and settings to past days.

    The result goes to a second set of tables, the secondary target. Check it with `diff`. Readers see it only after
    `switch`.
    """
    from filelock import Timeout

    from footfall.cli.status_view import describe_rebuild
    from footfall.cluster import workers_for
    from footfall.rebuild.attach import cancel_rebuild, resume_rebuild, start_rebuild
    from footfall.rebuild.work import fill_secondary
    from footfall.status import set_aside

    if resume + cancel + bool(first or last or full) > 1:
        raise UsageError("Give just one of --resume, --cancel and a new rebuild's options.")
    workspace = workspace_of(context)
    workspace.require_existing()
    if cancel:
        say("Cancelled the rebuild." if cancel_rebuild(workspace) else "There is no rebuild to cancel.")
        return
    try:
        with workspace.lock("rebuild").acquire(timeout=0), progress("Rebuilding", is_logged=True) as update:
            group = workers_for(workspace, workers, warn)
            resume_rebuild(workspace) if resume else start_rebuild(workspace, first, last, full)
            result = fill_secondary(
                workspace, group, lambda now: update(f"Rebuilding: {describe_rebuild(now)}"), may_share=workers is None
            )
    except Timeout:
        raise FootfallError(
            "Another rebuild is running. Wait for it, or stop it with `footfall rebuild --cancel`."
        ) from None
    if not result.is_complete:
        finish(
            [
                f"{error} Go on with `footfall rebuild --resume`."
                for error in result.errors or ["The secondary is incomplete."]
            ]
        )
    say(f"Rebuilt {count(result.days, 'day')} into the secondary. Check `footfall diff`, then `footfall switch`.")
    finish(set_aside=set_aside(workspace))


@app.command()
def diff(context: typer.Context, format_: Annotated[Format, typer.Option("--format")] = Format.TABLE) -> None:
    """Compare a rebuild with the published reports.

    Counts the rows that `switch` would remove and add, for each table and day.
    """
    from footfall.rebuild.diff import Difference, differences
    from footfall.rebuild.progress import rebuild_progress

    workspace = workspace_of(context)
    workspace.require_existing()
    if (state := rebuild_progress(workspace)) and not state.is_complete:
        warn("The secondary is incomplete, so what it lacks shows as removed.")
    with progress("Comparing"):
        rows = [astuple(difference) for difference in differences(workspace)]
    if rows or format_ is not Format.TABLE:
        show_rows([field.name for field in fields(Difference)], rows, format_)
    else:
        say("No differences: the two targets hold the same rows.")


@app.command()
def switch(
    context: typer.Context,
    back: Annotated[bool, typer.Option("--back", help="Undo the last switch.")] = False,
) -> None:
    """Publish the result of a rebuild.

    The secondary target becomes the primary, which is the one that readers see.
    """
    from footfall.rebuild import switch as job
    from footfall.status import set_aside

    workspace = workspace_of(context)
    workspace.require_existing()
    with progress("Switching"):
        job.switch_back(workspace) if back else job.switch(workspace)
    say("Switched. `footfall switch --back` undoes this, until the next rebuild.")
    finish(set_aside=set_aside(workspace))


@app.command()
def task(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="The name of the task's function.")],
    first: First = None,
    last: Last = None,
    workers: Workers = None,
) -> None:
    """Run a Python task over sessions, events or contacts.

    After a failure, run it again to continue where it stopped.
    """
    from footfall.cluster import workers_for
    from footfall.tasks.run import run_task

    workspace = workspace_of(context)
    workspace.require_existing()
    with progress(f"Running {name}") as update:
        report = run_task(
            workspace,
            name,
            first,
            last,
            workers_for(workspace, workers, warn),
            lambda done, total: update(f"Running {name}: {done} of {total} cursors"),
        )
    table = "" if report.rows is None else f" The table {name} has {count(report.rows, 'row')}."
    say(f"{'Resumed' if report.was_resumed else 'Ran'} {count(report.cursors, 'cursor')}.{table}")
    finish(set_aside=[f"{error} Run the task again to go on." for error in report.errors])
