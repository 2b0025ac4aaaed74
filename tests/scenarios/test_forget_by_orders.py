"""Erasure where only an order's id ties a device to its person."""

from unittest import mock

import duckdb

from footfall.privacy import subjects
from footfall.privacy.purge import Purge
from helpers import json_lines, view
from trackers import ga4_purchase

EVENTS = [
    view("2024-03-01 09:00", "her-phone", campaign="spring"),
    view("2024-03-02 10:00", "her-phone"),
    view("2024-03-02 10:05", "her-phone", type="outcome", order_id="1001", experience_id="hero", variant="b"),
    # She and Bob each order on the family's tablet, without signing in.
    view("2024-03-03 10:00", "tablet"),
    view("2024-03-03 10:05", "tablet", type="outcome", order_id="1002"),
    view("2024-03-03 18:00", "tablet", experience_id="hero", variant="a"),
    view("2024-03-03 18:05", "tablet", type="outcome", order_id="1003"),
    view("2024-03-04 11:00", "back-office"),
    view("2024-03-04 11:01", "back-office", type="refund", order_id="1001"),
    view("2024-03-04 12:00", "agent-pc", contact_id="agent", type="outcome", order_id="1004"),
    view("2024-03-04 12:10", "agent-pc", contact_id="agent", type="outcome", order_id="1006"),
    # Her login on the site is not her customer number.
    view("2024-03-05 09:00", "her-laptop", contact_id="login-9"),
    view("2024-03-05 09:05", "her-laptop", contact_id="login-9", type="outcome", order_id="1007"),
]
SALES = """order_id,line_id,ordered_at,customer_id,revenue
#1001,1,2024-03-02 10:05,jane-4711,10
#1002,1,2024-03-03 10:05,jane-4711,20
#1003,1,2024-03-03 18:05,bob,40
#1004,1,2024-03-04 12:00,jane-4711,80
#1006,1,2024-03-04 12:10,bob,160
#1007,1,2024-03-05 09:05,jane-4711,320
"""
LEFT = [
    ("agent-pc", "1006"),
    ("agent-pc", None),
    ("back-office", None),
    ("back-office", None),
    ("tablet", "1003"),
    ("tablet", None),
]


def exported(shop, query, entity):
    files = [str(path) for path in shop.root.glob(f"exports/*/{entity}/**/*.parquet")]
    patterns = [path.replace("[", "[[]") for path in files]
    with duckdb.connect() as db:
        return db.execute(
            f"select {query} from read_parquet(?, hive_partitioning = false) order by all", [patterns]
        ).fetchall()


def test_a_device_that_placed_their_order_is_theirs_and_their_sales_lead_nowhere(shop):
    shop.ingest("events", EVENTS)
    shop.ingest("order_items", SALES)
    shop("run")
    shop("export")
    assert shop.value("select count(*) from session_people where person_id = 'jane-4711'") == 4
    assert ("1001", "hero", "b") in exported(shop, "ext['order_id'], ext['experience_id'], ext['variant']", "events")

    shop("forget", "jane-4711")
    assert shop.rows("select visitor_id, order_id from fct_events order by all") == LEFT
    assert shop.rows("select order_id, customer_id, session_id is null, revenue from fct_orders order by all") == [
        ("#1001", None, True, 10),
        ("#1002", None, True, 20),
        ("#1003", "bob", False, 40),
        ("#1004", None, True, 80),
        ("#1006", "bob", False, 160),
        ("#1007", None, True, 320),
    ]
    for (table,) in shop.rows(
        "select table_schema || '.' || table_name from information_schema.tables where table_catalog = 'reports'"
    ):
        traces = f"""select count(*) from {table} as found where regexp_matches(found::varchar, 'jane|her-phone|her-laptop|login-9')"""
        assert shop.value(traces) == 0, table
    assert exported(shop, "visitor_id, ext['order_id']", "events") == LEFT
    assert exported(shop, "distinct ext['order_id']", "sessions") == [("1003",), (None,)]

    copy = shop.beside("copy")
    copy("ingest", "cdp_export", shop.root / "exports")
    assert copy.collected("events", "max(order_id), max(experience_id), max(variant)") == [("1006", "hero", "a")]

    again = [*EVENTS, view("2024-03-09 08:00", "new-laptop", type="outcome", order_id="#1002")]
    shop.ingest("events", again)
    assert shop.collected("events", "visitor_id, order_id") == LEFT

    # The order comes after its event, and after she was erased.
    shop.ingest("events", [view("2024-03-10 08:00", "work-pc"), view("2024-03-10 08:01", "work-pc", order_id="1005")])
    shop.ingest("order_items", "order_id,ordered_at,customer_id,revenue\n#1005,2024-03-10 08:01,jane-4711,5\n")
    shop("run")
    assert shop.rows("select visitor_id, order_id from fct_events order by all") == LEFT


