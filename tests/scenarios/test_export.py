import hashlib
import json
from datetime import date

import duckdb
import polars
import pyarrow.dataset

from helpers import view

ENTITIES = ["events", "experience_definitions", "guests", "order_items", "orders", "sessions"]


def exported(shop, day, to):
    shop("export", "--date", day, "--to", to)
    folder = to / day
    manifest = json.loads((folder / "_MANIFEST.json").read_text())
    on_disk = {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*.parquet")
    }
    assert on_disk == {file["path"]: file["sha256"] for file in manifest["files"]}
    assert sorted(path.name for path in folder.iterdir()) == ["_MANIFEST.json", "_SUCCESS", *ENTITIES]
    db = duckdb.connect()
    for entity in ENTITIES:
        db.register(entity, pyarrow.dataset.dataset(folder / entity, partitioning="hive").to_table())
        assert db.table(entity).shape[0] == manifest["rows"][entity]
        assert (
            polars.read_parquet(folder / entity, hive_partitioning=True, glob=False).height == manifest["rows"][entity]
        )
    return manifest, lambda query: db.execute(query).fetchall()


def test_an_export_holds_what_came_before_its_midnight_and_every_reference_resolves(shop, tmp_path):
    shop.configure('timezone = "Europe/Berlin"')
    shop.ingest("events", [
        view("2024-01-08 23:55", "late"), view("2024-01-09 00:05", "late", type="search", name="hose"),
        view("2024-01-09 23:50", "open"), view("2024-01-10 00:05", "open", contact_id="c1", country="DE"), view("2024-01-10 09:00", "after"),
        view("2024-01-09 08:00", "open"), view("2024-01-09 12:00", "noon"),
        view("2024-01-09 23:58", "unmasked"), view("2024-01-10 00:01", "unmasked", user_agent="Googlebot/2.1"),
    ])  # fmt: skip
    shop.ingest(
        "order_items",
        "order_id,ordered_at,customer_id,revenue\no1,2024-01-09,c2,5.25\no1,2024-01-09,c2,5.25\no2,2024-01-10,c3,7\n",
    )
    _, query = exported(shop, "2024-01-10", tmp_path / "lake")
    sessions = "select visitor_id, meta_created_at_date, core_status, events, contact_id, country, bxt['numSearches'] from sessions order by 1, core_started_at"
    assert query(sessions) == [
        ("late", "2024-01-08", "CLOSED", 2, None, None, "1"),
        ("noon", "2024-01-09", "CLOSED", 1, None, None, "0"),
        ("open", "2024-01-09", "CLOSED", 1, None, None, "0"),
        ("open", "2024-01-09", "OPEN", 1, None, None, "0"),
        ("unmasked", "2024-01-09", "OPEN", 1, None, None, "0"),
    ]
    assert query("select meta_created_at_date, count(*) from events group by 1 order by 1") == [
        ("2024-01-08", 1),
        ("2024-01-09", 5),
    ]
    assert query("select meta_ref, core_price, line_count from orders") == [("o1", 10.5, 2)]
    assert query("select count(distinct meta_ref) from order_items") == [(2,)]
    assert query("select meta_ref, type from guests order by 1") == [
        ("c2", "CUSTOMER"),
        ("visitor-late", "VISITOR"),
        ("visitor-noon", "VISITOR"),
        ("visitor-open", "VISITOR"),
        ("visitor-unmasked", "VISITOR"),
    ]
    for entity, column, parent in (
        ("events", "session", "sessions"),
        ("events", "guest", "guests"),
        ("orders", "guest", "guests"),
        ("order_items", "order", "orders"),
    ):
        assert query(f"from {entity} anti join {parent} on {entity}.meta_{column}_ref = {parent}.meta_ref") == []


def test_recent_and_changed_days_are_rebuilt_and_the_others_carried_over(shop, tmp_path):
    shop.ingest("events", [view(f"2024-01-{day:02} 10:00") for day in (1, 5, 10, 18, 19, 20)])
    exported(shop, "2024-01-20", tmp_path / "lake")
    shop.ingest("events", [view("2024-01-05 11:00", "late")])
    manifest, query = exported(shop, "2024-01-21", tmp_path / "lake")
    assert manifest["carried_days"] == ["2024-01-01", "2024-01-10"]
    assert manifest["rebuilt_days"] == ["2024-01-05", "2024-01-18", "2024-01-19", "2024-01-20"]
    assert query("select count(*) from events") == [(7,)]
    (carried,) = (tmp_path / "lake/2024-01-21/events/meta_created_at_date=2024-01-01").iterdir()
    assert carried.stat().st_nlink == 2

    shop.configure("[export]\nkeep_days = 1")
    (tmp_path / "lake/2020-01-01").mkdir()
    assert exported(shop, "2024-01-21", tmp_path / "lake")[0]["rows"] == manifest["rows"]
    assert sorted(path.name for path in (tmp_path / "lake").glob("2*")) == ["2020-01-01", "2024-01-21"]


