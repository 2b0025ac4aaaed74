"""Faults of the machine are told from faults of the data by their type, never by their words."""

import errno

import duckdb
import pytest

from footfall.storage.faults import explain, is_machine_fault
from helpers import view

PHRASES = ["Interrupted", "No space left on device", "Out of Memory Error", "x: No space left on device"]


def raised_by(query, **config):
    with duckdb.connect(config=config) as db, pytest.raises(duckdb.Error) as caught:
        db.execute(query).fetchall()
    return caught.value


@pytest.mark.parametrize("phrase", PHRASES)
def test_a_value_heading_or_file_name_is_no_machine_fault(phrase, tmp_path):
    broken = tmp_path / f"{phrase}.json.gz"
    broken.write_bytes(b"\x1f\x8b\x08\x00" + b"x" * 100)
    queries = [
        f"select '{phrase}'::integer",
        f"select error('IO Error: {phrase}')",
        f'select "{phrase}" from range(1)',
        f"from read_csv('{tmp_path / phrase}')",
        f"from read_json('{broken}')",
        f"copy (select 1) to '{tmp_path}/no such folder/{phrase}'",
    ]
    assert [query for query in queries if is_machine_fault(raised_by(query))] == []
    assert not is_machine_fault(FileNotFoundError(errno.ENOENT, "No such file or directory", phrase))


def test_a_lack_of_memory_or_disk_is_one():
    hungry = raised_by("select list(md5(i::varchar)) from range(2000000) as t(i)", memory_limit="10MB")
    assert explain(hungry).startswith("Memory ran out")
    assert explain(OSError(errno.ENOSPC, "Kein Platz")).startswith("The disk is full")


def test_a_session_whose_value_reads_like_a_machine_fault_is_set_aside_alone(shop):
    shop.configure('[traffic.dimensions.step]\nkey = "cast(step as integer)"')
    steps = ["1", "2", *PHRASES[:2]]
    shop.ingest("events", [view("2026-03-02 10:00", step, step=step) for step in steps], name=f"{PHRASES[1]}.csv")
    assert "2 sessions are set aside" in shop("run", code=3).err
    assert shop.rows("select visitor_id from fct_sessions order by all") == [("1",), ("2",)]


def test_memory_that_runs_out_inside_a_model_blames_no_session(shop):
    hungry = "(select len(list(md5(i::varchar))) from range(50000000) as t(i))"
    shop.ingest("events", [view("2026-03-02 10:00", "a"), view("2026-03-03 10:00", "b")])
    shop.configure(f'[processing]\nmemory_limit = "200MB"\n[traffic.dimensions.big]\nkey = "{hungry}"')
    assert "Memory ran out" in shop("run", code=1).err
    assert {(item["kind"], item["attempts"]) for item in shop.pool() if item["error"]} == {("day", 0)}


def test_days_that_do_not_fit_in_memory_together_are_built_in_halves(shop):
    shop.ingest("events", [view("2026-03-02 10:00", "a"), view("2026-03-09 10:00", "b")])
    shop.configure('[processing]\nmemory_limit = "200MB"')
    shop.add_model(
        "hungry",
        """{{ config(materialized='by_day') }}
        select session_date, (
            select len(list(md5(i::varchar))) from range({{ 50000000 if fact('day_ranges', []) | length > 1 else 1 }}) t(i)
        ) as n from {{ ref('fct_sessions') }}""",
    )
    shop("run")
    assert shop.rows("select n from hungry") == [(1,), (1,)]


def test_a_broken_dimension_is_named(shop):
    shop.configure('[traffic.dimensions.plan]\nkey = "no_such_column"')
    shop.ingest("events", [view("2026-03-02 10:00")])
    assert "traffic.dimensions.plan" in shop("run", code=1).err
