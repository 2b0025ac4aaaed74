"""Dagster's Celery executor and worker, changed so that a step runs once and no run waits for a lost worker."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg
from celery import Task
from celery.exceptions import Ignore

from footfall.cluster.claims import Claim
from footfall.cluster.watched_step import WatchedStep
from footfall.dagster_internals import CeleryStep, celery_app, celery_executor
from footfall.workspace import Workspace

SHARED_QUEUE = "dagster"


def watching_executor(root: Path, url: str, options: dict[str, Any]) -> dg.Executor:
    @contextmanager
    def submitting() -> Iterator[Callable[[CeleryStep], Any]]:
        with closing(Workspace(root)) as workspace:
            yield partial(_submit, workspace)

    return celery_executor(url, options, submitting)


def _submit(workspace: Workspace, step: CeleryStep) -> Any:
    # `CeleryWorkers` watches the steps that it sends to one worker's own queue.
    return _StepResult(workspace, step) if step.queue == SHARED_QUEUE else step.send()


class _StepResult:
    """As much of Celery's result as the executor uses."""

    def __init__(self, workspace: Workspace, step: CeleryStep) -> None:
        self._step = step
        self._watched = WatchedStep(workspace, partial(_send, step), step.warn)
        self.ready, self.revoke = self._watched.has_ended, self._watched.cancel

    def get(self) -> list[str]:
        try:
            return self._watched.events()
        except Exception:
            # After an exception the executor starts no other step, yet waits for all. A failed step it can handle.
            return self._step.failure_events()


def _send(step: CeleryStep) -> tuple[Any, Claim]:
    result = step.send()
    return result, Claim(result.backend.client, result.id)


def worker_app(executor: dg.Executor, name: str, beat_seconds: float) -> Any:
    """The Celery app of a worker that runs only the steps that it has claimed."""

    class ClaimedTask(Task):  # type: ignore[misc]
        def __call__(self, *arguments: Any, **keywords: Any) -> Any:
            claim = Claim(self.backend.client, self.request.id)
            if not claim.take(name):
                raise Ignore
            with claim.kept_alive(name, beat_seconds):
                return self.run(*arguments, **keywords)

    return celery_app(executor, ClaimedTask)
