"""Works out and prints what `footfall report` is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from footfall.analysis.addends import explainable_metrics
from footfall.analysis.changes import explain
from footfall.analysis.comparison import BEFORE, CHANGE, caveats, why_not_compared, with_earlier
from footfall.analysis.conditions import Condition
from footfall.analysis.left_out import left_out
from footfall.analysis.marketing import MARKETING, MODELS, OF_SPEND, USUAL_MODEL, marketing_extent
from footfall.analysis.metrics import Metric
from footfall.analysis.report import Report, are_of_marketing, metrics_named
from footfall.analysis.reports import reading
from footfall.analysis.selection import EARLIEST, LATEST, PREVIOUS, Extent, Selection, extent_of
from footfall.analysis.traffic import INTERVALS, key_column
from footfall.analysis.values import require_plain_meaning, unknown_values
from footfall.cli.exits import finish
from footfall.cli.output import Format, show_rows, warn
from footfall.days import ONE_DAY
from footfall.errors import FootfallError, UsageError, did_you_mean
from footfall.storage import sql
from footfall.workspace import Workspace

_USUAL_DAYS = 28
_PLACES_IN_A_TABLE = 4


@dataclass(frozen=True)
class Request:
    metrics: Sequence[str]
    by: Sequence[str]
    where: Sequence[str]
    first: date | None
    last: date | None
    compare: str | None
    explains: bool
    model: str | None

    def __post_init__(self) -> None:
        if self.first and self.last and self.first > self.last:
            raise UsageError(f"--from {self.first} lies after --to {self.last}.")
        if self.model is not None and self.model not in MODELS:
            raise UsageError(f'There is no attribution model "{self.model}". {did_you_mean(self.model, MODELS)}')
        if self.explains and self.by:
            raise UsageError("--explain searches all dimensions. Leave out --by.")
        if self.compare and (interval := next((name for name in self.by if name in INTERVALS), None)):
            raise UsageError(f"--compare sets one period against another. Leave out --by {interval}.")


def show_report(workspace: Workspace, request: Request, format_: Format) -> None:
    first, last, conditions = request.first, request.last, tuple(map(Condition.parse, request.where))
    with reading(workspace) as reports:
        metrics = metrics_named(reports, request.metrics)
        require_plain_meaning(reports, conditions)
        selection = Selection(first or EARLIEST, (last or LATEST) + ONE_DAY, (), conditions)
        if request.compare or request.explains:
            is_marketing = any(metric.table_name == MARKETING for metric in metrics)
            extent = marketing_extent(reports) if is_marketing else extent_of(reports)
            if extent is None:
                raise FootfallError("There is nothing to compare, since no visits are loaded.")
            selection = _to_compare(selection, request, extent)
        asked = Report(reports, request.by, request.model or USUAL_MODEL)
        if request.explains:
            columns, rows = _causes(asked, selection, metrics)
        else:
            columns, rows = _figures(asked, selection, metrics, is_compared=request.compare is not None)
        show_rows(columns, _rounded(rows) if format_ is Format.TABLE else rows, format_)
        for sentence in unknown_values(reports, conditions, OF_SPEND if are_of_marketing(metrics) else ()):
            warn(sentence)
        periods = {"": selection}
        if (request.compare or request.explains) and selection.compared:
            periods["In the earlier period: "] = selection.compared[1]
        finish(set_aside=[at + line for at, each in periods.items() for line in left_out(reports, each, metrics)])


def _to_compare(every: Selection, request: Request, extent: Extent) -> Selection:
    first, last, compare = request.first, request.last, request.compare or PREVIOUS
    end = (last or max(extent.last_whole_date, first or EARLIEST)) + ONE_DAY
    dated = every.between(first or end - _USUAL_DAYS * ONE_DAY, end)
    selection = replace(dated, compare=compare, unfinished_from=extent.unfinished_from, first_date=extent.first_date)
    if selection.compared is None:
        warn(f"{why_not_compared(selection)}.")
        return selection
    warn("Comparing {} with {}.".format(*(f"{each.start} to {each.end - ONE_DAY}" for each in selection.compared)))
    for sentence in caveats(selection, extent):
        warn(sentence)
    return selection


def _figures(
    asked: Report, selection: Selection, metrics: Sequence[Metric], is_compared: bool
) -> tuple[list[str], list[list[object]]]:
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


def _causes(asked: Report, selection: Selection, metrics: Sequence[Metric]) -> tuple[list[str], list[list[object]]]:
    known, rows = explainable_metrics(asked.reports), []
    for name in (metric.name for metric in metrics):
        if name not in known:
            more = "" if "revenue" in known else " So can revenue, margin and orders, once an order is tied to a visit."
            raise UsageError(f'A change of "{name}" cannot be explained. These can: {", ".join(known)}.{more}')
        if selection.compared is None:
            continue
        found = explain(asked.reports, *selection.compared, known[name], asked.model)
        rows += [[name, c.dimension.name, c.value, c.before, c.now, c.effect, c.mix, c.rate] for c in found.causes]
        if not found.is_comparable:
            warn(f"One of the two periods has no {name} to compare.")
        elif not found.causes:
            warn(f"No single value explains the change of {name} beyond chance.")
    return ["metric", "dimension", "value", "before", "now", "effect", "mix", "rate"], [list(row) for row in rows]


def _rounded(rows: list[list[object]]) -> list[list[object]]:
    """For a table. A column of whole numbers gets no decimals."""
    has_fractions = {
        n for row in rows for n, cell in enumerate(row) if isinstance(cell, float) and not cell.is_integer()
    }

    def rounded(n: int, cell: object) -> object:
        return (
            Decimal(f"{cell:.{_PLACES_IN_A_TABLE if n in has_fractions else 0}f}") if isinstance(cell, float) else cell
        )

    return [[rounded(*each) for each in enumerate(row)] for row in rows]
