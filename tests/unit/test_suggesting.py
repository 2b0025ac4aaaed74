"""`source suggest` gives a mapping with the right revenue, or says what is open."""

import json
import re
import tomllib

import pytest

from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.suggesting import opening


def dated(table):
    """Rows are parted by ` / `, and each gets a date."""
    header, *rows = table.split(" / ")
    delimiter = ";" if ";" in header else ","
    return "\n".join([f"Date{delimiter}{header}", *(f"2026-11-13{delimiter}{row}" for row in rows), ""])


def suggested(shop, content, *options, code=0, name=None):
    result = shop("source", "suggest", shop.file(content, name), "--name", "shop", *options, code=code)
    shop.configure(result.out)
    return tomllib.loads(result.out).get("sources", {}).get("shop"), result.err


def revenue_of(shop, content):
    said = shop.ingest("shop", content, "--dry-run").out
    return float(re.search(r"(?:revenue|price) (-?[\d,.]+\d)", said)[1].replace(",", ""))


CLEAR = {
    "an order's total on each line": ("Order No,Item,Qty,Price,Total / A,Mug,2,10,55 / A,Pot,1,30,55 / B,Pot,2,30,65 / B,Mug,0,10,65", 110),
    "an order's total on its first line": ("Order No,Item,Qty,Price,revenue / A,Mug,2,10,55 / A,Pot,1,30, / B,Pot,2,30,65", 110),
    "a total with tax and shipping": ("Item,Qty,Price,Tax,Shipping,Total / Mug,2,10,4,5,29 / Pot,1,30,6,0,36", 50),
    "a total with a rate of tax": ("Item,Qty,Price,VAT %,Total / Mug,2,10,20,24 / Pot,1,30,10,33", 50),
    "a total with a gap in the quantities": ("Item,Qty,Price,Tax,Total / Mug,2,10,1,21 / Pot,,30,3,63 / Cup,1,8,0.40,8.40", 88),
    "a percentage off, and tax on top": ("Item,Qty,Price,Discount,Tax,Total / Mug,2,10,10%,1.80,19.80 / Pot,1,30,0%,3,33", 48),
    "a discount for each unit": ("Item,Qty,Price,Discount,Total / Mug,3,10,2,24 / Pot,2,30,5,50", 74),
    "a discount that the order's total confirms": ("Order,Item,Qty,Price,Discount,Order Total / A,Mug,2,10,4,46 / A,Pot,1,30,0,46 / B,Pot,2,30,6,54", 100),
    "prices that include VAT": ("Item,Qty,Price,VAT,Total / Mug,2,12,4,24 / Pot,1,36,6,36", 50),
    "gross, negative discounts and net": ("Item,Qty,Gross Sales,Discounts,Net Sales,Tax / Mug,2,$20.00,-$2.00,$18.00,$1.11 / Mug,-1,-$10.00,$0.00,-$10.00,-$0.62", 8),
    "a price that is the line's": ("Item,Qty,Price / Mug,1,10 / Mug,2,20 / Mug,4,40 / Pot,1,30 / Pot,2,60", 160),
    "a provider's fee": ("Transaction ID,Gross,Fee,Net / a,100,-3.20,96.80 / b,50,-1.75,48.25", 150),
    "refunds beside their sales": ('Customer,Amount,Refund / a,"1,000.00","1,000.00" / b,80,30 / c,5,', 55),
    "decimal commas": ("Artikel;Menge;Preis;Rabatt;MwSt;Summe / Tasse;2;10,50;1;3,80;23,80 / Topf;1;1.000,00;0;190;1.190,00", 1020),
    "whole orders": ("ID,Customer Email,Subtotal,Shipping and Handling,Grand Total (Base) / 1,a@example.org,40,5,45 / 2,b@example.org,20,5,25", 60),
    "one discount under two headings": ("Customer,cart_discount,discount_total,order_subtotal,tax_total,order_total / a,5,5,40,7,42 / b,0,0,30,6,36", 65),
    "sums of nothing but zeros": ("Customer,Amount,Tip,Adjusted Total,Adjusted Net Amount,Net Adjustment / a,5,0,0,0,0 / b,7,0,0,0,0", 12),
    "8.25% on top, which is all but 9% inside": ("Item,Subtotal,Tax / Mug,20,1.65 / Pot,40,3.30", 60),
    "tax at the rates that the file states": ("Item,Line Total,Tax Rate,Tax / Mug,200,0.02,4 / Pot,400,0.03,12", 600),
    "8.25% inside": ("Item,Line Total,Tax / Mug,21.65,1.65 / Pot,86.60,6.60", 100),
    "an empty column with a better name": ("Item,Net Sales,Amount / Mug,,7 / Pot,,3", 10),
    "one price for everything": ("Order,Item,Amount / A,Mug,5 / A,Pot,5 / B,Cup,5", 15),
    "discounts that are all 0": ("Item,Qty,Price,Discount / Mug,2,10,0 / Pot,1,30,0", 50),
    "sales that a discount has left its mark on": ("SKU,Quantity,Sales,Discount / a,1,10,0 / a,2,16,0.2 / a,1,5,0.5 / b,1,30,0 / b,3,81,0.1", 142),
}  # fmt: skip


