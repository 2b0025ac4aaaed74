"""Batches and refreshes of the insights, held to plain SQL over the lines and to each other."""

import json
import random
import re
from datetime import date, timedelta
from decimal import Decimal

import dagster as dg

from footfall.defs.assemble import build_definitions
from helpers import view

TABLES = (
    "customer_product_monthly", "customer_insights", "product_insights", "customer_product_insights", "customer_periods",
    "customer_monthly", "customer_projection", "customer_waterfall", "customer_revenue_bridge", "customer_cross_sell",
    "segment_products", "dim_customers", "insights_window", "sales_left_out", "customer_opportunities", "customer_value",
    "customer_value_model", "forecast_accuracy",
)  # fmt: skip
GROUPS = ["A/B", "NULL", None, "", "O'Brien", "{{ x }}", "a=b%20 ü", "007", "7"]
FEW_PEERS = "[insights]\nmin_peers = 2\n"


def sales(seed, count, first=date(2022, 11, 1), days=500):
    chance = random.Random(seed)
    lines = []
    for number in range(count):
        customer, quantity = chance.randrange(30), chance.choice([1, 2, 3, 5, -1])
        lines.append({
            "order_id": f"{seed}-{number}", "line_id": 1,
            "ordered_at": f"{first + timedelta(days=chance.randrange(days))} {chance.choice(['00:30', '12:00', '23:30'])}",
            "customer_id": f"c{customer}" if customer else None, "customer_group": GROUPS[customer % 9 if customer < 18 else 0],
            "product_id": f"p{chance.randrange(6)}", "quantity": quantity, "revenue": quantity * chance.randrange(8, 12),
            "cost": chance.choice([quantity * 6, None]), "list_price": 12, "volume_discount": quantity,
        })  # fmt: skip
    return lines


def monthly_files(shop):
    query = "select part, path from files where area = 'a' and table_name = 'customer_product_monthly' and removed_in is null"
    return set(shop.ledger(query))


def test_every_table_is_the_same_under_any_batching(shop):
    shop.configure(FEW_PEERS)
    shop.ingest("order_items", sales(1, 600))
    assert "Built 1 batch." in shop("insights").out
    expected = shop.tables(TABLES)
    assert all(rows for name, rows in expected.items() if name != "sales_left_out")
    for batch_by, batch_rows in (("customer_group", 40), ("customer_id", 100)):
        shop.configure(f'{FEW_PEERS}batch_by = "{batch_by}"\nbatch_rows = {batch_rows}\n[processing]\ncursor_rows = 40')
        plan = re.findall(r"^batch-\d+ +(\d+) +(\d+) +[\d.]+ +(.*)$", shop("insights", "--plan").out, re.MULTILINE)
        assert len(plan) > 4
        members = [shop.rows(f"select customer_id from dim_customers where {condition}") for *_, condition in plan]
        assert [len(found) for found in members] == [int(customers) for customers, *_ in plan]
        assert sorted(row for found in members for row in found) == shop.rows(
            "select customer_id from dim_customers order by 1"
        )
        assert f"Built {len(plan)} batches." in shop("insights", "--full").out
        assert shop.tables(TABLES) == expected

    shop.configure('[insights]\nbatch_by = "product_id"')
    assert "Choose from: customer_id, customer_name, customer_group" in shop("insights", code=1).err


def test_a_refresh_builds_only_changed_months_and_equals_a_full_one(shop):
    shop.configure('timezone = "America/New_York"\n[insights]\nbatch_rows = 200\n[processing]\ncursor_rows = 1')
    shop.ingest("order_items", [*sales(2, 600), *sales(3, 1, date(2024, 3, 20), 1)])
    shop("insights")
    before = monthly_files(shop)

    shop.ingest("order_items", sales(4, 20, date(2024, 3, 21), 5))
    shop.ingest("contacts", [{"contact_id": "c1", "customer_group": "moved"}])
    shop("insights")
    assert {month for month, _ in monthly_files(shop) - before} <= {"2023-03", "2024-03"}
    assert len(monthly_files(shop) & before) >= 11

    # Two months leave the window, a line moves by a year, a group empties, and two customers turn out to be one.
    moved = {**sales(2, 1)[0], "ordered_at": "2024-05-17 09:00"}
    shop.ingest("order_items", [moved, {**sales(2, 2)[1], "status": "Cancelled"}])
    shop("insights")
    shop.ingest("contacts", [{"contact_id": "c4", "merged_into": "c5"}, {"contact_id": "c13", "merged_into": "c5"}])
    shop("insights")
    refreshed = shop.tables(TABLES)
    assert shop.value("select min(pricing_month) from customer_product_monthly") == date(2023, 5, 1)
    shop("insights", "--full")
    assert shop.tables(TABLES) == refreshed

    for period, start in {"MTD": "05-01", "QTD": "04-01", "YTD": "01-01", "L3M": "02-18"}.items():
        by_hand = f"""select customer_id,
            coalesce(sum(revenue) filter (order_date between '2024-{start}' and '2024-05-17'), 0),
            coalesce(sum(revenue) filter (order_date between '2023-{start}' and '2023-05-17'), 0)
            from fct_order_items where is_counted and customer_id is not null group by 1 order by 1"""
        periods = f"select customer_id, revenue, revenue_year_before from customer_periods where period = '{period}' order by 1"
        assert shop.rows(periods) == shop.rows(by_hand)
    purchase_days = """select customer_id, count(*), min(order_date), max(order_date) from (
        from fct_order_items select customer_id, order_date where is_counted and customer_id is not null
        group by all having sum(revenue) > 0) group by 1 order by 1"""
    assert shop.rows(purchase_days) == shop.rows(
        "select customer_id, purchase_days, first_purchase_date, last_purchase_date from customer_value order by 1"
    )
    in_window = "from fct_order_items where is_counted and customer_id is not null and order_date >= '2023-05-18'"
    steps = dict(shop.rows("select step, sum(amount) from customer_waterfall group by 1"))
    assert shop.rows(f"select sum(12 * quantity), -sum(quantity), sum(revenue), sum(margin) {in_window}") == [
        (steps["List price"], steps["Volume discount"], steps["Invoice price"], steps["Margin"])
    ]


