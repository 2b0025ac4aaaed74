"""Two workers, PostgreSQL and Redis on loopback, against the same work in a single process."""

import os
import re
import signal
from contextlib import closing
from urllib.parse import quote

import psycopg2
import pytest

from footfall.cluster.agreement import announce, require_agreement
from footfall.errors import FootfallError
from footfall.workspace import Workspace
from gates import Gate
from helpers import REPORTS, SALES_REPORTS, eventually, view
from servers import PASSWORD, start_redis

TABLES = REPORTS + SALES_REPORTS
SETTINGS = '[insights]\nbatch_by = "customer_id"\nbatch_rows = 4\n[processing]\nlease_seconds = 12\ncursor_rows = 3\n'


def test_workers_share_the_work_and_outlive_a_kill_a_pause_and_a_restart(shop, ledger_url, postgres, tmp_path):
    shop.ingest(
        "events",
        [
            view(f"2024-01-{3 * n + 1:02} 10:0{k}", f"v{k}", type="search", name="Hose")
            for n in range(4)
            for k in range(3)
        ],
    )
    sales = [
        {"ordered_at": f"2024-0{k + 1}-01", "customer_id": f"c{n}", "revenue": n + k}
        for n in range(24)
        for k in range(4)
    ]
    shop.ingest("order_items", sales)
    days, batches = (Gate(shop, model, tmp_path) for model in ("fct_sessions", "customer_product_monthly"))
    shop("run")
    expected = shop.tables(TABLES)

    shop.configure(f'{SETTINGS}[cluster]\nledger_url = "{ledger_url}"\nbroker_url = "{start_redis(shop)}"')
    shop("ledger", "move")
    assert "No worker is running" in shop("rebuild", "--full", code=1).err
    started = first, second = [shop.start("footfall", "worker", "--threads", 1) for _ in range(2)]
    for worker in started:
        eventually(lambda log=worker.log: "is ready" in log.read_text(), log=worker.log)

    def finish(command):
        started.append(command)
        assert command.wait(400) == 0, "\n".join(each.log.read_text()[-3000:] for each in started)

    def workers_holding(kind):
        with closing(psycopg2.connect(ledger_url)) as db, db.cursor() as cursor:
            cursor.execute("select count(distinct worker_id) from footfall_ledger.pool where kind = %s", [kind])
            return cursor.fetchone()[0]

    def start_until_both_work(gate, kind, *arguments):
        gate.close()
        command = shop.start("footfall", *arguments)
        eventually(lambda: workers_holding(kind) == 2 or command.poll() is not None, log=command.log)
        assert command.poll() is None, command.log.read_text()
        return command

    def rebuild(mishap, recovery=lambda _: None):
        command = start_until_both_work(days, "day", "rebuild", "--full")
        mishap()
        days.open()
        recovery(command)
        finish(command)
        shop("switch")
        assert shop.tables(TABLES) == expected

    def wake_when_done(command):
        eventually(lambda: "100%" in command.log.read_text() or command.poll() is not None, log=command.log)
        os.kill(first.pid, signal.SIGCONT)

    rebuild(lambda: postgres.control("restart"))
    logged = [len(worker.log.read_text()) for worker in (first, second)]
    insights = start_until_both_work(batches, "batch", "insights", "--full")
    batches.open()
    finish(insights)
    assert shop.tables(TABLES) == expected
    for worker, length in zip((first, second), logged, strict=True):
        assert re.search(r"Built 2024.* in target b", worker.log.read_text())
        assert "Built the batches" in worker.log.read_text()[length:]
    finish(shop.start("footfall", "task", "search_terms"))
    assert shop.rows("select term, count(*) from search_terms group by 1") == [("hose", 12)]
    rebuild(lambda: os.kill(first.pid, signal.SIGSTOP), wake_when_done)
    rebuild(first.kill)

    kept = [postgres.dump(ledger_url), *(each.log.read_text() for each in started)]
    kept += [path.read_text(errors="ignore") for path in (shop.root / "state/dagster").rglob("*") if path.is_file()]
    assert "worker_steps_to_fill" in kept[0]
    assert not [text for text in kept if PASSWORD in text or quote(PASSWORD, safe="") in text]


def test_a_worker_with_other_settings_refuses_and_says_which(shop):
    announce(Workspace(shop.root))
    shop.configure("[processing]\nthreads = 1")
    require_agreement(Workspace(shop.root), "w")
    shop.configure('timezone = "Asia/Tokyo"')
    with pytest.raises(FootfallError, match=r"w refuses the work\. It differs .* in the setting timezone"):
        require_agreement(Workspace(shop.root), "w")
