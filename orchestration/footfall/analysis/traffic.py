"""The traffic metrics of any visits, in total or by any dimensions.

Each metric has one definition, over the columns of traffic_daily or of fct_sessions. Where traffic_daily cannot answer,
each session is given the columns of a row of that table.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from footfall.analysis.conditions import ANY, IS, row_condition, sessions_with
from footfall.analysis.dimensions import DAILY, SESSIONS, Dimension, dimension_named, known_dimension, obstacle_to
from footfall.analysis.metrics import Metric, Metrics, metrics_of, select_list
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection, extent_of
from footfall.analysis.session_keys import session_key
from footfall.storage import sql

OCCURRENCES = "occurrences"
INTERVALS = ("day", "week", "month")
WITHOUT_RATE = Metric("_without_rate", "", "count", "sum(amounts_without_rate)", SESSIONS, is_lower_better=True)
_AS_DAILY = "1 as visits, is_bounce::integer as bounces"
_TOTAL = "total"
_MEASURES = "visits page_views bounces conversions engagement_value monetary_value time_on_site_seconds occurrences"
_OF_SUMS = re.compile(rf"(?:sum\((?:{_MEASURES.replace(' ', '|')})\)|coalesce|nullif|[\W\d])+")
_MOST_VISITS = 0.6
"""Above this share, it is quicker to read the events of the other visits."""


@dataclass(frozen=True)
class Interval:
    """Groups by time. Its key is each interval's first day."""

    name: str
    day: str = "session_date"

    @property
    def key(self) -> str:
        return f"date_trunc('{self.name}', {self.day})::date"

    def start_of(self, day: date) -> date:
        return day - timedelta(days={"day": 0, "week": day.weekday(), "month": day.day - 1}[self.name])


Grouping = Dimension | Interval


def traffic_metrics(reports: Reports) -> Metrics:
    """Visits, those of fct_sessions, and the rest."""
    daily, of_sessions = metrics_of(reports, DAILY), metrics_of(reports, SESSIONS)
    return Metrics({"visits": daily["visits"]} | of_sessions | daily)


def needs_rates(metric: Metric) -> bool:
    return "monetary_value" in metric.expression


def is_known_for_visits(reports: Reports, metric: Metric) -> bool:
    """Not if it reads a column that only the user's own traffic_daily has."""
    rows = f"select {_AS_DAILY}, 1 as {OCCURRENCES}, * from {SESSIONS}"
    return reports.fault_in(Query(f"select {metric.expression} from ({rows})")) is None


def columns_named(reports: Reports, expressions: Sequence[str]) -> list[str]:
    """Those of fct_sessions that the expressions may read. A temporary table is made of no others."""
    text = " ".join(expressions).lower()
    return [name for name in reports.columns(SESSIONS) if sql.name(name.lower())[1:-1] in text]


def key_column(position: int) -> str:
    """A dimension may have the name of a metric."""
    return f"_key_{position}"


