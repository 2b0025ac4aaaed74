"""`source suggest`, `ingest --dry-run` and `ingest --undo`."""

import json
import tomllib
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from footfall.ingest.landing import ingest_landing
from footfall.workspace import Workspace
from helpers import json_lines, view

TILL = (
    "Umsätze\nRechnungsnummer;Datum;Uhrzeit;Kunden-Nr;Menge;Einzelpreis;Total;Kasse\n"
    "1;25.03.2024;13:30;007;2;1.234,50;yes;A\n2;03.04.2024;09:00;8;1;2,00;no;B\n"
)
ORDER = {"type": "track", "event": "Order Completed", "anonymousId": "a", "timestamp": "2024-03-01T23:30:00Z"}
ORDER["properties"] = {"order_id": "o", "currency": "EUR", "products": [{"sku": "mug", "price": 4, "quantity": 2}]}
IDENTIFY = {"type": "identify", "userId": "u", "timestamp": "2024-03-01T10:00:00Z", "traits": {"name": "Ada"}}


def test_a_suggested_block_loads_its_file_and_a_shorter_one(shop):
    path = shop.file(TILL.encode("cp1252"), "till 2024-03.csv")
    block = shop("source", "suggest", path).out
    assert not shop.root.exists()
    assert tomllib.loads(block)["sources"]["till"] == {
        "entity": "order_items",
        "date_format": "%d.%m.%Y",
        "decimal": ",",
        "columns": {
            "ordered_at": ["Datum", "Uhrzeit"],
            "order_id": "Rechnungsnummer",
            "customer_id": "Kunden-Nr",
            "unit_price": "Einzelpreis",
            "quantity": "Menge",
        },
    }
    shop.configure(block)
    shop.ingest("till", TILL.replace("1.234,50", "1.234").replace("2,00", "2"))
    assert shop.collected("order_items", "ordered_at, customer_id, unit_price") == [
        (datetime(2024, 3, 25, 13, 30, tzinfo=UTC), "007", 1234),
        (datetime(2024, 4, 3, 9, tzinfo=UTC), "8", 2),
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("When,User ID,URL\n2024-01-01 10:00,7,/\n", {"entity": "events", "columns": {"occurred_at": "When", "visitor_id": "User ID", "page": "URL"}}),
        ("Customer ID,Segment\n7,Retail\n", {"entity": "contacts", "columns": {"contact_id": "Customer ID", "customer_group": "Segment"}}),
        ("SKU,Cost\nmug,2\n", {"entity": "products", "columns": {"product_id": "SKU", "unit_cost": "Cost"}}),
        (json.dumps({"batch": [ORDER]}), {"format": "segment"}),
    ],
)  # fmt: skip
def test_the_headings_and_values_point_to_an_entity_or_a_ready_source(shop, content, expected):
    block = shop("source", "suggest", shop.file(content), "--name", "a.b").out
    assert tomllib.loads(block) == {"sources": {"a.b": expected}}


def test_what_a_file_leaves_open_is_not_guessed(shop):
    result = shop("source", "suggest", shop.file('Order Date,Sales\n03/04/2024,"1,234"\n', "sales.csv"), code=3)
    assert tomllib.loads(result.out)["sources"]["sales"].keys() == {"entity", "columns"}
    assert '# date_format = "%m/%d/%Y"' in result.out
    assert "03/04/2024 reads two ways" in result.err
    assert "1,234 reads two ways" in result.err
    lacking = shop("source", "suggest", shop.file("Order Date,Qty,SKU,Dosh\n2024-01-01,1,a,2\n"), code=3)
    assert "No heading looks like revenue or unit_price" in lacking.err


