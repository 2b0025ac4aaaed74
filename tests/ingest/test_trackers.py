"""GA4, Snowplow, Segment and xConnect exports load with no settings."""

import json
from decimal import Decimal

import duckdb
import pytest

from helpers import json_lines
from trackers import LINE_REVENUE, NOON, ga4, ga4_purchase, lines, reasons, segment, snowplow


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_ga4_gives_events_an_order_and_lines_that_add_up_to_it(shop, kind):
    shop.configure('timezone = "Asia/Tokyo"\n[sources.web]\nformat = "ga4"\ngoals = ["Sign_Up"]')
    landing = {"geo": {"country": "Namibia", "city": "(not set)"}, "traffic_source": {"source": "of-the-first-visit"}}
    path = shop.file(
        json_lines(
            ga4("page_view", 0, more=landing, source="news", medium="email", campaign="(none)", ga_session_number=2),
            ga4("view_search_results", 1, search_term="mugs"),
            ga4("sign_up", 2),
            ga4_purchase(),
        ),
        "day.json",
    )
    if kind == "parquet":
        duckdb.read_json(str(shop.inputs.rename(shop.inputs.parent / "plain") / "day.json")).write_parquet(
            str(path := shop.inputs.parent / "day.parquet")
        )
    assert "4 loaded, 0 already known, 0 rejected" in shop("ingest", "web", path).out
    assert shop.collected("events", "second(occurred_at), type, name, monetary_value, currency, contact_id") == [
        (0, "page_view", None, None, None, None),
        (1, "search", "mugs", None, None, None),
        (2, "goal", "sign_up", None, None, None),
        (9, "outcome", "purchase", Decimal("22.5"), "EUR", "u1"),
    ]
    first = "occurred_at, visitor_id, session_id, session_number, site, country, city, utm_source, utm_medium"
    assert shop.collected("events", first)[0] == (
        NOON,
        "1.2",
        "77",
        2,
        "shop.example",
        "Namibia",
        None,
        "news",
        "email",
    )
    assert shop.collected("orders", "order_id, customer_id, price, currency") == [("T1", "u1", Decimal("22.5"), "EUR")]
    assert lines(shop) == [("T1", "mug", 20), ("T1", "pen", 5), ("T1", None, Decimal("-2.5"))]


def test_a_ga4_day_exported_again_with_revised_attribution_is_not_doubled(shop):
    shop.ingest("ga4", json_lines(ga4("scroll"), ga4("scroll"), ga4_purchase()), name="a.json")
    again = json_lines(ga4("scroll", source="zine"), ga4("scroll", source="zine"), ga4_purchase(), ga4("click", 5))
    shop.ingest("ga4", again, name="b.json")
    assert shop.collected("events", "type") == [("click",), ("outcome",), ("scroll",), ("scroll",)]
    assert lines(shop, f"sum({LINE_REVENUE})") == [(Decimal("22.5"),)]


def test_a_purchase_sent_again_counts_once_and_loses_the_lines_that_it_no_longer_has(shop):
    shop.ingest("ga4", json_lines(ga4_purchase()), name="a.json")
    again = json_lines(ga4_purchase(second=60, revenue=20, items=[("mug", 10, 2)]))
    assert "0 loaded, 0 already known, 1 superseded" in shop.ingest("ga4", again, name="b.json").out
    assert lines(shop, "line_id, status") == [("mug", None)]


def test_ga4_purchases_without_an_id_or_a_visitor_are_sales_all_the_same(shop):
    unnamed = [ga4_purchase("(not set)", second, 7, items=()) for second in (1, 2)]
    records = json_lines(*unnamed, ga4_purchase("T9", 3, 5, None, ()) | {"user_id": None}, ga4("page_view", 4, None))
    assert "3 loaded, 0 already known, 1 rejected" in shop.ingest("ga4", records, name="a.json", code=3).out
    assert lines(shop, "count(distinct order_id), sum(revenue)") == [(3, 19)]
    assert reasons(shop) == [(4, "visitor_id is empty")]


