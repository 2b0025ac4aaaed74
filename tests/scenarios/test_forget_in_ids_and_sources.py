"""Erasure reaches ids that were made from the person's, and the people in shops' files and server logs."""

from helpers import contents_to_search, json_lines, view
from scenarios.test_forget_in_exports import reader_of

LINES = """order_id,line_id,ordered_at,customer_id,product_id,revenue
CUST-10421042-7,1,2024-01-02,cust-10421042,pot,10
CUST-10421042-7,2,2024-01-02,cust-10421042,lid,2
cust-104210429-1,1,2024-01-02,cust-104210429,pot,5
o3,for-jane@example.com,2024-01-02,,pot,1
"""
SHOPIFY = """Name,Email,Financial Status,Subtotal,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,Billing Name
#1001,Jane@Example.com,paid,30,30,2024-01-03 10:00:00 +0000,1,Pot,20,Jane Roe
#1001,Jane@Example.com,,,,2024-01-03 10:00:00 +0000,1,Lid,10,
#1002,jane@example.com,paid,5,5,2024-01-03 11:00:00 +0000,1,Pot,five,Jane Roe
"""
STRIPE = """id,Created date (UTC),Amount,Amount Refunded,Currency,Status,Description,Customer ID,Customer Email
ch_1,2024-01-03 10:00:00,7.00,0.00,usd,Paid,Invoice for jane@example.com,cus_Jane12345,jane@example.com
ch_2,2024-01-03 11:00:00,3.00,0.00,usd,Paid,Renewal,cus_Jane12345,
"""
LOG = '192.0.2.{} - - [03/Jan/2024:10:00:00 +0000] "GET {} HTTP/1.1" 200 5 "-" "Mozilla/5.0 Firefox/120.0"\n'
GA4 = {
    "event_name": "sign_up",
    "event_timestamp": 1704276000000000,
    "user_pseudo_id": "1.2",
    "event_params": [{"key": "login", "value": {"string_value": "jane%40example.com"}}],
}


def holding_her(folder):
    return [
        path.relative_to(folder)
        for path, content in contents_to_search(folder)
        if b"jane" in content.lower() or b"10421042" in content.replace(b"104210429", b"")
    ]


def test_no_id_and_no_source_keeps_her_and_no_total_moves(shop):
    shop.configure('currency = "USD"')
    shop.ingest("contacts", "contact_id,email\ncust-10421042,jane@example.com\n")
    shop.ingest("order_items", LINES)
    shop.ingest("orders", "order_id,ordered_at,customer_id,channel\nCUST-10421042-7,2024-01-02,cust-10421042,web\n")
    shop.ingest("events", [
        view("2024-01-02 10:00", "jane%40example.com"),
        view("2024-01-02 10:00", "mailer", event_id="sent-jane@example.com", session_id="cust-10421042.1"),
        view("2024-01-02 10:01", "mailer", event_id="e2", session_id="cust-10421042.1"),
    ])  # fmt: skip
    shop.ingest("shopify", SHOPIFY, code=3)
    shop.ingest("stripe", STRIPE)
    shop.ingest("access_log", LOG.format(1, "/u/JANE%2540example.com") + LOG.format(2, "/"), name="access.log")
    shop.ingest("ga4", json_lines(GA4), name="ga4.jsonl")
    shop("export", "--date", "2024-01-09")
    assert holding_her(shop.root / "exports")

    shop("forget", "--email", "jane@example.com")
    assert holding_her(shop.root) == []
    exported = reader_of(shop.root / "exports/2024-01-09")
    totals = "select order_id, sum(revenue) from fct_order_items group by all order by 2"
    assert [revenue for _, revenue in shop.rows(totals)] == [1, 3, 5, 7, 12, 30]
    assert exported("select meta_ref, revenue from orders order by 2") == shop.rows(totals)
    assert exported("select count(*) from events") == [(3,)]
    assert shop.rows("select events from fct_sessions order by 1") == [(1,), (2,)]

    shop.ingest("order_items", LINES.replace("lid,2", "lid,4"))
    shop.ingest("stripe", STRIPE.replace("3.00,0.00", "3.00,1.00"))
    shop.ingest("shopify", SHOPIFY.replace("five", "5"))
    shop.ingest("events", [view("2024-01-04 10:00", "JANE%40example.com")])
    assert shop.collected("order_items", "sum(revenue)") == [(58 + 2 - 1 + 5,)]
    assert holding_her(shop.root) == []
