"""Commands to get started with."""

import os
import sys
from contextlib import suppress
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import progress, say, show_rows
from footfall.errors import FootfallError

if TYPE_CHECKING:
    from footfall.workspace import Workspace

app = typer.Typer()


@app.command()
def demo(context: typer.Context) -> None:
    """Try Footfall on a sample company.

    Creates its data, runs every job on it, and shows the headline figures.
    """
    from footfall.demo.company import headlines, run_demo
    from footfall.insights.refresh import summarize

    workspace = workspace_of(context)
    with progress("Making the sample company") as update:
        report, export = run_demo(workspace, summaries.narrate(update))
    rejected = summaries.show_ingest(workspace, report.ingested)
    for title, columns, rows in headlines(workspace):
        say()
        say(title)
        show_rows(columns, rows)
    say()
    summaries.show_insights(summarize(workspace))
    missing = summaries.show_export(export)
    command = f"{sys.argv[0]} --workspace {workspace.root}" if context.obj else os.path.relpath(sys.argv[0])
    say()
    say(f"Open {workspace.reporting} in any DuckDB client, or try:")
    say(f'  {command} sql "select * from customer_insights order by revenue desc limit 5"')
    say(f"  {command} dashboard    # the report pages")
    say(f"  {command} ui           # Dagster")
    finish(report.work.failures, [*rejected, *missing])


@app.command()
def init(
    context: typer.Context,
    dbt: Annotated[
        bool, typer.Option("--dbt", help="Also make a dbt project for your own models, or convert an old copy.")
    ] = False,
) -> None:
    """Create a workspace and its settings file.

    Writes a commented footfall.toml, unless there is one.
    """
    from footfall.own_project.converting import needs_converting
    from footfall.own_project.making import make_project
    from footfall.settings import SETTINGS_FILE

    workspace = workspace_of(context)
    workspace.create()
    settings_file = workspace.root / SETTINGS_FILE
    if settings_file.exists():
        say(f"Kept {settings_file}.")
    else:
        settings_file.write_bytes(files("footfall.settings").joinpath("template.toml").read_bytes())
        say(f"Wrote {settings_file}. Drop files into {workspace.landing}/<source>/ and run `footfall run`.")
    if dbt and needs_converting(workspace.own_dbt_project):
        _convert(workspace)
    elif dbt and (workspace.own_dbt_project / "dbt_project.yml").exists():
        say(f"Kept {workspace.own_dbt_project}.")
    elif dbt:
        make_project(workspace.own_dbt_project)
        say(f"Made a dbt project in {workspace.own_dbt_project}. Add models there and run `dbt run`.")


def _convert(workspace: "Workspace") -> None:
    from footfall.dbt.current import current_graph
    from footfall.own_project.converting import convert

    with workspace.lock("conversion"):
        conversion = convert(workspace.own_dbt_project)
    say(f"Converted {workspace.own_dbt_project} to a project that imports Footfall's models.")
    for line in conversion.done:
        say(f"  {line}")
    say(f"Removed the files that you had not changed. The project as it was is in {conversion.backup}.")
    try:
        broken = current_graph(workspace).broken_files
    except FootfallError as error:
        return finish([str(error)], conversion.doubts)
    return finish([], [*conversion.doubts, *(f"dbt cannot parse {name}: {reason}" for name, reason in broken.items())])


@app.command()
def dashboard(context: typer.Context, port: Annotated[int, typer.Option(min=1, max=65535)] = 8501) -> None:
    """Serve the reports to a browser on this machine."""
    workspace = workspace_of(context)

    from footfall.dashboard.server import serve

    def announce(url: str) -> None:
        say(f"The report pages of {workspace.root} are at {url}. Stop with Ctrl+C.")
        sys.stdout.flush()

    with suppress(KeyboardInterrupt):
        serve(workspace.root, port, announce)


@app.command()
def ui(context: typer.Context, port: Annotated[int, typer.Option(min=1, max=65535)] = 3000) -> None:
    """Serve Dagster to a browser on this machine.

    Its sensors and schedules run until you stop it.
    """
    from footfall.dashboard.ui import serve_ui

    workspace = workspace_of(context)

    def announce(url: str) -> None:
        say(f"Starting Dagster at {url}")
        sys.stdout.flush()

    serve_ui(workspace, port, announce)
