"""The small days of a month share a file, and are still replaced, compared, mended and erased one by one."""

from collections import Counter
from datetime import date, timedelta

import duckdb

from helpers import view

VISITS = "select session_date::varchar, count(*) from fct_sessions group by 1 order by 1"
PATHS = "select part, path from files where table_name = 'fct_sessions' and removed_in is null and area = 'a'"


def stored_visitors(shop):
    paths = [str(path) for path in shop.root.glob("state/store/?/fct_*/*.parquet")]
    return {row[0] for row in duckdb.read_parquet(paths, union_by_name=True).select("visitor_id").fetchall()}


def test_days_that_share_a_file_are_replaced_mended_and_erased_one_by_one(shop):
    shop.ingest("events", [view(f"2024-01-0{day} 10:00", f"v{day}") for day in (1, 3, 5, 7)])
    shop.ingest("events", [view("2024-01-03 11:00", "undone")], name="undone.csv")
    shop("run")
    (shared,) = {path for _, path in shop.ledger(PATHS)}

    shop("ingest", "events", shop.inputs / "undone.csv", "--undo")
    shop.ingest("events", [view("2024-01-03 12:00", "late"), view("2024-01-03 13:00", "later")])
    shop("run")
    expected = [("2024-01-01", 1), ("2024-01-03", 3), ("2024-01-05", 1), ("2024-01-07", 1)]
    assert shop.rows(VISITS) == expected
    assert [part for part, path in sorted(shop.ledger(PATHS)) if path != shared] == ["2024-01-03"]

    shop("rebuild", "--full", "--from", "2024-01-05", "--to", "2024-01-05")
    assert "2024-01" not in shop("diff").out
    shop("switch")
    assert shop.rows(VISITS) == expected

    shop("forget", "--visitor", "v7")
    assert stored_visitors(shop) == {"v1", "v3", "v5", "late", "later"}
    assert shop.rows(VISITS) == expected[:3]


def test_a_lost_shared_file_has_all_its_days_built_again(shop):
    shop.ingest("events", [view(f"2024-01-0{day} 10:00") for day in (1, 4, 7)])
    shop.build_days()
    (shop.root / "state/store" / shop.ledger(PATHS)[0][1]).unlink()
    assert "fct_sessions 2024-01, rows: 3" in shop("verify", code=1).out
    shop("run")
    assert shop.rows(VISITS) == [("2024-01-01", 1), ("2024-01-04", 1), ("2024-01-07", 1)]


def test_a_first_build_of_more_than_a_month_keeps_its_days_in_a_few_files(shop):
    days = [str(date(2024, 1, 1) + timedelta(days=n)) for n in range(40)]
    shop.ingest("events", [view(f"{day} 10:00") for day in days])
    shop("run")
    assert shop.rows(VISITS) == [(day, 1) for day in days]
    assert sorted(Counter(path for _, path in shop.ledger(PATHS)).values()) == [9, 31]
