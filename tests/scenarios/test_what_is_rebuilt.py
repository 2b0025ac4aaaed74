"""A change to an input, a model, a seed or a setting rebuilds what reads it, and nothing else."""

import contextlib
import random
from datetime import UTC, datetime, timedelta

import pytest

from footfall.defs.assemble import build_definitions
from footfall.processing.drain import drain
from footfall.rebuild.attach import start_rebuild
from footfall.rebuild.work import build_cursor
from footfall.workspace import Workspace
from helpers import view

SALES = "order_id,ordered_at,customer_id,product_id,revenue\n1,2024-01-01,c,p,5\n2,2024-02-01,c,p,7\n"
TICKETS = """
[entities.tickets]
key = ["ticket_id"]
columns = { ticket_id = "text", email = "text", opened_at = "timestamp", minutes = "number" }
"""


def run(shop):
    """The names of the models and tests that dbt ran."""
    with contextlib.closing(Workspace(shop.root)) as workspace:
        return names_in(drain(workspace))


def names_in(report):
    assert [attempt.error for attempt in report.attempts if attempt.error] == []
    return {
        node.split(".")[2] for attempt in report.attempts for node in attempt.outcome.passed if "on-run-end" not in node
    }


def files_of(shop, table, area="a"):
    query = f"select part, path from files where area = '{area}' and table_name = '{table}' and removed_in is null"
    return dict(shop.ledger(query))


def rewritten(before, after):
    return sorted(part for part, path in after.items() if before.get(part) != path)


def test_an_own_entity_and_own_models_get_incremental_builds_erasure_and_assets(shop):
    shop.configure(TICKETS)
    shop.ingest("events", [view("2024-01-01 10:00", "a"), view("2024-01-02 10:00", "b", email="pat@example.com")])
    header = "ticket_id,email,opened_at,minutes\n"
    shop.ingest("tickets", header + "1,pat@example.com,2024-01-01 09:00,5\n2,sam@example.com,2023-06-01 09:00,7\n")
    shop("run")
    sessions = files_of(shop, "fct_sessions")
    shop.add_model(
        "tickets_daily",
        "{{ config(materialized='by_day', meta={'day_column': 'day', 'changed_days': {'tickets': 'opened_at'}}) }}"
        " select opened_at::date as day, email, sum(minutes) as minutes from {{ source('collection', 'tickets') }} group by all",
    )
    shop.add_model(
        "visitors_daily",
        "{{ config(materialized='by_day') }} select session_date, visitor_id from {{ ref('fct_sessions') }}",
    )
    shop.add_model("askers", "select email, sum(minutes) as minutes from {{ ref('tickets_daily') }} group by email")
    shop("run")
    assert shop.rows("from askers order by all") == [("pat@example.com", 5), ("sam@example.com", 7)]
    assert shop.rows("select visitor_id from visitors_daily order by all") == [("a",), ("b",)]
    assert files_of(shop, "fct_sessions") == sessions

    before = files_of(shop, "tickets_daily")
    shop.ingest("tickets", header + "3,sam@example.com,2024-01-02 09:00,10\n")
    assert run(shop) == {"tickets_daily", "askers"}
    assert rewritten(before, files_of(shop, "tickets_daily")) == ["2024-01-02"]
    before = files_of(shop, "visitors_daily")
    shop.ingest("events", [view("2024-01-01 15:00", "c")])
    shop.ingest("tickets", header + "2,sam@example.com,2023-07-01 09:00,8\n")
    shop("run")
    assert rewritten(before, files_of(shop, "visitors_daily")) == ["2024-01-01"]
    assert sorted(files_of(shop, "tickets_daily")) == ["2023-07-01", "2024-01-01", "2024-01-02"]
    assert shop.rows("from askers order by all") == [("pat@example.com", 5), ("sam@example.com", 18)]

    shop("forget", "pat@example.com")
    assert shop.rows("from askers") == [("sam@example.com", 18)]
    assert shop.rows("select visitor_id from visitors_daily order by all") == [("a",), ("c",)]
    assert not [path for path in shop.root.glob("state/store/**/*.parquet") if b"pat@" in path.read_bytes()]

    assets = build_definitions(shop.root).resolve_asset_graph()
    by_name = {key.path[-1]: assets.get(key) for key in assets.get_all_asset_keys()}
    assert by_name["tickets"].key in by_name["tickets_daily"].parent_keys
    assert by_name["askers"].parent_keys == {by_name["tickets_daily"].key}
    assert (by_name["tickets_daily"].is_partitioned, by_name["askers"].is_partitioned) == (True, False)


