"""Fits the model of purchases twice: before the held-out months, and on all history."""

from dataclasses import asdict
from typing import Any

import numpy as np

PARAMETERS = ("r", "alpha", "a", "b", "p", "q", "gamma")
FORECASTS = ("quarter_orders", "quarter_revenue", "year_revenue")
DAYS_IN_A_YEAR = 365


def forecast(histories: dict[str, Any]) -> dict[str, Any]:
    # SciPy takes a third of a second to import, which a build with too little history is spared.
    from footfall.reports.purchase_model import Spend, Timing

    purchases, revenue = histories["purchase_days"], histories["revenue"]
    rhythm = purchases - 1, histories["span_days"], histories["age_days"]
    timing, spend = Timing.fit(*rhythm), Spend.fit(purchases - 1, revenue - histories["first_day_revenue"])
    kept = np.maximum(revenue, 0)
    value = spend.expected_value(purchases, kept) if spend else kept / purchases
    in_quarter, in_year = (
        timing.expected_purchases(*rhythm, days) if timing else np.zeros_like(value)
        for days in (histories["quarter_days"][0], DAYS_IN_A_YEAR)
    )
    fitted = {name: found for part in (timing, spend) if part for name, found in asdict(part).items()}
    return dict(zip(FORECASTS, (in_quarter, in_quarter * value, in_year * value), strict=True)) | fitted


def model(dbt: Any, session: Any) -> Any:
    dbt.config(schema="internal")
    rows = dbt.ref("int_purchase_histories").filter("has_enough_history")
    numbers = "purchase_days|span_days|age_days|quarter_days|revenue|first_day_revenue"
    histories = rows.select(f"customer_id, is_backtest, columns('^({numbers})$')::double").fetchnumpy()
    results = {name: np.full(len(histories["customer_id"]), np.nan) for name in (*FORECASTS, *PARAMETERS)}
    for is_backtest in np.unique(histories["is_backtest"]):
        chosen = histories["is_backtest"] == is_backtest
        for name, values in forecast({name: column[chosen] for name, column in histories.items()}).items():
            results[name][chosen] = values
    # DuckDB reads NaN as null.
    session.register("model_results", results | {key: histories[key] for key in ("customer_id", "is_backtest")})
    amounts = ", ".join(f"try_cast({name} as decimal(18, 4)) as {name}" for name in FORECASTS)
    columns = f"customer_id::varchar as customer_id, is_backtest, {amounts}, {', '.join(PARAMETERS)}"
    return session.sql(f"select {columns} from model_results")
