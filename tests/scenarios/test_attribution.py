"""Orders, people and spend from the files to the reports, worked by hand and against plain SQL."""

import json
import subprocess
import sys
from contextlib import closing
from datetime import date

import duckdb
import pytest

from footfall.analysis.conditions import Condition
from footfall.analysis.marketing import marketing_figures, touches
from footfall.analysis.metrics import metrics_of
from footfall.analysis.reports import reading
from footfall.analysis.selection import Selection
from footfall.errors import UsageError
from footfall.workspace import Workspace
from helpers import ROOT, Shop, view

pytestmark = pytest.mark.xdist_group("attribution")

# All times are New York's. Its clocks went forward on 10 March 2024.
EVENTS = [
    # Pat finds the shop on a phone, orders on a laptop as a guest, and signs in on the phone later.
    view("2024-01-01 10:00", "phone", channel="paid", campaign="spring_sale", device="mobile"),
    view("2024-01-08 10:00", "laptop", channel="email", device="desktop"),
    view("2024-01-15 10:00", "laptop", channel="direct", device="desktop", order_id="1001"),
    view("2024-01-20 10:00", "phone", channel="direct", device="mobile", contact_id="pat"),
    # Ann and Bob share a tablet.
    view("2024-02-01 10:00", "tablet", channel="social"),
    view("2024-02-02 10:00", "tablet", channel="direct", order_id="ann's"),
    view("2024-02-03 10:00", "tablet", channel="referral", order_id="bob's"),
    # Kim's order has only a date. A device of somebody else's has her id.
    view("2024-02-05 23:30", "pc", channel="organic", contact_id="kim"),
    view("2024-02-06 00:30", "pc", channel="email"),
    view("2024-02-05 23:40", "kim", channel="affiliate"),
    # 720 hours before noon on 31 March, it was 11:00.
    view("2024-03-01 10:59:59", "old", channel="paid", contact_id="sam"),
    view("2024-03-01 11:00:00", "new", channel="social", contact_id="sam"),
]
LINES = """order_id,line_id,ordered_at,customer_id,revenue,cost
#1001,1,2024-01-15 10:05,pat,200,100
#1001,2,2024-03-05 09:00,pat,-60,-30
ann's,1,2024-02-02 10:05,ann,10,4
bob's,1,2024-02-03 10:05,bob,20,8
credit note,1,2024-03-20 09:00,bob,-5,-2
by date,1,2024-02-05,kim,30,
edge,1,2024-03-31 12:00,sam,40,10
till,1,2024-02-10 12:00,,50,20
"""
SPEND = """spend_date,campaign,spend,currency
2024-01-01,Spring Sale,20,USD
2024-01-02,SPRING_SALE,15,
2024-01-02,flop,5,
2024-01-03,flop,9,GBP
"""


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("worked") / "shop", 'timezone = "America/New_York"\ncurrency = "EUR"') as shop:
        shop.ingest("events", EVENTS)
        shop.ingest("order_items", LINES)
        shop.ingest("ad_spend", SPEND)
        shop.ingest("exchange_rates", "valid_from,currency,rate\n2024-01-01,USD,0.5\n")
        shop.printed = shop("run", code=3).text
        yield shop


def credit(shop, day, model, column="revenue"):
    return dict(
        shop.rows(f"select channel, {column} from attribution_daily where order_date = '{day}' and model = '{model}'")
    )


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("first_touch", {"paid": 140}),
        ("last_touch", {"direct": 140}),
        ("last_non_direct", {"email": 140}),
        ("linear", dict.fromkeys(("paid", "email", "direct"), 140 / 3)),
        ("position_based", {"paid": 56, "email": 28, "direct": 56}),
        ("time_decay", {"paid": 20, "email": 40, "direct": 80}),
    ],
)
def test_two_devices_share_an_order_that_is_net_of_its_return_in_a_later_month(worked, model, expected):
    assert credit(worked, "2024-01-15", model) == pytest.approx(expected)
    assert credit(worked, "2024-01-15", model, "2 * margin") == pytest.approx(expected)
    assert not credit(worked, "2024-03-05", model)


def test_an_order_ties_its_device_to_the_profile_of_its_customer(worked):
    assert worked.rows("select visits, devices, revenue from contact_profiles where contact_id = 'pat'") == [
        (4, 2, 140)
    ]


def test_on_a_shared_device_each_buyer_has_their_own_visits(worked):
    assert credit(worked, "2024-02-02", "linear") == {"social": 5, "direct": 5}
    assert credit(worked, "2024-02-03", "linear") == {"referral": 20}


def test_a_credit_note_comes_off_the_channel_of_the_sale_and_is_no_order(worked):
    assert credit(worked, "2024-03-20", "linear", "[revenue, margin, orders, new_customers]") == {
        "referral": [-5, -3, 0, 0]
    }


def test_an_order_with_only_a_date_has_the_visits_of_all_that_day(worked):
    assert credit(worked, "2024-02-05", "linear", "[revenue, margin]") == {"organic": [30, None]}


def test_a_touch_just_outside_the_window_gets_nothing(worked):
    assert credit(worked, "2024-03-31", "linear") == {"social": 40}
    assert credit(worked, "2024-02-10", "linear") == {"(no visit)": 50}


