"""Traffic: headline figures against the period before, a time series, and a breakdown by any dimension."""

from dataclasses import dataclass, replace
from math import ceil

from footfall.analysis.dimensions import NONE
from footfall.analysis.selection import Extent, Selection, extent_of
from footfall.dashboard import charts, formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import tag
from footfall.dashboard.metrics import Metric, Metrics, metrics_of, select_list
from footfall.dashboard.reports import Query, Reports, Row
from footfall.dashboard.sources import Listed, Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.visits import choose_visits
from footfall.settings import Settings
from footfall.storage import sql

_DAILY, _SESSIONS = "traffic_daily", "fct_sessions"
_TOTAL = "total"
_EVENT_DIMENSIONS = ("page", "goal", "outcome", "download", "search")
_OCCURRENCES = "occurrences"
_NOT_IN_BREAKDOWN = ("visits", "page_views")
_FEW_POINTS = 14
_MOST_DAYS_BY_GRAIN = {"day": 1500, "week": 10_000, "month": float("inf")}


@dataclass(frozen=True)
class Slice:
    """The visits of a selection that have one key of a dimension, or all of them."""

    selection: Selection
    dimension: str = _TOTAL
    key: str | None = None

    def condition(self, table: str) -> str:
        conditions = [self.selection.dates_and_sites]
        if table == _DAILY:
            conditions.append(f"dimension = {sql.text(self.dimension)}")
        if self.key is not None:
            key = "dimension_key" if table == _DAILY else _session_key(self.dimension)
            conditions.append(f"{key} = {sql.text(self.key)}")
        return " and ".join(conditions)

    @property
    def previous(self) -> "Slice":
        return replace(self, selection=self.selection.previous)


def show(reports: Reports, filters: Filters) -> None:
    selection = choose_visits(reports, filters, "Traffic", compares=True)
    extent = extent_of(reports)
    assert extent
    dimensions = [name for name in extent.dimensions if name != _TOTAL]
    dimension = filters.chosen("dimension", dimensions, "channel")
    key = filters.address.get("key")
    focus = Slice(selection) if key is None else Slice(selection, dimension, key)
    headlines = list(_metrics_for(reports, focus.dimension).values())
    _headlines(reports, focus, headlines, extent)
    _series(reports, filters, focus, headlines)
    _breakdown(reports, filters, Slice(selection, dimension), dimensions, _metrics_for(reports, dimension))


def _metrics_for(reports: Reports, dimension: str) -> Metrics:
    """Visits come first, then unique visitors or occurrences where the dimension has them, then the others."""
    settings = reports.workspace.settings
    # Unique visitors are counted from the sessions, which know only their own columns.
    is_column = dimension in reports.columns(_SESSIONS) and dimension not in settings.traffic.dimensions
    rest = metrics_of(reports, _DAILY)
    first = {"visits": rest["visits"]}
    if is_column or dimension == _TOTAL:
        first |= metrics_of(reports, _SESSIONS)
    if (occurrences := rest.pop(_OCCURRENCES, None)) and _is_event_dimension(dimension, settings):
        first[_OCCURRENCES] = replace(occurrences, label="Views of the page") if dimension == "page" else occurrences
    return Metrics(first | rest)


def _heading(filters: Filters, focus: Slice) -> None:
    if focus.key is None:
        parts.heading("Traffic", f"Against {focus.selection.previous}")
    else:
        show_all = tag("a", "Show all traffic", href=filters.address.changed(key=None).href)
        title = f"{formats.title_of(focus.dimension)}: {focus.key}"
        parts.heading(title, f"Against {focus.selection.previous} · ", show_all)


def _headlines(reports: Reports, focus: Slice, metrics: list[Metric], extent: Extent) -> None:
    def totals(of: Slice) -> Row:
        found: Row = {}
        for table in dict.fromkeys(metric.table_name for metric in metrics):
            measures = select_list(metric for metric in metrics if metric.table_name == table)
            found |= reports.row(Query(f"select {measures} from {table} where {of.condition(table)}"))
        return found

    now, before, currency = totals(focus), totals(focus.previous), reports.workspace.settings.currency
    parts.cards([parts.compared(m, now[m.name], before[m.name], currency) for m in metrics], per_row=5)
    if not now["visits"]:
        parts.note(f"No visits match. There are visits from {formats.day(extent.first_date)} on.")
    elif focus.selection.previous.start < extent.first_date:
        parts.note(f"The first visit was on {formats.day(extent.first_date)}, so the period before is incomplete.")


