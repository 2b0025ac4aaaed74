"""Runs one function in several processes. They share out the work through the pool's leases."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from footfall.errors import FootfallError
from footfall.garbage import collect_garbage_rarely
from footfall.storage.faults import explain
from footfall.storage.worker import reap
from footfall.workspace import Workspace

Job = Callable[[Workspace], object]
_TICK_SECONDS = 0.5
_MOST_REPLACEMENTS = 3


def work_together(workspace: Workspace, job: Job, workers: int, on_tick: Callable[[], None]) -> None:
    """Returns when every worker has. One that is killed is replaced, and its leases pass to the others at once."""
    threads = workspace.settings.processing.threads or max(1, (os.cpu_count() or 1) // workers)

    def start() -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(
            target=_work, args=[workspace.root, job, threads], daemon=True
        )
        process.start()
        return process

    running, replacements = [start() for _ in range(workers)], 0
    try:
        while running:
            wait([process.sentinel for process in running], _TICK_SECONDS)
            on_tick()
            for process in [process for process in running if process.exitcode is not None]:
                running.remove(process)
                if process.exitcode and (
                    process.exitcode > 0 or (replacements := replacements + 1) > _MOST_REPLACEMENTS
                ):
                    raise FootfallError("A worker failed. What is done is kept, so the work can be resumed.")
                if process.exitcode:
                    running.append(start())
    finally:
        for process in running:
            process.kill()
            process.join()
        reap(workspace)


def settle_in_as_child() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            wait([parent.sentinel])
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    collect_garbage_rarely()


def _work(root: Path, job: Job, threads: int) -> None:
    settle_in_as_child()
    try:
        workspace = Workspace(root)
        processing = workspace.settings.processing.model_copy(update={"threads": threads})
        workspace.settings = workspace.settings.model_copy(update={"processing": processing})
        job(workspace)
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        sys.exit(f"Error: {message}")
    finally:
        gc.freeze()
