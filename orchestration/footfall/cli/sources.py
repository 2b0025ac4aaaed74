"""Commands about sources."""

from pathlib import Path
from typing import Annotated

import typer

from footfall.cli.arguments import workspace_of
from footfall.cli.exits import finish
from footfall.cli.output import say, warn

app = typer.Typer()
source = typer.Typer(no_args_is_help=True, help="Set up a source for your own files.")
app.add_typer(source, name="source")


@source.command()
def suggest(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file, or a folder of files that are alike.")],
    name: Annotated[str | None, typer.Option(help="Of the source. Default: from the file's name.")] = None,
    entity: Annotated[str | None, typer.Option(help="What its rows are. Default: what the headings point to.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Of an Excel workbook.")] = None,
) -> None:
    """Print a block for footfall.toml, from a file's headings and values."""
    from footfall.ingest.suggesting.suggest import suggest

    suggestion = suggest(file, name, entity, sheet, workspace_of(context).settings.all_entities)
    # The empty line keeps the block apart when it is appended to a file that lacks a final newline.
    for line in ("", *suggestion.lines):
        say(line)
    if suggestion.name:
        warn(f"Add this to footfall.toml, and check it with `footfall ingest {suggestion.name} FILE --dry-run`.")
    finish(set_aside=suggestion.open_points)