def test_entities_without_rows_are_readable_and_a_future_date_is_refused(shop, tmp_path):
    shop("init")
    manifest, query = exported(shop, "2024-01-10", tmp_path / "lake")
    assert set(manifest["rows"].values()) == {0}
    assert query("select meta_ref, core_page from events") == []
    assert "has not come yet" in shop("export", "--date", date(2199, 1, 1), code=2).err


def test_types_are_exact_and_personal_fields_can_be_hashed_or_left_out(shop, tmp_path):
    shop.ingest(
        "events",
        [view("2024-01-08T10:00:00.123456789+02:00", engagement_value=9007199254740993, monetary_value="0.10")],
    )
    shop.ingest("contacts", "contact_id,name,email,phone,tier\na,Ann,ann@example.com,555,gold\nb,,ANN@example.com,,\n")
    shop.configure('[export]\npersonal_fields = "hash"\nplain_columns = ["tier"]')
    _, query = exported(shop, "2024-01-10", tmp_path / "lake")
    assert query("select engagement_value, monetary_value::varchar, epoch_us(meta_created_at) from events") == [
        (9007199254740993, "0.1000", 1704700800123456)
    ]
    (bxt, ext), (other, _) = query("select bxt, ext from guests where type = 'CUSTOMER' order by meta_ref")
    assert bxt["email"] == other["email"] != hashlib.sha256(b"ann@example.com").hexdigest()
    assert ([len(value) for value in (*bxt.values(), ext["phone"])], ext["tier"]) == ([64, 64, 64], "gold")

    shop.configure('[export]\npersonal_fields = "omit"')
    _, query = exported(shop, "2024-01-10", tmp_path / "lake")
    assert query("select distinct bxt, ext from guests") == [({}, {})]


def test_s3_carries_days_by_copy_and_shows_no_marker_over_a_partial_folder(shop, bucket, tmp_path):
    def fail_from_the_third_file(status, times):
        uploads = iter([None, None, *[status] * times])
        bucket.interfere = lambda method, path: next(uploads, None) if method == "PUT" and ".parquet" in path else None

    shop.ingest("events", [view(f"2024-01-{day:02} 10:00") for day in (1, 5, 19)])
    export = ["export", "--date", "2024-01-20", "--to", bucket.url]
    fail_from_the_third_file("403 Forbidden", 99)
    assert bucket.url in shop(*export, code=1).err
    assert len(bucket.names()) == 2
    fail_from_the_third_file("503 Slow Down", 1)
    shop(*export)
    shop("export", "verify", bucket.url)

    shop.ingest("events", [view("2024-01-05 11:00", "late")])
    bucket.requests.clear()
    assert "2 days rebuilt, 1 carried" in shop("export", "--date", "2024-01-21", "--to", bucket.url).out
    copied = {path.split("=")[1][:10] for method, path in bucket.requests if method == "COPY"}
    assert copied == {"2024-01-01"}

    fail_from_the_third_file("403 Forbidden", 99)
    shop(*export, code=1)
    assert "2024-01-20/_SUCCESS" not in bucket.names()
    assert "no _SUCCESS" in shop("export", "verify", f"{bucket.url}/2024-01-20", code=1).err
    bucket.interfere = lambda *_: None
    shop(*export)
    shop("export", "copy", f"{bucket.url}/2024-01-20", tmp_path / "copy")
    shop("export", "verify", tmp_path / "copy")
    assert polars.read_parquet(tmp_path / "copy/2024-01-20/events").height == 4


def test_an_export_follows_a_change_of_zone_and_takes_nothing_from_another_workspace(shop, tmp_path):
    other = shop.beside("other")
    for each, page, day in ((other, "/other", "2024-01-09"), (shop, "/ours", "2024-01-10")):
        each.ingest("events", [view("2024-01-02 02:00", page=page)])
        _, query = exported(each, day, tmp_path / "lake")
        assert query("select core_page from events") == [(page,)]
    assert "another workspace" in shop("export", "--date", "2024-01-09", "--to", tmp_path / "lake", code=1).err
    shop.configure('timezone = "America/New_York"')
    _, query = exported(shop, "2024-01-10", tmp_path / "lake")
    assert query("select meta_created_at_date from events") == [("2024-01-01",)]

    (theirs := tmp_path / "lake/2024-01-11").mkdir()
    (theirs / "_SUCCESS").touch()
    assert "is no export of Footfall's" in shop("export", "--date", "2024-01-11", "--to", tmp_path / "lake", code=1).err


def test_each_cursor_names_its_own_pages_and_referrers(shop, tmp_path):
    shop.configure("[processing]\ncursor_rows = 1")
    first = view("2024-01-01 10:00", page="/a?utm_source=x", referrer="https://www.one.example/p/?gclid=1")
    second = view("2024-01-08 10:00", page="/b/", referrer="https://two.example/q")
    shop.ingest("events", [first, second, view("2024-01-08 10:01", page="/c", referrer=None)])
    _, query = exported(shop, "2024-01-10", tmp_path / "lake")
    assert query("select core_page, referrer from events order by all") == [
        ("/a", "https://one.example/p"),
        ("/b", "https://two.example/q"),
        ("/c", None),
    ]
