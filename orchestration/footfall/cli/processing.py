"""Commands that turn the collection into reports and exports."""

from datetime import date
from typing import Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import parse_date, workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import progress

app = typer.Typer()


@app.command()
def run(context: typer.Context) -> None:
    """Ingest landing/, work through the pool, publish, and exit."""
    from footfall.processing import run as job
    from footfall.status import set_aside

    workspace = workspace_of(context)
    with progress("Working") as update:
        report = job.run(workspace, summaries.narrate(update))
    rejected = summaries.show_ingest(workspace, report.ingested)
    summaries.show_work(report.work)
    finish(report.work.failures, [*summaries.refusals(report.ingested), *rejected, *set_aside(workspace)])


@app.command()
def insights(
    context: typer.Context,
    as_of: Annotated[
        str | None,
        typer.Option(metavar="DATE", help='Pin the last day of the window; "latest" follows the newest sale again.'),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Redo every batch and month, changed or not.")] = False,
    plan: Annotated[bool, typer.Option("--plan", help="Show the batches, and change nothing.")] = False,
) -> None:
    """Bring the customer insights up to date and publish them."""
    from footfall.insights.refresh import AsOf, preview_batches, refresh_insights, summarize
    from footfall.status import set_aside

    pinned: AsOf = "latest" if as_of == "latest" else parse_date(as_of) if as_of else None
    workspace = workspace_of(context)
    if plan:
        workspace.require_existing()
        with progress("Planning"):
            batches = preview_batches(workspace, pinned)
        summaries.show_batches(batches, workspace.settings.insights.batch_by)
        return
    with progress("Working") as update:
        report = refresh_insights(workspace, pinned, full, summaries.narrate(update))
    if not report.failures:
        summaries.show_batch_work(report)
        summaries.show_insights(summarize(workspace))
    finish(report.failures, set_aside(workspace))


@app.command()
def export(
    context: typer.Context,
    export_date: Annotated[
        date | None,
        typer.Option(
            "--date", parser=parse_date, metavar="DATE", help="Export all before this day began. Default: today."
        ),
    ] = None,
    to: Annotated[str | None, typer.Option(metavar="DIR", help="Default: exports/ in the workspace.")] = None,
) -> None:
    """Write a day's lake export."""
    from footfall.export.lake import export_day

    workspace = workspace_of(context)
    workspace.require_existing()
    with progress("Exporting"):
        result = export_day(workspace, export_date, to)
    finish(set_aside=summaries.show_export(result))
