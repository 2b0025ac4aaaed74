"""What dagster-celery has no public API for. `pyproject.toml` holds it to the minor version that was tested."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg
from celery import Task
from celery.exceptions import Ignore
from dagster._core.execution.plan.objects import StepFailureData
from dagster._utils.error import serializable_error_info_from_exc_info
from dagster_celery import core_execution_loop
from dagster_celery.executor import CeleryExecutor, _submit_task
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from footfall.cluster.claims import Claim
from footfall.cluster.watched_step import WatchedStep
from footfall.workspace import Workspace

SHARED_QUEUE = "dagster"
# The executor would notice that a step has ended only once a second.
core_execution_loop.TICK_SECONDS = 0.25


class WatchfulExecutor(CeleryExecutor):  # type: ignore[misc]
    """Dagster's own waits for ever on a worker that is lost."""

    def __init__(self, root: Path, url: str, options: dict[str, Any]) -> None:
        usual = CeleryExecutor.for_cli()
        transport = usual.config_source.broker_transport_options | options["broker_transport_options"]
        super().__init__(usual.retries, url, url, None, options | {"broker_transport_options": transport})
        self._root = root

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        warnings.filterwarnings("ignore", "Task name 'execute_plan' is already registered")
        with closing(Workspace(self._root)) as workspace:

            def submit(app: Any, context: Any, step: Any, queue: str, *more: Any) -> Any:
                def send() -> tuple[Any, Claim]:
                    result = _submit_task(app, context, step, queue, *more)
                    return result, Claim(app.backend.client, result.id)

                # `Crew` watches the steps that it sends to one worker's own queue.
                if queue != SHARED_QUEUE:
                    return send()[0]
                step_context = context.for_step(step)
                watched = WatchedStep(workspace, send, step_context.log.warning)
                return _StepResult(step_context, watched, watched.has_ended, watched.cancel)

            yield from core_execution_loop.core_celery_execution_loop(plan_context, execution_plan, submit)


@dataclass
class _StepResult:
    """As much of Celery's result as the executor's loop uses."""

    context: Any
    step: WatchedStep
    ready: Callable[[], bool]
    revoke: Callable[[], None]

    def get(self) -> list[str]:
        try:
            return self.step.events()
        except Exception:
            # After an exception the loop starts no other step, yet waits for all. A failed step it can handle.
            error = serializable_error_info_from_exc_info(sys.exc_info())
            failure = StepFailureData(error, None)  # type: ignore[no-untyped-call]
            return [dg.serialize_value(dg.DagsterEvent.step_failure_event(self.context, failure))]


def worker_app(executor: WatchfulExecutor, name: str, beat_seconds: float) -> Any:
    """The Celery app of a worker that runs only the steps that it has claimed."""

    class ClaimedTask(Task):  # type: ignore[misc]
        def __call__(self, *arguments: Any, **keywords: Any) -> Any:
            claim = Claim(self.backend.client, self.request.id)
            if not claim.take(name):
                raise Ignore
            with claim.kept_alive(name, beat_seconds):
                return self.run(*arguments, **keywords)

    app = make_app(executor.app_args())
    create_task(app, base=ClaimedTask)
    return app
