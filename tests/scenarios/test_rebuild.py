"""Rebuilds are resumable, miss nothing that arrives meanwhile, and are invisible until the switch."""

import json
import os
import signal
from pathlib import Path

import pytest

from footfall.dbt.builder import Builder
from footfall.dbt.leasing import lease
from footfall.errors import LeaseLostError
from footfall.ledger.pool import Work
from footfall.processing.day_work import DayWork
from footfall.rebuild.attach import start_rebuild
from footfall.workspace import Workspace
from gates import Gate
from helpers import REPORTS, SALES_REPORTS, eventually, view

DIMENSION = '[traffic.dimensions.plan]\nkey = "plan"\n'
PLAN_DAYS = "select count(distinct session_date) from traffic_daily where dimension = 'plan'"
HISTORY = [
    view(f"2024-01-{day:02} 10:0{n}:00Z", f"v{n % 3}", plan="gold", page=f"/{n}", contact_id="c")
    for day in range(1, 9)
    for n in range(5)
]
SALES = "ordered_at,customer_id,product_id,revenue\n2024-01-01T00:00Z,c,p,5\n2024-01-01T00:00Z,c,POST,1\n"


def build_history(shop):
    shop.land("events", HISTORY)
    shop.land("order_items", SALES)
    shop("run")


@pytest.fixture
def built(shop):
    return shop.start_from(build_history)


def assert_equals_a_clean_build(shop, *more_events):
    clean = shop.beside("clean")
    clean.land("events", [*HISTORY, *more_events])
    clean.land("order_items", SALES)
    clean("run")
    assert shop.tables(REPORTS + SALES_REPORTS) == clean.tables(REPORTS + SALES_REPORTS)


def test_add_a_dimension_rebuild_read_the_diff_switch_and_switch_back(built):
    before = built.tables(REPORTS + SALES_REPORTS)
    built.configure(DIMENSION + '[insights]\nexclude = ["POST"]')
    assert "A rebuild is due: 8 days" in built("status").out
    built("rebuild")
    built("run")
    assert built.tables(REPORTS + SALES_REPORTS) == before

    differences = json.loads(built("diff", "--format", "json").out)
    traffic = [
        (row["day"], row["rows_removed"], row["rows_added"], row["note"])
        for row in differences
        if row["table"] == "traffic_daily"
    ]
    assert traffic == [(f"2024-01-0{day}", 0, 1, "plan") for day in range(1, 9)]
    assert {row["table"] for row in differences} & {"fct_sessions", "customer_insights", "fct_order_items"} == {
        "customer_insights",
        "fct_order_items",
    }

    built.land("events", [during := view("2024-01-20 10:00", "during")])
    built("run")
    assert built.value("select count(*) from fct_sessions") == 25
    built("switch")
    assert (built.value(PLAN_DAYS), built.status()["rebuild_due"]) == (9, False)
    assert_equals_a_clean_build(built, during)

    built.land("events", [view("2024-01-30 10:00", "after")])
    built("run")
    assert built.ledger("select distinct target from builds where part = '2024-01-30'") == [("b",)]
    assert built.pool() == []
    built("switch", "--back")
    assert (built.value(PLAN_DAYS), built.value("select count(*) from fct_sessions")) == (2, 26)


def test_a_slice_carries_the_other_days_over_but_not_across_a_change_of_zone(built):
    built.configure(DIMENSION)
    built("rebuild", "--from", "2024-01-03", "--to", "2024-01-04")
    built("switch")
    assert (
        built.value(PLAN_DAYS),
        built.value("select count(*) from fct_sessions"),
        built.status()["outdated_days"],
    ) == (2, 24, 6)
    built.configure('timezone = "Pacific/Kiritimati"\n[processing]\ngrace_seconds = 0')
    assert "A rebuild is due: 8 days" in built("run").out
    assert "no day can be carried" in built("rebuild", "--from", "2024-01-03", code=1).err
    # New input would otherwise put days of two zones side by side.
    built.land("events", [late := view("2024-01-05 12:00")])
    built("run")
    assert_equals_a_clean_build(built, late)


def test_a_switch_is_refused_while_the_secondary_is_incomplete_or_fails_its_tests(built):
    assert "No secondary" in built("switch", code=1).err
    built.configure('[traffic.dimensions.plan]\nkey = "no_such_column"')
    assert "no_such_column" in built("rebuild", code=1).err
    assert "incomplete" in built("switch", code=1).err
    built.configure(DIMENSION)
    built("rebuild", "--resume")
    (lost,) = built.ledger(
        "select id from files where area = 'b' and table_name = 'traffic_daily' and removed_in is null limit 1"
    )
    built.ledger(f"delete from files where id = {lost[0]}")
    assert "traffic_adds_up_to_sessions" in built("switch", code=1).err
    built("rebuild", "--cancel")
    assert (built.value(PLAN_DAYS), built.status()["rebuild"], built.pool()) == (0, None, [])


def test_a_killed_worker_and_a_killed_rebuild_change_nothing_while_events_keep_arriving(built, tmp_path):
    built.configure(DIMENSION + "[processing]\ncursor_rows = 5\nlease_seconds = 100_000")
    leased = "select count(distinct worker_id) from pool where target = 'b'"
    (gate := Gate(built, "traffic_daily", tmp_path)).close()
    rebuild = built.start("footfall", "rebuild", "--workers", 2)
    eventually(lambda: built.ledger(leased) == [(2,)], log=rebuild.log)
    os.killpg(rebuild.pid, signal.SIGKILL)
    gate.open()
    built.land("events", [first := view("2024-01-01 12:00", "first", plan="free")])
    built("run")
    assert built.value("select count(*) from fct_sessions") == 25

    gate.close()
    rebuild = built.start("footfall", "rebuild", "--resume", "--workers", 2)
    eventually(lambda: built.ledger(leased) == [(2,)], log=rebuild.log)
    children = Path(f"/proc/{rebuild.pid}/task/{rebuild.pid}/children").read_text().split()
    os.kill(int(children[-1]), signal.SIGKILL)
    built.ingest("events", [second := view("2024-01-08 12:00", "second", plan="free")])
    gate.open()
    assert rebuild.wait(300) == 0, rebuild.log.read_text()
    assert built.value("select count(*) from fct_sessions") == 26
    built("switch")
    assert_equals_a_clean_build(built, first, second)


def test_newer_data_stands_when_a_slow_cursor_finishes_late(built):
    workspace = Workspace(built.root)
    start_rebuild(workspace)
    with lease(workspace, "slow", "b", lambda _tx: {Work.DAY: ["2024-01-01"]}) as (slow, scope):
        built.ledger("update workers set expires_at = 0")
        built.land("events", [late := view("2024-01-01 12:00", "late")])
        built("run")
        with pytest.raises(LeaseLostError):
            DayWork(Builder(slow)).attempt(scope)
    built("rebuild", "--resume")
    built("switch")
    assert_equals_a_clean_build(built, late)


def test_a_new_map_gets_its_history_without_a_rebuild(built):
    sessions = built.ledger("select path from files where table_name = 'fct_sessions'")
    built.configure('[paths.maps.backwards]\nreversed = true\nfilter = { plan = "gold" }')
    built("run")
    assert built.rows(
        "select path, sum(visits) from paths_daily where map = 'backwards' and depth = 2 group by 1 order by 1"
    ) == [(["/3", "/0"], 8), (["/4", "/1"], 8)]
    assert built.ledger("select path from files where table_name = 'fct_sessions'") == sessions
    assert not built.status()["rebuild_due"]
