"""`footfall worker`: a Celery worker that runs Dagster's steps in its own process, which keeps dbt warm."""

import importlib
import os
import socket

from kombu.exceptions import OperationalError

from footfall.cluster import running_workers
from footfall.cluster.executor import SHARED_QUEUE, worker_app
from footfall.cluster.services import celery_for
from footfall.cluster.this_worker import this_worker
from footfall.errors import FootfallError, summary_of
from footfall.live.troubles import log
from footfall.live.warm_up import warm_up
from footfall.workspace import Workspace

_LONGEST_BEAT_SECONDS = 1


def serve(workspace: Workspace, threads: int | None) -> None:
    """Until SIGTERM or Ctrl-C. The step in hand is finished first."""
    this_worker.name, this_worker.threads = f"{socket.gethostname()}-{os.getpid()}", threads
    beat_seconds = min(_LONGEST_BEAT_SECONDS, workspace.settings.processing.lease_seconds / 4)
    app = worker_app(celery_for(workspace.root), this_worker.name, beat_seconds)
    try:
        with app.connection() as connection:
            connection.ensure_connection(max_retries=1)
    except OperationalError as error:
        broker = workspace.settings.cluster.broker_url
        raise FootfallError(f"The broker at {broker} cannot be reached: {summary_of(error, 1)}") from None
    importlib.import_module("footfall.cluster.worker_steps")
    warm_up(workspace)
    worker = app.Worker(
        hostname=this_worker.name,
        queues=[SHARED_QUEUE, this_worker.name],
        pool_cls="solo",
        loglevel="WARNING",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    with running_workers.listed(workspace, this_worker.name):
        log.info("The worker %s is ready.", this_worker.name)
        worker.start()