def test_a_dry_run_shows_rows_totals_dates_and_rejects_and_makes_no_workspace(shop):
    text = 'ordered_at,unit_price,quantity,currency\n25/03/24,"$1,234.50",2,usd\n01/04/24,1,,EUR\nnever,1,1,EUR\n'
    said = shop.ingest("order_items", text, "--dry-run", code=3).out
    assert "1 file: 2 readable, 1 rejected." in said
    assert "order_items: 2 rows, from 2024-03-25 to 2024-04-01, revenue 1.00 EUR, revenue 2,469.00 USD." in said
    assert "1234.5000" in said
    assert 'ordered_at: "never" is not a time' in said
    assert "is ambiguous" in shop.ingest("order_items", "ordered_at,revenue\n03/04/2024,1\n", "--dry-run", code=1).err
    assert not shop.root.exists()


def test_a_dry_run_changes_no_byte_of_a_workspace(shop):
    shop.configure('timezone = "Europe/Berlin"')
    shop.ingest("events", [view("2024-01-01")])

    def stored():
        files = [path for path in shop.root.rglob("*") if path.is_file() and "ledger.sqlite" not in path.name]
        return {path: path.read_bytes() for path in files}, shop.ledger("select * from revision")

    before = stored()
    said = shop.ingest("segment", json_lines(ORDER, IDENTIFY, {"type": "page"}), "--dry-run", name="a.json", code=3).out
    assert "2 readable, 1 rejected" in said
    assert "order_items: 1 row, from 2024-03-02 to 2024-03-02, revenue 8.00 EUR." in said
    assert stored() == before


def test_undo_brings_back_what_a_file_replaced_and_drops_its_rejects(shop):
    header = "order_id,line_id,ordered_at,revenue\n"
    shop.ingest("order_items", header + "o,1,2024-01-01,5\n")
    wrong = shop.file(header + "o,1,2024-02-01,500\no,2,2024-01-01,700\no,3,never,1\n")
    shop("ingest", "order_items", wrong, code=3)
    assert "Took back 1 file with 3 rows" in shop("ingest", "order_items", wrong, "--undo").out
    assert shop.collected("order_items", "line_id, month(ordered_at), revenue") == [("1", 1, Decimal(5))]
    assert shop("rejects", "--format", "json").out.split() == ["[", "]"]
    assert "Nothing from" in shop("ingest", "order_items", wrong, "--undo", code=1).err
    assert "1 loaded, 1 replaced (revenue +495.00)" in shop("ingest", "order_items", wrong, code=3).out


def test_undo_keeps_a_row_that_another_file_also_brought_and_finds_a_file_that_is_gone(shop):
    first = shop.file([view("2024-01-01", event_id="both"), view("2024-01-02", event_id="one")], "a/first.csv")
    shop("ingest", "events", first)
    shop.ingest("events", [view("2024-01-01", event_id="both")], name="ab/second.csv")
    first.unlink()
    shop("ingest", "events", first.parent, "--undo")
    assert shop.collected("events", "event_id") == [("both",)]


def test_undo_takes_a_ready_sources_file_out_of_every_entity_and_landing_does_not_bring_it_back(shop):
    path = shop.land("segment", json_lines(ORDER, IDENTIFY), "calls.jsonl")
    workspace = Workspace(shop.root)
    entities = ("events", "contacts", "orders", "order_items")
    assert ingest_landing(workspace).loaded == 2
    assert [shop.collected(entity, "count(*)")[0][0] for entity in entities] == [2, 1, 1, 1]
    shop("ingest", "segment", path, "--undo")
    assert ingest_landing(workspace).loaded == 0
    workspace.close()
    assert [shop.collected(entity, "count(*)")[0][0] for entity in entities] == [0, 0, 0, 0]


def test_a_forced_reading_moves_a_file_to_the_entity_that_its_source_now_names(shop):
    path = shop.file("order_id,ordered_at,price,revenue\no,2024-01-01,1,1\n")
    for entity in ("orders", "order_items"):
        shop.configure(f'[sources.shop]\nentity = "{entity}"')
        shop("ingest", "shop", path, "--force")
    assert (shop.collected("orders", "order_id"), shop.collected("order_items", "order_id")) == ([], [("o",)])