@pytest.mark.parametrize(("table", "revenue"), CLEAR.values(), ids=CLEAR)
def test_revenue_is_net_of_discounts_and_refunds_and_without_tax_and_shipping(shop, table, revenue):
    suggested(shop, dated(table))
    assert revenue_of(shop, dated(table)) == revenue


OPEN = {
    "Item,Qty,Price,Discount / Mug,2,10,0.1 / Pot,1,30,0": "no total confirms",
    "Item,Qty,Price,Total,Coupon / Mug,2,10,20,3 / Pot,1,30,30,0": '"Coupon"',
    "Item,Amount,Discount / Mug,20,3 / Pot,30,0": 'before or after "Discount"',
    "Order,Item,Qty,Price,Discount Amount / A,Mug,2,10,6 / A,Pot,1,30,6": '"Discount Amount" repeats',
    "Order,Item,Qty,Price,Refunded / A,Mug,2,10,6 / A,Pot,1,30,6": '"Refunded" repeats',
    "Order,Item,Qty,Price,Total / A,Mug,2,10,44 / A,Pot,1,30,44": '"Total" is less',
    "Order,Item,Total / A,Mug,55 / A,Pot,55 / B,Pot,30": '"Total" repeats',
    "Item,Qty,Price,Total / Mug,2,10,24 / Pot,1,30,36": "may hold tax or shipping",
    "Customer,Total,Shipping / a,25,5 / b,35,5": 'may include "Shipping"',
    "Customer,Amount,Refund / a,100,10 / b,80,0": '"Refund" is taken off',
    "Item,Amount,Returned / Mug,10,Yes / Pot,30,No": '"Returned" marks 1',
    "Item,Amount,Type / Mug,10,Sale / Mug,10,Refund": '"Type" marks 1',
    "Item,Qty,Amount / Mug,2,20 / Mug,-1,10": '"Qty" is negative in 1',
    "Order,Item,Qty,Sold For / A,,2,40 / A,Mug,1,10 / A,Pot,1,30": "sums up their lines",
    "Item,Amount / Mug,1 / Mug,2 / Mug,3 / Mug,4 / Mug,free": "1 of the 5 rows tried would be rejected",
    "Item,Crates,Unit Price / Mug,3,2.50 / Pot,2,4": 'If "Crates" is',
    "Item,Qty,Price,Discount / Mug,3,10,10% off / Pot,1,30,": '"Discount" is no number',
    "Item,Qty,Price,Discounted Price / Mug,3,10,8 / Pot,2,30,25": "one unit or for the whole line",
    "Customer,Amount,Total / a,3,25 / b,2,40": '"Amount" and "Total" differ',
    "Customer,Subtotal,Shipping,Grand Total / a,29,5,34 / b,32,5,33": "Check for a discount",
    "Order,Item,Qty,Price,Discount,Tax,Total / A,Mug,2,10,5,4,24 / A,Pot,1,30,5,6,36": '"Discount" repeats',
    "Order ID,Customer ID,Dosh / A,c,5 / B,d,7": '"Dosh"',
    "event_type,product_id,price,user_id,user_session / view,1,5,u,s / purchase,1,5,u,s": '"price" of "purchase"',
}


