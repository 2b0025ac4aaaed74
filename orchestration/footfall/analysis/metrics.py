"""The metrics that the dbt model `metric_definitions` publishes."""

from collections.abc import Iterable
from dataclasses import dataclass

from footfall.analysis.reports import Query, Reports
from footfall.errors import FootfallError
from footfall.storage import sql

DEFINITIONS = "metric_definitions"


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: str
    expression: str
    table_name: str
    is_lower_better: bool


class Metrics(dict[str, Metric]):
    def __missing__(self, name: str) -> Metric:
        raise FootfallError(f'The metric "{name}" is missing. Add it to the dbt model {DEFINITIONS}.')

    def named(self, *names: str) -> list[Metric]:
        return [self[name] for name in names]


def metrics_of(reports: Reports, *tables: str) -> Metrics:
    if not reports.has(DEFINITIONS):
        raise FootfallError(
            f"The model {DEFINITIONS} is not built yet. Run `footfall run`, or wait for it to finish. "
            "A dbt project of your own needs that model too."
        )
    columns = "metric as name, label, unit, expression, table_name, is_lower_better"
    rows = reports.rows(Query(f"select {columns} from {DEFINITIONS} order by position"))
    return Metrics({row["name"]: Metric(**row) for table in tables for row in rows if row["table_name"] == table})


def select_list(metrics: Iterable[Metric]) -> str:
    return ", ".join(f"{metric.expression} as {sql.name(metric.name)}" for metric in metrics)
