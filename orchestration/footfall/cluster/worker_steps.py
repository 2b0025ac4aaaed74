"""A worker step: one Dagster step in which a worker takes from the pool until nothing of a job is left."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import dagster as dg

from footfall.cluster.services import executor_for
from footfall.cluster.this_worker import open_workspace
from footfall.dbt.report import Attempt
from footfall.errors import LedgerLostError
from footfall.insights.batches import build_batches
from footfall.live.troubles import log, log_attempt
from footfall.rebuild.work import fill
from footfall.storage.faults import explain
from footfall.tasks.run import work_through

JOBS: dict[str, Callable[..., object]] = {job.__name__: job for job in (fill, build_batches, work_through)}


def worker_steps_job(root: str, name: str, keywords: str, workers: Sequence[str]) -> dg.JobDefinition:
    @dg.op(out=dg.Out(dg.Nothing))
    def worker_step() -> None:
        try:
            _work(Path(root), name, keywords)
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            log.error("%s", message)
            raise dg.Failure(message, allow_retries=False) from None

    @dg.job(name=f"worker_steps_to_{name}", executor_def=executor_for(Path(root)))
    def worker_steps() -> None:
        for number, worker in enumerate(workers, start=1):
            worker_step.alias(f"worker_step_{number}").tag({"dagster-celery/queue": worker})()

    return worker_steps


def _work(root: Path, name: str, keywords: str) -> None:
    def on_progress(attempt: Attempt | None = None) -> None:
        log_attempt(attempt) if attempt else log.info("Finished a cursor of a task.")

    while True:
        # What a broken connection has cut short is still in the pool.
        with suppress(LedgerLostError), closing(open_workspace(root, "worker")) as workspace:
            JOBS[name](workspace, **json.loads(keywords), on_progress=on_progress)
            return
