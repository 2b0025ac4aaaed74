"""The ready sources for Shopify, Stripe and Amazon. Every amount is worked out by hand."""

import itertools
from datetime import UTC, datetime
from decimal import Decimal

import pytest

NOON = "2026-11-13 12:00:00 -0500"


def order(name, *lines, status="paid", **fields):
    """Lines are (product, quantity, price) and perhaps a discount. Fields have _ for the spaces of their headings."""
    rows = [
        {
            "Name": name,
            "Email": "ada@example.org",
            "Created at": NOON,
            "Lineitem quantity": quantity,
            "Lineitem name": product,
            "Lineitem price": price,
            "Lineitem sku": "",
            "Lineitem discount": discount[0] if discount else "0.00",
        }
        for product, quantity, price, *discount in lines
    ]
    own = {"Financial_Status": status, "Currency": "USD", "Shipping": 0, "Taxes": 0, "Refunded_Amount": 0} | fields
    rows[0] |= {heading.replace("_", " "): value for heading, value in own.items()}
    return rows


def lines(shop, columns="order_id, product_name, revenue::double, status"):
    return shop.collected("order_items", columns)


MUGS, POT = ("Mug", 2, "10.00"), ("Pot", 1, "30.00")


def test_shopify_takes_each_discount_off_once(shop):
    rows = [
        *order("order", MUGS, POT, Subtotal=45, Discount_Amount=5, Shipping=4, Total=49),
        # Discount Amount holds the line's 6 and the order's 4.40.
        *order("both", MUGS, ("Pot", 1, 30, 6), Subtotal="39.60", Discount_Amount="10.40", Total="39.60"),
        *order("shipping", POT, Subtotal=30, Discount_Amount=5, Shipping=5, Taxes=3, Total=33),
        *order("not in subtotal", POT, Subtotal=30, Discount_Amount=6, Shipping=2, Total=26),
        *order("no subtotal", ("Pot", 1, 30, 6), Discount_Amount=6),
        *order("free", POT, Subtotal=0, Discount_Amount=30, Total=0),
    ]
    shop.ingest("shopify", rows)
    assert lines(shop, "order_id, product_name, revenue::double") == [
        ("both", "Mug", 18),
        ("both", "Pot", 21.6),
        ("free", "Pot", 0),
        ("no subtotal", "Pot", 24),
        ("not in subtotal", "Pot", 24),
        ("order", "Mug", 18),
        ("order", "Pot", 27),
        ("shipping", "Pot", 30),
    ]


def test_shopifys_internal_number_is_the_alias_of_all_lines_unless_it_was_altered(shop):
    numbers = {"whole": "5500000000001", "rounded": "5.5E+12", "own": "1001"}
    shop.ingest(
        "shopify", [row for name, id_ in numbers.items() for row in order(name, MUGS, POT, Subtotal=50, Id=id_)]
    )
    assert (
        lines(shop, "order_id, order_alias")
        == [("own", None)] * 2 + [("rounded", None)] * 2 + [("whole", "5500000000001")] * 2
    )


def test_shopifys_lines_add_up_to_the_subtotal_wherever_they_stand(shop):
    thirds = order("#1", ("A", 1, 10), ("B", 1, 10), ("C", 1, 10), Subtotal=20, Discount_Amount=10, Total=20)
    shop.ingest("shopify", [thirds[1], *order("#2", POT, Subtotal=30, Total=30), thirds[0], thirds[2]])
    first = [row[1:] for row in lines(shop, "order_id, revenue, ordered_at") if row[0] == "#1"]
    assert sum(revenue for revenue, _ in first) == 20
    assert {round(revenue, 2) for revenue, _ in first} == {Decimal("6.67")}
    assert {time for _, time in first} == {datetime(2026, 11, 13, 17, tzinfo=UTC)}