def figures(shop, names, *by, where=()):
    selection = Selection(date(2024, 1, 1), date(2024, 2, 1), conditions=tuple(map(Condition.parse, where)))
    with closing(Workspace(shop.root)) as workspace, reading(workspace) as reports:
        metrics = metrics_of(reports, "marketing_daily").named(*names.split())
        rows = reports.rows(
            marketing_figures(reports, selection, "position_based", metrics, by).then(rest="order by all")
        )
        credited = touches(reports, selection, "position_based").then("coalesce(sum(weight * revenue), 0) as revenue")
        assert reports.row(credited)["revenue"] == pytest.approx(sum(row["revenue"] for row in rows))
    return [pytest.approx(tuple(row.values())) for row in rows]


def test_spend_is_converted_and_meets_its_campaign_however_it_is_spelled(worked):
    names = "visits spend revenue return_on_spend margin_after_spend cost_per_new_customer"
    assert figures(worked, names, "campaign", where=["channel=Paid"]) == [
        ("flop", 0, 5, 0, 0, -5, None),
        ("spring_sale", 1, 25, 56, 56 / 25, 28 - 25, 25 / 0.4),
    ]
    assert "Ad spend of 9.00 GBP, from 2024-01-03 to 2024-01-03, has no exchange rate" in worked.printed


def test_a_filter_on_visits_keeps_their_credit_and_refuses_to_split_spend(worked):
    assert figures(worked, "visits revenue", "device") == [("desktop", 2, 84), ("mobile", 2, 56)]
    assert figures(worked, "visits revenue", "channel", where=["device=desktop", "channel!=email"]) == [
        ("direct", 1, 56)
    ]
    with pytest.raises(UsageError, match="return_on_spend cannot be split by device"):
        figures(worked, "return_on_spend", where=["device=desktop"])


def test_each_kind_of_data_stands_alone_and_late_events_merges_and_erasure_flow_through(shop):
    def marketing():
        shop("run")
        return shop.rows(
            "select channel, sum(visits), sum(spend), sum(revenue), sum(new_customers) from marketing_daily "
            "where model = 'first_touch' group by all order by all"
        )

    shop.ingest("ad_spend", "spend_date,spend\n2024-01-01,7\n")
    assert marketing() == [("paid", 0, 7, 0, 0)]
    shop.ingest(
        "order_items", "order_id,ordered_at,customer_id,revenue\n1,2024-01-10 10:00,b,10\n2,2024-01-11 10:00,c,5\n"
    )
    assert marketing() == [("(no visit)", 0, 0, 15, 2), ("paid", 0, 7, 0, 0)]
    shop.ingest(
        "events",
        [
            view("2024-01-01 10:00", "phone", channel="paid", contact_id="a"),
            view("2024-01-10 10:00", "laptop", order_id="1"),
        ],
    )
    assert marketing() == [("(no visit)", 0, 0, 5, 1), ("direct", 1, 0, 10, 1), ("paid", 1, 7, 0, 0)]
    shop.ingest("contacts", "contact_id,merged_into\nb,a\nc,a\n")
    assert marketing() == [("direct", 1, 0, 0, 0), ("paid", 1, 7, 15, 1)]
    shop("forget", "a")
    assert marketing() == [("(no visit)", 0, 0, 15, 0), ("paid", 0, 7, 0, 0)]
    assert shop.rows("select customer_id, person_id, session_id from fct_orders") == [(None, None, None)] * 2


def test_journeys_agree_with_the_yardstick_when_the_input_comes_in_shuffled_parts(shop, tmp_path):
    made, expected = tmp_path / "made", tmp_path / "expected"
    for arguments in (("make", "shop", made, "--rows", "30000", "--days", "40"), ("run", "journeys", made, expected)):
        subprocess.run(
            [sys.executable, ROOT / "benchmarks/yardstick/yardstick.py", *arguments], check=True, capture_output=True
        )
    # Each half has some lines of most orders and some events of most sessions.
    for half, entities in enumerate((["order_items", "events", "ad_spend"], ["ad_spend", "events", "order_items"])):
        for entity in entities:
            rows, path = f"'{made}/{entity}/*.parquet' as rows", tmp_path / f"{entity}-{half}.parquet"
            duckdb.connect().sql(f"from {rows} where hash(rows) % 2 = {half} order by hash(rows)").write_parquet(
                str(path)
            )
            shop("ingest", entity, path)
        shop("run")

    def assert_same(columns, table):
        theirs = shop.rows(f"select {columns} from '{expected}/{table}.parquet' group by all order by all")
        assert len(theirs) > 3
        ours = shop.rows(f"select {columns} from {table} group by all order by all")
        assert ours == [pytest.approx(row, abs=1e-6) for row in theirs]

    assert_same("order_date::varchar, model, channel, campaign, orders, revenue, margin", "attribution_daily")
    assert_same("cohort_week::varchar, weeks_since, nullif(sum(active), 0)", "visitor_retention")
    steps = shop("funnel", "page:/p/1", "page:/p/2", "type:goal", "type:outcome", "--format", "json").out
    reached = {step["step"]: step["reached"] for step in json.loads(steps) if step["reached"]}
    assert reached == dict(shop.rows(f"select step, reached from '{expected}/funnel.parquet'"))
    spent = shop.value(f"select sum(spend) from '{made}/ad_spend/*.parquet'")
    assert shop.rows("select distinct sum(spend) from marketing_daily group by model") == [(spent,)]
