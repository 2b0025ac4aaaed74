"""The Marketing page, on figures that are worked by hand."""

import pytest

from helpers import Shop, view

pytestmark = pytest.mark.xdist_group("pages")


@pytest.fixture(scope="module")
def reader(serve, tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("marketing") / "shop", 'currency = "EUR"') as shop:
        shop.ingest("events", [
            view("2024-01-01 10:00", "a", channel="paid", campaign="<b>spring</b>", device="mobile"),
            view("2024-01-02 10:00", "a", channel="email", device="desktop", order_id="1"),
            view("2024-01-03 10:00", "b", channel="paid", campaign="<b>spring</b>", device="desktop", order_id="2"),
        ])  # fmt: skip
        shop.ingest("order_items", "order_id,ordered_at,customer_id,revenue,cost\n1,2024-01-02 10:01,ann,100,60\n2,2024-01-03 10:01,bob,60,30\n3,2024-01-03 11:00,kim,40,\n")  # fmt: skip
        shop.ingest("ad_spend", "spend_date,campaign,spend,currency\n2024-01-01,<B>Spring</B>,20,\n2024-01-02,flop,5,\n2024-01-03,flop,9,GBP\n")  # fmt: skip
        shop("run", code=3)
        yield serve(shop)


def test_channels_show_their_return_under_the_chosen_model_and_lead_to_their_campaigns(reader):
    reader.open("marketing", days="all")
    expected = {
        "Spend": "€25.00",
        "Revenue": "€200.00",
        "Margin": "€70.00",
        "Cost known for": "80.0%",
        "Margin after spend": "€45.00",
        "Their return on spend": "2.40",
    }
    assert expected.items() <= reader.cards().items()
    assert reader.table("marketing", "Channel", "Revenue", "Margin", "Return on spend") == [
        ("email", "€100.00", "€40.00", "\N{EN DASH}"),
        ("paid", "€60.00", "€30.00", "2.40"),
        ("(no visit)", "€40.00", "\N{EN DASH}", "\N{EN DASH}"),
    ]
    assert reader.table("models", "Channel", "First touch", "Linear")[:2] == [
        ("email", "€0.00", "€50.00"),
        ("paid", "€160.00", "€110.00"),
    ]
    assert "£9.00 has no exchange rate" in reader.text(".notice")
    assert "matches the spend on flop (paid)" in reader.text(".note")

    reader.choose("model", "First touch")
    reader.click("paid", within="[data-table=marketing]")
    assert reader.table("marketing", "Campaign", "Spend", "Return on spend", "Cost of a new customer") == [
        ("<b>spring</b>", "€20.00", "8.00", "€10.00"),
        ("flop", "€5.00", "0.00", "\N{EN DASH}"),
    ]


def test_a_filter_that_spend_does_not_have_hides_the_spend_and_says_so(reader):
    reader.open("marketing", days="all", model="linear", where="device=mobile")
    assert "Spend cannot be split by device" in reader.text(".notice")
    assert reader.cards()["Revenue"] == "€50.00"
    assert not {"Spend", "Return on spend", "Margin after spend"} & reader.cards().keys()
    assert reader.table("marketing", "Channel", "Visits", "Orders") == [("paid", "1", "0.5")]
    assert not reader.errors


def test_with_only_spend_the_page_says_what_else_to_load(serve, shop):
    shop.ingest("ad_spend", "spend_date,spend\n2024-01-01,7\n")
    shop("run")
    reader = serve(shop)
    reader.open("marketing")
    assert reader.text(".notice code").splitlines() == [
        "footfall ingest events FILE",
        "footfall ingest order_items FILE",
    ]
    assert reader.table("marketing", "Channel", "Spend") == [("paid", "7.00")]
