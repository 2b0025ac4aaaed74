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
    name: Annotated[str | None, typer.Option(help="A name for the source. Default: the file's.")] = None,
    entity: Annotated[str | None, typer.Option(help="What the rows are, such as events. Default: a guess.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Which sheet of an Excel workbook to read.")] = None,
) -> None:
    """Map a file's headings to Footfall's columns.

    Prints a block to add to footfall.toml, which it has tested on the file's rows.
    """
    from footfall.ingest.suggesting.suggest import suggest

    suggestion = suggest(file, name, entity, sheet, workspace_of(context).settings.all_entities)
    # The empty line keeps the block apart when it is appended to a file that lacks a final newline.
    for line in ("", *suggestion.lines):
        say(line)
    if suggestion.name:
        warn(f"Add this to footfall.toml, and check it with `footfall ingest {suggestion.name} FILE --dry-run`.")
    finish(set_aside=suggestion.open_points)
