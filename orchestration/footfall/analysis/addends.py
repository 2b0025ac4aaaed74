"""Takes a metric's definition apart into what each visit adds to it, so that its change can be explained."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from footfall.analysis.dimensions import DAILY, SESSIONS, Dimension
from footfall.analysis.marketing import TOUCHES, touches, unknown_to_spend
from footfall.analysis.measures import OCCURRENCES, UNIQUE_VISITORS, over_visits
from footfall.analysis.metrics import Metric, Metrics, metrics_of
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection
from footfall.analysis.traffic import Traffic, columns_named, is_known_for_visits, traffic_metrics
from footfall.storage import sql

ATTRIBUTED = "attribution_daily"
_OF_ORDERS = ("revenue", "margin", "orders")
_SUM = r"sum\(([^()]+)\)"
_TOTAL = re.compile(rf"{_SUM}|coalesce\({_SUM}, ?0\)")
_RATIO = re.compile(rf"{_SUM} ?/ ?(?:{_SUM}|nullif\({_SUM}, ?0\))")


@dataclass(frozen=True)
class Addends:
    """The metric is the sum of x over the rows, or that over the sum of y."""

    rows: Query
    x: str
    y: str | None = None


def explainable_metrics(reports: Reports) -> Metrics:
    """Sums, ratios of two sums, and unique visitors."""
    found = {
        name: metric
        for name, metric in traffic_metrics(reports).items()
        if name != OCCURRENCES
        and (metric.expression == UNIQUE_VISITORS or _terms(metric))
        and is_known_for_visits(reports, metric)
    }
    if reports.has(TOUCHES) and reports.rows(Query(f"select 1 from {TOUCHES} where session_id is not null limit 1")):
        found = found | {n: m for n, m in metrics_of(reports, ATTRIBUTED).items() if n in _OF_ORDERS and n not in found}
    return Metrics(found)


def addends_of(
    reports: Reports, selection: Selection, metric: Metric, dimensions: Sequence[Dimension], model: str
) -> Addends:
    keys = [f"{each.key} {each.where}" for each in dimensions]
    if metric.table_name not in (DAILY, SESSIONS):
        credited = touches(reports, selection, model).then(
            f"session_id, session_date, sum(weight * {sql.name(metric.name)}) as _amount", "group by all"
        )
        return Addends(
            Query.of("touched_visits", {"touches": credited}, columns=sql.names(columns_named(reports, keys))).once(
                "_touched"
            ),
            "_amount",
        )
    metric = over_visits(reports, metric)
    visits = Traffic(reports, selection).visits([*keys, metric.expression, "started_at", "session_id"])
    if metric.expression == UNIQUE_VISITORS:
        # Each visitor counts for their first visit of the period, so the segments add up to the exact number.
        first = "qualify row_number() over (partition by visitor_id order by started_at, session_id) = 1"
        return Addends(visits.then(rest=first).once("_first"), "1")
    return Addends(visits, *_terms(metric))


def without_visit(reports: Reports, selection: Selection, metric: Metric, model: str) -> float:
    """The part of an amount of orders that no visit led to, and that no dimension can explain."""
    if unknown_to_spend(selection):
        return 0
    found = touches(reports, selection, model).then(
        f"sum({sql.name(metric.name)}) as total", "where session_id is null"
    )
    return float(reports.row(found)["total"] or 0)


def _terms(metric: Metric) -> list[str]:
    expression = " ".join(metric.expression.split())
    found = _TOTAL.fullmatch(expression) or _RATIO.fullmatch(expression)
    return [term for term in found.groups() if term] if found and "distinct " not in expression else []
