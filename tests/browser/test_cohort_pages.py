"""Retention, Experiments and a customer's timeline, from the files to the pages, on input that is worked by hand."""

from datetime import date
from decimal import Decimal

import pytest

from helpers import Shop, view

pytestmark = pytest.mark.xdist_group("pages")

ODD = "<b>it's</b> {{ x }}"
SALES = """order_id,customer_id,ordered_at,revenue,cost
1,pat,2024-01-01 09:00,100,60
2,pat,2024-01-02,40,30
3,pat,2024-03-05 12:00,10,
4,offline,2024-01-20 12:00,50,
5,offline,2024-02-10 12:00,-20,
6,,2024-02-11 12:00,1000,
"""


def seen(at, visitor, experience, variant, **more):
    return view(at, visitor, experience_id=experience, variant=variant, **more)


def events():
    yield view("2024-01-01 08:50", "laptop", contact_id="pat", channel="paid", device="desktop", page="/offer")
    # Order 1 came before the entry. Order 2 has only a date, so it follows it.
    yield seen("2024-01-02 10:00", "laptop", "basket", "new")
    yield view("2024-01-16 10:00", "phone", contact_id="pat", channel="email", device="mobile")
    yield seen("2024-01-02 10:00", "old phone", "basket", "control", contact_id="merged", device="mobile")
    yield seen("2024-01-09 10:00", "new phone", "basket", "new", contact_id="survivor", device="desktop")
    yield seen("2024-01-03 10:00", "stranger", "basket", "control", device="mobile")
    yield seen("2024-01-03 10:01", "stranger", "alone", "a")
    for number in range(200):
        variant = "ab"[number % 2]
        yield seen("2024-01-10 10:00", f"v{number}", "form", variant, channel="organic")
        yield seen("2024-01-10 10:01", f"v{number}", "lopsided", "a" if number < 180 else "b")
        yield seen("2024-01-10 10:01", f"v{number}", "planned", "a" if number < 180 else "b")
        if number < (20 if variant == "a" else 100):
            yield view("2024-01-10 10:02", f"v{number}", type="goal", name=ODD)
    yield view("2024-01-24 10:00", "stranger")
    yield view("2062-01-01 10:00", "stranger")


@pytest.fixture(scope="module")
def before_events(serve, tmp_path_factory):
    """The shop while it has only sales, and in `.texts` what its pages said then."""
    with Shop(
        tmp_path_factory.mktemp("cohorts") / "shop", "[experiments.planned_shares]\nplanned = {a = 9, b = 1}"
    ) as shop:
        shop.ingest("order_items", SALES)
        shop("run")
        reader, shop.texts = serve(shop), {}
        shop.cohorts = shop.rows("select distinct first_channel from customer_cohorts")
        for page in ("retention", "experiments"):
            reader.open(page)
            shop.texts[page] = reader.text(f".st-key-page_{page}")
        yield shop


@pytest.fixture(scope="module")
def loaded(before_events):
    shop = before_events
    shop.ingest("events", list(events()))
    shop.ingest("contacts", [{"contact_id": "merged", "merged_into": "survivor"}])
    shop.ingest("experience_definitions", [{"experience_id": "form", "name": "Shorter form"}])
    shop("run")
    return shop


@pytest.fixture
def reader(serve, loaded):
    reader = serve(loaded)
    yield reader
    assert not reader.errors


def test_with_only_sales_there_are_customer_cohorts_and_the_pages_say_what_to_load(before_events):
    assert before_events.cohorts == [("(no visit)",)]
    assert "Jan 2024" in before_events.texts["retention"]
    assert "load web events with footfall ingest events FILE" in before_events.texts["retention"]
    assert "the columns experience_id and variant" in before_events.texts["experiments"]


def test_customer_cohorts_hold_every_counted_line_that_has_a_customer(loaded):
    columns = "cohort_month, first_channel, months_since, active, orders, revenue, margin, is_complete"
    january = date(2024, 1, 1)
    assert loaded.rows(f"select {columns} from customer_cohorts order by all") == [
        (january, "(no visit)", 0, 1, 1, Decimal(50), None, True),
        (january, "(no visit)", 1, 0, 0, Decimal(-20), None, True),
        (january, "paid", 0, 1, 2, Decimal(140), Decimal(50), True),
        (january, "paid", 2, 1, 1, Decimal(10), None, False),
    ]