def test_a_midnight_that_comes_twice_and_a_discount_that_is_named_like_an_attribute(shop):
    # At 01:00 UTC on 27 October 2024, the Azores' clocks went back from 01:00 to 00:00.
    shop.configure('timezone = "Atlantic/Azores"')
    lines = "2024-10-26T23:59:59Z,a,1000,0\n2024-10-27T00:30:00Z,a,100,2\n2025-01-26,a,1,3\n"
    shop.ingest("order_items", "ordered_at,customer_id,revenue,customer_discount\n" + lines)
    shop("insights")
    assert shop.value("select revenue from customer_periods where period = 'L3M'") == 101
    assert shop.value("select amount from customer_waterfall where step = 'Customer discount'") == -5
    shop("insights", "--as-of", "2025-10-26")
    assert shop.value("select revenue from customer_insights") == 101


def test_a_model_that_is_joined_into_the_lines_is_published_with_them_and_follows_its_events(shop):
    shop.override("fct_order_items", lambda text: text)
    shop.add_model("staff", "select distinct contact_id as staff_id from {{ source('collection', 'events') }}")
    model = shop.project / "models/fct_order_items.sql"
    regrouped = model.read_text().replace(
        "    customer_group,", "    if(staff_id is null, 'public', 'staff') as customer_group,"
    )
    model.write_text(regrouped + "left join {{ ref('staff') }} on customer_id = staff_id\n")
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-01-01,a,1\n")
    shop("run")
    groups = "select customer_group from fct_order_items union all select customer_group from customer_insights"
    assert shop.rows(groups) == [("public",), ("public",)]
    shop.ingest("events", [view("2024-01-02", contact_id="a")])
    shop("run")
    assert shop.rows(groups) == [("staff",), ("staff",)]


def test_a_failed_batch_holds_back_the_publication_and_is_retried_alone(shop, tmp_path):
    shop.configure('[insights]\nbatch_by = "customer_id"\nbatch_rows = 1')
    # The model reads a file outside the project, so mending it changes neither the sales nor the models.
    (divisors := tmp_path / "divisors.csv").write_text("id,divisor\nb,1\n")
    check = f"and coalesce((select min(divisor::varchar) from '{divisors}' where id = customer_id), '1')"
    shop.override(
        "customer_product_monthly",
        lambda text: text.replace("group by all", f"group by all having true {check}::integer = 1"),
    )
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n" + "".join(f"2024-01-01,{c},1\n" for c in "abc"))
    shop("insights")

    divisors.write_text("id,divisor\nb,oops\n")
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n" + "".join(f"2024-02-01,{c},10\n" for c in "abc"))
    assert "wait for batch-0002" in shop("insights", code=1).err
    totals = "select as_of_date, (select sum(revenue) from fct_order_items), (select sum(revenue) from customer_product_monthly) from insights_window"
    assert shop.rows(totals) == [(date(2024, 1, 1), 3, 3)]
    assert [item["key"] for item in shop.pool() if item["kind"] == "batch"] == ["batch-0002"]

    divisors.write_text("id,divisor\nb,1\n")
    assert "Built 1 batch." in shop("insights").out
    assert shop.rows(totals) == [(date(2024, 2, 1), 33, 33)]
    assert shop.pool() == []


def test_dagster_builds_the_batches_one_by_one_by_the_attribute_from_its_launchpad(shop, tmp_path):
    shop.configure("[insights]\nbatch_rows = 1")
    shop.ingest("contacts", "contact_id,region\na,north\nb,south\n")
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-01-01,a,1\n2024-01-02,a,0.5\n2024-01-01,b,2\n")
    defs = build_definitions(shop.root)
    with dg.instance_for_test(temp_dir=str(tmp_path)) as instance:

        def materialize(asset, **options):
            return dg.materialize(defs.assets, selection=asset, resources=defs.resources, instance=instance, **options)

        config = {"ops": {"plan_batches": {"config": {"batch_by": "region"}}}}
        launch = ["job", "execute", "-m", "footfall.definitions", "-j", "insights", "-c", shop.file(json.dumps(config))]
        job = shop.start("dagster", *launch, DAGSTER_HOME=str(tmp_path))
        assert job.wait() == 0, job.log.read_text()
        assert instance.get_dynamic_partitions("insight_batches") == ["batch-0001", "batch-0002"]
        assert [backfill.title for backfill in instance.get_backfills()] == ["Insights"]
        materialize("insight_batch", partition_key="batch-0002")
        assert [item["key"] for item in shop.pool() if item["kind"] == "batch"] == ["batch-0001"]
        # Each batch has a file of just its lines, which goes with the refresh.
        batch_files = (
            "select part, row_count from files where table_name like 'batches._%' and removed_in is null order by 1"
        )
        assert shop.ledger(batch_files) == [("batch-0001", 2), ("batch-0002", 1)]
        materialize("insight_batch", partition_key="batch-0001")
        assert not (shop.root / "reporting.duckdb").exists()
        materialize("published_insights")
        assert shop.value("select sum(revenue) from customer_insights") == Decimal("3.5")
        assert shop.ledger(batch_files) == []
        assert instance.get_latest_materialization_event(dg.AssetKey("customer_insights"))
