"""The amounts that a period's metrics lack, for want of an exchange rate."""

import re
from collections.abc import Iterator, Sequence

from footfall.analysis.marketing import MARKETING, needs_spend
from footfall.analysis.metrics import Metric
from footfall.analysis.reports import Query, Reports, Row
from footfall.analysis.selection import Selection
from footfall.analysis.traffic import WITHOUT_RATE, Traffic, needs_rates

LOAD_RATES = "Load rates with `footfall ingest exchange_rates FILE`"


def spend_without_rate(reports: Reports, selection: Selection) -> list[Row]:
    """An `amount` for each `currency`, of all campaigns."""
    return _totals(reports, "source_spend", f"fct_ad_spend where spend is null and {selection.dates('spend_date')}")


def sales_without_rate(reports: Reports, selection: Selection) -> list[Row]:
    """An `amount` for each `currency`. These lines are credited to no visit, so no filter applies."""
    lines = f"fct_order_items where left_out_reason = 'no_rate' and {selection.dates('order_date')}"
    return _totals(reports, "source_revenue", lines)


def left_out(reports: Reports, selection: Selection, metrics: Sequence[Metric]) -> Iterator[str]:
    if any(map(needs_rates, metrics)):
        amounts = int(reports.row(Traffic(reports, selection).figures([WITHOUT_RATE]))[WITHOUT_RATE.name] or 0)
        if amounts:
            yield events_left_out(amounts)
    of_marketing = [metric for metric in metrics if metric.table_name == MARKETING]
    for name, totals, is_read in (
        ("Spend", spend_without_rate, any(map(needs_spend, of_marketing))),
        ("Revenue", sales_without_rate, any(re.search("revenue|margin|orders", m.expression) for m in of_marketing)),
    ):
        for row in totals(reports, selection) if is_read else ():
            amount = f"{row['amount']:,.2f} {row['currency']}"
            yield f"{name} of {amount} has no exchange rate and is left out. {LOAD_RATES}."


def events_left_out(amounts: int, when: str = "") -> str:
    counted = f"{amounts:,} amount{'' if amounts == 1 else 's'}{when}"
    return f"Monetary value leaves out {counted} with no exchange rate. {LOAD_RATES}, and set the reports' currency."


def _totals(reports: Reports, amount: str, rows: str) -> list[Row]:
    columns = f"source_currency as currency, coalesce(sum({amount}), 0) as amount"
    return reports.rows(Query(f"select {columns} from {rows} group by all order by all"))
