"""Sitecore CDP's batch files, stream events and lake export."""

import gzip
import io
import json
import os
import threading
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

from footfall.ingest.landing import finished_arrivals, ingest_landing
from footfall.workspace import Workspace
from helpers import json_lines

LINES = "line_id, coalesce(revenue, unit_price * coalesce(quantity, 1)), status"
CRM, SHOP = {"provider": "crm", "id": "7"}, {"provider": "shop", "id": "12"}


def record(schema, mode, **value):
    return {"ref": "CE8B4A20-0000-0000-0000-00000000000a", "schema": schema, "mode": mode, "value": value}


def item(name, price, quantity=1, **more):
    return {"referenceId": name, "productId": name, "price": price, "quantity": quantity, **more}


def order(mode, *items, **more):
    sent = {"orderedAt": "2024-03-01T12:00Z", "status": "PURCHASED", "contact": {"email": "a@shop.example"}}
    return record("order", mode, referenceId="O1", orderItems=list(items), **sent | more)


def batch(shop, *records, code=0):
    return shop.ingest(
        "cdp_batch",
        gzip.compress(json_lines(*records).encode("utf-8-sig")),
        code=code,
        name=f"{len(os.listdir(shop.inputs))}.gz",
    )


def test_an_upsert_or_merge_changes_the_given_fields_of_a_guest_and_an_insert_all(shop):
    extensions = [{"name": "ext", "key": "default", "loyaltyTier": "gold"}]
    batch(shop, record("guest", "upsert", firstName="Ada", city="Cork", identifiers=[CRM, SHOP], extensions=extensions))
    said = batch(shop, record("guest", "upsert", city="Bern", identifiers=[SHOP, CRM])).out
    assert "0 loaded, 1 replaced" in said
    assert shop.collected("contacts", "name, city, loyalty_tier") == [("Ada", "Bern", "gold")]
    batch(shop, record("guest", "merge", lastName="King", identifiers=[SHOP, CRM]))
    assert shop.collected("contacts", "name") == [("Ada King",)]
    batch(shop, record("guest", "insert", lastName="Byron", identifiers=[CRM, SHOP]))
    assert shop.collected("contacts", "name, city, loyalty_tier") == [("Byron", None, None)]


def test_an_upsert_of_an_order_needs_only_what_changes(shop):
    records = [
        order("insert", item("a", 5, status="PURCHASED"), item("b", 7)),
        record("order", "merge", referenceId="O1", status="CONFIRMED"),
        record("order", "upsert", referenceId="O1", orderItems=[{"referenceId": "b", "status": "CANCELLED"}]),
    ]
    batch(shop, *records[:2])
    batch(shop, records[2])
    assert shop.collected("orders", "ordered_at, status, email") == [
        (datetime(2024, 3, 1, 12, tzinfo=UTC), "CONFIRMED", "a@shop.example")
    ]
    assert shop.collected("order_items", LINES) == [("a", 5, None), ("b", 7, "CANCELLED")]


def test_an_insert_cancels_the_lines_that_its_order_no_longer_has(shop):
    shop.configure('[sources.cdp_batch]\nid_prefix = "x-"')
    batch(shop, order("insert", item("a", 5), item("b", 7)))
    batch(shop, order("insert", item("b", 7), item("b", 1)), order("insert", item("b", 6)))
    assert shop.collected("order_items", LINES) == [
        ("x-a", 5, "cancelled"),
        ("x-b", 6, None),
        ("x-b#2", 1, "cancelled"),
    ]
    batch(shop, order("upsert", item("a", 4)))
    assert shop.collected("order_items", LINES)[0] == ("x-a", 4, None)


@pytest.mark.parametrize(
    ("settings", "price", "revenue"),
    [("", 30, 30), ("", 10, 10), ('item_price = "line"', 99, 10)],
)
def test_an_items_price_is_per_unit_or_per_line_as_its_order_or_the_setting_says(shop, settings, price, revenue):
    shop.configure(f"[sources.cdp_batch]\n{settings}")
    batch(shop, order("insert", item("a", 10, 3), price=price))
    assert shop.collected("order_items", LINES) == [("a", revenue, None)]


def test_a_file_that_leaves_the_price_open_is_refused_whole(shop):
    error = batch(
        shop, record("guest", "upsert", email="a@shop.example"), order("insert", item("a", 10, 3), price=33), code=1
    ).err
    assert 'Set item_price = "unit" or item_price = "line"' in error
    assert shop.collected("contacts", "email") == []


def test_batch_records_that_cannot_be_followed_are_rejected(shop):
    records = [record("tracking", "insert"), record("guest", "blend"), record("order", "upsert", referenceId="new")]
    assert "1 loaded, 0 already known, 3 rejected" in batch(shop, *records, record("guest", "insert"), code=3).out
    reasons = [reject["reason"] for reject in json.loads(shop("rejects", "--format", "json").out)]
    assert [reason[:20] for reason in reasons] == [
        "is a tracking record",
        "mode is not insert, ",
        "ordered_at is empty",
    ]


