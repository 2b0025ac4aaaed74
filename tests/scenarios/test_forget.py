"""A planted person is looked for in every byte that Footfall has written, raw and decoded."""

import gzip
import io
import json
import signal
from decimal import Decimal

import dagster as dg
import pyarrow.parquet

from crashes import forget_until_killed
from footfall.defs.assemble import build_definitions
from footfall.rebuild.attach import start_rebuild
from footfall.workspace import Workspace
from forks import context
from helpers import eventually, view

PLANTED = (
    "planted-id",
    "planted-old",
    "planted@example.com",
    "planted-device",
    "Planted Name",
    "planted-note",
    "planted-card",
)
HOOK = """
import json, pathlib
from footfall.plugins import hookimpl

@hookimpl
def records_collected():
    raise RuntimeError("down")

@hookimpl
def contacts_forgotten(contact_ids, visitor_ids):
    pathlib.Path({path!r}).write_text(json.dumps([contact_ids, visitor_ids]))
"""


def plant(shop, *options):
    files = {
        "contacts": [
            {"contact_id": "planted-id", "name": "Planted Name", "email": "Planted@example.com", "identifiers": "shop:planted-card"},
            {"contact_id": "planted-old", "merged_into": "planted-id"},
            {"contact_id": "other", "name": "Other", "email": "other@example.com"},
        ],
        "events": [
            view("2024-01-01 10:00", "planted-device", contact_id="planted-old", age="planted-note"),
            view("2024-01-02 10:00", "planted-device", type="search", name="planted-note"),
            view("2024-02-28 09:00", "shared"), view("2024-02-28 09:05", "shared", email="planted@example.com"),
            view("2024-02-28 15:00", "shared"), view("2024-02-28 15:05", "shared", contact_id="other"),
            view("2024-02-29 10:00", "reader", page="/news?e=planted%40example.com"),
            view("2024-02-29 11:00", "stranger", type="search", name="hose"),
            view("never", "planted-device"),
        ],
        "orders": [{"order_id": "o2", "ordered_at": "2024-02-01", "identifiers": "shop:planted-card", "street": "planted-note"}],
        "order_items": [
            {"order_id": "o1", "ordered_at": "2024-01-01", "revenue": 1, "customer_id": "planted-id", "gift": "planted-note"},
            {"order_id": "o2", "ordered_at": "2024-02-01", "revenue": 20, "customer_name": "Planted Name"},
            {"ordered_at": "2024-02-02", "revenue": 300, "email": "planted@example.com"},
            {"order_id": "o3", "ordered_at": "2024-02-03", "revenue": 4000, "customer_id": "other", "gift": "yes"},
        ],
    }  # fmt: skip
    for source, rows in files.items():
        shop.ingest(source, rows, *options, name=f"{source}.csv", code=None)