def test_shopify_leaves_out_tax_shipping_and_tips(shop):
    lamp, vat = ("Lamp", 1, 120), {"Tax_1_Name": "GB VAT 20%"}
    rows = [
        *order("added", lamp, Subtotal=120, Shipping=6, Taxes=12, Total=138),
        *order("included", lamp, Subtotal=120, Taxes=20, Total=120),
        *order("included, also in shipping", lamp, Subtotal=120, Shipping=6, Taxes=21, Total=126, **vat),
        *order("included, not in shipping", lamp, Subtotal=120, Shipping=6, Taxes=20, Total=126, **vat),
        *order("included, with a tip", ("Tip", 1, 15), lamp, Subtotal=120, Taxes=20, Total=135),
        *order("paid by gift card", lamp, Subtotal=120, Total=120, Payment_Method="gift_card"),
    ]
    assert "Passed over 1 tip" in shop.ingest("shopify", rows).text
    assert lines(shop, "order_id, revenue::double, list_price::double") == [
        ("added", 120, 120),
        ("included", 100, 100),
        ("included, also in shipping", 100, 100),
        ("included, not in shipping", 100, 100),
        ("included, with a tip", 100, 100),
        ("paid by gift card", 120, 120),
    ]


def test_a_shopify_refund_comes_off_without_its_tax(shop):
    taxed = {"Subtotal": 50, "Shipping": 10, "Taxes": 5, "Total": 65, "status": "partially_refunded"}
    rows = [
        *order("a mug", MUGS, POT, **taxed, Refunded_Amount=11),
        *order("all but some shipping", MUGS, POT, **taxed, Refunded_Amount=60),
        *order("vat", ("Lamp", 2, 60), Subtotal=120, Taxes=20, Total=120, Refunded_Amount=60),
    ]
    shop.ingest("shopify", rows)
    assert lines(shop) == [
        ("a mug", "Mug", 16, "partially_refunded"),
        ("a mug", "Pot", 24, "partially_refunded"),
        ("all but some shipping", "Mug", 0, "partially_refunded"),
        ("all but some shipping", "Pot", 0, "partially_refunded"),
        ("vat", "Lamp", 50, "partially_refunded"),
    ]


def test_a_shopify_refund_of_shipping_leaves_the_goods_alone(shop):
    sold = {"Subtotal": 50, "Shipping": 7, "Taxes": 5, "Total": 62, "status": "partially_refunded"}
    rows = [
        *order("shipping", MUGS, POT, **sold, Refunded_Amount=7),
        *order("shipping and its tax", MUGS, POT, **sold | {"Taxes": "5.70", "Total": "62.70"}, Refunded_Amount="7.70"),
        *order("shipping and a mug", MUGS, POT, **sold, Refunded_Amount=7 + 11),
        *order("shipping and the pot", MUGS, POT, **sold, Refunded_Amount=7 + 33),
        *order("a mug, dear as shipping", MUGS, POT, **sold | {"Shipping": 11, "Total": 66}, Refunded_Amount=11),
    ]
    shop.ingest("shopify", rows)
    assert dict(lines(shop, "distinct order_id, sum(revenue) over (partition by order_id)")) == {
        "shipping": 50,
        "shipping and its tax": 50,
        "shipping and a mug": 40,
        "shipping and the pot": 20,
        "a mug, dear as shipping": 40,
    }


def test_an_older_shopify_export_never_takes_a_payment_back(shop):
    pairs = list(itertools.combinations(["pending", "authorized", "expired", "partially_paid", "paid", "voided"], 2))
    for side in (1, 0):
        shop.ingest("shopify", [order(str(pair), POT, Subtotal=30, Total=30, status=pair[side])[0] for pair in pairs])
    stored = {"expired": "failed", "voided": "cancelled"}
    assert dict(lines(shop, "order_id, status")) == {str(pair): stored.get(pair[1], pair[1]) for pair in pairs}


def test_every_line_has_its_shopify_orders_status(shop):
    said = {"authorized": "authorized", "expired": "failed", "partially_paid": "partially_paid", "pending": "pending"}
    said |= {"refunded": "refunded", "voided": "cancelled"}
    rows = [row for status in said for row in order(status, MUGS, POT, Subtotal=50, Total=50, status=status)]
    rows += order("called off", MUGS, POT, Subtotal=50, Total=50, Cancelled_at=NOON)
    rows += order("abandoned", MUGS, POT, Subtotal=50, Total=50, status="")
    shop.ingest("shopify", rows)
    assert dict(lines(shop, "distinct order_id, status")) == said | {"called off": "cancelled", "abandoned": "pending"}