def test_a_ga4_refund_is_negative_lines_or_refunds_the_whole_order(shop):
    part = {"ecommerce": {"transaction_id": "T1", "refund_value": 10}, "items": [{"item_id": "mug", "price": 10}]}
    shop.ingest("ga4", json_lines(ga4_purchase(), ga4_purchase("T2", items=())), name="a.json")
    refunds = ga4("refund", 90_000, more=part), ga4("refund", 90_001, transaction_id="T2")
    shop.ingest("ga4", json_lines(*refunds), name="b.json")
    assert ("T1", 2, "mug", -1, -10) in lines(shop, f"order_id, day(ordered_at), product_id, quantity, {LINE_REVENUE}")
    assert shop.collected("orders", "order_id, day(ordered_at), status") == [("T1", 1, None), ("T2", 1, "refunded")]


def test_a_purchase_without_a_total_is_worth_its_items_and_a_refund_may_be_negative(shop):
    back = {"ecommerce": {"transaction_id": "T1", "refund_value": -4}, "items": [{"item_id": "pen", "price": -5}]}
    shop.ingest("ga4", json_lines(ga4_purchase(revenue=None), ga4("refund", 60, more=back)), name="a.json")
    assert shop.collected("events", "sum(monetary_value)") == [(25,)]
    assert lines(shop, LINE_REVENUE) == [(-5,), (1,), (5,), (20,)]


def test_a_record_is_rejected_with_all_its_rows_and_keeps_its_line(shop):
    text = (
        json_lines(ga4("page_view"), ga4_purchase(items=[("mug", "dear", 1)]), ga4("x", more={"items": "none"})) + "{\n"
    )
    assert "1 loaded, 0 already known, 3 rejected" in shop.ingest("ga4", text, name="a.jsonl", code=3).out
    assert reasons(shop) == [
        (2, 'unit_price: "dear" is not a number of up to 14 digits'),
        (3, "items is not a JSON list"),
        (4, "is not a valid JSON object"),
    ]
    assert (shop.collected("events", "type"), shop.collected("orders", "order_id")) == ([("page_view",)], [])


def test_a_source_can_leave_out_its_sales(shop):
    shop.configure('[sources.ga4]\nentities = ["events"]\ngoals = ["purchase"]')
    shop.ingest("ga4", json_lines(ga4_purchase()), name="a.json")
    assert (shop.collected("events", "type, monetary_value"), lines(shop)) == ([("goal", Decimal("22.5"))], [])


def test_a_refused_file_gives_no_entity_a_row_and_holds_back_no_other(shop):
    shop.file("occurred_at,visitor_id\n2024-01-01,v\n", "a.csv")
    shop.file(json_lines(ga4_purchase(items=[("mug", "1,5", 1), ("pen", 2.5, 1)])), "b.json")
    shop.file(json_lines(ga4("scroll")), "c.json")
    result = shop("ingest", "ga4", shop.inputs, code=1)
    assert "a.csv is not a file of ga4: it has no event_timestamp" in result.err
    assert 'b.json column "unit_price" has two decimal marks' in result.err
    assert (shop.collected("events", "type"), shop.collected("orders", "order_id")) == ([("scroll",)], [])


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ('[sources.web]\nformat = "ga3"', "is not a ready source"),
        ('[sources.web]\ncurrency = "EUR"', "set either entity"),
        ('[sources.ga4]\ngoals = ["page_view"]', "cannot be a goal"),
        ('[sources.ga4]\nentities = ["contacts"]', "ga4 has no contacts"),
        ('[sources.ga4.columns]\npage = "x"', "takes no columns"),
        ('[sources.events]\ngoals = ["x"]', "only for a source with a format"),
    ],
)
def test_an_option_that_would_do_nothing_is_an_error(shop, settings, complaint):
    shop.configure(settings)
    assert complaint in shop.ingest("ga4", "x", code=1).err


