"""`footfall report`: the figures of the report pages, in a terminal."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.cli.arguments import parse_date, workspace_of
from footfall.cli.exits import finish
from footfall.cli.inspecting import FormatOption
from footfall.cli.output import Format, count, show_rows, warn
from footfall.days import ONE_DAY
from footfall.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    from footfall.analysis.metrics import Metric
    from footfall.analysis.report import Report
    from footfall.analysis.reports import Reports
    from footfall.analysis.selection import Selection

app = typer.Typer()
_EARLIEST, _LATEST = date(1900, 1, 1), date(2199, 12, 31)
_USUAL_DAYS = 28
_PLACES_IN_A_TABLE = 4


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
    from footfall.analysis.conditions import Condition
    from footfall.analysis.marketing import MODELS, USUAL_MODEL
    from footfall.analysis.report import Report, metrics_named
    from footfall.analysis.reports import reading
    from footfall.analysis.selection import Selection
    from footfall.analysis.traffic import INTERVALS
    from footfall.analysis.values import unknown_values

    by, conditions = list(dict.fromkeys(by or ())), tuple(map(Condition.parse, where or ()))
    if first and last and first > last:
        raise UsageError(f"--from {first} lies after --to {last}.")
    if model is not None and model not in MODELS:
        raise UsageError(f'There is no attribution model "{model}". {did_you_mean(model, MODELS)}')
    if explains and by:
        raise UsageError("--explain searches all dimensions. Leave out --by.")
    if compare and (interval := next((name for name in by if name in INTERVALS), None)):
        raise UsageError(f"--compare sets one period against another. Leave out --by {interval}.")
    with reading(workspace_of(context)) as reports:
        metrics = metrics_named(reports, names)
        selection = Selection(first or _EARLIEST, (last or _LATEST) + ONE_DAY, (), conditions)
        if compare or explains:
            selection = _to_compare(reports, selection, first, last, compare or Earlier.PREVIOUS)
        asked = Report(reports, by, model or USUAL_MODEL)
        if explains:
            columns, rows = _causes(asked, selection, metrics)
        else:
            columns, rows = _figures(asked, selection, metrics, is_compared=compare is not None)
        show_rows(columns, ([_shown(cell, format_) for cell in row] for row in rows), format_)
        for sentence in unknown_values(reports, conditions):
            warn(sentence)
        finish(set_aside=_left_out(reports, selection, metrics))


def _to_compare(
    reports: "Reports", every: "Selection", first: date | None, last: date | None, compare: Earlier
) -> "Selection":
    from footfall.analysis.selection import Selection, extent_of

    extent, today = extent_of(reports), reports.workspace.today()
    end = (last or max(extent.last_whole_date if extent else today - ONE_DAY, first or _EARLIEST)) + ONE_DAY
    unfinished_from = extent.unfinished_from if extent else today
    selection = Selection(first or end - _USUAL_DAYS * ONE_DAY, end, (), every.conditions, compare, unfinished_from)
    if selection.compared is None:
        raise UsageError(f"The period has no whole day to compare, since {unfinished_from} is unfinished.")
    warn("Comparing {} with {}.".format(*(f"{each.start} to {each.end - ONE_DAY}" for each in selection.compared)))
    if extent and selection.previous.start < extent.first_date:
        warn(f"The first visit was on {extent.first_date}, so the earlier period is incomplete.")
    return selection


def _figures(
    asked: "Report", selection: "Selection", metrics: Sequence["Metric"], is_compared: bool
) -> tuple[list[str], list[list[object]]]:
    from footfall.analysis.comparison import BEFORE, CHANGE, with_earlier
    from footfall.analysis.traffic import INTERVALS, key_column
    from footfall.storage import sql

    keys = {key_column(n): name for n, name in enumerate(asked.by)}
    if is_compared:
        query = with_earlier(asked.figures, selection, len(keys), metrics, metrics)
    else:
        query = asked.figures(selection, metrics)
    names = [metric.name + suffix for metric in metrics for suffix in (("", BEFORE, CHANGE) if is_compared else ("",))]
    in_time = [key for key, name in keys.items() if name in INTERVALS]
    order = ", ".join([*in_time, f"{sql.name(metrics[0].name)} desc nulls last", *keys])
    rows = asked.reports.stream(query.then(sql.names([*keys, *names]), f"order by {order}"))
    headings = [f"by_{name}" if name in names else name for name in keys.values()]
    return [*headings, *names], [list(row.values()) for row in rows]


def _causes(
    asked: "Report", selection: "Selection", metrics: Sequence["Metric"]
) -> tuple[list[str], list[list[object]]]:
    from footfall.analysis.addends import explainable_metrics
    from footfall.analysis.changes import explain

    assert selection.compared
    known, rows = explainable_metrics(asked.reports), []
    for name in (metric.name for metric in metrics):
        if name not in known:
            raise UsageError(f'A change of "{name}" cannot be explained. These can: {", ".join(known)}.')
        causes = explain(asked.reports, *selection.compared, known[name], asked.model).causes
        rows += [[name, c.dimension.name, c.value, c.before, c.now, c.effect, c.mix, c.rate] for c in causes]
        if not causes:
            warn(f"No one value explains the change of {name} beyond chance.")
    return ["metric", "dimension", "value", "before", "now", "effect", "mix", "rate"], [list(row) for row in rows]


def _left_out(reports: "Reports", selection: "Selection", metrics: Sequence["Metric"]) -> list[str]:
    from footfall.analysis.traffic import WITHOUT_RATE, Traffic, needs_rates

    if not any(map(needs_rates, metrics)):
        return []
    amounts = reports.row(Traffic(reports, selection).figures([WITHOUT_RATE]))[WITHOUT_RATE.name]
    remedy = "Ingest exchange_rates, and set the reports' currency."
    return (
        [f"Monetary value leaves out {count(int(amounts), 'amount')} with no exchange rate. {remedy}"]
        if amounts
        else []
    )


def _shown(cell: object, format_: Format) -> object:
    if format_ is Format.TABLE and isinstance(cell, float):
        return Decimal(f"{cell:.{0 if cell.is_integer() else _PLACES_IN_A_TABLE}f}")
    return cell
