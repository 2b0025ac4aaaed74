"""Real data with published totals, and the yardstick's plain SQL as a second opinion."""

import re
import subprocess
import sys
from decimal import Decimal

TOTALS = "select sum(line_count), sum(revenue) from customer_product_monthly"


def test_online_retail_gives_its_known_answers(shop, shared):
    shop.configure(re.search(r"```toml\n(.*?)```", (shared / "data/README.md").read_text(), re.DOTALL)[1])
    assert "541,909 loaded, 0 already known, 0 rejected" in shop("ingest", "retail", shared / "data/online_retail").out
    shop("run")
    assert shop.rows("select count(*), sum(revenue) from fct_order_items") == [(541_909, Decimal("9747747.934"))]
    assert shop.rows(TOTALS) == [(519_386, Decimal("9370259.484"))]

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


def test_reports_agree_with_the_yardstick(shop, shared, tmp_path):
    def yardstick(*arguments):
        subprocess.run(
            [sys.executable, shared / "yardstick/yardstick.py", *map(str, arguments)], check=True, capture_output=True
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
    opportunities = (
        f"customer_insights as ours join '{tmp_path}/expected/customer_insights.parquet' as theirs using (customer_id)"
    )
    assert (
        shop.value(f"select max(abs(ours.pricing_opportunity - theirs.pricing_opportunity)) from {opportunities}")
        < 0.005
    )
