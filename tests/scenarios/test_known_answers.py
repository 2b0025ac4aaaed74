"""Real data with published totals, and the yardstick's plain SQL as a second opinion."""

import re
import subprocess
import sys
from decimal import Decimal

import pytest

from helpers import ROOT

TOTALS = "select sum(line_count), sum(revenue) from customer_product_monthly"


def next_quarter(shop, as_of):
    """The actual and the forecast total, and the error for one customer of the forecast and of the last quarter again."""
    shop("insights", "--as-of", as_of)
    return shop.rows(f"""
        with quarters as (
            select
                customer_id,
                date '{as_of}' + 1 as cut,
                sum(if(order_date >= cut and order_date < cut + interval 3 month, revenue, 0))::double as actual,
                sum(if(order_date < cut and order_date >= cut - interval 3 month, revenue, 0))::double as earlier
            from fct_order_items group by all
        )
        select sum(actual), sum(expected_revenue_90d)::double,
            sqrt(avg((actual - expected_revenue_90d) ** 2)), sqrt(avg((actual - earlier) ** 2))
        from customer_value join quarters using (customer_id)""")[0]


def test_cdnow_gives_the_papers_parameters_and_a_forecast_that_beats_the_last_quarter(shop, shared):
    lines = map(str.split, (shared / "data/cdnow/CDNOW_sample.txt").read_text().splitlines())
    rows = (f"{customer},{day[:4]}-{day[4:6]}-{day[6:]},{cds},{dollars}\n" for _, customer, day, cds, dollars in lines)
    shop.ingest("order_items", "customer_id,ordered_at,quantity,revenue\n" + "".join(rows))
    shop("insights", "--as-of", "1997-09-30")
    [parameters] = shop.rows("select r, alpha, a, b, p, q, gamma from customer_value_model")
    assert parameters == pytest.approx((0.243, 4.414, 0.793, 2.426, 6.25, 3.74, 15.44), rel=0.03)

    actual, forecast, error, naive_error = next_quarter(shop, "1997-12-31")
    assert forecast == pytest.approx(actual, rel=0.12)
    assert error < 0.88 * naive_error


def test_online_retail_gives_its_known_answers(shop, shared):
    shop.configure(re.search(r"```toml\n(.*?)```", (shared / "data/README.md").read_text(), re.DOTALL)[1])
    assert "541,909 loaded, 0 already known, 0 rejected" in shop("ingest", "retail", shared / "data/online_retail").out
    shop("run")
    assert shop.rows("select count(*), sum(revenue) from fct_order_items") == [(541_909, Decimal("9747747.934"))]
    assert shop.rows(TOTALS) == [(519_386, Decimal("9370259.484"))]
    # Counted in the files themselves, from the invoices whose number has no C.
    first_cohort = "select active from customer_cohorts where cohort_month = '2010-12-01' order by months_since limit 3"
    assert shop.rows(first_cohort) == [(885,), (324,), (286,)]
    assert shop.rows("select sum(revenue) from customer_cohorts") == shop.rows(
        "select sum(revenue) from fct_order_items where customer_id is not null"
    )
    charges = {name for (name,) in shop.rows("select product_id from product_insights where is_probably_not_goods")}
    assert {"POST", "DOT", "M", "AMAZONFEE", "BANK CHARGES", "C2", "D"} <= charges
    assert shop.value(f"select count(*) from customer_opportunities where product_id in {sorted(charges)}") == 0

    # Nobody seems to leave here, so the fit degenerates. The forecast must still keep up with the plain guess.
    for as_of in ("2011-05-31", "2011-08-31"):
        *_, error, naive_error = next_quarter(shop, as_of)
        assert error < 1.05 * naive_error

    shop("insights", "--as-of", "2011-11-30")
    assert shop.rows(TOTALS) == [(516_384, Decimal("9314079.924"))]
    assert shop.rows(f"{TOTALS} where customer_id is null")[0][1] == Decimal("1356520.49")
    largest = "select count(*), arg_max(customer_id, revenue), max(revenue), count(margin) from customer_insights"
    assert shop.rows(largest) == [(4331, "14646", Decimal("267761.00"), 0)]

    published = (shop.root / "reporting.duckdb").resolve()
    assert "0 loaded, 541,909 already known" in shop("ingest", "retail", shared / "data/online_retail").out
    shop("run")
    assert (shop.root / "reporting.duckdb").resolve() == published
    assert "0 loaded, 541,909 already known" in shop("ingest", "retail", shared / "data/online_retail", "--force").out
    shop("insights", "--as-of", "latest")
    assert shop.rows(TOTALS) == [(519_386, Decimal("9370259.484"))]


def test_reports_agree_with_the_yardstick(shop, tmp_path):
    def yardstick(*arguments):
        subprocess.run(
            [sys.executable, ROOT / "benchmarks/yardstick/yardstick.py", *map(str, arguments)],
            check=True,
            capture_output=True,
        )

    shop.configure("[processing]\ncursor_rows = 25_000")
    for made, entity, job in (("events", "events", "traffic"), ("sales", "order_items", "insights")):
        yardstick("make", made, tmp_path / made, "--rows", 60_000, "--days", 12, "--seed", 7)
        yardstick("run", job, tmp_path / made, tmp_path / "expected")
        shop("ingest", entity, tmp_path / made)
    shop("run")

    def assert_same(table, columns, condition="true"):
        theirs = f"'{tmp_path}/expected/{table}.parquet'"
        names = columns or ", ".join(name for name, *_ in shop.rows(f"describe {theirs}") if name != "session_key")
        expected = shop.rows(f"select {names} from {theirs} order by all")
        assert expected
        assert shop.rows(f"select {names} from {table} where {condition} order by all") == expected

    assert_same("fct_sessions", None)
    assert_same("traffic_daily", None, "dimension not in ('campaign_group', 'region', 'city', 'os', 'visitor_type')")
    assert_same("paths_daily", None)
    trends = "round(revenue_trend, 8), round(margin_trend, 8)"
    assert_same("customer_insights", f"customer_id, revenue, margin, quantity, {trends}, health_score, revenue_class")