def event(type_, **more):
    return {
        "type": type_,
        "browser_id": "B1",
        "channel": "MOBILE_WEB",
        "pos": "shop",
        "page": "/",
        "currency": "EUR",
        **more,
    }


def add(name, price, quantity):
    return event("ADD", product={"item_id": name, "productId": name, "price": price, "quantity": quantity})


def test_stream_events_have_the_time_of_their_file_and_keep_its_order(shop):
    shop.configure('[sources.cdp_stream]\ngoals = ["shop:signup"]')
    sale = {"referenceId": "O1", "orderedAt": "2024-02-01T00:00Z", "price": 8, "orderItems": [item("a", 4, 2)]}
    events = [
        event("VIEW", ext={"abTest": "b", "type": "x"}),
        event("VIEW"),
        event("SEARCH", product_name="mugs"),
        event("IDENTITY", email="a@shop.example", firstname="Ada", identifiers=[CRM]),
        event("shop:SIGNUP"),
        event("ORDER_CHECKOUT", order=sale),
    ]
    path = shop.file(json_lines(*events), "stream.jsonl")
    os.utime(path, (1709294400, 1709294400))
    assert "6 loaded" in shop("ingest", "cdp_stream", path).out
    assert shop.collected("events", "distinct occurred_at, visitor_id, site, device") == [
        (datetime(2024, 3, 1, 12, tzinfo=UTC), "b1", "shop", "mobile")
    ]
    assert shop.collected("events", "sequence, type, lower(name), monetary_value, ab_test") == [
        (1, "page_view", None, None, "b"),
        (2, "page_view", None, None, None),
        (3, "search", "mugs", None, None),
        (4, "identify", None, None, None),
        (5, "goal", "shop:signup", None, None),
        (6, "outcome", "order_checkout", 8, None),
    ]
    assert shop.collected("contacts", "name, email, identifiers") == [
        ("Ada", "a@shop.example", '[{"provider":"crm","id":"7"}]')
    ]
    assert shop.collected("orders", "order_id, month(ordered_at), email, currency") == [
        ("O1", 2, "a@shop.example", "EUR")
    ]
    assert shop.collected("order_items", LINES) == [("a", 8, None)]


def test_stream_events_as_the_sdk_sends_them_have_their_own_time_and_referrer(shop):
    arrival = event("VIEW", requested_at="2024-03-01T10:00:00.000Z", referrer="https://www.google.com/")
    shop.ingest("cdp_stream", json_lines(arrival), name="1.json")
    shop.ingest(
        "cdp_stream", json_lines(event("VIEW", requested_at="2024-03-03T18:00:00.000Z"), arrival), name="2.json"
    )
    assert shop.collected("events", "day(occurred_at), referrer") == [(1, "https://www.google.com/"), (3, None)]


def test_a_checkout_buys_what_its_browser_added_and_confirmed_in_earlier_deliveries(shop):
    earlier = [add("old", 1, 1), event("CHECKOUT", reference_id="O0"), add("a", 4, 1), add("a", 4, 2), add("b", 9, 1)]
    shop.ingest(
        "cdp_stream", json_lines(*earlier, add("c", 3, 1), event("IDENTITY", email="a@shop.example")), name="1.json"
    )
    later = [
        event("CONFIRM", product=[{"item_id": "a"}, {"item_id": "c"}]),
        event("CHECKOUT", reference_id="O1", status="PURCHASED"),
    ]
    shop.ingest("cdp_stream", json_lines(*later), name="2.json")
    assert shop.collected("orders", "order_id, price, email") == [("O0", 1, None), ("O1", 11, "a@shop.example")]
    assert shop.collected("order_items", "order_id, product_id, quantity") == [
        ("O0", "old", 1),
        ("O1", "a", 2),
        ("O1", "c", 1),
    ]


AT = datetime(2024, 3, 1, 12)
TEXT_MAP = pa.map_(pa.string(), pa.string())


