"""Who, when and where, as each tracker's own documents describe them."""

import hashlib
import json

from helpers import json_lines
from trackers import at, ga4, ga4_purchase, reasons, segment, snowplow

ZEROS = "00000000-0000-0000-0000-000000000000"


def test_ga4_events_at_one_time_are_kept_however_they_are_sharded_and_exported_again(shop):
    events = [
        ga4("scroll", percent_scrolled=50),
        ga4("scroll", percent_scrolled=90),
        *(ga4("click", more={"batch_event_index": index}) for index in (1, 2)),
        *(ga4("view_item", more={"items": [{"item_id": item}]}) for item in ("mug", "pen")),
    ]
    shop.ingest("ga4", json_lines(*events[::2]), name="intraday-0.json")
    shop.ingest("ga4", json_lines(*events[1::2]), name="intraday-1.json")
    revised = [{"key": key, "value": {"string_value": "1"}} for key in ("session_engaged", "source", "term")]
    daily = [event | {"event_params": revised + event["event_params"][::-1]} for event in events]
    shop.ingest("ga4", json_lines(*daily), name="daily.json")
    assert shop.collected("events", "type") == sorted([("click",), ("scroll",), ("view_item",)] * 2)


def test_a_ga4_event_that_is_stored_under_an_id_without_details_is_known_again(shop):
    likeness = hashlib.md5(b"1.2 2024-03-01 12:00:00+00 scroll https://www.shop.example/a").hexdigest()[:24]
    shop.ingest("events", [{"event_id": f"{likeness}-1", "occurred_at": at(0), "visitor_id": "1.2", "type": "scroll"}])
    shop.ingest("ga4", json_lines(ga4("scroll", percent_scrolled=90), ga4("scroll", 1)), name="a.json")
    assert shop.collected("events", "second(occurred_at)") == [(0,), (1,)]


def test_ga4_keeps_custom_parameters_names_screens_and_believes_click_ids(shop):
    organic = {"cross_channel_campaign": {"source": "google", "medium": "organic", "campaign_name": "(organic)"}}
    last_click = {"session_traffic_source_last_click": organic}
    events = [
        ga4("page_view", 0, more=last_click, planName='"gold"', channel="shop", engagement_time_msec=5),
        ga4("page_view", 1, more=last_click | {"collected_traffic_source": {"gclid": "x"}}),
        ga4("screen_view", 2, firebase_screen_class="CartActivity"),
        ga4("screen_view", 3, firebase_screen_class="CartActivity", firebase_screen="Cart"),
    ]
    shop.ingest("ga4", json_lines(*events), name="a.json")
    assert shop.collected("events", "second(occurred_at), page[-12:], utm_medium, plan_name, ext_channel, channel") == [
        (0, "op.example/a", "organic", '"gold"', "shop", None),
        (1, "op.example/a", "cpc", None, None, None),
        (2, "CartActivity", None, None, None, None),
        (3, "Cart", None, None, None, None),
    ]


def test_ingest_says_how_purchases_become_conversions_until_there_are_goals(shop):
    assert "goals" not in shop.ingest("ga4", json_lines(ga4("page_view")), name="a.json").text
    assert 'goals = ["purchase"] under [sources.ga4]' in shop.ingest("ga4", json_lines(ga4_purchase()), name="b").text
    shop.configure('[sources.ga4]\ngoals = ["purchase"]')
    assert "goals" not in shop("ingest", "ga4", shop.inputs / "b", "--force").text
    assert shop.collected("events", "type, order_id") == [("goal", "T1"), ("page_view", None)]


def test_anonymised_snowplow_visitors_are_told_apart_by_what_is_left(shop):
    def anonymous(second, entity=None, data=None, **more):
        entities = [{"schema": f"iglu:com.snowplowanalytics.snowplow/{entity}/jsonschema/1-0-0", "data": data}]
        ids = {"domain_userid": None, "network_userid": ZEROS, "contexts": json.dumps({"data": entities})}
        return snowplow("page_view", second, **ids | more)

    rows = [
        *(anonymous(second, domain_sessionid="session") for second in (0, 1)),
        anonymous(2, "client_session", {"userId": ZEROS, "sessionId": "app-session"}),
        anonymous(3, "web_page", {"id": "view"}),
        anonymous(4),
        anonymous(5, network_userid=None),
    ]
    shop.ingest("snowplow", rows)
    visitors = [visitor for _, visitor in shop.collected("events", "occurred_at, visitor_id")]
    assert visitors[:4] == ["session", "session", "app-session", "view"]
    assert len(set(visitors)) == 5


def test_segment_times_are_the_servers_unless_a_call_says_better(shop):
    future, past = "2031-05-01T08:00:{:02}Z".format, "2001-01-01T00:00:{:02}Z".format
    times = [
        {"originalTimestamp": future(0), "sentAt": future(2)},
        {"originalTimestamp": past(0), "sentAt": past(5)},
        {"timestamp": future(0), "sentAt": future(7)},
        {"originalTimestamp": future(0)},
        {"timestamp": past(0), "sentAt": at(30)},
        {"timestamp": at(11), "originalTimestamp": future(0), "sentAt": future(19)},
    ]
    calls = [segment("page", n, **{"timestamp": None, "receivedAt": at(30)} | sent) for n, sent in enumerate(times)]
    calls[0]["properties"] = {"referrer": "$direct"}
    calls[1] |= {"anonymousId": ZEROS, "userId": "u1"}
    shop.ingest("segment", json_lines(*calls), name="a.json")
    assert shop.collected("events", "event_id, strftime(occurred_at, '%Y-%m-%dT%H:%M:%SZ'), visitor_id, referrer") == [
        ("m0", at(28), "a", None),
        ("m1", at(25), "u1", None),
        ("m2", at(23), "a", None),
        ("m3", at(30), "a", None),
        ("m4", past(0), "a", None),
        ("m5", at(11), "a", None),
    ]


def test_a_segment_deletion_erases_its_user_and_keeps_their_sales(shop):
    shop.configure('[sources.segment]\nid_prefix = "web-"')
    calls = [
        segment("identify", 0, userId="u4", traits={"email": "gone@example.org"}),
        segment("track", 1, userId="u4", event="Order Completed", properties={"order_id": "o", "revenue": 9}),
        segment("identify", 2, userId="u5", anonymousId="b"),
    ]
    shop.ingest("segment", json_lines(*calls), name="a.json")
    deletions = [{"type": "delete", "messageId": user, "userId": user, "context": []} for user in ("u4", "0")]
    assert "1 loaded" in shop.ingest("segment", json_lines(*deletions), name="b.json", code=3).out
    assert reasons(shop) == [(2, "deletes a user, but gives no userId")]
    assert shop.collected("contacts", "contact_id") == shop.collected("events", "contact_id") == [("web-u5",)]
    assert shop.collected("order_items", "customer_id, revenue") == [(None, 9)]
