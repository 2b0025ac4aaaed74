"""What stands when the same thing is delivered more than once."""

from itertools import permutations

import pytest

from helpers import json_lines, view

LINES = "order_id,line_id,ordered_at,revenue,cost"
ORDERS = {"".join(map(str, order)): order for order in permutations(range(3))}
"""In which three things can arrive. Each is lived through by a visitor or contact of its name."""


def test_a_file_delivered_twice_changes_nothing(shop):
    path = shop.file([view("2024-01-01"), view("2024-01-01")])
    assert "2 loaded, 0 already known" in shop("ingest", "events", path).out
    assert "0 loaded, 2 already known" in shop("ingest", "events", shop.file(path.read_bytes())).out
    assert "0 loaded, 2 already known" in shop("ingest", "events", path, "--force").out
    assert shop.collected("events", "count(*)") == [(2,)]


def test_a_forced_reading_takes_the_place_of_the_first(shop):
    path = shop.file("ordered_at,revenue\n03/04/2024,1\nnever,2\n")
    shop.configure('[sources.order_items]\ndate_format = "%d/%m/%Y"')
    shop("ingest", "order_items", path, code=3)
    shop.configure('[sources.order_items]\ndate_format = "%m/%d/%Y"')
    shop("ingest", "order_items", path, "--force", code=3)
    assert shop.collected("order_items", "ordered_at::date::varchar") == [("2024-03-04",)]
    assert shop.status()["rejects"] == 1


def test_an_event_is_dropped_for_a_copy_in_the_24_hours_before_it_in_any_order(shop):
    files = [
        [
            view("2024-01-01 10:00", event_id="e", page="/b"),
            view("2024-01-03 02:00", event_id="e", page="/after-a-dropped-copy"),
        ],
        [
            view("2024-01-01 10:00", event_id="e", page="/a"),
            view("2024-01-04 02:00:01", event_id="e", page="/long-after"),
        ],
        [view("2024-01-02 06:00", event_id="e", page="/within"), view("2024-01-01 10:00", event_id="e", page="/a")],
    ]
    for turn in range(3):
        shop.ingest(
            "events", [row | {"visitor_id": name} for name, order in ORDERS.items() for row in files[order[turn]]]
        )
    assert shop.collected("events", "visitor_id, page") == [
        (name, page) for name in ORDERS for page in ("/a", "/long-after")
    ]


@pytest.mark.parametrize(
    ("entity", "row"), [("events", view("2024-01-01")), ("order_items", {"ordered_at": "2024-01-01", "revenue": 5})]
)
def test_without_ids_the_highest_count_in_one_file_of_a_source_stands(shop, entity, row):
    shop.configure(f'[sources.other]\nentity = "{entity}"')
    shop.ingest(entity, [row] * 2)
    assert "1 loaded, 2 already known" in shop.ingest(entity, [row] * 3).out
    assert "0 loaded, 1 already known" in shop.ingest(entity, [row]).out
    shop.ingest("other", [row])
    assert shop.collected(entity, "count(*)") == [(4,)]


def test_a_line_is_replaced_in_the_columns_sent_even_when_its_date_moves(shop):
    shop.ingest("order_items", f"{LINES}\no,1,2024-01-31,10,6\no,2,2024-01-31,20,7\n")
    result = shop.ingest("order_items", "order_id,line_id,ordered_at,unit_price\no,1,2024-03-01,11\n")
    assert "0 loaded, 1 replaced (revenue +1.00), 0 already known" in result.out
    assert shop.collected("order_items", "line_id, month(ordered_at), revenue, unit_price, cost") == [
        ("1", 3, None, 11, 6),
        ("2", 1, 20, None, 7),
    ]


def test_updated_at_decides_which_delivery_is_later_in_any_order(shop):
    files = [
        "contact_id,updated_at,name,email\n{},2024-01-01,old,old@example.com\n",
        "contact_id,updated_at,email\n{},2024-01-02,new@example.com\n",
        "contact_id,updated_at,name\n{},2024-01-03,new\n",
    ]
    for turn in range(3):
        paths = [shop.file(files[order[turn]].format(name)) for name, order in ORDERS.items()]
        shop("ingest", "contacts", *paths)
    assert shop.collected("contacts", "contact_id, name, email") == [
        (name, "new", "new@example.com") for name in ORDERS
    ]


def test_without_updated_at_the_order_of_ingest_path_and_row_decides(shop):
    shop.file("product_id,category\np,first path\n", "both/a.csv")
    shop.file("product_id,category\np,first row\np,last row\n", "both/b.csv")
    shop("ingest", "products", shop.inputs / "both/b.csv", shop.inputs / "both/a.csv")
    assert shop.collected("products", "category") == [("last row",)]
    shop.ingest("products", "product_id,category\np,\n")
    assert shop.collected("products", "category") == [(None,)]


def test_a_json_record_replaces_only_the_keys_that_it_names(shop):
    shop.ingest("contacts", "contact_id,name,email\na,A,a@example.com\nb,B,b@example.com\n")
    shop.ingest(
        "contacts", json_lines({"contact_id": "a", "email": None}, {"contact_id": "b", "name": "B2"}), name="c.jsonl"
    )
    assert shop.collected("contacts", "contact_id, name, email") == [("a", "A", None), ("b", "B2", "b@example.com")]


def test_lines_without_ids_are_corrected_as_a_group_and_not_doubled(shop):
    head = "order_id,product_id,ordered_at,revenue,cost,status\n"
    shop.ingest(
        "order_items",
        head + "o,p,2024-01-01,10,6,ok\no,p,2024-01-01,10,6,ok\no,p,2024-01-01,-10,-6,ok\no,q,2024-01-01,5,1,ok\n",
    )
    result = shop.ingest("order_items", head + "o,p,2024-01-01,20,11,ok\no,q,2024-01-01,5,1,ok\n")
    assert "0 loaded, 1 replaced (revenue +0.00), 1 already known" in result.out
    assert shop.collected("order_items", "product_id, revenue, cost") == [("p", -10, -6), ("p", 20, 11), ("q", 5, 1)]