def traces(*folders, bucket=None):
    contents = {str(path): path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
    for page in bucket.client.get_paginator("list_object_versions").paginate(Bucket=bucket.name) if bucket else ():
        for each in page.get("Versions", ()):
            found = bucket.client.get_object(Bucket=bucket.name, Key=each["Key"], VersionId=each["VersionId"])
            contents[f"{each['Key']} {each['VersionId']}"] = found["Body"].read()
    for name, content in contents.items():
        if content.startswith(b"PAR1"):
            contents[name] += repr(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()).encode()
        elif content.startswith(b"\x1f\x8b"):
            contents[name] += gzip.decompress(content)
    return {
        (name, word)
        for name, content in contents.items()
        for word in PLANTED
        if word.lower().encode() in content.lower()
    }


def assert_only_the_others_are_left(shop, revenue=4321):
    assert shop.rows("select visitor_id, contact_id, events from fct_sessions order by 1") == [
        ("shared", "other", 2),
        ("stranger", None, 1),
    ]
    assert shop.rows("select contact_id from contact_profiles") == [("other",)]
    assert shop.rows("select sum(revenue), list(gift) filter (gift is not null) from fct_order_items") == [
        (Decimal(revenue), ["yes"])
    ]


def test_a_forgotten_person_is_nowhere_and_does_not_come_back(shop, bucket, tmp_path):
    bucket.client.put_bucket_versioning(Bucket=bucket.name, VersioningConfiguration={"Status": "Enabled"})
    shop.configure('[plugins]\nmodules = ["told"]')
    (shop.root / "told.py").write_text(HOOK.format(path=str(tmp_path / "told.json")))
    plant(shop)
    shop.ingest("contacts", "contact_id,customer_group\nplanted-id,gold\n")
    shop("rebuild", code=None)
    shop("switch", code=None)
    shop("task", "search_terms")
    shop("export", "--date", "2024-03-01")
    shop("export", "--date", "2024-03-02", "--to", bucket.url)
    shop("export", "copy", shop.root / "exports", tmp_path / "copy")
    everywhere = (shop.root, tmp_path / "copy")
    assert {word for _, word in traces(*everywhere, bucket=bucket)} == set(PLANTED)

    result = shop("forget", "planted-old", code=None)
    assert "Erased 2 contact records and 5 events of 3 devices, and the buyer of 1 order and 3 lines" in result.out
    assert f"  {shop.inputs / 'events.csv'}" in result.out
    assert json.loads((tmp_path / "told.json").read_text()) == [["planted-id", "planted-old"], ["planted-device"]]
    assert traces(*everywhere, bucket=bucket) == set()
    assert_only_the_others_are_left(shop)
    assert shop.rows("select term from search_terms") == [("hose",)]
    for location in (shop.root / "exports", tmp_path / "copy", bucket.url):
        shop("export", "verify", location)
    assert sorted(path.name[-10:] for path in (tmp_path / "copy/2024-03-01/events").iterdir()) == [
        "2024-02-28",
        "2024-02-29",
    ]

    plant(shop, "--force")
    shop("switch", "--back", code=3)
    assert_only_the_others_are_left(shop)
    assert traces(shop.root) == set()


def test_an_erasure_survives_a_crash_beside_live_work_and_an_unfinished_rebuild(shop):
    plant(shop)
    live = shop.start_live()
    eventually(lambda: shop.value("select count(*) from contact_profiles") == 2, log=live.log)
    start_rebuild(Workspace(shop.root))
    victim = context.Process(target=forget_until_killed, args=[shop.root])
    victim.start()
    victim.join()
    assert victim.exitcode == -signal.SIGKILL
    shop("run")
    assert traces(shop.root) == set()
    shop("rebuild", "--resume")
    shop("switch")
    assert_only_the_others_are_left(shop, revenue=4000)
    assert "Name whom" in shop("forget", code=2).err


def test_dagster_erases_a_person_from_its_own_records_too(shop, tmp_path):
    shop.configure('[traffic.dimensions.age]\nkey = "age::integer"')
    plant(shop)
    defs = build_definitions(shop.root)
    (home := tmp_path / "dagster").mkdir()
    with dg.instance_for_test(temp_dir=str(home)) as instance:
        defs.resolve_job_def("run").execute_in_process(instance=instance)
        assert traces(home)
        config = {"ops": {"erase": {"config": {"forget_contact_ids": ["planted-id"]}}}}
        defs.resolve_job_def("forget").execute_in_process(config, instance=instance)
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS"] * 2
        assert traces(shop.root, home) == set()
    assert shop.pool() == []
    (receipt,) = (shop.root / "receipts").iterdir()
    assert json.loads(receipt.read_text())["erased"]["events"] == 5


def test_other_people_keep_what_is_theirs(shop, tmp_path):
    shop.configure('[insights]\nexclude = { kind = ["deposit"] }\n[export]\npersonal_fields = "omit"')
    shop.ingest(
        "contacts", "contact_id,email,referrer\n2,planted@example.com,\n3,bob@example.com,planted@example.com\n"
    )
    hers, anonymous = "2024-01-01,2,10,\n2024-01-01,2,50,deposit\n", "2024-01-01,,10,\n"
    for lines in (hers, anonymous, "never,3,2,\n"):
        shop.ingest("order_items", f"ordered_at,customer_id,revenue,kind\n{lines}", code=None)
    shop.ingest("events", [view("2024-01-01 10:00", "d", contact_id="2"), view("2024-01-01 15:00", "d")])
    shop("export", "--date", "2024-01-02", "--to", tmp_path / "partner")
    shop.configure('[insights]\nexclude = { kind = ["deposit"] }')
    shop("forget", "2")
    assert traces(shop.root, tmp_path / "partner") == set()
    assert pyarrow.parquet.read_table(tmp_path / "partner/2024-01-02/guests")["bxt"].to_pylist() == [[]]
    assert "never" in shop("rejects").out

    shop.ingest("order_items", f"ordered_at,customer_id,revenue,kind\n{hers}\n")
    shop.ingest(
        "events",
        [view("2024-01-01 15:00", "d"), view("2024-01-03 10:00", "d"), view("2024-01-03 10:01", "d", contact_id="3")],
    )
    shop.ingest("order_items", "order_id,ordered_at,customer_name,revenue\nlater,2024-01-01,Planted Name,100\n")
    shop.ingest("orders", "order_id,ordered_at,customer_id\nlater,2024-01-01,2\n")
    shop("run")
    assert traces(shop.root) == set()
    assert shop.rows("select contact_id, events from fct_sessions") == [("3", 2)]
    assert shop.rows("select customer_id, revenue from customer_product_monthly") == [(None, 120)]


def test_a_column_that_only_the_erased_had_stays_for_the_settings_that_name_it(shop, tmp_path):
    shop.configure('[traffic.dimensions.plan]\nkey = "plan"\n[insights]\nsegment = "region"')
    shop.ingest("events", [view("2024-01-01 10:00", "stays")])
    shop.ingest("events", [view("2024-01-02 10:00", "planted-device", contact_id="planted-id", plan="planted-note")])
    shop.ingest("contacts", "contact_id,region\nplanted-id,north\n")
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-01-01,other,5\n")
    shop("export", "--date", "2024-01-03", "--to", tmp_path / "lake")
    shop("forget", "planted-id")
    assert traces(shop.root, tmp_path / "lake") == set()
    shop.ingest("events", [view("2024-01-02 11:00", "later")])
    shop("run")
    assert shop.rows("select dimension_key, sum(visits) from traffic_daily where dimension = 'plan' group by 1") == [
        ("(none)", 2)
    ]
    assert shop.rows("select customer_id, segment from customer_insights") == [("other", None)]