EXPORTS = {
    "pending": order("#1", MUGS, POT, ("Lid", 1, 5), Subtotal=55, Total=55, status="pending"),
    "edited": order("#1", POT, MUGS, Subtotal=50, Total=50),
    "refunded": order("#1", MUGS, POT, Subtotal=50, Total=50, Refunded_Amount=10, status="partially_refunded"),
}
LAST = [("#1", "Mug", 16, "partially_refunded"), ("#1", "Pot", 24, "partially_refunded")]


@pytest.mark.parametrize("arrival", list(itertools.permutations(EXPORTS))[::2])
def test_the_later_export_of_a_shopify_order_stands_whenever_it_comes(shop, arrival):
    for name in arrival:
        shop.ingest("shopify", EXPORTS[name], name=f"{name}.csv")
    assert lines(shop) == LAST


def test_undoing_a_later_shopify_export_brings_back_the_line_that_it_dropped(shop):
    shop.ingest("shopify", EXPORTS["pending"])
    for option in ((), ("--force",)):
        shop.ingest("shopify", EXPORTS["edited"], *option, name="edited.csv")
        assert lines(shop, "product_name") == [("Mug",), ("Pot",)]
    shop("ingest", "shopify", shop.inputs / "edited.csv", "--undo")
    assert lines(shop, "product_name, status") == [("Lid", "pending"), ("Mug", "pending"), ("Pot", "pending")]


def test_a_shopify_order_counts_once_in_joined_or_filled_down_exports(shop):
    filled = [*order("#2", MUGS, Subtotal=50, Total=50), *order("#2", POT, Subtotal=50, Total=50)]
    twice = order("#3", POT, Subtotal=30, Total=30) * 2
    assert (
        "Passed over 4 rows" in shop.ingest("shopify", EXPORTS["refunded"] + filled + twice + EXPORTS["pending"]).text
    )
    assert lines(shop) == [*LAST, ("#2", "Mug", 20, "paid"), ("#2", "Pot", 30, "paid"), ("#3", "Pot", 30, "paid")]


def test_one_shops_order_does_not_replace_anothers_of_the_same_name(shop):
    shop.configure('[sources.outlet]\nformat = "shopify"\nid_prefix = "outlet-"')
    shop.ingest("shopify", order("#1", POT, Subtotal=30, Total=30))
    others = order("#1", MUGS, Subtotal=20, Total=20, Created_at="2025-01-01 12:00:00 +0100")
    assert "id_prefix" in shop.ingest("shopify", others, code=3).text
    shop.ingest("outlet", others)
    assert lines(shop, "order_id, revenue::double") == [("#1", 30), ("outlet-#1", 20)]


def test_a_shopify_order_that_cannot_be_worked_out_is_rejected_whole_and_without_addresses(shop):
    private = {"Billing_Street": "1 Secret Lane", "Phone": "555-0100"}
    rows = [
        *order("#1", MUGS, ("Pot", 1, "thirty"), Subtotal=50, Total=50, **private),
        *order("#2", MUGS, POT)[1:],
        *order("#3", POT, Subtotal=30, Total=30, status="partially_refunded", Refunded_Amount=""),
        *order("#4", POT, Subtotal=30, Total=30, **private),
    ]
    path = shop.file(rows)
    path.write_text(path.read_text() + "#5,1 Secret Lane,555-0100\n")
    assert "1 loaded, 0 already known, 5 rejected" in shop("ingest", "shopify", path, code=3).text
    assert [reason for _, reason in shop.collected("rejects", "_row_id, reason")][:4] == [
        "line 3 of the same order cannot be read",
        'Lineitem price: "thirty" is not a number of up to 14 digits',
        "its order has no first row, with Financial Status and Subtotal",
        "is partly refunded, and has no Refunded Amount",
    ]
    stored = str([shop.collected(table, "*") for table in ("rejects", "order_items")])
    assert "Secret" not in stored
    assert "555-0100" not in stored


def test_a_shops_dates_and_amounts_are_decided_from_whole_columns(shop):
    header = "Name;Financial Status;Created at;Lineitem quantity;Lineitem price;Subtotal\n"
    unsure = shop.ingest("shopify", header + "#1;paid;03/04/2026 10:00;1;5;5\n", code=None)
    assert unsure.code
    assert 'column "Created at" is ambiguous' in unsure.text
    shop.ingest("shopify", header + "#1;paid;03/04/2026 10:00;1;1.200;1.200\n#2;paid;13/04/2026 10:00;2;4,50;9,00\n")
    assert lines(shop, "month(ordered_at), revenue::double") == [(4, 9), (4, 1200)]