def _series(reports: Reports, filters: Filters, focus: Slice, metrics: list[Metric]) -> None:
    selection, currency = focus.selection, reports.workspace.settings.currency
    with parts.panel("series", "Over time") as header:
        with header:
            name = filters.one("metric", "Metric", {metric.name: metric.label for metric in metrics})
            grains = {grain: f"By {grain}" for grain, most in _MOST_DAYS_BY_GRAIN.items() if selection.days <= most}
            usual = "day" if selection.days <= 130 else "week" if selection.days <= 800 else "month"
            grain = filters.one("by", "Interval", grains, usual)
        metric = next(metric for metric in metrics if metric.name == name)
        points = reports.rows(
            Query.of(
                "traffic_series",
                table=metric.table_name,
                expression=metric.expression,
                grain=grain,
                start=selection.start,
                days=selection.days,
                now=focus.condition(metric.table_name),
                before=focus.previous.condition(metric.table_name),
            )
        )

        # Evenly spaced, though the first week or month may be a short one.
        x = list(range(len(points)))

        def line(column: str, of: Selection, **style: object) -> charts.Trace:
            shift = selection.start - of.start
            texts = [
                f"{formats.span(point['start_date'] - shift, point['end_date'] - shift)}: "
                f"<b>{charts.plain(formats.written(point[column], metric.unit, currency))}</b>"
                for point in points
            ]
            y = [point[column] for point in points]
            mode = "lines+markers" if len(points) <= _FEW_POINTS else "lines"
            return {
                "type": "scatter",
                "name": formats.span(of.start, of.end),
                "x": x,
                "y": y,
                "mode": mode,
                **charts.hover(texts),
                **style,
            }

        now = line("now", selection, line={"color": charts.MAIN, "width": 2.5}, zorder=1)
        before = line("before", selection.previous, line={"color": charts.GREY, "width": 1.5, "dash": "dot"})
        ticks = x[:: ceil(len(x) / _FEW_POINTS)]
        names = [formats.written(points[n]["start_date"], grain) for n in ticks]
        names = [name if grain == "month" or selection.days > 366 else name.rpartition(" ")[0] for name in names]
        dates = {"tickvals": ticks, "ticktext": names, "zeroline": False, "unifiedhovertitle": {"text": metric.label}}
        axis = charts.value_axis(metric.unit, currency)
        charts.show("series", [now, before], 240, xaxis=dates, yaxis=axis, hovermode="x unified")
        columns = [Column("start_date", "From"), Column("now", metric.label), Column("before", "Period before")]
        Table("series", columns, Listed(points)).offer_download(header)


def _breakdown(reports: Reports, filters: Filters, whole: Slice, dimensions: list[str], metrics: Metrics) -> None:
    settings, label = reports.workspace.settings, formats.title_of(whole.dimension)
    is_event = _is_event_dimension(whole.dimension, settings)
    about = "Each row has the whole of the visits that include it." if is_event else "Choose a row to see it above."
    with parts.panel("breakdown", "Breakdown", about) as header:
        with header:
            options = {name: formats.title_of(name) for name in dimensions}
            filters.select(
                "dimension",
                "Dimension",
                options,
                whole.dimension,
                lambda new: {"dimension": new, "key": None, "find": None, "breakdown_sort": None},
            )
            find = filters.text("find", "Search", "Search")
        daily = [metric for metric in metrics.values() if metric.table_name == _DAILY]
        of_sessions = [metric for metric in metrics.values() if metric.table_name == _SESSIONS]
        query = Query.of(
            "traffic_breakdown",
            measures=select_list(daily),
            visits=metrics["visits"].expression,
            now=whole.condition(_DAILY),
            before=whole.previous.condition(_DAILY),
            find=sql.text(find),
        )
        if of_sessions:
            by_key = Query(
                f"select {_session_key(whole.dimension)} as dimension_key, {select_list(of_sessions)} "
                f"from {_SESSIONS} where {whole.condition(_SESSIONS)} group by all"
            )
            query = Query(query.then(rest="left join by_key using (dimension_key)").text, (("by_key", by_key),))
        columns = [
            Column("dimension_key", label, link=lambda row: filters.address.changed(key=row["dimension_key"])),
            Column.of(metrics["visits"], has_bar=True),
            Column("change", "Change", "change"),
            *(Column.of(metric) for metric in metrics.values() if metric.name not in _NOT_IN_BREAKDOWN),
        ]
        source = Queried(reports, query, ["dimension_key"])
        Table("breakdown", columns, source, "-visits", settings.currency).show(filters, header)


def _is_event_dimension(dimension: str, settings: Settings) -> bool:
    own = settings.traffic.dimensions.get(dimension)
    return own.level == "event" if own else dimension in _EVENT_DIMENSIONS


def _session_key(dimension: str) -> str:
    return f"coalesce({sql.name(dimension)}::varchar, '{NONE}')"