def test_snowplow_is_in_utc_and_its_transactions_are_sales(shop):
    shop.configure('timezone = "Europe/Berlin"\n[sources.snowplow]\ngoals = ["signup"]')
    item = {"ti_orderid": "O1", "ti_sku": "mug", "ti_price": "4.5", "ti_quantity": "2"}
    rows = [
        snowplow("page_view", 0, page_url="https://shop.example/", geo_country="NA", user_id="NULL"),
        snowplow("struct", 1, se_action="signup", user_id="u1"),
        snowplow("transaction", 2, tr_orderid="O1", tr_total="12", tr_currency="EUR", user_id="u1"),
        snowplow("transaction_item", 3, **item),
        snowplow("transaction_item", 4, **item),
    ]
    assert "5 loaded" in shop.ingest("snowplow", [{key.upper(): cell for key, cell in row.items()} for row in rows]).out
    assert shop.collected("events", "occurred_at, type, country, contact_id")[0] == (NOON, "page_view", "NA", None)
    assert shop.collected("events", "second(occurred_at), type, name, monetary_value")[1:3] == [
        (1, "goal", "signup", None),
        (2, "outcome", "transaction", 12),
    ]
    assert shop.collected("orders", "order_id, customer_id, price, currency") == [("O1", "u1", 12, "EUR")]
    assert lines(shop) == [("O1", "mug", 9)]


SALE = {"transaction_id": "O2", "revenue": 11, "currency": "USD"}
PRODUCT = {"id": "pen", "price": 4, "quantity": 2}


def enriched_line():
    iglu = "iglu:com.snowplowanalytics.snowplow.ecommerce/{}/jsonschema/1-0-0"
    entities = [
        {"schema": iglu.format("transaction"), "data": SALE},
        {"schema": iglu.format("product"), "data": PRODUCT},
    ]
    cells = {5: "unstruct", 6: "e", 15: "d", 30: '"5 inch', 52: json.dumps({"data": entities})}
    cells |= {124: "2024-03-01 12:00:00.000", 126: "snowplow_ecommerce_action"}
    return "\t".join(cells.get(position, "") for position in range(131)) + "\n"


def warehouse_row():
    column = "contexts_com_snowplowanalytics_snowplow_ecommerce_{}_1_0_0"
    entities = {column.format("transaction"): json.dumps([SALE]), column.format("product"): json.dumps([PRODUCT])}
    return [snowplow("unstruct", 0, event_name="snowplow_ecommerce_action", **entities)]


@pytest.mark.parametrize("content", [enriched_line, warehouse_row])
def test_a_snowplow_ecommerce_action_is_a_sale(shop, content):
    assert "1 loaded, 0 already known, 0 rejected" in shop.ingest("snowplow", content(), name="part-0").out
    assert shop.collected("events", "occurred_at, visitor_id, type, monetary_value") == [(NOON, "d", "outcome", 11)]
    assert lines(shop) == [("O2", "pen", 8), ("O2", None, 3)]


def test_segment_calls_become_events_contacts_and_sales(shop):
    order = {"order_id": 5, "total": 27.5, "revenue": 22, "currency": "usd"}
    order["products"] = [{"product_id": "mug", "price": 19}, {"sku": "pen", "price": 3, "quantity": 2}]
    calls = [
        segment("page", 0, properties={"url": "https://shop.example/?x=1"}, context={"campaign": {"name": "spring"}}),
        segment("identify", 1, userId="u1", traits={"firstName": "Ada", "email": "a@shop.example", "planName": "gold"}),
        segment("track", 2, userId="u1", event="Order Completed", properties=order),
        segment("identify", 3, userId="u1", traits={"customerGroup": "Retail", "mergedInto": "x"}),
        segment("alias", 4, userId="u1", previousId="u0"),
        segment("erase", 5),
    ]
    batch = json.dumps({"batch": calls, "context": {"locale": "de-DE"}}, indent=1)
    assert "5 loaded, 0 already known, 1 rejected" in shop.ingest("segment", batch, name="a.json", code=3).out
    assert shop.collected("events", "event_id, type, contact_id, page, utm_campaign, monetary_value, language") == [
        ("m0", "page_view", None, "https://shop.example/?x=1", "spring", None, "de-DE"),
        *((f"m{second}", "identify", "u1", None, None, None, "de-DE") for second in (1, 3, 4)),
        ("purchase-5", "outcome", "u1", None, None, 22, "de-DE"),
    ]
    assert shop.collected("contacts", "contact_id, merged_into, name, email, plan_name, customer_group") == [
        ("u0", "u1", None, None, None, None),
        ("u1", None, "Ada", "a@shop.example", "gold", "Retail"),
    ]
    assert shop.collected("orders", "order_id, price, currency") == [("5", Decimal("27.5"), "USD")]
    assert lines(shop) == [("5", "mug", 19), ("5", "pen", 6), ("5", None, -3)]