STRIPE = "id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Status,Disputed Amount,Dispute Status\n"


def test_stripe_counts_what_was_captured_and_kept(shop):
    shop.configure('timezone = "Asia/Tokyo"')
    payments = [
        "a,100.00,0.00,usd,true,Paid,,",
        "b,80.00,30.00,usd,true,Paid,,",
        "c,60.00,60.00,usd,true,Paid,,",
        "d,40.00,0.00,usd,false,Failed,,",
        "e,40.00,0.00,usd,false,Paid,,",
        "f,40.00,40.00,usd,false,Refunded,,",
        "g,50.00,0.00,usd,true,Paid,50.00,lost",
        "h,50.00,0.00,usd,true,Paid,50.00,won",
        "i,1500,500,jpy,true,Paid,,",
        "j,10.00,0.00,usd,true,Mislaid,,",
        ",25.00,,usd,,requires_payment_method,,",
    ]
    shop.ingest("stripe", STRIPE + "\n".join(row.replace(",", ",2026-11-13 23:00:00,", 1) for row in payments))
    assert lines(shop, "order_id, revenue::double, currency, status") == [
        ("a", 100, "USD", "paid"),
        ("b", 50, "USD", "partially_refunded"),
        ("c", 60, "USD", "refunded"),
        ("d", 40, "USD", "failed"),
        ("e", 40, "USD", "pending"),
        ("f", 40, "USD", "cancelled"),
        ("g", 50, "USD", "refunded"),
        ("h", 50, "USD", "paid"),
        ("i", 1000, "JPY", "partially_refunded"),
        ("j", 10, "USD", "Mislaid"),
        (None, 25, "USD", "pending"),
    ]
    assert lines(shop, "distinct ordered_at") == [(datetime(2026, 11, 13, 23, tzinfo=UTC),)]


def test_stripes_older_export_has_decimal_commas_and_a_tax_on_the_fee(shop):
    shop.ingest(
        "stripe",
        "id,Created (UTC),Amount,Amount Refunded,Currency,Fee,Tax,Status,Card Last4,Tax Amount\n"
        'a,2019-05-01 10:00,"1.200,00","0,00",eur,"20,00","3,74",Paid,4242,\n'
        'b,2019-05-01 10:00,"120,00","60,00",eur,"2,00","0,37",Paid,4242,"20,00"\n',
    )
    assert lines(shop, "order_id, revenue::double") == [("a", 1200), ("b", 50)]
    assert "4242" not in str(lines(shop, "* exclude (_row_id)"))


def test_a_stripe_refund_is_not_undone_by_an_older_export(shop):
    for time, refunded in (("11/13/2026 10:00", "30.00"), ("2026-11-13 10:00:37", "0.00")):
        shop.ingest("stripe", f"{STRIPE}a,{time},80.00,{refunded},usd,true,Paid,,\n")
    assert lines(shop, "revenue::double") == [(50,)]


def report(*rows, updated="2026-11-14T10:00:00+00:00"):
    header = (
        "amazon-order-id|order-status|item-status|sales-channel|product-name|sku|quantity|currency|item-price|item-tax|"
        "item-promotion-discount|shipping-price|purchase-date|last-updated-date"
    )
    return "\n".join([header, *(f"{row}|4.99|2026-11-13T10:00:00+00:00|{updated}" for row in rows)]).replace("|", "\t")


def test_amazons_items_are_net_of_promotions_and_of_vat(shop):
    result = shop.ingest(
        "amazon",
        report(
            '1|Shipped|Shipped|Amazon.com|"Arc" lamp, 12" arm|L|3|USD|60.00|4.00|10.00',
            '2|Shipped|Shipped|Amazon.de|"Open quote|L|1|EUR|119.00|19.00|',
            '3|Shipped|Shipped|Amazon.com|"6"" pot"|P|1|USD|20.00||',
            '3|Shipped|Shipped|Amazon.com|"6"" pot"|P|1|USD|20.00||',
            "3|Shipped|Cancelled|Amazon.com|Lamp|L|0||||",
            "4|Pending|Unshipped|Amazon.com|Lamp|L|1||||",
            "5|Shipped|Shipped|Non-Amazon|Lamp|L|1||||",
        ),
    )
    assert "Passed over 1 row" in result.text
    assert lines(shop) == [
        ("1", '"Arc" lamp, 12" arm', 50, "paid"),
        ("2", '"Open quote', 100, "paid"),
        ("3", '6" pot', 20, "paid"),
        ("3", '6" pot', 20, "paid"),
        ("3", "Lamp", 0, "cancelled"),
        ("4", "Lamp", 0, "pending"),
    ]


