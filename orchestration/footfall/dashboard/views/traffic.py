"""Traffic: headline figures against an earlier period, a time series, a breakdown, and what explains the change."""

from collections.abc import Sequence
from dataclasses import replace

from footfall.analysis.comparison import BEFORE, CHANGE, DIFFERENCE, WHOLE_DAYS, caveats, with_earlier
from footfall.analysis.dimensions import DAILY, SESSIONS, Dimension, dimensions_of, obstacle_to
from footfall.analysis.left_out import events_left_out
from footfall.analysis.measures import OCCURRENCES
from footfall.analysis.metrics import Metric, Metrics
from footfall.analysis.reports import Query, Reports, Row
from footfall.analysis.selection import Extent
from footfall.analysis.traffic import WITHOUT_RATE, Traffic, key_column, needs_rates, traffic_metrics
from footfall.dashboard import formats, parts
from footfall.dashboard.address import Address
from footfall.dashboard.filters import Filters
from footfall.dashboard.sources import Queried
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import changes, chips, traffic_series
from footfall.dashboard.views.visits import choose_visits, visits_extent
from footfall.storage import sql

_KEY = key_column(0)
_NOT_IN_BREAKDOWN = ("visits", "page_views")


def show(reports: Reports, filters: Filters) -> None:
    extent = visits_extent(reports)
    selection = choose_visits(reports, filters, "Traffic", compares=True)
    dimensions = {
        name: each
        for name, each in dimensions_of(reports).items()
        if each.is_listed and (name in extent.dimensions or not obstacle_to(reports, each))
    }
    dimension = dimensions[filters.chosen("dimension", list(dimensions), "channel")]
    traffic = Traffic(reports, selection)
    headlines = _metrics_for(reports, counted.dimension if (counted := traffic.counted) else None)
    lacks_rates = _headlines(traffic, list(headlines.values()), extent)
    metric = traffic_series.show(traffic, filters, headlines)
    _breakdown(traffic, filters, dimension, list(dimensions), metric, lacks_rates)
    changes.show(reports, filters, selection, metric.name)


def _metrics_for(reports: Reports, dimension: Dimension | None) -> Metrics:
    """Only events have occurrences. Those follow the visits and the visitors."""
    metrics = traffic_metrics(reports)
    occurrences = metrics.pop(OCCURRENCES, None)
    first = {name: metric for name, metric in metrics.items() if name == "visits" or metric.table_name == SESSIONS}
    if occurrences and dimension and dimension.is_of_events:
        first[OCCURRENCES] = (
            replace(occurrences, label="Views of the page") if dimension.name == "page" else occurrences
        )
    return Metrics(first | metrics)


def _compared(traffic: Traffic, by: Sequence[Dimension], metrics: list[Metric], compared: list[Metric]) -> Query:
    return with_earlier(
        lambda of, some: traffic.of(of).figures(some, by), traffic.selection, len(by), metrics, compared
    )


def _headlines(traffic: Traffic, metrics: list[Metric], extent: Extent) -> bool:
    """Returns whether amounts of the period are left out for want of a rate."""
    reports, selection = traffic.reports, traffic.selection
    currency = reports.workspace.settings.currency
    asked = [*metrics, WITHOUT_RATE]
    totals = reports.row(_compared(traffic, (), asked, asked))
    left_out, left_out_before = (totals[WITHOUT_RATE.name + suffix] or 0 for suffix in ("", BEFORE))

    def card(metric: Metric) -> parts.Card:
        value = totals[metric.name]
        if (left_out or left_out_before) and needs_rates(metric):
            # Part of a sum cannot be compared, and 0 would be no sum at all.
            text = formats.written(value or (None if left_out else value), metric.unit, currency)
            return parts.Card(metric.label, text, "Incomplete" if left_out else "Incomplete before")
        compared = parts.compared(metric, totals[metric.name + WHOLE_DAYS], totals[metric.name + BEFORE], currency)
        tone = None if any(caveats(selection, extent)) else compared.tone
        return replace(compared, value=formats.written(value, metric.unit, currency), tone=tone)

    parts.cards(list(map(card, metrics)), per_row=5 if len(metrics) <= 10 else 6)
    if left_out or left_out_before:
        parts.notice(events_left_out(int(left_out or left_out_before), "" if left_out else " of the earlier period"))
    if not totals["visits"]:
        parts.note(f"No visits match. There are visits from {formats.day(extent.first_date)} on.")
    return bool(left_out)


def _marked_incomplete(metric: Metric) -> Metric:
    return replace(metric, label=f"{metric.label} (incomplete)", expression=f"nullif({metric.expression}, 0)")


def _breakdown(
    traffic: Traffic, filters: Filters, dimension: Dimension, names: list[str], charted: Metric, lacks_rates: bool
) -> None:
    reports, selection = traffic.reports, traffic.selection
    about = "Choose a row to filter by it."
    about += " Each has the whole of the visits that include it." if dimension.is_of_events else ""
    with parts.panel("breakdown", "Breakdown", about) as header:
        with header:
            filters.select(
                "dimension",
                "Dimension",
                {name: chips.label_of(name) for name in names},
                dimension.name,
                lambda new: {"dimension": new, "find": None, "breakdown_sort": None},
            )
            find = filters.text("find", "Search", "Search")
        obstacle = obstacle_to(reports, dimension)
        if obstacle and selection.conditions:
            parts.note(f"This breakdown cannot be filtered. {obstacle}")
            return
        # The visitors of every page take a pass over all events, so they wait until the reader charts them.
        sort = (filters.address.get("breakdown_sort") or "").removeprefix("-")
        metrics = [
            _marked_incomplete(metric) if lacks_rates and needs_rates(metric) else metric
            for metric in _metrics_for(reports, dimension).values()
            if metric.table_name == DAILY
            or (not obstacle and (not dimension.is_of_events or metric.name in (charted.name, sort)))
        ]
        query = _compared(traffic, [dimension], metrics, metrics[:1])
        query = query.then(rest=f"where contains(lower({_KEY}), lower({sql.text(find)}))")

        def link(row: Row) -> Address:
            return chips.narrowed_to(reports, filters, selection, dimension.name, row[_KEY])

        columns = [
            Column("dimension_key", chips.label_of(dimension.name), link=None if obstacle else link),
            Column.of(metrics[0], has_bar=True),
            Column("change", "Change", "change"),
            Column("difference", "Gain or loss", "count"),
            *(Column.of(metric) for metric in metrics if metric.name not in _NOT_IN_BREAKDOWN),
        ]
        query = query.then(f"*, {_KEY} as dimension_key, visits{CHANGE} as change, visits{DIFFERENCE} as difference")
        table = Table(
            "breakdown", columns, Queried(reports, query, [_KEY]), "-visits", reports.workspace.settings.currency
        )
        table.show(filters, header)
        if loss := reports.row(query.then(rest=f"where difference < 0 order by difference, {_KEY} limit 1")):
            before, now = (formats.written(loss["visits" + suffix], "count") for suffix in (BEFORE, WHOLE_DAYS))
            parts.note(f"Largest loss of visits: {formats.without_middle(loss[_KEY], 120)}, from {before} to {now}.")
