"""The columns that traffic metrics add up, and which metrics can be worked out from their sums."""

import re
from dataclasses import replace

from footfall.analysis.dimensions import SESSIONS
from footfall.analysis.metrics import Metric
from footfall.analysis.reports import Query, Reports
from footfall.analysis.session_keys import indexes_in_a_day

OCCURRENCES, VISITORS = "occurrences", "visitors"
UNIQUE_VISITORS = "count(distinct visitor_id)"
_MONEY = "monetary_value"
_PLAIN = ("page_views", "conversions", "engagement_value", "time_on_site_seconds", "amounts_without_rate")
_TEN_THOUSANDTHS = f"trunc({_MONEY})::bigint * 10000 + ({_MONEY} % 1 * 10000)::bigint"
OF_A_SESSION = {name: name for name in _PLAIN} | {"bounces": "is_bounce", _MONEY: _TEN_THOUSANDTHS}
"""SQL for a whole number, which adds up exactly."""
_TYPES = dict.fromkeys(_PLAIN, "BIGINT") | {"is_bounce": "BOOLEAN", _MONEY: "DECIMAL(18,4)", "visitor_id": "VARCHAR"}
_SUM = re.compile(rf"sum\((visits|{OCCURRENCES}|{'|'.join(OF_A_SESSION)})\)")
_OF_SUMS = re.compile(rf"(?:{_SUM.pattern}|coalesce|nullif|[\W\d])+")
_OF_DAILY = ("visits", "bounces", OCCURRENCES)
"""Columns of traffic_daily that a session lacks. A user's fct_sessions may use the same names for something else."""
_TEXT_OR_NAME = re.compile(r"""'[^']*'|"([^"]*)"|(\w+)""")


def measures_of(metric: Metric) -> set[str]:
    """Those whose sums give the metric. Empty if it takes more than that."""
    if metric.expression == UNIQUE_VISITORS:
        return {VISITORS}
    found = set(_SUM.findall(metric.expression)) if _OF_SUMS.fullmatch(metric.expression) else set()
    return found if metric.table_name != SESSIONS or found.isdisjoint(_OF_DAILY) else set()


def over_visits(reports: Reports, metric: Metric) -> Metric:
    """For rows of fct_sessions that also have `_visits`, `_bounces` and `_occurrences`."""
    own = {name.lower() for name in reports.columns(SESSIONS)} if metric.table_name == SESSIONS else set()

    def renamed(found: re.Match[str]) -> str:
        name = (found[1] or found[2] or "").lower()
        return f"_{name}" if name in _OF_DAILY and name not in own else found[0]

    return replace(metric, expression=_TEXT_OR_NAME.sub(renamed, metric.expression))


def over_sums(metric: Metric) -> str:
    """Its expression for a group of one row, which has the sums as whole numbers."""
    if metric.expression == UNIQUE_VISITORS:
        return f"coalesce(max({VISITORS}), 0)"
    return metric.expression.replace(f"sum({_MONEY})", f"sum({_MONEY}::decimal(34, 0) * 0.0001)")


def fit_in_arrays(reports: Reports) -> bool:
    """Not if sessions lack their index, if a user's model gives measures other types or nulls, or if a sum is huge."""
    if not (indexes_in_a_day(reports) and _TYPES.items() <= reports.types(SESSIONS).items()):
        return False
    terms = [f"count({name}) = count(*)" for name in _TYPES]
    terms += [f"sum(abs({name}::double)) < {9e14 if name == _MONEY else 9e18}" for name in (*_PLAIN, _MONEY)]
    (found,) = reports.facts(Query(f"select {' and '.join(terms)} as fit from {SESSIONS}"))
    return bool(found["fit"])
