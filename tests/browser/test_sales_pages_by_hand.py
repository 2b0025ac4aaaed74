"""The sales pages on under two years of sales with some costs, whose figures can be worked out by hand."""

import csv
from pathlib import Path

import pytest

from helpers import Shop

pytestmark = pytest.mark.xdist_group("pages")

HEADINGS = "ordered_at,customer_id,customer_name,customer_group,email,product_id,product_name,quantity,revenue,cost"
LINES = [
    # The same revenue on the 10th of each month from January 2023 to March 2024, at an ever higher cost.
    *(f"{2023 + n // 12}-{n % 12 + 1:02}-10,s,Steady,,,bolt,Bolt,10,100,{7 * n}" for n in range(15)),
    *(f"2023-06-{day:02},q,=Quiet,,quiet@example.com,rivet,Rivet,1,400.25," for day in (1, 8, 15, 22)),
    *(f"2023-{month:02}-05,007,Gone,,,old,Old stock,1,1000," for month in (1, 2)),
    "2024-02-05,m,Mover,,,cheap,Cheap,10,100,",
    "2024-02-05,m,Mover,,,dear,Dear,10,300,",
    "2024-02-15,m,Mover,,,lost,Lost,1,50,",
    "2024-02-16,m,Mover,,,late,Late,1,999,",
    "2024-03-01,m,Mover,,,cheap,Cheap,10,110,",
    "2024-03-15,m,Mover,,,dear,Dear,20,600,",
    "2024-03-15,m,Mover,,,POST,Postage,1,7,",
    *(f"2023-05-02,p{n},Peer {n},Shops,,nut,Nut,10,100," for n in range(5)),
    "2023-05-02,h,Haggler & Co,Shops,,nut,Nut,10,80,",
]


@pytest.fixture(scope="module")
def sold(tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("sales") / "shop") as shop:
        shop.ingest("order_items", "\n".join([HEADINGS, *LINES]))
        shop.ingest("contacts", "contact_id,email\n007,gone@example.com\n")
        shop("run")
        yield shop


@pytest.fixture
def reader(sold, serve):
    return serve(sold)


def handout(reader, name):
    with reader.page.expect_download() as download:
        reader.page.locator(f".st-key-download_{name} button").click()
    with Path(download.value.path()).open(encoding="utf-8", newline="") as file:
        return download.value.suggested_filename, list(csv.DictReader(file))


def bridge(reader):
    return reader.chart("bridge")[0]["x"]


def test_a_year_that_the_sales_do_not_cover_is_not_compared(reader):
    reader.open("customers")
    # 1,200 + 1,601 + 2,166 + 580
    assert (reader.cards()["Revenue"], reader.cards("about")["Revenue"]) == ("5,547", "")
    assert "not compared with 16 Mar 2022 to 15 Mar 2023" in reader.text(".st-key-panel_bridge")
    changes = dict(reader.table("periods", "Period", "Revenue change"))
    assert (changes["Month to date"], changes["Last 12 months"]) == ("+717.0%", "\N{EN DASH}")
    assert reader.cards("about")["Margin"] == "cost known for 21.6% of revenue"
    assert reader.text(".setting") == 'exclude = ["POST"]'


def test_an_unfinished_month_is_set_against_the_same_days_on_all_three_pages(reader):
    reader.open("customers")
    reader.choose("period", "Month to date")
    assert reader.cards("about")["Revenue"] == "+48.5%550.00 before"
    assert bridge(reader) == [550, 10, 200, 100, 7, -50, 817]
    # Cost is known for 100 of 817, and was for 100 of 550.
    assert reader.cards("about")["Margin"] == "cost known for 12.2% of revenue, and for 18.2% before"
    reader.click("Mover", within="[data-table=customers]")
    assert bridge(reader) == [450, 10, 200, 100, 7, -50, 717]
    assert "no discounts or costs" in reader.text(".st-key-panel_waterfall")
    reader.click("Product portfolio")
    assert reader.address == {"page": "portfolio", "period": "MTD", "customer": "m"}
    assert reader.table("products", "Product id", "Change") == [
        ("dear", "+100.0%"),
        ("cheap", "+10.0%"),
        ("POST", "\N{EN DASH}"),
    ]
    reader.type("product", "cheap")
    assert bridge(reader) == [100, 10, 0, 0, 0, 0, 110]
    reader.click("Customers")
    assert reader.cards()["Revenue"] == "817.00"


def test_a_range_of_months_reaches_back_before_the_window(reader):
    reader.open("portfolio", customer="007", period="QTD")
    reader.choose("period", "A range of months")
    reader.choose("last_month", "Feb 2023")
    assert reader.address["period"] == "2023-02..2023-02"
    assert reader.table("products", "Product", "Revenue", "Change") == [("Old stock", "1,000", "0.0%")]
    reader.open("customers", period="2024-02..2024-03", against="year")
    assert reader.cards("about")["Revenue"] == "+97.2%1,200 a year before"
    assert bridge(reader) == [1200, 0, 0, 0, 2166, -1000, 2366]
    reader.open("customers", period="2024-03..2023-01")
    assert ("Ignored period=" in reader.text(".notice"), reader.cards()["Revenue"]) == (True, "5,547")


def test_customers_at_risk_are_ranked_in_a_file_for_a_crm(reader):
    reader.open("customers", at_risk_sort="name")
    assert reader.cards()["Revenue at stake"] == "3,601"
    name, rows = handout(reader, "at_risk")
    fields = ("customer_id", "customer_name", "email", "status", "revenue_at_risk", "last_purchase_date")
    assert (name, [tuple(map(row.get, fields)) for row in rows]) == (
        "customers-at-risk-2024-03-15.csv",
        [
            ("007", "Gone", "gone@example.com", "Lapsed", "2000.00", "2023-02-05"),
            ("q", "'=Quiet", "quiet@example.com", "At risk", "1601.00", "2023-06-22"),
        ],
    )


def test_a_customers_opportunities_carry_their_evidence_in_a_file_that_names_them(reader):
    reader.open("customer", customer="h")
    assert reader.table("advice", "Product id", "Opportunity", "Evidence") == [
        ("nut", "20.00", "Pays 8.00. The median of 6 peers is 10.00.")
    ]
    name, [row] = handout(reader, "advice")
    assert name == "opportunities-Haggler-Co-h.csv"
    assert row.items() >= {
        ("customer_id", "h"),
        ("customer_name", "Haggler & Co"),
        ("opportunity", "20.00"),
        ("benchmark", "10.0000"),
        ("peers", "6"),
    }


def test_health_names_its_cause_and_sorts_with_the_unrated_last(reader):
    reader.open("customer", customer="s")
    # The whole months' margins fall by 7 from 79 to 9, and average 44.
    assert reader.cards("about")["Health"] == "Score 37.5: margin falls by 15.9% a month, and revenue is steady"
    for order in ("health_class", "-health_class"):
        reader.open("customers", customers_sort=order)
        first, *others = reader.table("customers", "Customer id", "Health")
        assert (first, {health for _, health in others}) == (("s", "Low"), {"Too little history"})