def test_the_heat_maps_mark_what_is_incomplete_and_leave_out_a_stray(reader):
    reader.open("retention")
    assert reader.table("visitors", "Week", "Visitors", "0", "1", "2", "3") == [
        ("All cohorts", "203", "100.0%", "0.5%", "33.3%", ""),
        ("1 Jan 2024", "3", "100.0%", "33.3%", "33.3%", "33.3%*"),
        ("8 Jan 2024", "200", "100.0%", "0.0%", "", ""),
    ]
    assert reader.page.locator("[data-table=visitors] thead th").count() == 6
    assert "dated far ahead" in reader.text(".st-key-panel_visitors")
    assert [row["Is complete"] for row in reader.download("visitors") if int(row["Weeks since"]) > 2] == ["False"] * 2

    reader.choose("measure", "Revenue per customer")
    assert reader.table("customers", "Month", "0", "1", "2")[1] == ("Jan 2024", "95.00", "85.00", "90.00*")
    assert reader.table("customers_by_channel", "Channel", "1") == [("(no visit)", "30.00"), ("paid", "140.00")]


def test_filters_apply_to_a_persons_first_visit(reader):
    # Pat came back on a mobile, and the merged contact on a desktop.
    reader.open("retention", where="device=mobile")
    assert reader.table("visitors", "Visitors", "1", "2", "3")[1:] == [("2", "50.0%", "0.0%", "50.0%*")]
    assert "No customers match" in reader.text(".st-key-panel_customers")

    reader.open("retention", where="page=/offer")
    reader.click("paid", within="[data-table=visitors_by_channel]")
    assert reader.address["where"] == "page=/offer,channel=paid"
    assert reader.table("visitors", "Visitors", "1", "2")[1:] == [("1", "0.0%", "100.0%")]
    assert reader.table("customers", "Customers", "1", "2")[1:] == [("1", "0.0%", "100.0%*")]


def test_only_what_follows_entry_counts_and_who_saw_both_variants_is_left_out(loaded):
    columns = "metric, variant, people, converted, mean, lift, people_left_out, verdict"
    assert loaded.rows(
        f"select {columns} from experiment_results where experience_id = 'basket' and mean > 0 order by all"
    ) == [("orders", "new", 1, 1, 1, None, 1, "undecided"), ("revenue", "new", 1, 1, 50, None, 1, "undecided")]


def test_each_experiment_gets_a_plain_verdict(reader):
    reader.open("experiments")
    assert sorted(reader.table("experiments", "Experiment", "Verdict", "People", "Left out")) == [
        ("Shorter form", "better", "200", "0"),
        ("alone", "one variant", "1", "0"),
        ("basket", "undecided", "2", "1"),
        ("lopsided", "uneven split", "200", "0"),
        ("planned", "undecided", "200", "0"),
    ]
    reader.click("Shorter form")
    assert reader.text(".verdict") == f'"b" is better than "a" on {ODD}: 50.0% against 10.0%.'
    assert reader.table("results", "Converted", "Lift", "p-value")[1] == ("50", "+400.0%", "< 0.001")
    for name, said in (("lopsided", "a has 90.0% and was planned to have 50.0%"), ("alone", "Only one variant")):
        reader.click(name)
        assert said in reader.text(".verdict")
    reader.click("basket")
    assert "Each side needs 10 people." in reader.text(".intervals")


def test_a_customers_timeline_has_the_visits_of_all_their_devices_among_their_orders(reader):
    reader.open("customer", customer="pat")
    assert reader.table("timeline", "When", "What", "Details", "Revenue") == [
        ("2024-03-05 12:00", "Order", "3", "10.00"),
        ("2024-01-16 10:00", "Visit", "email · mobile · 1 page from /", "\N{EN DASH}"),
        ("2024-01-02", "Order", "2", "40.00"),
        ("2024-01-02 10:00", "Visit", "direct · 1 page from /", "\N{EN DASH}"),
        ("2024-01-01 09:00", "Order", "1 · first order", "100.00"),
        ("2024-01-01 08:50", "Visit", "paid · desktop · 1 page from /offer", "\N{EN DASH}"),
    ]
    reader.open("customer", customer="offline")
    assert reader.table("timeline", "What") == [("Return",), ("Order",)]
    assert "No visit is tied to this customer" in reader.text(".st-key-panel_timeline")