def test_with_no_sales_no_model_of_the_insights_runs_and_a_setting_rebuilds_only_its_readers(shop):
    shop.ingest("events", [view("2024-01-01 10:00", contact_id="c")])
    shop.ingest("products", "product_id,unit_cost\np,1\n")
    ran = run(shop)
    assert "fct_sessions" in ran
    assert not [
        name
        for name in ran
        if "order_items" in name or "orders" in name or "sales" in name or name.startswith("customer_")
    ]
    assert shop.rows("select customer_id, revenue from customer_insights") == []

    shop.ingest("order_items", SALES, name="sales.csv")
    ran = run(shop)
    assert ("customer_insights" in ran, "fct_sessions" in ran) == (True, False)
    assert run(shop) == set()
    shop.configure("[attribution]\nhalf_life_days = 3")
    assert {name for name in run(shop) if "_up_to_" not in name and not name.startswith("unique_")} == {
        "int_notable_orders",
        "int_order_touches",
        "attribution_touches",
        "attribution_daily",
        "marketing_daily",
    }
    shop.configure("[insights]\nspecialty_margin = 0.9")
    ran = run(shop)
    assert {"product_insights", "segment_products"} <= ran
    assert not {"int_order_parts", "customer_product_monthly", "dim_customers", "customer_periods"} & ran
    shop.ingest("events", [view("2024-01-02 10:00")])
    assert not {"customer_insights", "metric_definitions"} & run(shop)

    shop("ingest", "order_items", shop.inputs / "sales.csv", "--undo")
    shop("run")
    assert shop.rows("select count(*), (select revenue from contact_profiles) from fct_order_items") == [(0, 0)]


def test_with_no_events_no_model_of_the_traffic_runs_and_an_own_model_by_month_keeps_its_other_months(shop):
    shop.add_model(
        "monthly",
        "{{ config(materialized='by_month', meta={'month_column': 'month'}) }} select date_trunc('month', order_date) as month,"
        " sum(revenue) as revenue from {{ ref('fct_order_items') }} group by all",
    )
    shop.ingest("order_items", SALES.replace("-01,", "-15,"))
    assert not {"stg_events", "fct_sessions", "traffic_daily"} & run(shop)
    assert shop.rows("select visits from traffic_daily") == []
    before = files_of(shop, "monthly")
    shop.ingest("order_items", "order_id,ordered_at,customer_id,product_id,revenue\n3,2024-02-20,c,p,1\n")
    shop("run")
    assert rewritten(before, files_of(shop, "monthly")) == ["2024-02"]
    assert shop.rows("select month(month), revenue from monthly order by all") == [(1, 5), (2, 8)]


def build_a_visit_over_midnight(shop):
    moments = [("2024-01-01 23:50", "gold"), ("2024-01-01 23:55", "free"), ("2024-01-02 00:05", "gold")]
    shop.ingest("events", [view(at, plan=plan) for at, plan in moments])
    shop("run")


@pytest.mark.parametrize(
    ("level", "expected"), [("session", [("gold", 1, 1)]), ("event", [("free", 1, 1), ("gold", 1, 2)])]
)
def test_a_rebuild_for_a_new_dimension_does_not_make_the_sessions_again(shop, level, expected):
    shop.start_from(build_a_visit_over_midnight)
    shop.configure(f'[traffic.dimensions.plan]\nkey = "plan"\nlevel = "{level}"')
    with contextlib.closing(Workspace(shop.root)) as workspace:
        start_rebuild(workspace)
        ran = names_in(build_cursor(workspace, ["2024-01-01", "2024-01-02"]))
    assert ran == {"stg_urls", "stg_events", "traffic_daily", "traffic_adds_up_to_sessions"}
    shop("rebuild", "--resume")
    shop("switch")
    assert files_of(shop, "fct_sessions", "b") == files_of(shop, "fct_sessions", "a")
    query = "select dimension_key, visits, occurrences from traffic_daily where dimension = 'plan' order by 1"
    assert (shop.rows(query), shop.status()["rebuild_due"]) == (expected, False)
    shop("rebuild", "--full")
    assert files_of(shop, "fct_sessions", "a")["2024-01-01"] != files_of(shop, "fct_sessions", "b")["2024-01-01"]
    assert "No differences" in shop("diff").out


def test_an_event_dimension_from_stored_sessions_equals_the_pages_that_were_counted_with_them(shop):
    """Sessions with and without ids overlap, tie, run over midnights and a change of the clocks, and some are bots'."""
    chance, events = random.Random(1), []
    for visitor in range(12):
        at, gaps = datetime(2024, 3, 29, 20, tzinfo=UTC), chance.choice([[0, 29, 31, 600], [25, 30], [0, 240, 1500]])
        ids, agent = chance.choice([[None], ["s"], ["s", "t", None]]), None if visitor % 5 else "Googlebot/2.1"
        for _ in range(70):
            at += timedelta(minutes=chance.choice(gaps))
            more = {"session_id": chance.choice(ids), "page": chance.choice("abc"), "user_agent": agent}
            events.append(view(at, f"v{visitor}", event_id=len(events), **more))
    shop.configure(settings := 'timezone = "Europe/Berlin"\n[processing]\ncursor_rows = 450\n')
    shop.ingest("events", events)
    shop("run")
    shop.configure(settings + '[traffic.dimensions.url]\nkey = "page"\nlevel = "event"')
    shop("rebuild")
    shop("switch")
    rows = "select * exclude (dimension) from traffic_daily where dimension = '{}' order by all".format
    assert shop.rows(rows("url")) == shop.rows(rows("page"))
    assert shop.value("select sum(occurrences) from traffic_daily where dimension = 'url'") == 9 * 70
