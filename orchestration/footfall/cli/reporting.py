"""`footfall report`: the figures of the report pages, in a terminal."""

from datetime import date
from enum import StrEnum
from typing import Annotated

import typer

from footfall.cli.arguments import parse_date, workspace_to_read
from footfall.cli.inspecting import FormatOption
from footfall.cli.output import Format
from footfall.errors import FootfallError, summary_of

app = typer.Typer()


class Earlier(StrEnum):
    PREVIOUS = "previous"
    YEAR = "year"


@app.command()
def report(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="METRIC...", help="Such as visits, bounce_rate or revenue.")],
    by: Annotated[
        list[str] | None, typer.Option(metavar="DIMENSION", help="Such as channel, page or day. Can be repeated.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="FILTER", help="channel=paid, channel!=paid or page~/blog. Can be repeated."),
    ] = None,
    first: Annotated[
        date | None, typer.Option("--from", parser=parse_date, metavar="DATE", help="Default: all days.")
    ] = None,
    last: Annotated[date | None, typer.Option("--to", parser=parse_date, metavar="DATE", help="Included.")] = None,
    compare: Annotated[
        Earlier | None, typer.Option(help="Add the period or year before. The default period is then 28 days.")
    ] = None,
    explains: Annotated[bool, typer.Option("--explain", help="List the causes of each metric's change.")] = False,
    model: Annotated[str | None, typer.Option(help="The attribution model. Default: last_non_direct.")] = None,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Show traffic and marketing metrics, by any dimensions and with any filters."""
    import duckdb

    from footfall.cli.report_view import Request, show_report

    request = Request(names, list(dict.fromkeys(by or ())), where or [], first, last, compare, explains, model)
    try:
        show_report(workspace_to_read(context), request, format_)
    except duckdb.Error as error:
        raise FootfallError(summary_of(error)) from error
