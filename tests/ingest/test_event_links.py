"""The order, experiment and variant of an event, and a tracker's own parameters, in each ready source."""

import json

import duckdb

from helpers import json_lines
from trackers import at, ga4, ga4_purchase, segment, snowplow


def exposures(shop):
    return [row for row in shop.collected("events", "experience_id, variant") if row[0]]


def test_ga4_events_name_their_experiment_and_the_very_order_that_they_make(shop):
    shop.configure('[sources.ga4]\nid_prefix = "eu-"\n')
    records = [
        ga4("experience_impression", 1, exp_variant_string="ABC-F2948574-3495F49"),
        ga4("experience_impression", 2, exp_variant_string="OPT-587(Hero - v2)-486(Big - red)"),
        ga4("experiment_viewed", 3, experiment_id="hero", variation_id=1),
        ga4("add_to_cart", 4, variant_id="blue"),
        ga4("refund", 5, order_id="T1", transaction_id="T1"),
        ga4_purchase("T1", 6),
        ga4_purchase("(not set)", 7),
        ga4_purchase("[object Object]", 8),
    ]
    shop.ingest("ga4", json_lines(*records), name="events.jsonl")
    assert exposures(shop) == [("eu-587", "Big - red"), ("eu-F2948574", "3495F49"), ("eu-hero", "1")]
    assert shop.collected("events", "count(variant), max(variant_id), max(ext_order_id)") == [(3, "blue", "T1")]
    orders = shop.collected("orders", "order_id")
    assert (len(orders), orders[0]) == (3, ("eu-T1",))
    assert [row for row in shop.collected("events", "order_id") if row[0]] == orders


def test_segment_keeps_properties_but_no_query_string(shop):
    viewed = {"experiment_id": "hero", "experiment_name": "Hero", "variation_id": "7", "variation_name": "control"}
    records = [
        segment(
            "page", 0, properties={"url": "https://shop.example/?t=secret", "search": "?t=secret", "title": "Home"}
        ),
        segment("track", 1, event="Experiment Viewed", properties=viewed),
        segment("track", 2, event="Checkout Started", properties={"order_id": "cart-9", "planName": "pro"}),
        segment("track", 3, event="Order Completed", properties={"orderId": 1001, "total": 9, "coupon": "MAY"}),
    ]
    shop.ingest("segment", json_lines(*records), name="calls.jsonl")
    assert exposures(shop) == [("hero", "control")]
    kept = "max(order_id), count(order_id), max(ext_order_id), max(title), max(plan_name), max(coupon)"
    assert shop.collected("events", kept) == [("1001", 1, "cart-9", "Home", "pro", "MAY")]
    assert shop.collected("events", "count(columns('^search$|^title$'))") == [(1,)]


def test_snowplow_keeps_the_sites_own_events_and_entities_in_either_form(shop):
    def described(name, data):
        return {"schema": f"iglu:{name}/jsonschema/1-0-0", "data": data}

    entities = [
        described("com.optimizely.optimizelyx/summary", {"experimentId": 1, "variationName": "control"}),
        described("com.optimizely.optimizelyx/summary", {"experimentId": 2, "variationName": "big"}),
        described("com.acme/account", {"planName": "pro"}),
        described("com.snowplowanalytics.snowplow/web_page", {"id": "p1"}),
    ]
    viewed = described("io.growthbook/experiment_viewed", {"experimentId": "hero", "variationId": 0})
    records = [
        snowplow("page_view", 0, contexts=json.dumps({"data": entities})),
        snowplow("unstruct", 1, event_name="experiment_viewed", unstruct_event=json.dumps({"data": viewed})),
        snowplow("struct", 2, se_action="play", se_label="intro"),
        snowplow("page_view", 3, contexts_com_acme_account_1=[{"plan_name": "free"}]),
        snowplow(
            "unstruct", 4, unstruct_event_io_growthbook_experiment_viewed_1={"experiment_id": "x", "variation_id": 1}
        ),
    ]
    assert "5 loaded" in shop.ingest("snowplow", json_lines(*records), name="events.jsonl").out
    assert exposures(shop) == [("1", "control"), ("2", "big"), ("hero", "0"), ("x", "1")]
    kept = "count_if(type = 'page_view'), max(se_label), list_sort(list_distinct(list(account_plan_name)))"
    assert shop.collected("events", kept) == [(2, "intro", ["free", "pro"])]


def test_sitecores_tests_and_orders_are_read(shop):
    def event(kind, second, **more):
        return {"@odata.type": f"#Sitecore.{kind}", "Timestamp": at(second), **more}

    tested = "ContentTesting.Model.xConnect.MVTestTriggered"
    events = [
        event(tested, 0, ItemId="{AA}", Combination="AAEK"),
        event(tested, 1, ItemId="{BB}", Combination="AA==", IsSuspended=True),
        event("XConnect.Outcome", 2, CustomValues=[{"Key": "OrderId", "Value": "X1"}, {"Key": "Plan", "Value": "pro"}]),
    ]
    visit = {"Id": "1", "StartDateTime": at(0), "Contact": {"Id": "c"}, "Events": events}
    shop.ingest("xconnect", json_lines(visit), name="page.json")

    flow = {"flowExecution": {"flowRef": "flow-1", "flowVariantRef": "v-1"}}
    shop.ingest(
        "cdp_stream", json_lines({"type": "TRACKING", "browser_id": "b", "arbitraryData": flow}), name="s.jsonl"
    )

    folder = shop.inputs / "lake"
    (folder / "events").mkdir(parents=True)
    (folder / "_SUCCESS").touch()
    duckdb.sql(
        f"""from (values ('e1', 'TRACKING', 'flow-2', 'v-2', null), ('e2', 'CHECKOUT', null, null, map {{'referenceId': 'X2'}}))
        as events (meta_ref, type, flow_execution_flow_ref, flow_execution_flow_variant_ref, bxt)
        select *, 'g' as meta_guest_ref, '{at(0)}' as meta_created_at"""
    ).write_parquet(str(folder / "events/0.parquet"))
    shop("ingest", "cdp_export", folder)

    assert exposures(shop) == [("aa", "0-1-10"), ("flow-1", "v-1"), ("flow-2", "v-2")]
    assert shop.collected("events", "min(order_id), max(order_id), max(plan)") == [("X1", "X2", "pro")]


def test_suggest_maps_an_events_order_and_experiment_but_no_products_variant(shop):
    header, row = "timestamp,client_id,event,url,transaction_id,", "2026-03-02 10:00,v,page_view,/,T1,"
    block = shop("source", "suggest", shop.file(f"{header}experiment,variation\n{row}hero,b\n")).out
    for line in ('order_id = "transaction_id"', 'experience_id = "experiment"', 'variant = "variation"'):
        assert line in block
    assert "variant =" not in shop("source", "suggest", shop.file(f"{header}variant_id\n{row}blue\n")).out
