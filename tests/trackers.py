"""Records as GA4, Snowplow and Segment write them."""

import json
from datetime import UTC, datetime, timedelta

NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)
DAY = 86_400
LINE_REVENUE = "coalesce(revenue, unit_price * coalesce(quantity, 1))"


def at(second):
    return (NOON + timedelta(seconds=second)).strftime("%Y-%m-%dT%H:%M:%SZ")


def ga4(name, second=0, visitor="1.2", more=None, **params):
    """As BigQuery writes JSON: whole numbers are text."""
    values = {"ga_session_id": 77, "page_location": "https://www.shop.example/a", **params}
    kinds = {int: "int_value", str: "string_value", float: "double_value"}
    return {
        "event_timestamp": str((int(NOON.timestamp()) + second) * 10**6),
        "event_name": name,
        "user_pseudo_id": visitor,
        "event_params": [
            {"key": key, "value": {kinds[type(value)]: str(value) if type(value) is int else value}}
            for key, value in values.items()
        ],
        **(more or {}),
    }


def ga4_purchase(order="T1", second=9, revenue=22.5, visitor="1.2", items=(("mug", 10, 2), ("pen", 5, 1)), **params):
    sold = [{"item_id": item, "price": price, "quantity": str(quantity)} for item, price, quantity in items]
    more = {"ecommerce": {"transaction_id": order, "purchase_revenue": revenue}, "items": sold, "user_id": "u1"}
    return ga4("purchase", second, visitor, more, currency="EUR", **params)


def snowplow(event, second, **more):
    return {"event": event, "event_id": f"e{second}", "derived_tstamp": at(second)[:-1], "domain_userid": "d", **more}


def snowplow_action(action, second, *entities):
    """As the enriched stream has it. Each entity is its schema's name and its data."""
    iglu = "iglu:com.snowplowanalytics.snowplow.ecommerce/{}/jsonschema/1-0-0".format
    return snowplow(
        "unstruct",
        second,
        event_name="snowplow_ecommerce_action",
        unstruct_event=json.dumps({"data": {"schema": iglu("snowplow_ecommerce_action"), "data": {"type": action}}}),
        contexts=json.dumps({"data": [{"schema": iglu(name), "data": data} for name, data in entities]}),
    )


def segment(call, second, **more):
    return {"type": call, "messageId": f"m{second}", "anonymousId": "a", "timestamp": at(second), **more}


def lines(shop, columns=f"order_id, product_id, {LINE_REVENUE}"):
    return shop.collected("order_items", columns)


def reasons(shop):
    return [(reject["line"], reject["reason"]) for reject in json.loads(shop("rejects", "--format", "json").out)]