@dataclass(frozen=True)
class Traffic:
    reports: Reports
    selection: Selection
    asked_by: tuple[Dimension, ...] = ()
    """The dimensions of all questions to come, so that the events are searched once for all of them."""

    def of(self, selection: Selection) -> "Traffic":
        return replace(self, selection=selection)

    @property
    def counted(self) -> Dimension | None:
        """The page, goal or other event that the filters ask for, if there is just one. It has occurrences."""
        wanted = [dimension_named(self.reports, each.name) for each in self.selection.conditions if not each.is_negated]
        of_events = [dimension for dimension in wanted if dimension.is_of_events]
        return of_events[0] if len(of_events) == 1 else None

    def figures(self, metrics: Sequence[Metric], by: Sequence[Grouping] = ()) -> Query:
        """A column for each grouping, named by `key_column`, and one for each metric."""
        of_daily = [metric for metric in metrics if metric.table_name == DAILY]
        daily = self._from_daily(of_daily, by) if of_daily else None
        if daily is None:
            return self._by_subtraction(metrics, by) or self._from_sessions(metrics, by)
        if not (rest := [metric for metric in metrics if metric not in of_daily]):
            return daily
        keys = ", ".join(map(key_column, range(len(by))))
        join = f"left join of_sessions using ({keys})" if by else "cross join of_sessions"
        return Query(f"from of_daily {join}", (("of_daily", daily), ("of_sessions", self._from_sessions(rest, by))))

    def visits(self, expressions: Sequence[str]) -> Query:
        """A row for each session, with the columns of traffic_daily and those that the expressions name."""
        reports, selection = self.reports, self.selection
        measures = [metric.expression for metric in (*traffic_metrics(reports).values(), WITHOUT_RATE)]
        keys = [session_key(reports) if each.is_of_events else f"{each.key} {each.where}" for each in self.asked_by]
        columns = columns_named(reports, ["session_date", *measures, *keys, *expressions])
        source, occurrences = SESSIONS, "1"
        if counted := self.counted:
            wanted = next(each for each in selection.conditions if each.name == counted.name and not each.is_negated)
            found = sessions_with(reports, counted, row_condition(counted, [wanted]), selection.dates())
            source, occurrences = f"{SESSIONS} inner join {found} on {session_key(reports)} = _session", "_events"
            selection = replace(selection, conditions=tuple(each for each in selection.conditions if each != wanted))
        query = Query(
            f"select {_AS_DAILY}, {occurrences} as {OCCURRENCES}, {sql.names(columns)} "
            f"from {source} where {selection.visits(reports)}"
        )
        if any(dimension_named(reports, each.name).is_of_events for each in self.selection.conditions):
            return query.once("_visits")
        return query

    def _from_sessions(self, metrics: Sequence[Metric], by: Sequence[Grouping]) -> Query:
        metrics = [
            m if is_known_for_visits(self.reports, m) else replace(m, expression="max(null::double)") for m in metrics
        ]
        dimensions = [dimension_named(self.reports, each.name) for each in by if isinstance(each, Dimension)]
        of_sessions = [each for each in dimensions if not each.is_of_events]
        of_events = {n: each for n, each in enumerate(by) if isinstance(each, Dimension) and each.is_of_events}
        visits = replace(self, asked_by=(*self.asked_by, *dimensions)).visits([m.expression for m in metrics])
        rows = self._under_each_value(visits, of_events)
        keys = [f"{f'_value_{n}' if n in of_events else each.key} as {key_column(n)}, " for n, each in enumerate(by)]
        where = " and ".join(each.where for each in of_sessions) or "true"
        return rows.then("".join(keys) + select_list(metrics), f"where {where} {_grouped(by)}")

    def _under_each_value(self, visits: Query, of_events: Mapping[int, Dimension]) -> Query:
        """A row for each visit and each value that its events have, which is in `_value_N`."""
        if not of_events:
            return visits
        key = session_key(self.reports)
        visits = visits.then(f"*, {key} as _visit").once("_chosen")
        rows = visits.text
        for n, dimension in of_events.items():
            found = (
                f"select _visit, {dimension.key} as _value_{n}, count(*) as _events from {dimension.table} "
                f"inner join (select _visit from _chosen) on {key} = _visit "
                f"where {self.selection.dates()} and {dimension.where} group by all"
            )
            rows = (
                f"select visits.* replace (_events as {OCCURRENCES}), _value_{n} "
                f"from ({rows}) as visits inner join ({found}) using (_visit)"
            )
        return Query(rows, visits.inputs)

    def _by_subtraction(self, metrics: Sequence[Metric], by: Sequence[Grouping]) -> Query | None:
        """A breakdown by page or another event, as the rows of traffic_daily less the visits that are filtered out.

        None unless the metrics are made of sums, and that is less to read.
        """
        dimension = by[0] if len(by) == 1 else None
        if not (isinstance(dimension, Dimension) and dimension.is_of_events and self._is_in_daily(dimension)):
            return None
        if dimension.is_own or not all(_OF_SUMS.fullmatch(metric.expression) for metric in metrics):
            return None
        reports, traffic = self.reports, replace(self, asked_by=(*self.asked_by, dimension))
        everyone = traffic.of(replace(self.selection, conditions=()))
        matching = self.selection.matching(reports, self.selection.dates())
        kept, every = traffic.visits([]), everyone.visits([matching])
        kept_visits, all_visits = (reports.row(each.then("count(*) as visits"))["visits"] for each in (kept, every))
        # A traffic_daily of the user's own may count other visits.
        in_daily = reports.row(everyone.figures(traffic_metrics(reports).named("visits")))["visits"]
        if kept_visits <= _MOST_VISITS * all_visits or all_visits != in_daily:
            return None
        others = self._under_each_value(every.then(rest=f"where ({matching}) is not true"), {0: dimension})
        return Query.of(
            "daily_less_others",
            dict(others.inputs),
            key=key_column(0),
            measures=sql.names(_MEASURES.split()),
            where=f"{self.selection.dates_and_sites} and dimension = {sql.text(dimension.name)}",
            others=others.text,
            metrics=select_list(metrics),
        )

    def _from_daily(self, metrics: Sequence[Metric], by: Sequence[Grouping]) -> Query | None:
        """None where that table cannot answer: it knows the site, and one other dimension at a time."""
        conditions = self.selection.conditions
        grouped = [each for each in by if isinstance(each, Dimension) and (each.name != "site" or each.is_own)]
        involved = [*grouped, *(known_dimension(self.reports, each.name) for each in conditions)]
        if len(involved) > 1 or any(each.operator != IS or each.value == ANY for each in conditions):
            return None
        if not all(map(self._is_in_daily, involved)):
            return None
        where = [self.selection.dates_and_sites, f"dimension = {sql.text(involved[0].name if involved else _TOTAL)}"]
        where += [f"dimension_key = {sql.text(each.value)}" for each in conditions]
        keys = [f"{'dimension_key' if each in grouped else each.key} as {key_column(n)}, " for n, each in enumerate(by)]
        return Query(
            f"select {''.join(keys)}{select_list(metrics)} from {DAILY} where {' and '.join(where)} {_grouped(by)}"
        )

    def _is_in_daily(self, dimension: Dimension) -> bool:
        extent = extent_of(self.reports)
        # The days from before a dimension was added to the settings lack it, until a rebuild.
        is_complete = not dimension.is_own or obstacle_to(self.reports, dimension) is not None
        return extent is not None and dimension.name in extent.dimensions and is_complete


def _grouped(by: Sequence[Grouping]) -> str:
    return f"group by {', '.join(map(key_column, range(len(by))))}" if by else ""
