"""Has the running workers do a job: one Dagster run with a step for each."""

import json
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import dagster as dg
import yaml

from footfall.cluster import agreement, running_workers
from footfall.cluster.home import prepared_home
from footfall.cluster.worker_steps import worker_steps_job
from footfall.errors import FootfallError, LedgerLostError, summary_of
from footfall.ledger import pool
from footfall.processes import Job
from footfall.storage.worker import reap
from footfall.workspace import Workspace

_TICK_SECONDS = 2
"""A look at the ledger takes a core from a worker on the same machine. The end of a run is noticed at once."""
_SECONDS_FOR_THE_RUN_TO_END = 2
_LONGEST_IDLE_SECONDS = 60
_MOST_RUNS = 4
_TAG = "footfall/worker_steps"


class CeleryWorkers:
    def __init__(self, workspace: Workspace, most: int | None, warn: Callable[[str], None]) -> None:
        self._workspace, self._most, self._warn = workspace, most, warn
        self.size = len(self._names())

    def work(self, job: Job, is_done: Callable[[], bool], on_tick: Callable[..., None]) -> None:
        """Celery never hears from a worker that is lost. The ledger tells whether the others have made up for it."""
        agreement.announce(self._workspace)
        # Dagster takes its home for a pattern, and misses the file in a folder such as `[a]`.
        home = prepared_home(self._workspace)
        instance = dg.DagsterInstance.local_temp(str(home), yaml.safe_load((home / "dagster.yaml").read_bytes()))
        for _ in range(_MOST_RUNS):
            run = _Run(instance, self._workspace, job, self._names())
            try:
                has_finished = self._watch(run, is_done, on_tick)
            finally:
                errors = run.end()
            if has_finished or (run.has_succeeded and not errors):
                for error in errors:
                    self._warn(error)
                return
        raise FootfallError(errors[0] if errors else "The workers took no work. See their logs.")

    def _names(self) -> list[str]:
        with self._workspace.ledger.read() as tx:
            names = running_workers.names(tx)[: self._most]
        if not names:
            raise FootfallError("No worker is running. Start one with `footfall worker`, or take broker_url out.")
        return names

    def _watch(self, run: "_Run", is_done: Callable[[], bool], on_tick: Callable[..., None]) -> bool:
        """Ends when the work or the run does, or when nobody has held any work for a long while."""
        busy_at = time.monotonic()
        while time.monotonic() - busy_at < _LONGEST_IDLE_SECONDS:
            has_ended = run.wait(_TICK_SECONDS)
            with suppress(LedgerLostError):
                on_tick()
                if is_done():
                    run.wait(0 if has_ended else _SECONDS_FOR_THE_RUN_TO_END)
                    return True
                reap(self._workspace)
                with self._workspace.ledger.read() as tx:
                    if any(item.worker_id for item in pool.items(tx)):
                        busy_at = time.monotonic()
                    elif has_ended:
                        break
        return False


class _Run:
    def __init__(self, instance: dg.DagsterInstance, workspace: Workspace, job: Job, workers: list[str]) -> None:
        self._instance, self._tags = instance, {_TAG: uuid.uuid4().hex}
        self._errors: list[str] = []
        self.has_succeeded = False
        arguments: Any = (str(workspace.root), job.func.__name__, json.dumps(job.keywords), workers)
        steps = dg.build_reconstructable_job(worker_steps_job.__module__, worker_steps_job.__name__, arguments)
        self._thread = threading.Thread(target=self._execute, args=[steps], daemon=True)
        self._thread.start()

    def wait(self, seconds: float) -> bool:
        """Returns whether it has ended."""
        self._thread.join(seconds) if self._thread.is_alive() else time.sleep(seconds)
        return not self._thread.is_alive()

    def end(self) -> list[str]:
        """Returns why steps have failed."""
        for run in self._instance.get_runs(dg.RunsFilter(tags=self._tags)) if not self.has_succeeded else ():
            for entry in self._instance.all_logs(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE):
                failure = entry.get_dagster_event().step_failure_data
                self._errors.append(
                    summary_of((failure.user_failure_data and failure.user_failure_data.description) or failure.error)
                )
            if not run.is_finished:
                self._instance.report_run_canceled(run, "Its remaining steps were lost, or are not needed any more.")
        return self._errors

    def _execute(self, steps: Any) -> None:
        quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        try:
            self.has_succeeded = dg.execute_job(steps, self._instance, run_config=quiet, tags=self._tags).success
        except Exception as error:
            self._errors.append(f"Dagster could not run the workers' steps: {summary_of(error)}")
