"""Damage to the store is named, mended where it can be, and never blamed on the input."""

import os
import shutil

import pytest

from footfall.retry import due_work
from footfall.workspace import Workspace
from helpers import REPORTS, SALES_REPORTS, view

SALES = "order_id,ordered_at,customer_id,product_id,revenue\n1,2024-01-05,a,p,5\n2,2024-02-05,b,p,7\n"
VISITS = [view("2024-01-01 10:00", "a"), view("2024-01-10 10:00", "a"), view("2024-01-20 10:00", "b")]


def stored(shop, area, table, part="%"):
    query = f"area = '{area}' and table_name = '{table}' and part like '{part}' and removed_in is null"
    return shop.root / "state/store" / shop.ledger(f"select path from files where {query} order by part")[0][0]


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def garble(path):
    content = path.read_bytes()
    path.write_bytes(content[:4] + b"\xff" * 40 + content[44:])


def rot(shop, path):
    """As a failing disk does it, with no trace in the file's times."""
    garble(path)
    shop.ledger(f"update files set changed_ns = {path.stat().st_ctime_ns} where path like '%{path.name}'")


@pytest.fixture
def loaded(shop):
    # One by one, so that each day has a file of its own.
    for number, visit in enumerate(VISITS):
        shop.ingest("events", [visit], name=f"visit-{number}.csv")
    return shop


def test_damaged_reports_are_named_and_built_again(loaded):
    shop = loaded
    shop.configure("[processing]\ncursor_rows = 1")
    shop.ingest("order_items", SALES)
    shop("run")
    before = shop.tables(REPORTS + SALES_REPORTS)
    shop("verify")

    harmed = {
        stored(shop, "a", "fct_sessions", "2024-01-01"): os.unlink,
        stored(shop, "a", "fct_sessions", "2024-01-20"): truncate,
        stored(shop, "a", "customer_product_monthly"): garble,
        stored(shop, "collection", "first_events"): os.unlink,
        (shop.root / "reporting.duckdb"): garble,
    }
    for path, harm in harmed.items():
        harm(path)
    names = {str(path.relative_to(shop.root)) for path in harmed}
    assert set(shop.status()["damaged_files"]) == names
    rotten = stored(shop, "a", "traffic_daily", "2024-01-10")
    rot(shop, rotten)
    assert all(name in shop("verify", code=1).out for name in (*names, rotten.name))
    for condition in ("true", "session_date >= '2020-01-01'"):
        assert "is missing" in shop("sql", f"select count(*) from fct_sessions where {condition}", code=1).err
    assert "12" in shop("sql", "select sum(revenue) from fct_order_items").out

    # What the sensors see.
    waiting = {item.key for item in due_work(Workspace(shop.root)) if item.kind == "day"}
    assert waiting == {"2024-01-01", "2024-01-10", "2024-01-20"}
    shop("run")
    assert shop.tables(REPORTS + SALES_REPORTS) == before
    shop("verify")

    lines = stored(shop, "collection", "order_items")
    backup = shutil.move(lines, shop.inputs / "backup")
    shop.land("events", [view("2024-03-01 10:00", "c")])
    assert lines.name in shop("run", code=1).err
    assert shop.value("select count(*) from fct_sessions") == 4
    assert lines.name in shop("sql", "from fct_order_items", code=1).err
    shutil.move(backup, lines)
    shop("run")
    assert shop.value("select sum(revenue) from fct_order_items") == 12


@pytest.mark.parametrize("harm", [os.unlink, truncate, garble, rot])
def test_no_input_is_refused_for_a_damaged_collection(loaded, harm):
    shop = loaded
    events = stored(shop, "collection", "events", "2024-01-01")
    backup = events.read_bytes()
    harm(shop, events) if harm is rot else harm(events)
    good = shop.file([view("2024-01-01 10:00", "a"), view("2024-01-01 11:00", "c")])
    error = shop("ingest", "events", good, code=1).err
    assert events.name in error
    assert good.name not in error
    events.write_bytes(backup)
    shop("ingest", "events", good)
    assert shop.collected("events", "visitor_id") == [("a",), ("a",), ("b",), ("c",)]
    shop("verify")


def test_work_waits_for_a_restored_file_or_goes_on_without_it(loaded):
    shop = loaded
    shop.configure("[processing]\nmax_attempts = 1\nsettle_seconds = 0")
    events = stored(shop, "collection", "events", "2024-01-01")
    backup = events.read_bytes()
    truncate(events)
    shop.land("events", [view("2024-01-01 11:00", "c")])
    assert "Restore it from a backup" in shop("run", code=1).err
    status = shop.status()
    assert (status["refused_files"], status["dead_letters"], status["landing_files_waiting"]) == ({}, 0, 1)
    events.write_bytes(backup)
    shop("run")
    assert shop.value("select count(*) from fct_sessions") == 4

    events.unlink()
    assert "Dropped 1 row of events 2024-01-01" in shop("verify", "--drop-damaged", code=3).out
    shop("run")
    sessions = "select visitor_id, session_date::varchar, visitor_type from fct_sessions where visitor_id = 'a'"
    assert shop.rows(sessions) == [("a", "2024-01-10", "new")]
    shop("ingest", "events", shop.inputs / "visit-0.csv", "--force")
    shop("run")
    assert sorted(shop.rows(sessions)) == [("a", "2024-01-01", "new"), ("a", "2024-01-10", "returning")]
    shop("verify")


def test_files_with_no_checksum_are_verified_by_reading_them(loaded):
    shop = loaded
    shop.ledger("update files set bytes = null, checksum = null, changed_ns = null")
    events = stored(shop, "collection", "events", "2024-01-10")
    garble(events)
    assert events.name in shop("verify", code=1).out
    assert shop.ledger("select count(*) from files where checksum is null and removed_in is null") == [(1,)]


@pytest.mark.parametrize("keeps_links", [True, False])
def test_a_copy_reads_its_own_files_at_once(loaded, keeps_links):
    loaded("run")
    copy = loaded.beside("copy")
    shutil.copytree(loaded.root, copy.root, symlinks=keeps_links, dirs_exist_ok=True)
    shutil.rmtree(loaded.root)
    assert copy("sql", "select count(*) as n from fct_sessions", "--format", "csv").out.split() == ["n", "3"]
    copy("verify")


def test_own_models_profiles_and_the_secondary_are_mended_too(loaded):
    shop = loaded
    shop.ingest("events", [view("2024-01-20 11:00", "d", contact_id="x")])
    shop.add_model("visits", "select count(*) as n from {{ ref('fct_sessions') }}")
    shop("run")
    shop("rebuild", "--from", "2024-01-10", "--to", "2024-01-20")
    # The first day is carried over, so both targets list its file.
    stored(shop, "b", "fct_sessions", "2024-01-01").unlink()
    truncate(stored(shop, "b", "visits"))
    garble(stored(shop, "a", "contact_profiles"))
    shop("run")
    shop("verify")
    assert shop.value("select count(*) from contact_profiles") == 1
    shop("switch")
    assert shop.rows("select (from visits), count(*) from fct_sessions") == [(4, 4)]

    stored(shop, "a", "fct_sessions", "2024-01-10").unlink()
    shop("run")
    shop("switch", "--back")
    assert shop.value("select count(*) from fct_sessions") == 4
