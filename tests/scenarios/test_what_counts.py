"""Which sales count when a tracker repeats the shop's, a status is unknown, or an id or a currency is missing."""

import shutil

import duckdb

from helpers import ROOT, SALES_REPORTS, json_lines, view

COUNTED = "select sum(revenue) from fct_order_items where is_counted"
LEFT_OUT = "select reason, sum(revenue) from sales_left_out group by 1 order by 1"


def call(event, order_id, day, **properties):
    return {
        "messageId": f"{event} {order_id}", "type": "track", "event": event, "anonymousId": "a",
        "timestamp": f"2024-{day}T10:00:00Z", "properties": {"order_id": order_id, **properties},
    }  # fmt: skip


def purchase(order_id, day, revenue, currency="EUR"):
    items = [{"product_id": "mug", "price": revenue - 1}]
    return call("Order Completed", order_id, day, revenue=revenue, currency=currency, products=items)


TRACKED = json_lines(
    purchase("before", "02-28", 2_000),
    purchase("1001", "03-01", 90),
    call("Order Refunded", "1001", "03-20", revenue=10, currency="EUR"),
    purchase("1002", "03-01", 30, "USD"),
    call("Order Cancelled", "1002", "03-02"),
    purchase("5500003", "03-02", 400),
    purchase("1004", "03-04", 6),
    purchase("after", "03-05", 10_000),
)
SHOP_LINES = (
    "order_id,line_id,ordered_at,customer_id,product_id,revenue\n"
    "#1001,1,2024-03-01,c,mug,100\n1002,1,2024-03-01,c,mug,20\n1003,1,2024-03-03,c,mug,3\n"
)
RATES = "valid_from,currency,rate\n2024-01-01,USD,0.9\n"
SHOP_ORDERS = "order_id,ordered_at,price\n1004,2024-03-04,5\n"


def test_a_sale_that_the_shop_and_a_tracker_both_report_counts_once(shop):
    shop.configure('currency = "EUR"')
    shop.ingest("exchange_rates", RATES)
    shop.ingest("segment", TRACKED, name="calls.jsonl")
    shop("insights")
    assert shop.value(COUNTED) == 2_000 + 90 - 10 + 400 + 6 + 10_000

    shop.ingest("order_items", SHOP_LINES)
    shop.ingest("orders", SHOP_ORDERS)
    error = " ".join(shop("run", code=3).err.split())
    assert "2 lines, 400.00 EUR, from 2024-03-02 to 2024-03-02. Set [insights] tracker_sales" in error
    without_doubtful = 2_000 + 100 + 20 + 3 + 5 + 10_000
    assert shop.value(COUNTED) == shop.value("select sum(revenue) from customer_product_monthly") == without_doubtful
    assert shop.rows(LEFT_OUT) == [("replaced_by_shop", 90 - 10 + 27 + 6), ("same_days_as_shop", 400)]
    assert shop.status()["amounts_without_rate"] == 0

    other = shop.beside("in the other order")
    other.ingest("orders", SHOP_ORDERS)
    other.ingest("order_items", SHOP_LINES)
    other.ingest("segment", TRACKED, name="calls.jsonl")
    other.ingest("exchange_rates", RATES)
    other("insights", code=3)
    assert other.tables(SALES_REPORTS) == shop.tables(SALES_REPORTS)

    shop.configure('currency = "EUR"\n[insights]\ntracker_sales = "separate"')
    shop("insights")
    assert shop.value("select sum(revenue) from customer_product_monthly") == without_doubtful + 400

    shop.configure('currency = "EUR"\n[insights]\ntracker_sales = "same"')
    shop("export", "--date", "2024-04-01", "--to", lake := shop.inputs.parents[1] / "lake")
    assert shop.rows(LEFT_OUT) == [("replaced_by_shop", 90 - 10 + 27 + 6 + 400)]
    exported = "select {} from read_parquet(?, hive_partitioning = false) order by all"
    orders = exported.format("meta_ref, core_price, revenue, core_currency_code, core_status")
    prices = {"#1001": 100, "1002": 20, "1003": 3, "1004": 5, "after": 10_000, "before": 2_000}
    assert duckdb.execute(orders, [f"{lake}/*/orders/*.parquet"]).fetchall() == [
        (order, price, price, "EUR", "PURCHASED") for order, price in prices.items()
    ]
    lines = duckdb.execute(exported.format("sum(core_price)"), [f"{lake}/*/order_items/*.parquet"])
    assert lines.fetchall() == [(without_doubtful,)]


