"""Refunds as trackers report them, from the files to the reports."""

import pytest

from helpers import json_lines
from trackers import DAY, ga4, ga4_purchase, segment, snowplow_action

MUG, PEN = {"product_id": "mug", "price": 40, "quantity": 2}, {"product_id": "pen", "price": 20}
SALE = {"total": 118, "revenue": 100, "tax": 8, "shipping": 10, "products": [MUG, PEN]}
# Each order's refunds, and the revenue that they leave of the sale's 100.
SEGMENT_REFUNDS = {
    "bare": ([{}], None),
    "whole total": ([{"total": 118}], 0),
    "whole twice": ([{"total": 118, "products": [MUG, PEN]}] * 2, 0),
    "goods only": ([{"total": 100}], 0),
    "half of the total": ([{"total": 59}], 50),
    "two halves": ([{"total": 59}] * 2, 0),
    "half with every product listed": ([{"total": 59, "products": [MUG, PEN]}], 50),
    "a product with its tax": ([{"total": 21.6, "products": [PEN]}], 80),
    "a product without a price": ([{"products": [{"product_id": "mug"}]}], 60),
    "stated tax": ([{"total": 10.8, "tax": 0.8}], 90),
    "negative revenue": ([{"revenue": -30}], 70),
}


def records():
    """For each source, its sales and its refunds."""

    def track(event, second, order, properties):
        sent = {"order_id": order, "currency": "EUR", **properties}
        return segment("track", second, event=event, properties=sent, messageId=f"{order} {second}")

    refunds = [
        track("Order Refunded", 40 * DAY + n, order, refund)
        for order, (sent, _) in SEGMENT_REFUNDS.items()
        for n, refund in enumerate(sent)
    ]
    retried = track("Order Refunded", 40 * DAY, "stated tax", {"total": 10.8, "tax": 0.8})
    refunds.append(retried | {"timestamp": "2024-04-10T12:00:03Z"})
    purchase = ga4_purchase("ga4", 0, 90, items=[("mug", 40, 2), ("pen", 20, 1)])
    purchase["items"][0]["item_category"] = "Kitchen"
    pen = {"items": [{"item_id": "pen", "quantity": 1}]}
    money = {"transaction_id": "snowplow", "currency": "EUR"}
    return {
        "segment": ([track("Order Completed", 0, order, SALE) for order in SEGMENT_REFUNDS], refunds),
        "ga4": (
            [purchase],
            [
                ga4("refund", 40 * DAY, more=pen, transaction_id="ga4"),
                ga4("refund", 40 * DAY, more=pen, transaction_id="no sale", currency="EUR"),
                purchase | {"event_timestamp": ga4("", 70 * DAY)["event_timestamp"]},
            ],
        ),
        "snowplow": (
            [snowplow_action("transaction", 0, ("transaction", {**money, "revenue": 230, "tax": 20, "shipping": 10}))],
            [snowplow_action("refund", 40 * DAY, ("refund", {**money, "refund_amount": 115}))],
        ),
    }


@pytest.mark.parametrize("turns", [(0, 1), (1, 0)], ids=["sales first", "refunds first"])
def test_refunds_give_back_what_their_sales_earned(shop, turns):
    shop.configure('[sources.ga4]\ngoals = ["purchase"]')
    for turn in turns:
        for source, files in records().items():
            shop.ingest(source, json_lines(*files[turn]), name=f"{source}-{turn}.json")
        shop("run" if turn == turns[-1] else "insights")
    left = {order: revenue for order, (_, revenue) in SEGMENT_REFUNDS.items()}
    # The pen was paid for with its share of the order's discount.
    left |= {"ga4": 90 - 18, "no sale": None, "snowplow": 100}
    assert dict(shop.rows("select order_id, sum(revenue) filter (is_counted) from fct_order_items group by 1")) == left
    by_product = "select product_id, sum(quantity), sum(revenue) from fct_order_items where order_id like 'whole%'"
    assert shop.rows(f"{by_product} group by 1 order by 1") == [("mug", 0, 0), ("pen", 0, 0)]
    assert shop.rows(
        "select distinct month(order_date), quantity > 0 from fct_order_items where quantity <> 0 order by 1"
    ) == [
        (3, True),
        (4, False),
    ]
    assert shop.value("select category from product_insights where product_id = 'mug'") == "Kitchen"