def test_with_orders_takes_those_that_only_a_tracker_or_their_visit_ties_to_them(shop):
    anonymous = [ga4_purchase("1001", visitor="phone"), ga4_purchase("1002", visitor="stranger")]
    shop.ingest("ga4", json_lines(*({**each, "user_id": None} for each in anonymous)), name="events.jsonl")
    shop.ingest("events", [view("2024-03-05 10:00", "phone", type="outcome", order_id="till-7")])
    sales = (
        "order_id,ordered_at,email,revenue\n#1001,2024-03-01 12:00,jane@example.com,25\ntill-7,2024-03-05 10:00,,9\n"
    )
    shop.ingest("order_items", sales)
    shop("forget", "--email", "jane@example.com", "--with-orders", code=None)
    assert shop.collected("events", "visitor_id") == [("stranger",)]
    assert shop.collected("order_items", "distinct order_id") == [("1002",)]


def test_neither_a_shared_account_nor_a_products_name_keeps_a_visit_of_theirs(shop):
    shop.configure('[attribution]\nshared_accounts = ["walk-in"]')
    events = [
        view("2024-03-01 10:00", "phone", contact_id="jane"),
        view("2024-03-02 10:00", "phone", order_id="1"),
        view("2024-03-03 10:00", "laptop", type="outcome", name="Noise-cancelling headphones", order_id="2"),
        view("2024-03-04 10:00", "stranger", order_id="3"),
    ]
    shop.ingest("events", events)
    sales = (
        "order_id,ordered_at,customer_id,revenue\n1,2024-03-02,walk-in,5\n2,2024-03-03,jane,5\n3,2024-03-04,walk-in,5\n"
    )
    shop.ingest("order_items", sales)
    shop("forget", "jane")
    assert shop.collected("events", "visitor_id") == [("stranger",)]


def test_a_login_with_another_address_stays_though_it_has_ordered_only_for_them(shop):
    shop.ingest("contacts", "contact_id,email\nagent,sam@shop.example\njane,jane@example.com\n")
    events = [view("2024-03-01 10:00", "desk", contact_id="agent", type="outcome", order_id="1")]
    shop.ingest("events", [*events, view("2024-03-02 10:00", "desk", contact_id="agent")])
    shop.ingest("order_items", "order_id,ordered_at,customer_id,revenue\n1,2024-03-01 10:00,jane,5\n")
    assert "agent was not erased" in shop("forget", "jane", code=3).err
    assert shop.collected("events", "contact_id, order_id") == [("agent", None), ("agent", None)]
    assert shop.collected("contacts", "contact_id") == [("agent",)]
    assert shop.collected("order_items", "customer_id") == [(None,)]


def test_a_device_is_followed_from_an_order_that_an_older_release_erased(shop):
    shop.ingest("events", EVENTS[:7])
    shop.ingest("order_items", SALES)
    with mock.patch.object(subjects, "_add_devices"), mock.patch.object(Purge, "_clear_events", return_value=0):
        shop("forget", "jane-4711")
    assert shop.value("select count(*) from fct_events") == 7
    shop("forget", "jane-4711")
    assert shop.rows("select visitor_id, order_id from fct_events order by all") == LEFT[-2:]
