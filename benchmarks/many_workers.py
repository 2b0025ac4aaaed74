"""Benchmark of a rebuild on one and on two single-threaded Celery workers, with PostgreSQL and Redis on loopback."""

import os
from contextlib import closing

from batch_jobs import EVENTS
from harness import Bench, footfall, report
from helpers import Shop, eventually
from servers import PASSWORD, PostgresServer, start_redis


def cluster(bench: Bench) -> None:
    os.environ.update(PGPASSWORD=PASSWORD, FOOTFALL_BROKER_PASSWORD=PASSWORD)
    origin = bench.made("events", EVENTS)
    with bench.built(origin, "events") as workspace, closing(PostgresServer()) as postgres, Shop(workspace) as shop:
        shop.configure(f'[cluster]\nledger_url = "{postgres.new_database()}"\nbroker_url = "{start_redis(shop)}"')
        footfall(workspace, "ledger", "move")
        timings = []
        for _ in range(2):
            log = shop.start("footfall", "worker", "--threads", 1).log
            eventually(lambda log=log: "is ready" in log.read_text(), log=log)
            if not timings:
                # Dagster makes its tables on first use.
                footfall(workspace, "rebuild", "--from", "2199-01-01")
            timings.append(footfall(workspace, "rebuild"))
        report("rebuild on two workers", timings[1])
        report("rebuild on one worker", timings[0], two=timings[1])