@pytest.mark.parametrize(("table", "cause"), OPEN.items())
def test_what_the_rows_leave_open_is_named(shop, table, cause):
    assert cause in suggested(shop, dated(table), code=3)[1]


@pytest.mark.parametrize(
    ("heading", "nothing"), [("Discount", "0"), ("discount_amount", ""), ("Discount %", "0%"), ("Refund", "0.00")]
)
def test_a_discount_or_refund_that_only_a_later_file_has_is_not_passed_over(shop, heading, nothing):
    table = dated(f"Item,Qty,Price,{heading} / Mug,2,10,{{}} / Pot,1,30,{nothing}")
    suggested(shop, table.format(nothing))
    assert revenue_of(shop, table.format(nothing)) == 50
    assert f'"{heading}" is no longer 0' in shop.ingest("shop", table.format("0.5"), code=1).text


def test_discounts_that_are_negative_or_for_each_unit_are_mapped_as_the_lines(shop):
    table = dated("Item,Qty,Price,retail_disc,Coupon,Total / Mug,3,10,-4,1,23 / Pot,2,30,-7,2,49 / Cup,5,8,0,3,25")
    suggested(shop, table)
    shop.ingest("shop", table)
    assert shop.collected("order_items", "retail_discount::double, coupon_discount::double") == [
        (0, 15),
        (4, 3),
        (7, 4),
    ]


def test_a_discount_that_is_0_beside_net_sales_is_mapped(shop):
    source, _ = suggested(shop, dated("Item,Net Sales,coupon_disc / Mug,20,0"))
    assert source["columns"]["coupon_discount"] == "coupon_disc"


def test_a_date_of_something_else_is_only_a_guess(shop):
    table = "order_id,order_item_id,product_id,shipping_limit_date,price\no,1,p,2017-09-19 09:45:35,58.90\n"
    assert "ordered_at is a guess" in suggested(shop, table, code=3)[1]


def test_a_file_without_headings_gets_comments_only(shop):
    source, said = suggested(shop, " 00004 0001 19970101  2   29.33\n 00004 0001 19970118  2   29.73\n", code=3)
    assert source is None
    assert "row of headings" in said


def test_a_loyalty_cards_baskets_keep_their_discounts(shop):
    table = "household_id,basket_id,product_id,quantity,sales_value,retail_disc,transaction_timestamp\n9,31,7,2,2.78,1.8,2017-01-01 12:30:27\n"
    suggested(shop, table)
    shop.ingest("shop", table)
    columns = "customer_id, order_id, revenue::double, retail_discount"
    assert shop.collected("order_items", columns) == [("9", "31", 2.78, "1.8")]


def test_guests_are_told_apart_by_their_address_and_keep_their_status(shop):
    table = dated("order_id,status,customer_id,billing_email,sku,line_total / w1,wc-failed,0,hal@example.org,W,10")
    suggested(shop, table)
    shop.ingest("shop", table)
    assert shop.collected("order_items", "customer_id, email, status") == [(None, "hal@example.org", "wc-failed")]


