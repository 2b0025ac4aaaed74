"""Commands that bring data in."""

import signal
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import progress

app = typer.Typer()


@app.command()
def ingest(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="An entity such as events or order_items, or a source in footfall.toml.")
    ],
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    force: Annotated[bool, typer.Option("--force", help="Read files again, in place of their first reading.")] = False,
) -> None:
    """Load files into the collection and queue the work. Aggregates nothing."""
    from footfall.ingest import load

    workspace = workspace_of(context)
    with progress("Reading"):
        report = load.ingest(workspace, source, paths, force)
    finish(summaries.refusals(report), summaries.show_ingest(workspace, report))


@app.command()
def live(
    context: typer.Context,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT", help="Also take records over HTTP, on loopback by default. Needs $FOOTFALL_TOKEN."
        ),
    ] = None,
) -> None:
    """Keep the reports within seconds of what lands, until SIGTERM or Ctrl-C."""
    from footfall.live.endpoint import Endpoint
    from footfall.live.loop import Live
    from footfall.live.troubles import start_logging

    workspace = workspace_of(context, door="live")
    endpoint = Endpoint(workspace, listen) if listen else None
    loop = Live(workspace)
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: loop.stop())
    start_logging()
    with loop.started(), ExitStack() as stack:
        if endpoint:
            stack.enter_context(endpoint.serving(on_commit=loop.wake))
        loop.run()
