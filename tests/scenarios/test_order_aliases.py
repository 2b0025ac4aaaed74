"""A tracker that knows a Shopify order by its internal number is tied to it, in the reports and in an erasure."""

from helpers import view

SHOPIFY = """Name,Id,Email,Financial Status,Subtotal,Created at,Lineitem quantity,Lineitem name,Lineitem price
#1001,5500000000001,jane@example.com,paid,20,2024-01-03 10:00:00 +0000,1,Pot,20
#1002,5500000000002,bob@example.com,paid,5,2024-01-03 11:00:00 +0000,1,Lid,5
"""


def test_an_order_is_credited_to_the_visit_that_has_its_alias_and_erased_with_it(shop):
    shop.ingest("shopify", SHOPIFY)
    shop.ingest("events", [
        view("2024-01-03 10:00", "janes", channel="paid", order_id="5500000000001"),
        view("2024-01-03 11:00", "bobs", channel="email", order_id="5500000000002"),
    ])  # fmt: skip
    shop("run")
    credited = "select channel, revenue from attribution_daily where model = 'linear' order by revenue"
    assert shop.rows(credited) == [("email", 5), ("paid", 20)]

    shop("forget", "--email", "jane@example.com")
    assert shop.rows(credited) == [("email", 5), ("(no visit)", 20)]
    shop.ingest("events", [view("2024-01-04 10:00", "her laptop", order_id="5500000000001")])
    assert shop.collected("events", "visitor_id") == [("bobs",)]
