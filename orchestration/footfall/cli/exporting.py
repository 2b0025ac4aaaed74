"""Commands that write the lake export, and those for its consumers."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli import summaries
from footfall.cli.arguments import parse_date, workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import count, progress, say
from footfall.errors import UsageError

if TYPE_CHECKING:
    from footfall.lake.place import Place

app = typer.Typer()
export_app = typer.Typer(invoke_without_command=True)
app.add_typer(export_app, name="export")

_WHERE = "A folder or s3:// URL that holds exports, or one dated folder in it."
Location = Annotated[str | None, typer.Argument(help=f"{_WHERE} Default: the workspace's destination.")]


def _date_option(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option("--date", parser=parse_date, metavar="DATE", help=text)
    return option


Newest = Annotated[date | None, _date_option("Default: the newest complete export.")]


@export_app.callback()
def export(
    context: typer.Context,
    export_date: Annotated[date | None, _date_option("Export everything before this day. Default: today.")] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="DIR_OR_S3_URL", help="Default: the setting export.destination, or exports/ in the workspace."
        ),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Write every day anew, reusing no earlier export.")] = False,
) -> None:
    """Export all data as Parquet files, to a folder or S3."""
    if context.invoked_subcommand:
        if export_date or to or full:
            raise UsageError(f"Options go after `export {context.invoked_subcommand}`.")
        return
    from footfall.export.lake import export_day

    workspace = workspace_of(context)
    workspace.require_existing()
    with progress("Exporting"):
        result = export_day(workspace, export_date, to, full)
    finish(set_aside=[*summaries.show_export(result), *result.open_questions])


@export_app.command()
def verify(context: typer.Context, location: Location = None, export_date: Newest = None) -> None:
    """Check an export's files against its manifest."""
    from footfall.lake.consumers import faults_of, newest_date

    place, chosen = _find(context, location, export_date)
    chosen = chosen or newest_date(place)
    with progress("Verifying"):
        finish([f"{place.location_of(chosen)}: {fault}" for fault in faults_of(place, chosen)])
    say(f"{place.location_of(chosen)} matches its manifest: {count(len(place.manifest(chosen).files), 'file')}.")


@export_app.command()
def wait(
    context: typer.Context,
    location: Location = None,
    export_date: Annotated[date | None, _date_option("Default: today.")] = None,
    timeout: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="When to give up.")] = 3600,
) -> None:
    """Wait until an export is complete, and print its location."""
    from footfall.lake.consumers import wait_for
    from footfall.lake.manifest import SUCCESS

    place, chosen = _find(context, location, export_date)
    chosen = chosen or workspace_of(context).today()
    with progress(f"Waiting for {place.location_of(chosen)}"):
        wait_for(place, f"{chosen}/{SUCCESS}", timeout)
    say(place.location_of(chosen))


@export_app.command()
def copy(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help=_WHERE)],
    destination: Annotated[str, typer.Argument(help="A folder or s3:// URL, to hold the dated folder.")],
    export_date: Newest = None,
) -> None:
    """Check an export, and copy it to a folder or S3."""
    from footfall.export.destinations import note_copy
    from footfall.lake.consumers import copy_export, newest_date, require_copyable
    from footfall.lake.places import open_place

    (origin, chosen), target = _find(context, source, export_date), open_place(destination)
    chosen = chosen or newest_date(origin)
    require_copyable(origin, chosen, target)
    note_copy(workspace_of(context), origin, target, chosen)
    with progress("Copying"):
        manifest = copy_export(origin, chosen, target)
    say(f"Copied {count(len(manifest.files), 'file')} to {target.location_of(chosen)}.")


def _find(context: typer.Context, location: str | None, export_date: date | None) -> tuple["Place", date | None]:
    from footfall.export.destinations import destination_of
    from footfall.lake.places import open_place, split_date

    if location is None:
        return destination_of(workspace_of(context)), export_date
    root, named = split_date(location)
    if named and export_date and named != export_date:
        raise UsageError(f"{location} is not the export of {export_date}.")
    return open_place(root), named or export_date
