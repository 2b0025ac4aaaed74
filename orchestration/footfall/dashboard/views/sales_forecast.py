"""What customers are expected to buy, and how far that can be trusted."""

from footfall.analysis.reports import Row
from footfall.dashboard import formats, parts
from footfall.dashboard.parts import Card
from footfall.dashboard.reports import Query
from footfall.dashboard.sources import Listed
from footfall.dashboard.tables import Column, Table
from footfall.dashboard.views.sales import SalesPage
from footfall.dashboard.views.sales_figures import cost_known

_METHODS = {"model": "The fitted model", "last_quarter": "The last quarter again", "blend": "A blend of both"}
_NO_FORECAST = "There is too little history to test a forecast, so there is none."
_ACCURACY = Query("select *, predicted / nullif(actual, 0) - 1 as miss from forecast_accuracy order by rmse, method")


def quarter_card(page: SalesPage, expected: Row) -> Card:
    label = "Expected in 90 days"
    if expected["expected_revenue_90d"] is None:
        return Card(label, formats.UNKNOWN, "" if page.reports.rows(_ACCURACY) else _NO_FORECAST)
    orders = expected["expected_orders_90d"]
    about = (
        f"from about {formats.written(round(orders, 1 if orders < 10 else 0), 'quantity')} orders after {page.as_of}"
    )
    return Card(label, page.money(expected["expected_revenue_90d"]), f"{about}, ignoring seasons")


def expected_cards(page: SalesPage, rating: Row) -> list[Card]:
    if rating["expected_revenue_12m"] is None:
        return [quarter_card(page, rating)]
    margin = rating["expected_margin_12m"]
    about = "" if margin is None else f"Margin {page.money(margin)} · {cost_known(rating['expected_costed_share'])}"
    return [
        quarter_card(page, rating),
        Card("Expected in 12 months", page.money(rating["expected_revenue_12m"]), about),
    ]


def backtest_in_brief(page: SalesPage) -> str:
    chosen = next((row for row in page.reports.rows(_ACCURACY) if row["is_chosen"]), None)
    if not chosen:
        return _NO_FORECAST
    return (
        f"The forecast is {_label(chosen).lower()}. Tried on {formats.span(chosen['start_date'], chosen['end_date'])}, "
        f"it gave {page.money(chosen['predicted'])} for all customers, who then spent {page.money(chosen['actual'])}. "
        f"Its typical error for one customer was {page.money(chosen['rmse'])}."
    )


def show_backtest(page: SalesPage) -> None:
    found = page.reports.rows(_ACCURACY)
    rows = [{**row, "label": _label(row) + (" (used)" if row["is_chosen"] else "")} for row in found]
    columns = [
        Column("label", "Method"),
        Column("predicted", "Forecast", "money"),
        Column("actual", "Actual", "money"),
        Column("miss", "Off by", "share"),
        Column("rmse", "Typical error for a customer", "money"),
    ]
    about = ""
    if rows:
        about = (
            f"Each method forecast {formats.span(rows[0]['start_date'], rows[0]['end_date'])} from earlier sales, "
            "for all who had bought by then. The one with the least error for a customer is used."
        )
    with parts.panel("backtest", "How the forecast did", about) as header:
        table = Table("backtest", columns, Listed(rows), currency=page.currency, when_empty=_NO_FORECAST)
        table.show(page.filters, header)


def _label(row: Row) -> str:
    return _METHODS.get(row["method"]) or formats.title_of(row["method"])
