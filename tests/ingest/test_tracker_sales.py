"""A tracker's revenue is net, without tax and shipping, and the same in whatever order its files come."""

import itertools
from datetime import timedelta
from decimal import Decimal

from helpers import json_lines
from trackers import DAY, LINE_REVENUE, NOON, ga4, ga4_purchase, lines, segment, snowplow, snowplow_action

MUGS = [{"product_id": "mug", "price": 50, "quantity": 2}]


def revenue_by_order(shop):
    standing = f"sum({LINE_REVENUE}) filter (status is null) over (partition by order_id)"
    return dict(lines(shop, f"distinct order_id, {standing}"))


def test_a_segment_orders_revenue_is_after_discounts_and_before_tax_and_shipping(shop):
    extras = {"tax": 8, "shipping": 10}
    orders = {
        "as specified": ({"revenue": 90, "subtotal": 90, "total": 108, "discount": 10, **extras}, 90),
        "revenue before discount": ({"revenue": 100, "subtotal": 90, "total": 108, "discount": 10, **extras}, 90),
        "revenue with extras": ({"revenue": 118, **extras}, 100),
        "subtotal": ({"subtotal": 90, "total": 108}, 90),
        "total and extras": ({"total": 108, **extras}, 90),
        "total without extras": ({"total": 100, **extras}, 100),
        "total and no products": ({"total": 118, "products": [], **extras}, 100),
        "total alone": ({"total": 118}, 100),
        "total and discount": ({"total": 98, "discount": 10}, 90),
        "discount alone": ({"discount": 10}, 90),
    }
    calls = [
        segment("track", n, event="Order Completed", properties={"order_id": order, "products": MUGS, **sent})
        for n, (order, (sent, _)) in enumerate(orders.items())
    ]
    shop.ingest("segment", json_lines(*calls), name="a.json")
    expected = {order: revenue for order, (_, revenue) in orders.items()}
    assert revenue_by_order(shop) == dict(shop.collected("events", "order_id, monetary_value")) == expected


def test_ga4_leaves_out_tax_that_a_value_is_shown_to_hold_and_counts_a_stores_purchases(shop):
    def store(second, dollars=None, name="in_app_purchase", currency="USD", **params):
        return ga4(name, second, more={"event_value_in_usd": dollars}, currency=currency, **params)

    events = [
        ga4_purchase("with extras", 0, 30, tax=2, shipping=3),
        ga4_purchase("without", 1, 25, tax=2, shipping=3),
        store(2, 1.99, product_id="gems", value=1_990_000, price=1_990_000),
        store(2, product_id="coins", price=990_000, quantity=2, firebase_event_origin="auto"),
        store(3, 9.0, product_id="pass", value=220_000, currency="VND"),
        store(4, 4.99, "app_store_subscription_renew", product_id="plan", value=4.99),
        store(5, 3.5, product_id="gift", currency="EUR"),
    ]
    shop.ingest("ga4", json_lines(*events), name="a.json")
    sold = [
        ("coins", Decimal("1.98"), "USD"),
        ("gems", Decimal("1.99"), "USD"),
        ("gift", Decimal("3.5"), "USD"),
        *[("mug", 20, "EUR")] * 2,
        ("pass", 220_000, "VND"),
        *[("pen", 5, "EUR")] * 2,
        ("plan", Decimal("4.99"), "USD"),
    ]
    assert lines(shop, f"product_id, {LINE_REVENUE}, currency") == sold
    assert shop.collected("events", "count(*), sum(monetary_value)") == [(7, sum(line[1] for line in sold))]


def test_only_snowplows_transactions_are_sales(shop):
    def sale(order):
        return "transaction", {"transaction_id": order, "revenue": 230, "tax": 20, "shipping": 10, "currency": "USD"}

    shirt = "product", {"id": "shirt", "price": 200, "category": "Apparel"}
    rows = [
        snowplow_action("trns_error", 0, sale("declined")),
        snowplow_action("checkout_step", 1, sale("unpaid"), shirt),
        snowplow_action("transaction", 2, sale("paid"), shirt),
        snowplow_action("add_to_cart", 3, shirt),
        snowplow_action(None, 4, sale("failed"), ("transaction_error", {"resolution": "retry"})),
        snowplow_action(None, 5, sale("viewed")) | {"event": "page_view", "event_name": None},
        snowplow("transaction", 6, tr_orderid="credit", tr_total=-54, tr_tax=-4),
    ]
    shop.ingest("snowplow", rows)
    assert lines(shop) == [("paid", "shirt", 200)]
    assert [row[1:] for row in shop.collected("events", "occurred_at, type, monetary_value")] == [
        ("trns_error", None),
        ("checkout_step", None),
        ("outcome", 200),
        ("add_to_cart", None),
        ("trns_error", None),
        ("page_view", None),
        ("outcome", -50),
    ]
    assert shop.collected("products", "product_id, category") == [("shirt", "Apparel")]


