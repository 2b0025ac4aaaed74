"""Kills Footfall at random moments of its work, and holds what is left to a clean build."""

import importlib
import os
import random
import signal
import threading
import time
from collections import Counter
from datetime import datetime, timedelta

from forks import context
from helpers import REPORTS, SALES_REPORTS, view

# Kills are aimed, since most of a run's time is in one phase and the brief ones matter as much.
PHASES = {
    "ingest": ("footfall.ingest.load", "stage", 0.25),
    "aggregation": ("footfall.dbt.builder", "dbt_build", 0.6),
    "commit": ("footfall.dbt.builder", "commit", 0.05),
    "publish": ("footfall.storage.publish", "_write_views", 0.06),
}
AGREEMENT = """select (select count(*) from fct_sessions), (select sum(visits) from traffic_daily where dimension = 'total'),
    (select sum(visits) from paths_daily where depth = 1)"""


def run_until_killed(root, phase, share):
    from footfall.run import run
    from footfall.workspace import Workspace

    module_name, function_name, seconds = PHASES[phase]
    module = importlib.import_module(module_name)
    original = getattr(module, function_name)

    def with_a_fuse(*arguments):
        threading.Timer(share * seconds, os.kill, [os.getpid(), signal.SIGKILL]).start()
        return original(*arguments)

    setattr(module, function_name, with_a_fuse)
    run(Workspace(root))
    time.sleep(60)


def forget_until_killed(root):
    from footfall.ingest.erasures import Erasure
    from footfall.privacy.forget import forget
    from footfall.workspace import Workspace

    def die_after_the_purge(step):
        if step.startswith("Building"):
            os.kill(os.getpid(), signal.SIGKILL)

    forget(Workspace(root), Erasure(emails=["planted@example.com"], with_orders=True), die_after_the_purge)


def crash_repeatedly(shop, kills, seed):
    """Returns how many kills fell in each phase."""
    chance = random.Random(seed)
    # A dead process's lease would outlast any test.
    shop.configure("[processing]\nlease_seconds = 100_000\ngrace_seconds = 0")
    clean = shop.beside("clean")
    landed, phases, event_count = [], Counter(), 0
    for number in range(kills + 1):
        moments = (datetime(2024, 1, 1) + timedelta(minutes=chance.randrange(4000)) for _ in range(200))
        events = [
            view(str(moment), f"v{chance.randrange(20)}", page=f"/{number}/{n % 7}", sequence=n)
            for n, moment in enumerate(moments)
        ]
        sales = (
            f"order_id,line_id,ordered_at,customer_id,revenue\no{number // 2},1,2024-01-0{1 + number % 9},c,{number}\n"
        )
        for source, content in (("events", events), ("order_items", sales)):
            landed.append((source, content))
            shop.land(source, content)
        event_count += len(events)
        if number:
            phase = list(PHASES)[number % len(PHASES)]
            victim = context.Process(target=run_until_killed, args=[shop.root, phase, chance.random()])
            victim.start()
            victim.join()
            assert victim.exitcode == -signal.SIGKILL
            phases[phase] += 1
            assert len(set(shop.rows(AGREEMENT)[0])) == 1
        shop("run")
        assert shop.rows("select sum(events), (select max(revenue) from fct_order_items) from fct_sessions") == [
            (event_count, number)
        ]
    for source, content in landed:
        clean.land(source, content)
    clean("run")
    assert shop.tables(REPORTS + SALES_REPORTS) == clean.tables(REPORTS + SALES_REPORTS)
    listed = {path for (path,) in shop.ledger("select path from files")}
    assert {
        str(path.relative_to(shop.root / "state/store")) for path in (shop.root / "state/store").rglob("*.parquet")
    } == listed
    return phases