def vendors_export(status="PURCHASED"):
    """Each file's bytes by its name, with only the columns that the vendor's export has."""
    tables = {
        "guests": {
            "meta_ref": ["g1", "g2"],
            "type": ["CUSTOMER", "VISITOR"],
            "bxt": pa.array([{"firstName": "Ada", "lastName": "Byron"}, {}], TEXT_MAP),
            "ext": pa.array([{"loyaltyTier": "gold"}, None], TEXT_MAP),
        },
        "sessions/meta_created_at_date=2024-03-01": {"meta_ref": ["s1", "s2"], "meta_guest_ref": ["g1", "g2"]},
        "events/meta_created_at_date=2024-03-01": {
            "meta_ref": ["e1", "e2"],
            "meta_session_ref": ["s1", "s2"],
            "meta_created_at": [AT, AT],
            "type": ["VIEW", "ADD"],
            "core_page": ["/", "/mug"],
        },
        "orders": {
            "meta_ref": ["o1"],
            "meta_guest_ref": ["g1"],
            "core_reference_id": ["O-1"],
            "core_ordered_at": [AT],
            "core_price": [7.5],
            "core_status": [status],
        },
        "order_items": {"meta_ref": ["i1"], "meta_order_ref": ["o1"], "core_price": [2.5], "core_quantity": [3]},
    }
    files = {}
    for folder, columns in tables.items():
        parquet.write_table(pa.table(columns), saved := io.BytesIO())
        files[f"{folder}/part-0.snappy.parquet"] = saved.getvalue()
    return files


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def assert_has_the_vendors_export(shop):
    assert shop.collected("events", "event_id, occurred_at, type, visitor_id, contact_id, session_id") == [
        ("e1", AT.replace(tzinfo=UTC), "page_view", "g1", "g1", "s1"),
        ("e2", AT.replace(tzinfo=UTC), "add", "g2", None, "s2"),
    ]
    assert shop.collected("contacts", "contact_id, name, loyalty_tier") == [("g1", "Ada Byron", "gold")]
    assert shop.collected("order_items", f"order_id, customer_id, {LINES}") == [
        ("O-1", "g1", "i1", Decimal("7.5"), None)
    ]


def test_of_several_exports_the_newest_finished_one_is_read(shop):
    shop.configure('timezone = "Asia/Tokyo"')
    put(shop.inputs / "2024-03-02", vendors_export("PAYMENT_PENDING"))
    assert "holds no finished export" in shop("ingest", "cdp_export", shop.inputs, code=1).err
    threading.Timer(0.3, (shop.inputs / "2024-03-02/_SUCCESS").touch).start()
    assert "5 files: 8 loaded, 0 already known" in shop("ingest", "cdp_export", shop.inputs, "--wait", 60).out
    put(shop.inputs / "2024-03-03", vendors_export() | {"_SUCCESS": b""})
    put(shop.inputs / "2024-03-04", vendors_export("CANCELLED"))
    said = shop("ingest", "cdp_export", shop.inputs).out
    assert "0 loaded, 1 replaced (price +0.00), 7 already known" in said
    assert "Read 2024-03-03, the newest finished one of 3 exports" in said
    assert shop.collected("orders", "order_id, status") == [("O-1", "PURCHASED")]
    assert_has_the_vendors_export(shop)


def test_an_export_is_read_from_a_bucket_and_taken_back_by_its_address(shop, bucket):
    def upload(folder, files):
        for name, content in files.items():
            bucket.client.put_object(Bucket=bucket.name, Key=f"some/prefix/{folder}/{name}", Body=content)

    upload("2024-03-02", vendors_export() | {"orders/": b"", "orders/_SUCCESS": b""})
    upload("2024-03-03", vendors_export("CANCELLED"))
    assert "holds no finished export" in shop("ingest", "cdp_export", bucket.url, code=1).err
    upload("2024-03-02", {"_SUCCESS": b""})
    assert "5 files: 8 loaded" in shop("ingest", "cdp_export", bucket.url).out
    assert_has_the_vendors_export(shop)
    assert "0 loaded, 8 already known" in shop("ingest", "cdp_export", f"{bucket.url}/2024-03-02/").out
    assert not list((shop.root / "state/scratch").rglob("*.parquet"))
    assert "Took back 5 files" in shop("ingest", "cdp_export", bucket.url, "--undo").out


def test_an_export_in_landing_waits_for_success(shop):
    folder = shop.root / "landing/cdp_export/2024-03-02"
    put(folder, vendors_export())
    workspace = Workspace(shop.root)
    assert finished_arrivals(workspace) == []
    assert len(ingest_landing(workspace).unfinished) == 5
    (folder / "_SUCCESS").touch()
    assert ingest_landing(workspace).loaded == 8
    workspace.close()
    assert_has_the_vendors_export(shop)


def test_an_export_that_differs_from_its_manifest_is_refused_whole(shop):
    manifest = {"export_date": "2024-03-02", "cutoff": "2024-03-02T00:00Z", "timezone": "UTC", "rows": {}}
    manifest |= {
        "rebuilt_days": [],
        "carried_days": [],
        "dead_letters": 0,
        "lines_without_rate": 0,
        "day_signatures": {},
    }
    manifest["files"] = [
        {"path": "orders/part-1.parquet", "entity": "orders", "day": None, "rows": 1, "bytes": 9, "sha256": "0"}
    ]
    put(shop.inputs, vendors_export() | {"_SUCCESS": b"", "_MANIFEST.json": json.dumps(manifest).encode()})
    assert "orders/part-1.parquet is missing" in shop("ingest", "cdp_export", shop.inputs, code=1).err
    assert shop.collected("events", "event_id") == []
