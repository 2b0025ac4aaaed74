"""Runs on the executor that the UI uses, with real workers, PostgreSQL and Redis."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import dagster as dg
import yaml

from footfall.cluster.executor import SHARED_QUEUE, worker_app
from footfall.cluster.home import prepared_home
from footfall.cluster.services import celery_for
from footfall.workspace import Workspace
from helpers import eventually
from servers import start_redis

JOB = """
import os, pathlib, time
import dagster as dg
from footfall.cluster.services import executor_for

def two_steps(root):
    @dg.op(out=dg.Out(dg.Nothing))
    def long_step():
        with pathlib.Path(root, "takers").open("a") as takers:
            print(os.getpid(), file=takers)
        while not pathlib.Path(root, "go").exists():
            time.sleep(0.1)

    @dg.op(ins={"after": dg.In(dg.Nothing)}, out=dg.Out(dg.Nothing))
    def next_step():
        pass

    @dg.job(executor_def=executor_for(pathlib.Path(root)))
    def both():
        next_step(long_step())

    return both
"""


def test_a_step_runs_once_passes_to_another_worker_and_fails_when_none_is_left(shop, ledger_url, monkeypatch):
    shop.configure(
        f'[processing]\nlease_seconds = 10\n[cluster]\nledger_url = "{ledger_url}"\nbroker_url = "{start_redis(shop)}"'
    )
    shop("init")
    (shop.inputs / "two_steps.py").write_text(JOB)
    monkeypatch.syspath_prepend(shop.inputs)
    job = dg.build_reconstructable_job("two_steps", "two_steps", (str(shop.root),), None, str(shop.inputs))
    home = prepared_home(Workspace(shop.root))
    instance = dg.DagsterInstance.local_temp(str(home), yaml.safe_load((home / "dagster.yaml").read_bytes()))
    workers = {worker.pid: worker for worker in (shop.start("footfall", "worker", "--threads", 1) for _ in range(2))}
    for worker in workers.values():
        eventually(lambda log=worker.log: "is ready" in log.read_text(), log=worker.log)
    runs = ThreadPoolExecutor()
    shop.callback(runs.shutdown, wait=False)

    def takers(count):
        eventually(lambda: len((shop.root / "takers").read_text().split()) >= count)
        return [int(pid) for pid in (shop.root / "takers").read_text().split()]

    running = runs.submit(dg.execute_job, job, instance)
    (first,) = takers(1)
    app = worker_app(celery_for(shop.root), "test", 1)
    with app.connection() as connection:
        assert connection.default_channel.visibility_timeout > 7 * 24 * 3600
    # What Redis does once that time is up, or when the worker's connection breaks.
    redis = app.backend.client
    ((tag, unfinished),) = redis.hgetall("unacked").items()
    redis.hdel("unacked", tag)
    redis.lpush(SHARED_QUEUE, json.dumps(json.loads(unfinished)[0]))
    eventually(lambda: not redis.exists(SHARED_QUEUE, "unacked"))
    assert takers(1) == [first]

    os.kill(first, signal.SIGKILL)
    (second,) = workers.keys() - {first}
    assert takers(2) == [first, second]
    (shop.root / "go").touch()
    assert running.result(400).is_node_success("next_step")

    (shop.root / "go").unlink()
    running = runs.submit(dg.execute_job, job, instance)
    assert takers(3) == [first, second, second]
    os.kill(second, signal.SIGSTOP)
    result = running.result(400)
    assert "No worker is running" in result.failure_data_for_node("long_step").error.message
    assert instance.get_run_by_id(result.run_id).is_failure
    os.kill(second, signal.SIGKILL)
