"""Every published table reads in DuckDB 1.1 and later, with the same values."""

import json
import os
import subprocess
import sys

import duckdb
import pytest

from footfall.storage.portable import with_case_for_if
from helpers import ROOT, view

CLIENTS = sorted((ROOT / ".tools/duckdb").glob("*[0-9]"))
LINES = """order_id,ordered_at,customer_id,email,product_id,quantity,revenue,list_price,currency,status,coupon_discount,colour
1,2025-01-05,a,,p,2,5,3,EUR,paid,1,red
2,2026-02-05,,B@x.org,q,1,7,8,USD,paid,,
3,2026-02-06,c,,p,1,9,9,EUR,refunded,,
3,2026-02-07,c,,p,1,-9,9,EUR,refunded,,
4,2026-01-06,old,,p,1,4,9,EUR,paid,,
5,2026-01-06,a,,postage,1,3,3,EUR,paid,,
"""
OWN_VIEWS = {
    "unnamed": "select if(is_counted, revenue, 0), date_trunc('month', order_date) as month",
    "renamed": "select * rename (revenue as takings)",
    "tried": "select try(order_id::integer) as number",
    "filled": "select fill(revenue) over (order by order_date) as revenue",
}
# Enough distinct values that Parquet gives up its dictionaries for each type's own encoding.
MANY_TYPES = """
select i, i::integer as small, if(i % 3 = 0, null, i / 7) as ratio, (i / 7)::float as rough, md5(i::varchar) as word,
    (i / 7)::decimal(18, 4) as amount, date '2000-01-01' + i::integer as day, to_timestamp(i) as moment, [i] as items,
    i::variant as anything, '10:00'::time_ns as clock, ['POINT(1 2)'::geometry] as places
from range(9000) as numbers (i)
"""


def read_with(client, shop):
    command = [sys.executable, ROOT / "tests/old_clients.py", shop.root / "reporting.duckdb"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(client)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.skipif(not CLIENTS, reason="`make pytest` installs the older clients")
def test_all_tables_read_alike_with_every_optional_join_in_use(shop):
    shop.configure('currency = "EUR"\ntimezone = "Europe/Berlin"\n[insights]\nexclude = ["postage"]')
    shop.ingest("events", [view("2026-01-01 10:00", contact_id="a")])
    shop.ingest("order_items", LINES)
    shop.ingest("orders", "order_id,ordered_at,customer_id,price,currency\n9,2026-01-09,a,20,EUR\n")
    shop.ingest("contacts", "contact_id,email,merged_into\nb,b@x.org,\nold,,a\na,,\n")
    shop.ingest("products", "product_id,product_name,unit_cost\np,Pot,1\n")
    shop.ingest("exchange_rates", "currency,rate,valid_from\nUSD,0.5,2020-01-01\n")
    shop.add_model("many_types", MANY_TYPES)
    for name, select in OWN_VIEWS.items():
        shop.add_model(name, "{{ config(materialized='pinned_view') }}" + select + " from {{ ref('fct_order_items') }}")
    shop("run")
    assert shop.value("select sum(revenue) from fct_order_items where is_counted") == 5 + 3.5 + 4 + 20

    today = read_with("", shop)["tables"]
    assert [name for name, rows in today.items() if isinstance(rows, str)] == []
    assert [len(today[f"main.{name}"]) for name in OWN_VIEWS] == [7, 7, 7, 7]
    for client in CLIENTS:
        old = read_with(client, shop)
        assert old["version"] == client.name
        unlike = {name: str(old["tables"].get(name))[:200] for name in today if old["tables"].get(name) != today[name]}
        assert unlike == {}, client.name


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("if(true, 1, 2) + IF (false, 10, if(null, 20, 30))", 31),
        ("'ü if(a, b, c)' || if(1 in (1, 2), [-1, 2][1]::varchar, {'a': 1, 'b': 2}::varchar)", "ü if(a, b, c)-1"),
        ("if /* a, b) */ (false, -- if(\n 1, (select max(i) from (values (3), (4)) as t(i)))", 4),
        ("ifnull(null, nullif(5, 6))", 5),
    ],
)
def test_if_becomes_case_and_nothing_else_changes(expression, value):
    query = with_case_for_if(f"select {expression}")
    with duckdb.connect() as db:
        assert db.execute(query).fetchall() == [(value,)]
        assert (
            '"function_name":"if"' not in db.execute("select json_serialize_sql(?::varchar)", [query]).fetchall()[0][0]
        )