def test_an_amazon_item_without_a_price_is_free_only_if_it_has_no_tax(shop):
    rows = report("1|Shipped|Shipped|Amazon.com|Lamp|L|1||||", "2|Shipped|Shipped|Amazon.com|Lamp|L|1|USD||1.50|")
    said = shop.ingest("amazon", rows, code=3).text
    assert "Counted 1 item without an item-price as free" in said
    assert "line 3: item-price is empty" in said
    assert lines(shop, "order_id, revenue::double") == [("1", 0)]


def test_amazons_reports_of_one_order_add_up_to_its_latest_state(shop):
    shop.ingest("amazon", report("1|Cancelled|Cancelled|Amazon.com|Lamp|L|0||||", updated="2026-11-15T00:00:00+00:00"))
    shop.ingest("amazon", report("1|Shipped|Shipped|Amazon.com|Lamp|L|1|USD|20.00||"))
    shop.ingest(
        "amazon",
        "order-id\torder-item-id\tpurchase-date\tbuyer-email\tsku\tquantity-purchased\tcurrency\titem-price\t"
        "item-promotion-discount\n"
        "1\t71\t2026-11-13T02:00:00-08:00\tada@example.org\tL\t1\tUSD\t20.00\t\n"
        "2\t72\t2026-11-13T02:00:00-08:00\tben@example.org\tL\t2\tUSD\t40.00\t-5.00\n",
    )
    assert lines(shop, "order_id, email, revenue::double, status") == [
        ("1", "ada@example.org", 20, "cancelled"),
        ("2", "ben@example.org", 35, None),
    ]


def test_an_amazon_item_counts_once_in_joined_reports(shop):
    lamps = ["1|Shipped|Shipped|Amazon.com|Lamp|L|1|USD|20.00||"] * 2
    earlier = report(*lamps, updated="2026-11-13T11:00:00+00:00").replace("Shipped", "Unshipped")
    assert "Passed over 2 rows" in shop.ingest("amazon", f"{report(*lamps)}\n{earlier}").text
    assert lines(shop, "revenue::double") == [(20,), (20,)]


def test_an_amazon_items_further_promotions_stand_on_rows_of_their_own(shop):
    rows = (
        "order-id|order-item-id|purchase-date|sku|item-name|quantity-purchased|currency|item-price|item-promotion-discount\n"
        "1|71|2026-11-13T10:00:00Z|L|Lamp|2|USD|40.00|-5.00\n1|71|||||||-2.00\n1|71|||||||-1.00\n"
        "1|72|2026-11-13T10:00:00Z|P|Pot|1|USD|9.00|\n1|72|||||||\n2|73|||||||-4.00\n"
    )
    assert "line 7: purchase-date is empty" in shop.ingest("amazon", rows.replace("|", "\t"), code=3).text
    assert lines(shop, "product_name, revenue::double") == [("Lamp", 32), ("Pot", 9)]


def test_the_three_shops_meet_in_the_reports(shop):
    rows = [*EXPORTS["refunded"], *order("#2", POT, Subtotal=30, Total=30, Refunded_Amount=30, status="refunded")]
    shop.ingest("shopify", rows)
    shop.ingest("stripe", f"{STRIPE}a,2026-11-13 10:00:00,80.00,30.00,usd,true,Paid,,\n")
    shop.ingest("amazon", report("1|Shipped|Shipped|Amazon.com|Lamp|L|3|USD|60.00|4.00|"))
    shop("run")
    revenue = "select source, sum(revenue) from fct_order_items where is_counted group by all order by all"
    assert shop.rows(revenue) == [("amazon", 60), ("shopify", 40), ("stripe", 50)]
    assert shop.rows("select revenue from customer_insights") == [(40,)]
