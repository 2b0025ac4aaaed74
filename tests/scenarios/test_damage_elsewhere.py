"""Damage to the ledger or a task's table, and what must go on beside damage."""

import os

import pytest

from footfall.errors import DamagedStoreError
from footfall.ingest.landing import ingest_landing
from footfall.workspace import Workspace
from helpers import view
from scenarios.test_damage import SALES, VISITS, stored, truncate

TASK = """
from footfall.tasks import task

@task("sessions", columns=["visitor_id"])
def visitors(sessions, context):
    return sessions
"""


@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 0)])
def test_a_lost_ledger_is_not_taken_for_a_new_workspace(shop, harm):
    shop.ingest("events", VISITS)
    shop.ledger("pragma wal_checkpoint(truncate)")
    ledger = shop.root / "state/ledger.sqlite"
    backup = ledger.read_bytes()
    harm(ledger)
    for command in (["status"], ["verify"], ["run"], ["forget", "x"], ["ingest", "events", shop.file(VISITS)]):
        assert "ledger.sqlite, is missing or empty" in shop(*command, code=1).err
    ledger.write_bytes(backup)
    assert shop.collected("events", "count(*)") == [(3,)]


def test_a_damaged_task_table_does_not_stop_an_erasure_nor_damaged_sales_the_events(shop):
    shop.configure('[tasks]\nmodules = ["tasks_beside_damage"]')
    (shop.root / "tasks_beside_damage.py").write_text(TASK)
    shop.ingest("events", VISITS)
    shop.ingest("order_items", SALES)
    shop("run")
    shop("task", "visitors")
    truncate(stored(shop, "tasks", "visitors", "2024-01-20"))
    assert "`footfall task visitors` writes it again" in shop("verify", code=1).out
    assert "footfall task visitors" in shop("forget", "--visitor", "b", code=3).err
    assert shop.rows("from visitors") == [("a",), ("a",)]

    truncate(stored(shop, "collection", "order_items"))
    shop.ingest("events", [view("2024-03-01 10:00", "b"), view("2024-03-01 10:00", "c")])
    assert shop.collected("events", "visitor_id") == [("a",), ("a",), ("c",)]


def test_a_source_that_needs_a_damaged_file_holds_back_no_other(shop):
    shop.configure("[processing]\nsettle_seconds = 0")
    shop.ingest("events", VISITS)
    truncate(stored(shop, "collection", "events", "2024-01-01"))
    shop.land("contacts", "contact_id\na\n")
    shop.land("events", [view("2024-01-01 11:00", "c")])
    shop.land("order_items", SALES)
    with pytest.raises(DamagedStoreError):
        ingest_landing(Workspace(shop.root))
    assert shop.collected("order_items", "sum(revenue)") == [(12,)]
    status = shop.status()
    assert (status["refused_files"], status["landing_files_waiting"]) == ({}, 1)
