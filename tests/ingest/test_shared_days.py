"""The small days of a month share a file in the collection, and their events still come and go one by one."""

import duckdb

from footfall.upkeep import compact
from footfall.workspace import Workspace
from helpers import view

LISTED = (
    "select part, row_count, path from files where area = 'collection' and table_name = 'events' and removed_in is null"
)


def days_by_file(shop):
    found = {}
    for part, rows, path in sorted(shop.ledger(LISTED)):
        found.setdefault(path, {})[part] = rows
    return sorted(found.values(), key=lambda days: sorted(days.items()))


def in_the_files(shop):
    paths = {str(shop.root / "state/store" / path) for *_, path in shop.ledger(LISTED)}
    rows = duckdb.read_parquet(list(paths), union_by_name=True).select(
        "strftime(occurred_at at time zone 'UTC', '%d %H'), visitor_id"
    )
    return sorted(rows.fetchall())


def test_an_event_that_is_displaced_or_taken_back_leaves_its_shared_file_and_the_others_stay(shop):
    # Copies of an id that are days apart are different events.
    events = [view(f"2024-01-{day} 10:00", "a", event_id="e") for day in (10, 20)]
    shop.ingest("events", [*events, view("2024-02-01 10:00", "b", event_id="f")], name="first.csv")
    assert days_by_file(shop) == [{"2024-01-10": 1, "2024-01-20": 1}, {"2024-02-01": 1}]

    shop.ingest("events", [view("2024-01-20 09:00", "a", event_id="e")], name="earlier.csv")
    assert in_the_files(shop) == [("01 10", "b"), ("10 10", "a"), ("20 09", "a")]
    shop("ingest", "events", shop.inputs / "earlier.csv", "--undo")
    assert in_the_files(shop) == [("01 10", "b"), ("10 10", "a"), ("20 10", "a")]
    shop("ingest", "events", shop.inputs / "first.csv", "--undo")
    assert days_by_file(shop) == []


def test_a_large_day_has_a_file_of_its_own(shop):
    rows = """select timestamp '2024-01-02' + to_days(if(n < 900, 1 + n // 300, 0)::int) as occurred_at, 'v' || n as visitor_id
        from range(12900) as numbers(n)"""
    duckdb.sql(rows).write_parquet(str(path := shop.file("", "events.parquet")))
    shop("ingest", "events", path)
    assert days_by_file(shop) == [{"2024-01-02": 12000}, {"2024-01-03": 300, "2024-01-04": 300, "2024-01-05": 300}]


def test_upkeep_merges_days_that_came_one_by_one_but_for_the_last(shop):
    for day in range(1, 10):
        shop.ingest("events", [view(f"2024-01-0{day} 10:00", f"v{day}")])
    compact(Workspace(shop.root))
    assert days_by_file(shop) == [{f"2024-01-0{day}": 1 for day in range(1, 9)}, {"2024-01-09": 1}]
    assert in_the_files(shop) == [(f"0{day} 10", f"v{day}") for day in range(1, 10)]


def test_a_lost_shared_file_is_given_up_with_all_its_days(shop):
    shop.ingest("events", [view(f"2024-{day} 10:00", day) for day in ("01-10", "01-20", "02-01")])
    (shop.root / "state/store" / min(shop.ledger(LISTED))[2]).unlink()
    assert "Dropped 2 rows of events 2024-01." in shop("verify", "--drop-damaged", code=3).out
    assert shop.collected("events", "visitor_id") == [("02-01",)]
