"""Commands that turn the collection into reports."""

from typing import Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import parse_date, workspace_of
from footfall.cli.exits import finish
from footfall.cli.forgetting import finish_erasures
from footfall.cli.output import progress, warn

app = typer.Typer()


@app.command()
def run(context: typer.Context) -> None:
    """Bring all reports up to date.

    Loads new files from landing/, builds whatever is out of date, publishes it, and exits.
    """
    from footfall import run as job
    from footfall.status import due_rebuild, remaining_damage, set_aside

    workspace = workspace_of(context)
    with progress("Working") as update:
        report = job.run(workspace, summaries.narrate(update))
    rejected = summaries.show_ingest(workspace, report.ingested)
    summaries.show_work(report.work, due_rebuild(workspace))
    failures, remarks = finish_erasures(workspace)
    refused = summaries.refusals(report.ingested)
    failures = [*remaining_damage(workspace), *report.work.failures, *failures]
    finish(failures, [*refused, *rejected, *remarks, *set_aside(workspace)])


@app.command()
def insights(
    context: typer.Context,
    as_of: Annotated[
        str | None,
        typer.Option(metavar="DATE", help='Report on the year up to this day, until you give "latest".'),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Build everything again, changed or not.")] = False,
    plan: Annotated[bool, typer.Option("--plan", help="Only show how customers would be batched.")] = False,
) -> None:
    """Bring the customer insights up to date."""
    from footfall.cluster import workers_for
    from footfall.insights.batches import share_out_batches
    from footfall.insights.refresh import AsOf, finish_refresh, preview_batches, request_refresh, summarize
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
        request_refresh(workspace, pinned, full)
        if workspace.settings.cluster.broker_url:
            share_out_batches(workspace, workers_for(workspace, None, warn))
        report = finish_refresh(workspace, summaries.narrate(update))
    if not report.failures:
        summaries.show_batch_work(report)
        summaries.show_insights(summarize(workspace))
    finish(report.failures, set_aside(workspace))
