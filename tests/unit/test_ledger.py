"""The ledger's promises, on both databases."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from filelock import Timeout

from footfall.errors import LeaseLostError
from footfall.ledger import files, pool
from footfall.ledger.files import DataFile
from footfall.ledger.pool import Work
from footfall.settings.jobs import Processing
from footfall.storage.edit import editing
from footfall.storage.worker import Worker, reap
from footfall.workspace import Workspace
from helpers import view


@pytest.fixture(params=["sqlite", "postgresql"])
def workspace(request, shop):
    if request.param == "postgresql":
        shop.configure(f'[cluster]\nledger_url = "{request.getfixturevalue("ledger_url")}"')
    with closing(Workspace(shop.root)) as opened:
        yield opened


def test_writers_queue_up_a_failed_one_leaves_nothing_and_a_reader_sees_one_state(workspace):
    def add_one(_):
        with workspace.ledger.write() as tx:
            tx.set("count", tx.get("count", 0) + 1)

    with workspace.ledger.read() as before, ThreadPoolExecutor(4) as threads:
        list(threads.map(add_one, range(40)))
        assert before.get("count") is None
    with suppress(KeyError), workspace.ledger.write() as tx:
        files.add(tx, "a", [DataFile("t", "", "p", (("x", "INTEGER"),), 1)])
        raise KeyError
    with workspace.ledger.read() as tx:
        assert (tx.get("count"), tx.revision, files.live(tx, "a")) == (40, 40, {})


def test_work_that_is_queued_again_while_leased_stays(workspace):
    with workspace.ledger.write() as first:
        pool.queue(first, Work.DAY, ["1", "2"])
        pool.lease(first, "w", "a", Work.DAY, ["1", "2"])
    with workspace.ledger.write() as tx:
        pool.queue(tx, Work.DAY, ["2"])
        pool.check_in(tx, "a", Work.DAY, ["1", "2"], first.revision)
        assert [(item.key, item.worker_id) for item in pool.items(tx)] == [("2", None)]


def test_the_wait_doubles_until_the_item_is_a_dead_letter(workspace):
    waits = []
    with workspace.ledger.write() as tx:
        pool.queue(tx, Work.DAY, ["1"])
        for _ in range(3):
            pool.fail(tx, "a", Work.DAY, ["1"], "no", Processing(max_attempts=3, retry_seconds=10))
            waits += [item.retry_at and round(item.retry_at - tx.now) for item in pool.items(tx)]
    assert waits == [10, 20, None]


def test_a_worker_on_another_host_loses_its_work_when_its_lease_runs_out(workspace, monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr("socket.gethostname", lambda: "elsewhere")
        worker = Worker(workspace, "run").__enter__()
    with worker.commit() as tx:
        pool.queue(tx, Work.DAY, ["1"])
        pool.lease(tx, worker.id, "a", Work.DAY, ["1"])
    for seconds_left, holder in ((99, worker.id), (-1, None)):
        with workspace.ledger.write() as tx:
            tx.db.exec_driver_sql(f"update workers set expires_at = {tx.now + seconds_left}")
        reap(workspace)
        with workspace.ledger.read() as tx:
            assert [item.worker_id for item in pool.items(tx)] == [holder]
    with pytest.raises(LeaseLostError), worker.commit():
        pass
    worker.__exit__()


def test_a_lock_has_one_holder_and_an_edit_that_lost_it_cannot_commit(workspace, shop):
    with closing(Workspace(shop.root)) as other:
        with workspace.lock("x"), pytest.raises(Timeout):
            other.lock("x").acquire(timeout=0)
        with other.lock("x").acquire(timeout=0):
            pass
    with editing(workspace, "ingest") as edit:
        shop.ingest("events", [view("2024-01-01")])
        with pytest.raises(LeaseLostError), edit.worker.commit() as tx:
            edit.apply(tx)


def test_postgresql_keeps_the_time_and_drops_a_stalled_transaction(shop, ledger_url, monkeypatch):
    shop.configure(f'[cluster]\nledger_url = "{ledger_url}"\n[processing]\nlease_seconds = 2')
    with closing(Workspace(shop.root)) as workspace:
        stalled = workspace.ledger.write()
        stalled.__enter__().set("mine", 1)
        now = time.time()
        monkeypatch.setattr(time, "time", lambda: now - 10**6)
        with workspace.ledger.write() as tx:
            assert (tx.get("mine"), tx.now > now) == (None, True)
        with pytest.raises(LeaseLostError):
            stalled.__exit__(None, None, None)


def test_a_workspace_is_never_opened_with_the_wrong_ledger(shop, ledger_url, postgres):
    shop.ingest("events", [view("2024-01-01")])
    shop.configure(settings := f'[cluster]\nledger_url = "{ledger_url}"')
    assert "footfall ledger move" in shop("rejects", code=1).err
    older = shop.beside("older")
    shutil.copytree(shop.root, older.root, dirs_exist_ok=True)
    shop("ledger", "move")
    assert "1 already known" in shop.ingest("events", [view("2024-01-01")]).out
    assert "1 loaded" in shop.ingest("events", [view("2024-01-02")]).out
    assert "in use" in older("ledger", "move", code=1).err
    assert "does not hold this workspace's" in shop.beside("twin")("run", code=1).err
    for wrong, message in (
        ("", "is in PostgreSQL"),
        (settings.replace(ledger_url, postgres.new_database()), "does not hold this workspace's"),
        (settings.replace("footfall@", "footfall:hunter2@"), "put it in PGPASSWORD"),
    ):
        shop.configure(wrong)
        error = shop("rejects", code=1).err
        assert (message in error, "hunter2" in error) == (True, False)
