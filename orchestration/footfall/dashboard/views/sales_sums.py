"""The sales of any period. Whole months are already summed, so only the other days are read from the lines."""

from dataclasses import dataclass
from datetime import date, timedelta

from footfall.analysis.metrics import Metrics, metrics_of, select_list
from footfall.analysis.reports import Reports, Row
from footfall.dashboard.reports import Query
from footfall.dashboard.views.sales_period import Days, Period, month_of
from footfall.storage import sql

CUSTOMER_MONTHS = "(from main_internal.int_customer_months where _is_counted)"
_MEASURES = "revenue, margin, quantity, line_count, revenue_with_margin"


@dataclass(frozen=True)
class Monthly:
    """A table with rows for each month and key, and the days that it covers."""

    table: str
    keys: str
    covers: Days
    condition: str = "true"
    is_remembered: bool = True
    """Whether what comes from the lines is small enough to keep for the next query."""

    @classmethod
    def by_customer(cls, condition: str = "true") -> "Monthly":
        return cls(CUSTOMER_MONTHS, "customer_id", Days(date.min, date.max), condition)

    @classmethod
    def by_product(cls, window: Days, condition: str | None = None) -> "Monthly":
        keys = "customer_id, product_id"
        return cls("customer_product_monthly", keys, window, condition or "true", is_remembered=bool(condition))

    def during(self, period: Period) -> "Sales":
        nothing = Days(period.days.start, period.days.start)
        return Sales(self._rows(period.days), self._rows(period.earlier if period.is_compared else nothing))

    def _rows(self, days: Days) -> Query:
        summed, rest = self._split(days)
        months = ", ".join(f"date {sql.text(month)}" for month in summed) or "null"
        whole = (
            f"select {self.keys}, pricing_month, {_MEASURES} from {self.table} "
            f"where pricing_month in ({months}) and {self.condition}"
        )
        others = {
            f"lines_{part.start:%Y%m%d}_{part.end:%Y%m%d}": Query.of(
                "sales_from_lines", keys=self.keys, lines=lines_of(part, self.condition)
            )
            for part in rest
        }
        reads = [f"from {name}" if self.is_remembered else f"({query.text})" for name, query in others.items()]
        return Query("\nunion all\n".join([whole, *reads]), tuple(others.items()) if self.is_remembered else ())

    def _split(self, days: Days) -> tuple[list[date], list[Days]]:
        """The months whose rows hold just the days wanted, and the runs of other days."""
        summed: list[date] = []
        rest: list[Days] = []
        for month in days.months:
            wanted = month_of(month).within(days)
            if wanted == month_of(month).within(self.covers):
                summed.append(month)
            elif rest and rest[-1].end == wanted.start:
                rest[-1] = Days(rest[-1].start, wanted.end)
            else:
                rest.append(wanted)
        return summed, rest


@dataclass(frozen=True)
class Sales:
    """Monthly rows of a period, and of the one before it. That has none if the two are not compared."""

    now: Query
    earlier: Query

    def where(self, condition: str, **inputs: Query) -> "Sales":
        now, earlier = (
            Query(f"from ({rows.text}) as sales where {condition}", (*rows.inputs, *inputs.items()))
            for rows in (self.now, self.earlier)
        )
        return Sales(now, earlier)

    def query(self, name: str, **fragments: object) -> Query:
        """A file of `queries/` with the slots `now` and `earlier`."""
        inputs = dict((*self.now.inputs, *self.earlier.inputs))
        return Query.of(name, inputs, now=self.now.text, earlier=self.earlier.text, **fragments)

    def by(self, reports: Reports, key: str) -> Query:
        """The figures of each customer or product that has sales in either period."""
        return self.query("sales_by", key=key, measures=measures(reports))

    def months(self, reports: Reports) -> tuple[list[Row], Row]:
        """The period's figures for each month, and in all."""
        *months, totals = reports.rows(self.query("monthly_sales", measures=measures(reports)))
        return months, totals

    def earlier_totals(self, reports: Reports) -> Row:
        return reports.row(self.earlier.then(measures(reports)))

    def bridges(self, reports: Reports) -> Query:
        """A row for each customer. The rows must be by product."""
        return self.query("sales_bridges", rule=published_query(reports, "revenue_bridge"))


def sales_metrics(reports: Reports) -> Metrics:
    return metrics_of(reports, "customer_monthly")


def measures(reports: Reports) -> str:
    defined = select_list(sales_metrics(reports).named("revenue", "margin", "margin_share"))
    return f"{defined}, {costed_share()} as costed_share"


def costed_share(suffix: str = "") -> str:
    # Returns can take the quotient outside what a share can be.
    share = f"coalesce(sum(revenue_with_margin{suffix}), 0) / sum(revenue{suffix})"
    return f"if(sum(revenue{suffix}) <> 0, least(greatest({share}, 0), 1), null)"


def published_query(reports: Reports, name: str) -> str:
    """The SQL of a rule that dbt holds. It reads a table named `sales`."""
    return str(reports.row(Query(f"select query from sales_queries where query_name = {sql.text(name)}"))["query"])


def lines_of(days: Days, condition: str) -> str:
    # The dates decide. The times let DuckDB skip the files of other months, whatever the time zone.
    earliest, latest = days.start - timedelta(days=1), days.end + timedelta(days=1)
    return (
        f"from fct_order_items where is_counted and {condition} "
        f"and order_date >= date '{days.start}' and order_date < date '{days.end}' "
        f"and ordered_at >= timestamptz '{earliest} 00:00:00Z' and ordered_at < timestamptz '{latest} 00:00:00Z'"
    )
