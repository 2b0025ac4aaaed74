"""What `forget` changes in existing exports, and whose exports a workspace may change."""

import json
import shutil
from unittest import mock

import duckdb
import pyarrow.dataset
import pytest

from footfall.lake.folder import Folder
from footfall.lake.places import open_place
from helpers import view

REFERENCES = [
    ("events", "session", "sessions"),
    ("events", "guest", "guests"),
    ("sessions", "guest", "guests"),
    ("orders", "guest", "guests"),
    ("order_items", "guest", "guests"),
    ("order_items", "order", "orders"),
]


def reader_of(folder):
    db = duckdb.connect()
    for entity in folder.glob("*/"):
        db.register(entity.name, pyarrow.dataset.dataset(entity, partitioning="hive").to_table())
    for entity, column, parent in REFERENCES:
        dangling = f"from {entity} where meta_{column}_ref not in (select meta_ref from {parent})"
        assert db.execute(dangling).fetchall() == []
    return lambda query: db.execute(query).fetchall()


def contents(location):
    place = open_place(str(location))
    return {name: place.read(name) for name in place.list() if not name.startswith(".")}


def test_an_old_export_loses_the_person_and_nothing_else(shop, tmp_path):
    shop.ingest("contacts", "contact_id,email,friend\nann,ann@example.com,\nbob,bob@example.com,ANN@example.com\n")
    shop.ingest("events", [
        view("2024-01-01 10:00", "quiet-day"),
        view("2024-01-02 10:00", "hers", contact_id="ann"),
        view("2024-01-03 23:58", "shared", page="/hers", contact_id="ann", city="Ulm", plan="gold", engagement_value=5),
        view("2024-01-04 00:02", "shared", page="/his", contact_id="guest-only", engagement_value=1),
        view("2024-01-05 10:00", "reader", page="/news?e=ann%40example.com"), view("2024-01-05 10:00", "reader", page="/more"),
        view("2024-01-05 11:00", "passer", page="/news?e=ann%40example.com"),
    ])  # fmt: skip
    shop.ingest(
        "order_items",
        "order_id,ordered_at,customer_id,revenue,street\no1,2024-01-02,ann,10,Elm\no2,2024-01-02,bob,5,Oak\no3,2024-01-02,cy,1,Ash\n",
    )
    undone = shop.file([view("2024-01-06 10:00", "undone", contact_id="cy"), view("2024-01-06 15:00", "undone")])
    shop("ingest", "events", undone)
    lake = tmp_path / "lake"
    shop("export", "--date", "2024-01-20", "--to", lake)
    shop("export", "--date", "2024-01-21", "--to", lake)
    shop.configure('[export]\npersonal_fields = "hash"')
    shop("export", "--date", "2024-01-22", "--to", lake)
    shop.configure("")
    shop("ingest", "events", undone, "--undo")
    shop.ingest("events", [view("2024-01-02 11:00", "latecomer")])
    before = contents(lake)

    with mock.patch.object(Folder, "_write", side_effect=OSError("The power went.")):
        assert "still hold" in shop("forget", "ann", code=1).err
    assert not (lake / "2024-01-20/_SUCCESS").exists()
    assert "Rewrote 3 exports" in shop("forget").out
    shop("forget", "cy", "--with-orders")

    after = contents(lake)
    for day in ("2024-01-20", "2024-01-21", "2024-01-22"):
        shop("export", "verify", lake / day)
        kept = {name.split("/")[-2] for name in before if name.startswith(day) and after.get(name) == before[name]}
        assert kept == {day, "experience_definitions", "meta_created_at_date=2024-01-01"}
        query = reader_of(lake / day)
        assert query("select visitor_id, core_page, meta_guest_ref from events order by 1") == [
            ("quiet-day", "/", "visitor-quiet-day"),
            ("reader", "/more", "visitor-reader"),
            ("shared", "/his", "guest-only"),
        ]
        sessions = (
            "select contact_id, events, engagement_value, entry_page, city, ext from sessions order by visitor_id"
        )
        assert query(sessions) == [
            (None, 1, 0, "/", None, {}),
            (None, 1, 0, "/more", None, {}),
            ("guest-only", 1, 1, "/his", None, {}),
        ]
        assert query("select meta_ref, ext from guests order by 1") == [
            (guest, {}) for guest in ("bob", "guest-only", "visitor-quiet-day", "visitor-reader")
        ]
        assert query(
            "select meta_order_ref, meta_guest_ref, cardinality(ext), revenue from order_items order by 1"
        ) == [
            ("o1", None, 0, 10),
            ("o2", "bob", 1, 5),
        ]
        assert query("select meta_ref, meta_guest_ref from orders order by 1") == [("o1", None), ("o2", "bob")]
    (shared,) = (lake / "2024-01-20/events/meta_created_at_date=2024-01-05").iterdir()
    assert shared.stat().st_nlink >= 2

    shop("export", "--date", "2024-01-22", "--to", lake)
    assert reader_of(lake / "2024-01-22")("select visitor_id from events order by 1") == [
        ("latecomer",),
        ("quiet-day",),
        ("reader",),
        ("shared",),
    ]


