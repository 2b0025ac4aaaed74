"""The chart of one traffic metric over time, against the earlier period."""

from datetime import date
from itertools import groupby
from math import ceil

from footfall.analysis.comparison import value_of_nothing
from footfall.analysis.metrics import Metric, Metrics
from footfall.analysis.reports import Row
from footfall.analysis.selection import YEAR, Selection
from footfall.analysis.traffic import Interval, Traffic, key_column
from footfall.dashboard import charts, formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.visits import span_of
from footfall.days import ONE_DAY, between

_FEW_POINTS = 14
_MOST_DAYS_BY_GRAIN = {"day": 1500, "week": 10_000, "month": float("inf")}
_NOW = {"color": charts.MAIN, "width": 2.5}


def show(traffic: Traffic, filters: Filters, metrics: Metrics) -> Metric:
    """Returns the metric that the reader has chosen."""
    selection, currency = traffic.selection, traffic.reports.workspace.settings.currency
    with parts.panel("series", "Over time") as header:
        with header:
            labels = {name: metric.label for name, metric in metrics.items()}
            metric = metrics[filters.one("metric", "Metric", labels, clears=("explain",))]
            grains = {grain: f"By {grain}" for grain, most in _MOST_DAYS_BY_GRAIN.items() if selection.days <= most}
            usual = "day" if selection.days <= 130 else "week" if selection.days <= 800 else "month"
            grain = filters.one("by", "Interval", grains, usual)
        points = _points(traffic, metric, grain)

        def line(column: str, of: Selection, shown: range, **style: object) -> charts.Trace:
            """Evenly spaced, though the first week or month may be a short one."""
            days = [(points[n]["start_date"], points[n]["end_date"]) for n in shown]
            spans = [formats.span(*(each if of == selection else selection.earlier(*each))) for each in days]
            y = [points[n][column] for n in shown]
            figures = [charts.plain(formats.written(value, metric.unit, currency)) for value in y]
            texts = [f"{span}: <b>{figure}</b>" for span, figure in zip(spans, figures, strict=True)]
            mode = "lines+markers" if len(points) <= _FEW_POINTS else "lines"
            trace = {"type": "scatter", "name": span_of(of), "x": list(shown), "y": y, "mode": mode}
            return trace | charts.hover(texts) | style

        every, whole = range(len(points)), sum(point["end_date"] <= selection.unfinished_from for point in points)
        lines = [
            line("now", selection, every[:whole], line=_NOW, zorder=1),
            line("before", selection.previous, every, line={"color": charts.GREY, "width": 1.5, "dash": "dot"}),
        ]
        if whole < len(points):
            # Joined to the line, an unfinished day would look like a fall.
            marker = {"color": charts.MAIN, "symbol": "circle-open", "size": 9}
            lines.append(line("now", selection, every[whole:], name="Unfinished", mode="markers", marker=marker))
        ticks = list(every[:: ceil(len(points) / _FEW_POINTS)])
        names = [formats.written(points[n]["start_date"], grain) for n in ticks]
        names = [name if grain == "month" or selection.days > 366 else name.rpartition(" ")[0] for name in names]
        dates = {"tickvals": ticks, "ticktext": names, "zeroline": False, "unifiedhovertitle": {"text": metric.label}}
        axis = charts.value_axis(metric.unit, currency)
        charts.show("series", lines, 240, xaxis=dates, yaxis=axis, hovermode="x unified")
        before = "Year before" if selection.compare == YEAR else "Period before"
        columns = [Column("start_date", "From"), Column("now", metric.label), Column("before", before)]
        Table("series", columns, Listed(points)).offer_download(header)
    return metric


def _points(traffic: Traffic, metric: Metric, grain: str) -> list[Row]:
    """Each day is paired with its counterpart, so both lines have intervals of the same lengths."""
    selection, today = traffic.selection, traffic.reports.workspace.today()

    def values(of: Selection, day: str) -> dict[date, float | None]:
        rows = traffic.reports.rows(traffic.of(of).figures([metric], [Interval(grain, day)]))
        return {row[key_column(0)]: None if row[metric.name] is None else float(row[metric.name]) for row in rows}

    # Single days are looked up by their own dates, since a leap day has no counterpart to be moved to.
    moved = "session_date" if grain == "day" else f"session_date + {selection.shift}"
    now, before = values(selection, "session_date"), values(selection.previous, moved)
    nothing, points = value_of_nothing(metric), []
    for first, group in groupby(between(selection.start, selection.end - ONE_DAY), Interval(grain).start_of):
        days = list(group)
        start, end = selection.earlier(days[0], days[-1] + ONE_DAY)
        figures = {
            "now": now.get(first, nothing if days[0] <= today else None),
            "before": before.get(start if grain == "day" else first, nothing if end > selection.first_date else None),
        }
        points.append({"start_date": days[0], "end_date": days[-1] + ONE_DAY, **figures})
    return points
