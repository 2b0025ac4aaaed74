"""Orders are stored in parts by month, and the months of a large history are written side by side."""

from datetime import date

from footfall.dbt import month_files

HEADER = "order_id,line_id,ordered_at,customer_id,product_id,revenue\n"
SALES = """a,1,2024-01-31 23:30,pat,p,100
b,1,2024-02-10 10:00,pat,p,20
c,1,2024-03-31 23:30,sam,p,7
,,2024-04-10 10:00,sam,p,1
,,2024-04-10 10:00,sam,q,2
d,1,2024-06-10 10:00,pat,p,5
"""
ORDERS = "select order_date, customer_id, order_number, revenue from fct_orders order by all"
COHORTS = "select month(cohort_month), months_since, orders, revenue from customer_cohorts order by all"
DAYS = "select order_date, orders, new_customers, revenue from attribution_daily where model = 'linear' order by all"


def test_a_return_in_a_later_month_changes_its_order_though_that_month_is_kept(shop, monkeypatch):
    monkeypatch.setattr(month_files, "_ROWS_WORTH_A_QUERY", 1)
    shop.configure('timezone = "America/New_York"\n[processing]\nthreads = 2\nmemory_limit = "1GB"')
    shop.ingest("order_items", HEADER + SALES)
    shop("run")
    january = """select path from files where table_name in ('int_order_parts', 'int_customer_months')
        and part = '2024-01' and area = 'a' and removed_in is null"""
    kept = sorted(shop.ledger(january))

    shop.ingest("order_items", HEADER + "a,2,2024-06-20 10:00,clerk,p,-30\n")
    shop("run")
    assert len(kept) == 2
    assert sorted(shop.ledger(january)) == kept

    # The months of one table can be built again from the stored parts.
    lost = "select path from files where table_name = 'int_customer_months' and area = 'a' and removed_in is null"
    (shop.root / "state/store" / shop.ledger(lost)[0][0]).unlink()
    shop("run")
    assert shop.rows(ORDERS) == [
        (date(2024, 1, 31), "pat", 1, 70),
        (date(2024, 2, 10), "pat", 2, 20),
        (date(2024, 3, 31), "sam", 1, 7),
        (date(2024, 4, 10), "sam", 2, 3),
        (date(2024, 6, 10), "pat", 3, 5),
    ]
    assert shop.rows(COHORTS) == [(1, 0, 1, 70), (1, 1, 1, 20), (1, 5, 1, 5), (3, 0, 1, 7), (3, 1, 1, 3)]
    assert shop.rows(DAYS) == [
        (date(2024, 1, 31), 1, 1, 70),
        (date(2024, 2, 10), 1, 0, 20),
        (date(2024, 3, 31), 1, 1, 7),
        (date(2024, 4, 10), 1, 0, 3),
        (date(2024, 6, 10), 1, 0, 5),
    ]


def test_a_replacement_of_the_orders_that_the_cohorts_cannot_follow_is_refused(shop):
    shop.ingest("order_items", HEADER + SALES)
    shop.override("fct_orders", lambda text: text + "where order_id <> 'b'")
    assert "cohorts_add_up_to_orders" in shop("run", code=1).text


def test_a_replacement_of_the_orders_may_not_move_their_dates(shop):
    shop.ingest("order_items", HEADER + SALES + "a,2,2024-06-20 10:00,pat,p,-30\ne,1,2024-06-21 10:00,,p,-4\n")
    shop.override("fct_orders", lambda text: text + "-- As it was.")
    shop("run")
    assert shop.rows("select count(*), sum(revenue) from fct_orders") == [(6, 101)]
    path = next(shop.project.glob("models/**/fct_orders.sql"))
    path.write_text(path.read_text().replace("    order_date,\n", "    order_date - 1 as order_date,\n"))
    assert "attributed_revenue_adds_up_to_lines" in shop("run", code=1).text
