"""Commands that bring data in."""

import signal
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import workspace_of
from footfall.cli.exits import finish
from footfall.cli.forgetting import finish_erasures
from footfall.cli.output import count, progress, say
from footfall.cli.previews import show_previews
from footfall.errors import UsageError

if TYPE_CHECKING:
    from footfall.workspace import Workspace

app = typer.Typer()


@app.command()
def ingest(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="An entity such as events, a ready source such as ga4, or a source in footfall.toml.")
    ],
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files or folders; for cdp_export also an s3:// prefix.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Read files again, replacing what they loaded.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="If a file has changed, replace its earlier rows.")
    ] = False,
    add: Annotated[bool, typer.Option("--add", help="If a file has changed, keep its earlier rows too.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how the files would be read, and change nothing.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Remove what these files loaded.")] = False,
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="For cdp_export: how long to wait for _SUCCESS.")
    ] = 0,
) -> None:
    """Load files into the workspace.

    It builds no reports: `footfall run` does that.
    """
    from footfall.ingest.readings import Options

    if undo and (force or replace or add or dry_run or wait):
        raise UsageError("--undo goes with no other option.")
    if replace and add:
        raise UsageError("Give just one of --replace and --add.")
    options = Options(force, "replace" if replace else "add" if add else None)
    workspace = workspace_of(context)
    if undo:
        _undo(workspace, source, paths)
    elif dry_run:
        from footfall.ingest.preview import preview

        with progress("Reading"):
            previews, report = preview(workspace, source, paths, wait, options)
        finish(summaries.refusals(report), show_previews(previews, report))
    else:
        from footfall.ingest import load, refusals

        with progress("Reading"):
            report = load.ingest(workspace, source, paths, options, wait)
        refusals.record_ingest(workspace, paths, report.refused)
        rejects = summaries.show_ingest(workspace, report)
        # A file can ask for people to be erased.
        failures, remains = finish_erasures(workspace)
        finish([*summaries.refusals(report), *failures], [*rejects, *remains])


def _undo(workspace: "Workspace", source: str, paths: list[str]) -> None:
    from footfall.ingest.undo import undo

    with progress("Taking back"):
        undone = undo(workspace, source, paths)
    files, rows = count(undone.files, "file"), count(undone.rows, "row")
    say(f"Took back {files} with {rows}. The reports follow at the next `footfall run`.")
    for path in undone.copies[:10]:
        say(f"The same rows were also loaded from {path}, and stay until that is taken back too.")


@app.command()
def live(
    context: typer.Context,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT",
            help="Also accept records over HTTP. The default host is 127.0.0.1. Needs $FOOTFALL_TOKEN.",
        ),
    ] = None,
) -> None:
    """Keep the reports up to date as data arrives.

    Watches landing/ in the workspace, until Ctrl-C or SIGTERM.
    """
    from footfall.live.endpoint import Endpoint
    from footfall.live.loop import Live
    from footfall.live.troubles import start_logging

    workspace = workspace_of(context, entry_point="live")
    endpoint = Endpoint(workspace, listen) if listen else None
    loop = Live(workspace)
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: loop.stop())
    start_logging()
    with loop.started(), ExitStack() as stack:
        if endpoint:
            stack.enter_context(endpoint.serving(on_commit=loop.wake))
        loop.run()