def deliver_in_every_order(shop, source, reports):
    """`reports` gives an order's records. Each arrangement of them is an order of its own, as is one file with all."""
    arrangements = list(itertools.permutations(range(len(reports("")))))
    for turn in range(len(reports(""))):
        records = [reports(str(arrangement))[arrangement[turn]] for arrangement in arrangements]
        shop.ingest(source, json_lines(*records, *(reports("together") if turn == 0 else ())), name=f"{turn}.json")
    return len(arrangements) + 1


def test_a_reloaded_purchase_keeps_its_first_time_and_its_last_content_in_any_order(shop):
    def reports(order):
        return [
            ga4_purchase(order, 0, 22.5),
            ga4_purchase(order, 40 * DAY, 23, items=[("mug", 10, 2)]) | {"user_id": None},
            ga4_purchase(order, 70 * DAY, 0, items=()),
            ga4("refund", 50 * DAY, transaction_id=order),
        ]

    count = deliver_in_every_order(shop, "ga4", reports)
    for read_again in (None, "2.json", "0.json"):
        if read_again:
            shop("ingest", "ga4", shop.inputs / read_again, "--force")
        assert (
            shop.collected("orders", "ordered_at, customer_id, price, status") == [(NOON, "u1", 23, "refunded")] * count
        )
        standing = [row[1:] for row in lines(shop, f"status, ordered_at, {LINE_REVENUE}") if row[0] is None]
        assert standing == [(NOON, 3)] * count + [(NOON, 20)] * count


def test_taking_back_one_report_of_a_purchase_leaves_what_the_others_say(shop):
    contents = [(0, [("mug", 10, 2), ("pen", 5, 1)]), (3, [("mug", 9, 1), ("cup", 4, 1)]), (40, [("mug", 7, 1)])]

    def report(order, number):
        day, items = contents[number]
        return ga4_purchase(order, day * DAY, sum(price * units for _, price, units in items), items=items)

    # Each order's reports come in another arrangement, so each file holds first, middle and last ones.
    arrangements = {str(each): each for each in itertools.permutations(range(3))}
    for turn in range(3):
        records = [report(order, each[turn]) for order, each in arrangements.items()]
        shop.ingest("ga4", json_lines(*records), name=f"{turn}.json")
    for undone, left in ((None, (0, 1, 2)), (1, (0, 2)), (0, (2,))):
        if undone is not None:
            shop("ingest", "ga4", shop.inputs / f"{undone}.json", "--undo")
        reports = {order: [each[turn] for turn in left] for order, each in arrangements.items()}
        dated = [(order, NOON + timedelta(days=contents[min(each)][0])) for order, each in reports.items()]
        assert shop.collected("orders", "order_id, ordered_at") == dated
        assert shop.collected("events", "order_id, occurred_at") == dated
        assert lines(shop, f"order_id, ordered_at, product_id, {LINE_REVENUE}, status") == sorted(
            (order, time, product, price * units, None)
            for order, time in dated
            for product, price, units in contents[max(reports[order])][1]
        )


def test_an_order_that_two_trackers_report_under_other_product_ids_counts_once(shop):
    shop.ingest("ga4", json_lines(ga4_purchase("o", 9, 100, items=[("sku-1", 50, 2)])), name="a.json")
    call = segment("track", 0, event="Order Completed", properties={"order_id": "o", "products": MUGS})
    shop.ingest("segment", json_lines(call), name="b.json")
    assert lines(shop, f"ordered_at, product_id, {LINE_REVENUE}") == [(NOON, "sku-1", 100)]


def test_an_older_snowplow_transaction_is_net_of_its_discount_in_any_order(shop):
    def reports(order):
        item = {"ti_orderid": order, "ti_price": 50}
        records = [
            snowplow("transaction", 0, tr_orderid=order, tr_total=108, tr_tax=8, tr_shipping=10),
            snowplow("transaction_item", 1, ti_sku="mug", **item),
            snowplow("transaction_item", 2, ti_sku="pen", **item),
        ]
        return [record | {"event_id": order + record["event_id"]} for record in records]

    count = deliver_in_every_order(shop, "snowplow", reports)
    assert list(revenue_by_order(shop).values()) == [90] * count
    assert lines(shop, "distinct ordered_at") == [(NOON + timedelta(seconds=1),)]


def test_a_catalogues_category_outranks_a_trackers_whichever_comes_first(shop):
    def sale(second, category):
        items = [{"item_id": item, "price": 1, "item_category": category, "item_category2": "Sub"} for item in "abcd"]
        return json_lines(ga4_purchase(str(second), second) | {"items": items})

    shop.ingest("products", "product_id,category,unit_cost\na,Mine,1\n")
    shop.ingest("ga4", sale(9, "Later"), name="1.json")
    shop.ingest("products", "product_id,category,updated_at\nb,Mine,\nc,Mine,2020-01-01\n")
    shop.ingest("ga4", sale(0, "Earlier"), name="2.json")
    assert shop.collected("products", "category, product_id") == [("Later", "d"), *(("Mine", item) for item in "abc")]
    assert shop.collected("products", "product_id, category_2")[-1] == ("d", "Sub")
