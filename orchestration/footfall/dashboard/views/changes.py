"""The panel "What changed": the few dimension values that explain most of a metric's change."""

from dataclasses import replace

from footfall.analysis.addends import ATTRIBUTED, explainable_metrics, without_visit
from footfall.analysis.changes import Cause, Explanation, explain
from footfall.analysis.comparison import why_not_compared
from footfall.analysis.dimensions import SESSIONS
from footfall.analysis.marketing import USUAL_MODEL
from footfall.analysis.metrics import Metric
from footfall.analysis.reports import Reports, Row
from footfall.analysis.selection import Selection, extent_of
from footfall.analysis.traffic import Traffic, traffic_metrics
from footfall.dashboard import formats, parts
from footfall.dashboard.filters import Filters
from footfall.dashboard.markup import tag
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views import chips
from footfall.dashboard.views.visits import span_of

_MOST_VISITS_UNASKED = 300_000
"""More than these take a noticeable time, which every click on the page would pay."""


def show(reports: Reports, filters: Filters, selection: Selection, usual: str, model: str = USUAL_MODEL) -> None:
    """`usual` is the metric, unless the reader chooses another."""
    if (extent := extent_of(reports)) is None:
        return
    metrics, currency = explainable_metrics(reports), reports.workspace.settings.currency
    about = " against ".join(map(span_of, selection.compared or ()))
    with parts.panel("changes", "What changed", about) as header:
        with header:
            labels = {name: metric.label for name, metric in metrics.items()}
            metric = metrics[filters.one("explain", "Metric", labels, usual if usual in metrics else None)]
        if selection.compared is None:
            parts.note(f"{why_not_compared(selection, formats.day)}.")
            return
        if filters.address.get("explain") is None and _visits_to_read(reports, selection) > _MOST_VISITS_UNASKED:
            asked = filters.address.changed(explain=metric.name)
            parts.note(tag("a", "Search these visits for causes", href=asked.href, data_stays=""))
            return
        found = explain(reports, *selection.compared, metric, model)
        parts.note(_summary(found, metric, currency))
        if found.is_comparable and selection.previous.start < extent.first_date:
            parts.note(
                f"The earlier period lacks its days before the first visit, on {formats.day(extent.first_date)}."
            )
        if found.causes:
            _table(reports, filters, selection, found, metric).show(filters, header)
        if found.is_ratio and found.causes:
            parts.note("Mix is the effect of a row's share of the visits. Rate is the effect of its own figure.")
        if metric.table_name == SESSIONS and found.causes:
            parts.note("Each visitor is counted for their first visit of the period.")
        if metric.table_name == ATTRIBUTED:
            now, before = (without_visit(reports, each, metric, model) for each in selection.compared)
            if now or before:
                parts.note(
                    f"Apart from these, the orders with no visit went {_from_to(before, now, metric, currency)}."
                )


def _visits_to_read(reports: Reports, selection: Selection) -> int:
    """Those of both periods, since filters do not spare reading them."""
    periods = (Traffic(reports, replace(each, conditions=())) for each in selection.compared or ())
    return sum(reports.row(each.figures(traffic_metrics(reports).named("visits")))["visits"] or 0 for each in periods)


def _summary(found: Explanation, metric: Metric, currency: str | None) -> str:
    if not found.is_comparable:
        return "One of the two periods has nothing to compare."
    subject = f"{metric.label} that followed a visit" if metric.table_name == ATTRIBUTED else metric.label
    went = f"{subject} went {_from_to(found.before, found.now, metric, currency)}"
    if found.causes:
        return f"{went}. These moved differently from the rest, and by more than chance would explain:"
    if found.is_beyond_chance:
        return f"{went}. No single value stands out beyond chance."
    return f"{went}, which is within chance. No single value stands out either."


def _from_to(before: float | None, now: float | None, metric: Metric, currency: str | None) -> str:
    scale = max(abs(before or 0), abs(now or 0))
    return "from {} to {}".format(*(formats.written(each, metric.unit, currency, scale) for each in (before, now)))


def _table(reports: Reports, filters: Filters, selection: Selection, found: Explanation, metric: Metric) -> Table:
    total = (found.now or 0) - (found.before or 0)

    def row(position: int, cause: Cause) -> Row:
        target = chips.narrowed_to(reports, filters, selection, cause.dimension.name, cause.value)
        name = f"{chips.label_of(cause.dimension.name)}: {cause.value}"
        part = cause.effect / total if total and found.is_beyond_chance else None
        shares = dict(zip(("share_before", "share_now"), cause.shares or (None, None), strict=True))
        return vars(cause) | shares | {"position": position, "name": name, "part": part, "target": target}

    effects = {"share": "points", "ratio": "fine"}.get(metric.unit, metric.unit)
    columns = [
        Column("name", "Cause", link=lambda row: row["target"]),
        Column("effect", "Effect", effects),
        Column("part", "Part of the change", "share"),
        Column("before", "Before", metric.unit),
        Column("now", "Now", metric.unit),
    ]
    if found.is_ratio:
        columns += [Column("mix", "From mix", effects), Column("rate", "From rate", effects)]
        columns += [Column("share_before", "Share before", "share"), Column("share_now", "Share now", "share")]
    rows = [row(*each) for each in enumerate(found.causes)]
    return Table("changes", columns, Listed(rows), currency=reports.workspace.settings.currency)
