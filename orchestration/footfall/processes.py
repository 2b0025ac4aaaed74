"""Runs one function in several processes. They share out the work through the pool's leases."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Protocol

from footfall.errors import FootfallError
from footfall.garbage import collect_garbage_rarely
from footfall.storage.faults import explain
from footfall.storage.worker import reap
from footfall.workspace import Workspace

Job = partial[None]
"""Takes the workspace, and as `on_progress` a function to call after each commit. Its keywords are plain values."""
_TICK_SECONDS = 0.5
_MOST_REPLACEMENTS = 3


class WorkerGroup(Protocol):
    @property
    def size(self) -> int: ...

    def work(self, job: Job, is_done: Callable[[], bool], on_tick: Callable[..., None]) -> None:
        """Has every worker run the job. `is_done` tells from the ledger that those still out have nothing to add."""


@dataclass(frozen=True)
class LocalWorkers:
    workspace: Workspace
    size: int = 1

    def work(self, job: Job, is_done: Callable[[], bool], on_tick: Callable[..., None]) -> None:
        if self.size == 1:
            job(self.workspace, on_progress=on_tick)
        else:
            _work_together(self.workspace, job, self.size, on_tick)


def with_threads(workspace: Workspace, threads: int | None) -> Workspace:
    processing = workspace.settings.processing
    own = processing.model_copy(update={"threads": threads or processing.threads})
    workspace.settings = workspace.settings.model_copy(update={"processing": own})
    return workspace


def _work_together(workspace: Workspace, job: Job, workers: int, on_tick: Callable[[], None]) -> None:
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
        job(with_threads(Workspace(root), threads))
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        sys.exit(f"Error: {message}")
    finally:
        gc.freeze()
