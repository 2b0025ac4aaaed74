"""The traffic metrics of any visits, in total or by any dimensions.

Each metric has one definition, over the columns of traffic_daily or of fct_sessions. Where traffic_daily cannot answer,
each session is given the columns of a row of that table. Arrays add those up where that is quicker than SQL.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from footfall.analysis.conditions import ANY, IS, event_filter
from footfall.analysis.dimensions import DAILY, SESSIONS, Dimension, dimension_named, known_dimension, obstacle_to
from footfall.analysis.event_filters import EventFilter
from footfall.analysis.measures import OCCURRENCES, fit_in_arrays, measures_of, over_sums, over_visits
from footfall.analysis.metrics import Metric, Metrics, metrics_of, select_list
from footfall.analysis.periods_in_memory import periods_in_memory
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection, extent_of
from footfall.analysis.session_keys import lasting_key
from footfall.storage import sql

INTERVALS = ("day", "week", "month")
WITHOUT_RATE = Metric("_without_rate", "", "count", "sum(amounts_without_rate)", SESSIONS, is_lower_better=True)
_AS_DAILY = "1 as _visits, is_bounce::integer as _bounces"
_UNKNOWN = "max(null::double)"
_TOTAL = "total"
_FEWEST_EVENTS_TO_LOAD, _FEWEST_VISITS_TO_LOAD = 2_000_000, 500_000
"""With fewer of either, it is quicker to join them than to load arrays for one request."""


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
    rows = f"select {_AS_DAILY}, 1 as _occurrences, * from {SESSIONS}"
    return reports.fault_in(Query(f"select {over_visits(reports, metric).expression} from ({rows})")) is None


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

    def of(self, selection: Selection) -> "Traffic":
        return replace(self, selection=selection)

    @property
    def counted(self) -> EventFilter | None:
        """The page, goal or other event that the filters ask for, if there is just one. It has occurrences."""
        selection = self.selection
        wanted = [(dimension_named(self.reports, c.name), c) for c in selection.conditions if not c.is_negated]
        of_events = [each for each in wanted if each[0].is_of_events]
        return event_filter(*of_events[0], selection.start, selection.end) if len(of_events) == 1 else None

    def figures(self, metrics: Sequence[Metric], by: Sequence[Grouping] = ()) -> Query:
        """A column for each grouping, named by `key_column`, and one for each metric."""
        parts: dict[str, Query] = {}
        of_daily = [metric for metric in metrics if metric.table_name == DAILY]
        if of_daily and (daily := self._from_daily(of_daily, by)):
            parts["of_daily"], metrics = daily, [metric for metric in metrics if metric not in of_daily]
        if (of_sums := list(filter(measures_of, metrics))) and self._suits_arrays(by):
            parts["of_arrays"], metrics = self._from_arrays(of_sums, by), [m for m in metrics if m not in of_sums]
        if metrics or not parts:
            parts["of_sessions"] = self._from_sessions(metrics, by)
        first, *others = parts
        keys = ", ".join(map(key_column, range(len(by))))
        joins = [f"left join {name} using ({keys})" if by else f"cross join {name}" for name in others]
        return Query(f"from {first} {' '.join(joins)}", tuple(parts.items())) if joins else parts[first]

    def visits(self, expressions: Sequence[str], counts_events: bool = True) -> Query:
        """A row for each session, with the columns that the expressions name. Metrics need `over_visits` first."""
        reports, source, occurrences = self.reports, SESSIONS, "1"
        if counts_events and OCCURRENCES in " ".join(expressions).lower() and (counted := self.counted):
            source += f" inner join {counted.counts_table(reports)} on {lasting_key(reports)} = _session"
            occurrences = "_events"
        columns = sql.names(columns_named(reports, ["session_date", *expressions]))
        return Query(
            f"select {_AS_DAILY}, {occurrences} as _occurrences, {columns} "
            f"from {source} where {self.selection.visits(reports)}"
        )

    def _suits_arrays(self, by: Sequence[Grouping]) -> bool:
        reports, selection = self.reports, self.selection
        if len(by) > 1:
            return False
        if reports.preloaded(selection.start, selection.end):
            return True
        if not (
            by and isinstance(by[0], Dimension) and (dimension := dimension_named(reports, by[0].name)).is_of_events
        ):
            return False
        events = Query(f"from {dimension.table} where {selection.dates()} and {dimension.where}")
        return (
            all(
                reports.row(rows.then("count(*) as found"))["found"] >= fewest
                for rows, fewest in ((events, _FEWEST_EVENTS_TO_LOAD), (self.visits([]), _FEWEST_VISITS_TO_LOAD))
            )
            and len(periods_in_memory(reports, selection.start, selection.end)) == 1
            and fit_in_arrays(reports)
        )

    def _from_arrays(self, metrics: Sequence[Metric], by: Sequence[Grouping]) -> Query:
        # NumPy and SciPy take longer to import than most questions take to answer.
        from footfall.analysis.sums import Sums

        selection, visits = self.selection, self.selection.visits(self.reports)
        measures = tuple(sorted({name for metric in metrics for name in measures_of(metric)}))
        value: Dimension | str = by[0].key if by else ""
        if by and isinstance(by[0], Dimension):
            dimension = dimension_named(self.reports, by[0].name)
            value, visits = (
                (dimension, visits) if dimension.is_of_events else (value, f"{visits} and {dimension.where}")
            )
        counted = self.counted if OCCURRENCES in measures else None
        sums = Sums(selection.start, selection.end, visits, value, measures, counted)
        columns = select_list(replace(metric, expression=over_sums(metric)) for metric in metrics)
        key = f"value as {key_column(0)}, " if by else ""
        return Query(f"select {key}{columns} from sums {_grouped(by)}", (("sums", sums),))

    def _from_sessions(self, metrics: Sequence[Metric], by: Sequence[Grouping]) -> Query:
        metrics = [
            over_visits(self.reports, m) if is_known_for_visits(self.reports, m) else replace(m, expression=_UNKNOWN)
            for m in metrics
        ]
        dimensions = [dimension_named(self.reports, each.name) for each in by if isinstance(each, Dimension)]
        of_events = {n: each for n, each in enumerate(by) if isinstance(each, Dimension) and each.is_of_events}
        keys = [f"{f'_value_{n}' if n in of_events else each.key} as {key_column(n)}, " for n, each in enumerate(by)]
        where = " and ".join(each.where for each in dimensions if not each.is_of_events) or "true"
        read = [*keys, where, *(m.expression for m in metrics), lasting_key(self.reports) if of_events else ""]
        rows = self._under_each_value(self.visits(read, counts_events=not of_events), of_events)
        return rows.then("".join(keys) + select_list(metrics), f"where {where} {_grouped(by)}")

    def _under_each_value(self, visits: Query, of_events: Mapping[int, Dimension]) -> Query:
        """A row for each visit and each value that its events have, which is in `_value_N`."""
        if not of_events:
            return visits
        key = lasting_key(self.reports)
        visits = visits.then(f"*, {key} as _visit").once("_chosen")
        rows = visits.text
        for n, dimension in of_events.items():
            found = (
                f"select _visit, {dimension.key} as _value_{n}, count(*) as _events from {dimension.table} "
                f"inner join (select _visit from _chosen) on {key} = _visit "
                f"where {self.selection.dates()} and {dimension.where} group by all"
            )
            rows = (
                f"select visits.* replace (_events as _occurrences), _value_{n} "
                f"from ({rows}) as visits inner join ({found}) using (_visit)"
            )
        return Query(rows, visits.inputs)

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