@pytest.mark.parametrize("kind", ["folder", "bucket"])
def test_a_copy_leaves_the_originals_exports_alone_and_a_moved_workspace_keeps_them(shop, tmp_path, request, kind):
    lake = shop.root / "exports" if kind == "folder" else request.getfixturevalue("bucket").url
    shop.configure(f"[export]\ndestination = {json.dumps(str(lake))}")
    shop.ingest("contacts", "contact_id\nC1\nC2\nC3\n")
    shop("export", "--date", "2024-01-02")
    copy = shop.beside("copy")
    shutil.copytree(shop.root, copy.root, symlinks=True, dirs_exist_ok=True)

    def guests(day):
        shutil.rmtree(tmp_path / "read", ignore_errors=True)
        shop.beside("consumer")("export", "copy", lake, tmp_path / "read", "--date", day)
        return reader_of(tmp_path / "read" / day)("select list(meta_ref order by meta_ref) from guests")[0][0]

    copy("export", "--date", "2024-01-09")
    before = contents(f"{lake}/2024-01-02")
    assert f"a copy of {shop.root}" in copy("forget", "C2", code=3).err
    assert contents(f"{lake}/2024-01-02") == before
    assert guests("2024-01-09") == ["C1", "C3"]

    assert "2024-01-09" in shop("forget", "C1", code=3).err
    assert guests("2024-01-02") == ["C2", "C3"]
    before = contents(f"{lake}/2024-01-02")
    assert "after this one was copied" in copy("export", "--date", "2024-01-02", code=1).err
    copy("export", "--date", "2024-01-02", "--to", tmp_path / "stale")
    assert "is newer than" in copy("export", "copy", tmp_path / "stale", lake, code=1).err
    copy.configure(f"[export]\ndestination = {json.dumps(str(lake))}\nkeep_days = 1")
    copy("export", "--date", "2024-01-10")
    assert contents(f"{lake}/2024-01-02") == before

    moved = shop.beside("moved")
    shutil.rmtree(moved.root)
    shop.root.rename(moved.root)
    lake = moved.root / "exports" if kind == "folder" else lake
    moved("forget", "C3", code=3)
    assert guests("2024-01-02") == ["C2"]


def test_an_export_without_stamps_belongs_to_the_workspace_that_noted_it(shop, tmp_path):
    shop.ingest("contacts", "contact_id\nC1\nC2\n")
    shop("export", "--date", "2024-01-02", "--to", tmp_path / "lake")
    manifest = json.loads((path := tmp_path / "lake/2024-01-02/_MANIFEST.json").read_text())
    del manifest["lineage"]
    path.write_text(json.dumps(manifest))
    shop.ledger("delete from state where key in ('export_stamps', 'export_homes')")
    (other := shop.beside("other")).ingest("contacts", "contact_id\nX\n")
    assert "another workspace" in other("export", "--date", "2024-01-02", "--to", tmp_path / "lake", code=1).err
    shop("forget", "C1")
    assert reader_of(path.parent)("select meta_ref from guests") == [("C2",)]

    next(path.parent.glob("guests/*")).unlink()
    assert "--full" in shop("forget", "C2", code=1).err
    shop("export", "--date", "2024-01-02", "--to", tmp_path / "lake", "--full")
    shop("forget")


def test_a_shared_session_keeps_nothing_that_was_derived_from_their_events(shop):
    phone = "Mozilla/5.0 (Android 14; Mobile; rv:120.0) Gecko/120.0 Firefox/120.0"
    tagged = "/?utm_source=clinic&utm_medium=email&utm_campaign=recall"
    jane = {"visitor_id": "pc", "contact_id": "jane"}
    shop.ingest("campaigns", "campaign,campaign_group\nrecall,patients\n")
    shop.ingest("events", [
        view("2024-01-01 10:00", "pc", page=tagged, contact_id="jane", language="cy", site="clinic", user_agent=phone),
        {"occurred_at": "2024-01-01 10:01", "type": "search", "name": "test kit", **jane},
        {"occurred_at": "2024-01-01 10:02", "type": "goal", "name": "purchase", **jane},
        view("2024-01-01 10:10", "pc", page="/garden", contact_id="bob", language="en"),
        view("2024-01-01 12:00", "tv", page="/?utm_medium=email", contact_id="bob", language="en"),
        view("2024-01-01 12:05", "tv", contact_id="jane", user_agent=phone),
    ])  # fmt: skip
    columns = (
        "channel, campaign, campaign_group, traffic_source, traffic_medium, language, device, browser, os, "
        "core_channel, core_point_of_sale, bxt"
    )

    def exported():
        query = reader_of(shop.root / "exports/2024-01-02")
        return query(f"select {columns} from sessions order by visitor_id"), query("select core_channel from events")

    shop("export", "--date", "2024-01-02")
    assert exported()[0][0][:7] == ("email", "recall", "patients", "clinic", "email", "cy", "mobile")
    shop("forget", "jane")
    edited = exported()
    assert [row[0] for row in edited[0]] == ["direct", "email"]
    shop("export", "--date", "2024-01-02", "--full")
    assert edited == exported()