def test_a_segment_order_is_cancelled_even_if_the_cancellation_comes_first(shop):
    calls = [
        segment("track", 0, event="Order Completed", properties={"order_id": "o", "total": 9}),
        segment("track", 9, event="Order Cancelled", properties={"order_id": "o", "total": 9}),
    ]
    for position in (1, 0):
        shop.ingest("segment", json_lines(calls[position]), name=f"{position}.json")
    assert shop.collected("orders", "price, status") == [(9, "cancelled")]
    assert lines(shop, "ordered_at, revenue") == [(NOON, 9)]


def interaction(number, *events):
    return {
        "Id": f"0000000{number}-AAAA-0000-0000-000000000000",
        "StartDateTime": "2024-03-01T12:00:00.0000000Z",
        "ChannelId": "B418E4F2-0000-0000-0000-000000000000",
        "Contact": {"@odata.id": "/Contacts(C0FFEE00-0000-0000-0000-000000000000)"},
        "DeviceProfile": {"@odata.id": "/DeviceProfiles(d0000000-0000-0000-0000-000000000000)"},
        "WebVisit": {"SiteName": "website", "Browser": {"BrowserMajorName": "Chrome"}},
        "Events": [
            {"Id": f"{number}-{n}", "Timestamp": f"2024-03-01T12:00:0{n}.1234567Z", **event}
            for n, event in enumerate(events)
        ],
    }


def test_an_xconnect_page_is_counted_in_interactions_and_says_what_it_lacks(shop):
    model = "#Sitecore.XConnect.Collection.Model."
    visit = interaction(
        1,
        {"DefinitionId": "9326CB1E-CEC8-48F2-9A3E-91C7DBB2166C", "Url": "/", "Duration": "PT1M24.326S"},
        {"@odata.type": "#Sitecore.XConnect.Goal", "DefinitionId": "{AB}", "EngagementValue": 10},
        {
            "@odata.type": "#Sitecore.XConnect.Outcome",
            "DefinitionId": "cd",
            "MonetaryValue": 9.5,
            "CurrencyCode": "DKK",
        },
        {"@odata.type": model + "SearchEvent", "Keywords": "boats"},
        {"DefinitionId": "ef"},
    )
    spoilt = interaction(2, {"Url": "/"}, {"Duration": "long"})
    page = json.dumps({"@odata.count": 7, "value": [visit, spoilt, interaction(3)]})
    said = shop.ingest("xconnect", page, name="page.json", code=3).out
    assert "1 loaded, 0 already known, 2 rejected" in said
    assert "page.json holds 3 of the 7 records" in said
    assert shop.collected("events", "sequence, type, name, duration_seconds, engagement_value, monetary_value") == [
        (1, "page_view", None, Decimal("84.326"), None, None),
        (2, "goal", "ab", None, 10, None),
        (3, "outcome", "cd", None, None, Decimal("9.5")),
        (4, "search", "boats", None, None, None),
        (5, "event", "ef", None, None, None),
    ]
    assert shop.collected(
        "events", "distinct visitor_id[:8], contact_id[:8], session_id[:13], channel[:8], site, browser"
    ) == [("d0000000", "c0ffee00", "00000001-aaaa", "b418e4f2", "website", "Chrome")]
    assert reasons(shop) == [(2, 'duration_seconds: "long" is not a number of up to 14 digits'), (3, "has no events")]
    again = shop.ingest("xconnect", json.dumps({"@odata.count": 1, "value": [visit]}, indent=2), name="again.json").out
    assert again == "1 file: 0 loaded, 1 already known, 0 rejected.\n"
    assert "0 loaded, 0 already known, 0 rejected" in shop.ingest("xconnect", '{"value": []}', name="last.json").out
