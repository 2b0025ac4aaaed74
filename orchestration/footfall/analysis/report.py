"""Any traffic and marketing metrics by any dimensions, as one table."""

from collections.abc import Sequence
from dataclasses import dataclass

from footfall.analysis.comparison import side_by_side
from footfall.analysis.dimensions import DAILY, SESSIONS, Dimension, known_dimension
from footfall.analysis.marketing import MARKETING, marketing_figures
from footfall.analysis.measures import OCCURRENCES
from footfall.analysis.metrics import Metric, Metrics, metrics_of
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection
from footfall.analysis.traffic import INTERVALS, Grouping, Interval, Traffic, key_column, traffic_metrics
from footfall.errors import FootfallError, UsageError, did_you_mean
from footfall.storage import sql


def metrics_named(reports: Reports, names: Sequence[str]) -> list[Metric]:
    traffic = traffic_metrics(reports)
    known = Metrics(traffic | {n: m for n, m in metrics_of(reports, MARKETING).items() if n not in traffic})
    for name in names:
        if name not in known:
            more = "" if reports.has(MARKETING) else " Those of marketing follow with the next `footfall run`."
            hints = f"{did_you_mean(name, known)} There are: {', '.join(known)}.{more}"
            raise UsageError(f'There is no metric "{name}". {hints}')
        if not reports.has(table := known[name].table_name):
            raise FootfallError(f'"{name}" needs the table {table}, which is not built yet. Run `footfall run`.')
    return known.named(*dict.fromkeys(names))


def are_of_marketing(metrics: Sequence[Metric]) -> bool:
    """Whether all are read as on the Marketing page, which has visits too."""
    return {metric.table_name for metric in metrics if metric.name != "visits"} == {MARKETING}


@dataclass(frozen=True)
class Report:
    reports: Reports
    by: Sequence[str]
    model: str

    def figures(self, selection: Selection, metrics: Sequence[Metric]) -> Query:
        """A column for each of `by`, named by `key_column`, and one for each metric."""
        groupings, parts = list(map(self._grouping, self.by)), []
        if any(metric.name == OCCURRENCES for metric in metrics):
            self._check_occurrences(selection, groupings)
        of_orders = [metric for metric in metrics if metric.table_name == MARKETING]
        if are_of_marketing(metrics):
            # As on the Marketing page, where a campaign's spellings share one row.
            of_orders = metrics_of(self.reports, MARKETING).named(*(metric.name for metric in metrics))
        elif of_traffic := [metric for metric in metrics if metric.table_name in (DAILY, SESSIONS)]:
            parts.append((Traffic(self.reports, selection).figures(of_traffic, groupings), of_traffic))
        if of_orders:
            keys = [f"{sql.name(name)} as {key_column(n)}" for n, name in enumerate(self.by)]
            found = marketing_figures(self.reports, selection, self.model, of_orders, self.by)
            parts.append((found.then(", ".join([*keys, *map(_settled, of_orders)])), of_orders))
        return side_by_side(parts, len(self.by))

    def _check_occurrences(self, selection: Selection, groupings: Sequence[Grouping]) -> None:
        """They are those of the rows' page or other event, or else of the one that is filtered for."""
        wanted = [known_dimension(self.reports, each.name) for each in selection.conditions if not each.is_negated]
        grouped, filtered = (
            [d for d in each if isinstance(d, Dimension) and d.is_of_events] for each in (groupings, wanted)
        )
        if len(events := grouped or filtered) > 1:
            names = " or ".join(each.name for each in events)
            raise UsageError(f"{OCCURRENCES} could count {names}. Name the one to count with a single --by.")

    def _grouping(self, name: str) -> Grouping:
        return Interval(name) if name in INTERVALS else known_dimension(self.reports, name, INTERVALS)


def _settled(metric: Metric) -> str:
    """Shares of orders are floats, whose last digits depend on the order in which they were added."""
    name = sql.name(metric.name)
    return f"round({name}, 6) as {name}" if metric.unit in ("money", "quantity") else name