def test_an_id_that_different_rows_share_replaces_none_of_them(shop):
    table = dated("order_id,line_id,Item,Qty,Price,Unit Cost / A,1,Mug,2,10,4 / A,1,Pot,1,30,9")
    suggested(shop, table)
    shop.ingest("shop", table)
    assert shop.collected("order_items", "product_name, line_id, cost") == [("Mug", None, 8), ("Pot", None, 9)]
    assert 'share the same "SKU"' in suggested(shop, "SKU,Cost\nmug,2\nmug,3\n", "--entity", "products", code=3)[1]


def test_a_plain_log_of_events_is_no_trackers_and_gets_footfalls_types(shop):
    table = "timestamp,user_id,type\n1433221332117,7,view\n1433221342117,7,addtocart\n1433221352117,7,share\n"
    suggested(shop, table)
    shop.ingest("shop", table)
    assert shop.collected("events", "type") == [("add_to_cart",), ("page_view",), ("share",)]
    clicks = json.dumps({"type": "view", "userId": "7", "timestamp": "2026-11-13T10:00:00Z"})
    assert suggested(shop, clicks, name="a.jsonl")[0]["entity"] == "events"


READY = {
    "ga4": '{"event_timestamp": 1, "event_name": "page_view", "event_params": [], "user_pseudo_id": "a"}',
    "snowplow": "event_id,collector_tstamp,event,domain_userid\ne,2026-11-13 10:00:00,page_view,a\n",
    "segment": '{"type": "page", "anonymousId": "a", "timestamp": "2026-11-13T10:00:00Z"}',
    "xconnect": '{"value": [{"Id": "i", "StartDateTime": "2026-11-13T10:00:00Z", "Contact": {"Id": "c"}}]}',
    "cdp_batch": '{"ref": "r", "schema": "guest", "mode": "upsert", "value": {"firstName": "Ada"}}',
    "cdp_stream": '{"type": "VIEW", "browser_id": "b", "page": "home"}',
    "cdp_export": "meta_ref,type\nr,VISITOR\n",
    "shopify": "Name,Financial Status,Total,Created at,Lineitem quantity,Lineitem price\n#1,paid,5,2026-11-13,1,5\n",
    "stripe": "id,Created date (UTC),Amount,Amount Refunded,Currency,Status\nch_1,2026-11-13 10:00:00,5,0,usd,Paid\n",
    "amazon": 'amazon-order-id\tpurchase-date\tproduct-name\tsku\tquantity\titem-price\n1\t2026-11-13\t"Big lamp\tL\t1\t5\n',
    "access_log": '192.0.2.1 - - [10/Nov/2026:10:00:00 +0100] "GET / HTTP/1.1" 200 512 "-" "Mozilla/5.0"\n',
}


@pytest.mark.parametrize("format_", FORMATS)
def test_each_ready_source_is_named_for_its_files(shop, format_):
    assert suggested(shop, READY[format_], name="export")[0] == {"format": format_}


def test_headings_and_values_stay_text_in_the_block_and_its_sql(shop):
    table = dated("Item,Qty,Price,\"Discount \"\"a\"\" '''\\ {x}\",Tax,Total,\x1b[sources.b] / \"M\nug\x7f\",2,10,2,1,19,\"\n[c]\"")  # fmt: skip
    suggested(shop, table)
    assert tomllib.loads((shop.root / "footfall.toml").read_text()).keys() == {"sources"}
    assert revenue_of(shop, table) == 18


def test_a_long_file_is_cut_between_rows_and_not_inside_a_cell(shop, monkeypatch):
    monkeypatch.setattr(opening, "_MOST_CHARACTERS", 45)
    table = dated('Item,Amount / Mug,1 / "P\no\n\nt",2 / "never closed,3')
    assert suggested(shop, table)[0]["columns"]["revenue"] == "Amount"


def test_records_that_only_a_tracker_would_unwrap_get_no_mapping(shop):
    wrapped = json.dumps({"value": [{"Date": "2026-11-13", "Item": "Mug", "Amount": 3}]})
    assert suggested(shop, wrapped, name="a.json", code=3)[0] is None