def test_statuses_are_known_from_the_seed_and_an_unknown_one_waits_for_a_setting(shop):
    meanings = {
        None: "wc-completed;wc-processing;partially_refunded;Unshipped;Awaiting Fulfillment;PURCHASED;UNKNOWN;Versandt;"
        "Expediee;Entregado;Verzonden",
        "cancelled": "wc-failed;failed;Voided;unavailable;Payment error;Storniert;Annulée;Geannuleerd",
        "payment_pending": "wc-on-hold;pending;PAYMENT_PENDING;holded;Pendiente de pago",
        "refunded": "wc-refunded;Rückerstattet",
        "not_a_sale": "wc-checkout-draft;checkout-draft;trash",
        "unknown_status": "closed;it's {{ odd }};保留",
    }
    expected = {status: reason for reason, statuses in meanings.items() for status in statuses.split(";")}
    seed = (ROOT / "dbt_project/seeds/order_statuses.csv").read_text().splitlines()[1:]
    listed = {status: None if meaning == "sale" else meaning for status, meaning, _ in (row.split(",") for row in seed)}
    # A word that the seed has in two senses would come out as unknown.
    expected = listed | expected
    shop.ingest("order_items", [{"ordered_at": "2024-01-05", "revenue": 12.5, "status": each} for each in expected])
    error = " ".join(shop("run", code=3).err.split())
    assert '"closed" (1 line, 12.50), "it\'s {{ odd }}" (1 line, 12.50), "保留" (1 line, 12.50). Put each' in error
    reasons = "select status, left_out_reason from fct_order_items"
    assert dict(shop.rows(reasons)) == expected
    assert ("unknown_status", 37.5) in shop.rows(LEFT_OUT)

    shop.configure(
        '[insights]\nsale_statuses = ["Closed", "保留", "on hold"]\nnon_sale_statuses = ["it\'s {{ odd }}", "sold"]'
    )
    shop("run")
    settled = dict.fromkeys(["closed", "保留", "on-hold", "wc-on-hold"])
    assert dict(shop.rows(reasons)) == expected | settled | dict.fromkeys(["it's {{ odd }}", "sold"], "not_a_sale")
    assert shop.pool() == []


def test_a_returned_sale_beside_its_negative_line_is_taken_off_once(shop):
    header = "order_id,ordered_at,customer_id,product_id,revenue,status\n"
    sales = (
        "1,2024-01-05,same order,p,30,returned\n2,2024-01-05,credit note,p,30,returned\n,2024-01-05,no ids,p,30,returned\n"
        "4,2024-01-05,sale stands,p,30,completed\n5,2024-01-05,no line,p,30,returned\n"
    )
    returns = (
        "1,2024-02-05,same order,p,-30,\nC2,2024-02-05,credit note,p,-30,\n,2024-02-05,no ids,p,-30,returned\n"
        "C4,2024-02-05,sale stands,p,-10,returned\n"
    )
    for rows in (returns, sales):
        shop.ingest("order_items", header + rows)
        shop("insights")
    by_customer = "select customer_id, sum(revenue) from customer_product_monthly group by 1"
    assert shop.rows(by_customer) == [("sale stands", 20)]
    assert shop.rows(LEFT_OUT) == [("refunded", 30)]


def test_stock_that_is_written_off_takes_neither_units_nor_cost_off_a_product(shop):
    shop.ingest("products", "product_id,unit_cost\nmug,4\n")
    sale, gift_returned, written_off = "1,c,5,50", "2,c,-1,0", "3,,-900,0"
    lines = "".join(f"2024-03-01,mug,{line}\n" for line in (sale, gift_returned, written_off))
    shop.ingest("order_items", f"ordered_at,product_id,order_id,customer_id,quantity,revenue\n{lines}")
    shop("run")
    assert shop.rows("select quantity, revenue, margin from product_insights") == [(4, 50, 34)]


def test_a_product_without_an_id_is_known_by_its_name(shop):
    shop.configure('[insights.exclude]\nproduct_id = ["Postage"]')
    lines = ",Green tea,7\n,Green tea,1\n,Black tea,2\nSC1,Scone,3\n,Postage,4\n,(rest of order),5\n"
    shop.ingest("order_items", "ordered_at,product_id,product_name,revenue\n" + "".join(
        f"2024-01-05,{line}\n" for line in lines.splitlines()
    ))  # fmt: skip
    shop("insights")
    assert shop.rows("select product_id, product_name, revenue from product_insights order by 1") == [
        ("Black tea", "Black tea", 2), ("Green tea", "Green tea", 8), ("SC1", "Scone", 3),
    ]  # fmt: skip
    assert (shop.value(COUNTED), shop.rows(LEFT_OUT)) == (18, [("excluded", 4)])


def test_an_amount_without_a_currency_counts_whatever_currency_other_rows_name(shop):
    totals = f"select ({COUNTED}), sum(monetary_value) from fct_sessions"

    def add(day, amount, **currency):
        shop.ingest("events", [view(day, monetary_value=amount, **currency)])
        shop.ingest("order_items", [{"ordered_at": day, "revenue": amount, **currency}])

    add("2024-01-10", 900)
    add("2024-02-10", 100, currency="EUR")
    shop("run")
    assert shop.rows(totals) == [(1000, 1000)]

    shop.configure('currency = "GBP"')
    assert "1 event amounts in EUR from the source events" in shop("run", code=3).err
    assert shop.rows(totals) == [(900, 900)]


def test_an_own_project_extends_the_statuses_and_tells_of_missing_rates(shop):
    shop.configure('currency = "EUR"')
    shop("init", "--dbt")
    with (shop.project / "seeds/order_statuses.csv").open("a") as seed:
        seed.write("betalt,sale,false\n")
    shop.ingest("order_items", "ordered_at,revenue,currency,status\n2024-01-10,10,USD,\n2024-01-10,1,EUR,Betalt\n")
    assert "1 lines in USD have no exchange rate" in shop("insights", code=3).err
    assert shop.value(COUNTED) == 1

    shutil.rmtree(shop.project)
    shop.ingest("exchange_rates", RATES)
    error = shop("insights", code=3).err
    assert ("Betalt" in error, "exchange rate" in error) == (True, False)
    assert shop.value(COUNTED) == 9
