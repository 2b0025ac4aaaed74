"""Every use of a private API of Dagster and its libraries, and every patch of them. Each has a test.

`pyproject.toml` holds them to the minor version that was tested. dagster-celery is optional, so it is imported late.
"""

import glob
import json
import multiprocessing
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from typing import Any

import dagster as dg
from dagster._core.execution.backfill import PartitionBackfill
from dagster._core.execution.plan.objects import StepFailureData
from dagster._core.instance import config
from dagster._core.storage.tags import GRPC_INFO_TAG
from dagster._core.utils import make_new_backfill_id
from dagster._daemon import controller
from dagster._utils.error import serializable_error_info_from_exc_info


def start_backfill(
    context: dg.OpExecutionContext, title: str, partitions: str, keys: Sequence[str], assets: Sequence[dg.AssetKey]
) -> None:
    """From inside a run. The keys become the only dynamic partitions of that name."""
    instance = context.instance
    for old in set(instance.get_dynamic_partitions(partitions)) - set(keys):
        instance.delete_dynamic_partition(partitions, old)
    instance.add_dynamic_partitions(partitions, keys)
    backfill = PartitionBackfill.from_asset_partitions(
        backfill_id=make_new_backfill_id(),
        asset_graph=context.repository_def.asset_graph,
        partition_names=keys,
        asset_selection=assets,
        backfill_timestamp=time.time(),
        tags={},
        dynamic_partitions_store=instance,
        all_partitions=False,
        title=title,
        description=None,
        run_config=None,
    )
    instance.add_backfill(backfill)
    context.log.info("Started backfill %s of %d partitions.", backfill.backfill_id, len(keys))


def poll_backfills_every(seconds: int) -> None:
    controller.DEFAULT_DAEMON_INTERVAL_SECONDS = seconds


def fork_runs_with(modules: list[str]) -> None:
    """Has a code server fork its runs from a process that has imported these. It would start a new Python for each."""
    if sys.platform == "linux" and (server := sys.modules.get("dagster._grpc.server")):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(modules)
        # A property, since the server has set its own attribute before it loads the definitions.
        server.DagsterApiServer._mp_ctx = property(lambda _: context, lambda _, __: None)


def is_launched_by_a_server(run: dg.DagsterRun) -> bool:
    """By a web server or a daemon, as against `execute_in_process` or `dagster job execute`."""
    return run.remote_job_origin is not None


def is_launched_by_its_own_server(run: dg.DagsterRun) -> bool:
    """Whether the `dagster dev` that took the request is the one that executes it. Each has a socket of its own."""
    asked_at = run.remote_job_origin and run.remote_job_origin.repository_origin.code_location_origin
    executed_at = code_server_socket(run)
    return executed_at is not None and executed_at == getattr(asked_at, "socket", None)


def code_server_socket(run: dg.DagsterRun) -> str | None:
    """Of the process that executes the run. The launcher writes this tag, over any that came with the request."""
    path: str | None = json.loads(run.tags.get(GRPC_INFO_TAG, "{}")).get("socket")
    return path


def read_any_home() -> None:
    """Dagster takes its home for a pattern, and in a folder such as `[a]` would run without its `dagster.yaml`."""
    load = vars(config)["load_yaml_from_globs"]
    vars(config)["load_yaml_from_globs"] = lambda path: load(glob.escape(path))


def run_dev(arguments: Sequence[str], web_server: Sequence[str]) -> None:
    """`dagster dev`, with `python -m` and these words in place of the command that starts its web server."""
    from dagster._cli import dev

    start = vars(dev)["open_ipc_subprocess"]

    def start_ours(command: Sequence[str], **options: Any) -> Any:
        python, flag, module, *rest = command
        return start([python, flag, *{"dagster_webserver": web_server}.get(module, [module]), *rest], **options)

    vars(dev)["open_ipc_subprocess"] = start_ours
    warnings.filterwarnings("ignore", ".*dev_command.* is superseded")
    dev.dev_command(arguments)


def run_web_server(arguments: Sequence[str], middleware: Callable[[Any], Any]) -> None:
    """`dagster-webserver`, with every request passing through this ASGI middleware first."""
    from dagster_webserver import cli

    create = vars(cli)["create_app_from_workspace_process_context"]
    vars(cli)["create_app_from_workspace_process_context"] = lambda *given, **named: middleware(create(*given, **named))
    cli.dagster_webserver(arguments, auto_envvar_prefix="DAGSTER_WEBSERVER")


@dataclass(frozen=True)
class CeleryStep:
    """A step that the executor wants to have run."""

    queue: str
    send: Callable[[], Any]
    """Puts a new message on the queue, and returns Celery's result for it."""
    context: Any

    def warn(self, message: str) -> None:
        self.context.log.warning(message)

    def failure_events(self) -> list[str]:
        """What a worker would answer if the step had raised the exception that is being handled."""
        error = serializable_error_info_from_exc_info(sys.exc_info())
        failure = StepFailureData(error, None)  # type: ignore[no-untyped-call]
        return [dg.serialize_value(dg.DagsterEvent.step_failure_event(self.context, failure))]


def celery_executor(
    url: str, options: dict[str, Any], submitting: Callable[[], AbstractContextManager[Callable[[CeleryStep], Any]]]
) -> dg.Executor:
    """Each run enters `submitting`, and hands it the steps. Of a result it uses `ready`, `get` and `revoke`."""
    from dagster_celery import core_execution_loop
    from dagster_celery.executor import CeleryExecutor, _submit_task

    # The executor would notice that a step has ended only once a second.
    core_execution_loop.TICK_SECONDS = 0.25

    class Executor(CeleryExecutor):  # type: ignore[misc]
        def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
            warnings.filterwarnings("ignore", "Task name 'execute_plan' is already registered")
            with submitting() as submit:

                def submit_step(app: Any, context: Any, step: Any, queue: str, *more: Any) -> Any:
                    send = partial(_submit_task, app, context, step, queue, *more)
                    return submit(CeleryStep(queue, send, context.for_step(step)))

                yield from core_execution_loop.core_celery_execution_loop(plan_context, execution_plan, submit_step)

    usual = CeleryExecutor.for_cli()
    transport = usual.config_source.broker_transport_options | options["broker_transport_options"]
    return Executor(usual.retries, url, url, None, options | {"broker_transport_options": transport})


def celery_app(executor: Any, task_class: type) -> Any:
    """For a worker that runs the executor's steps as tasks of this class."""
    from dagster_celery.make_app import make_app
    from dagster_celery.tasks import create_task

    app = make_app(executor.app_args())
    create_task(app, base=task_class)
    return app
