"""Every use of a private API of Dagster and its libraries, and every patch of them. Each has a test.

`pyproject.toml` holds them to the minor version that was tested. dagster-celery is optional, so it is imported late.
"""

import glob
import json
import logging
import multiprocessing
import os
import re
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import forkserver
from types import SimpleNamespace
from typing import Any

import dagster as dg
import sqlalchemy as sa
from alembic.script import ScriptDirectory
from dagster._core.definitions import data_version
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData as Target,
)
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus, PartitionBackfill
from dagster._core.execution.plan.objects import StepFailureData
from dagster._core.instance import config
from dagster._core.storage import sql
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from dagster._core.storage.tags import GRPC_INFO_TAG
from dagster._core.utils import make_new_backfill_id
from dagster._daemon import controller, sensor
from dagster._record import copy
from dagster._utils.error import serializable_error_info_from_exc_info

_MOST_DATABASES_OPEN = 8


@dataclass(frozen=True)
class Provenance:
    """What Dagster compares to tell whether an asset is unsynced."""

    version: str
    code: str
    inputs: Mapping[dg.AssetKey, str]


def provenance_tags(provenance: Provenance) -> dict[str, str]:
    tags = {data_version.DATA_VERSION_TAG: provenance.version, data_version.CODE_VERSION_TAG: provenance.code}
    for key, version in provenance.inputs.items():
        tags[data_version.get_input_data_version_tag(key)] = version
        tags[data_version.get_input_event_pointer_tag(key)] = data_version.NULL_EVENT_POINTER
    return tags


def shown_provenance(instance: dg.DagsterInstance, keys: Sequence[dg.AssetKey]) -> dict[dg.AssetKey, Provenance]:
    """Of the latest materialization of each asset that has one."""
    shown = {}
    for key, event in instance.get_latest_materialization_events(keys).items():
        if event and event.asset_materialization:
            tags = event.asset_materialization.tags or {}
            found = dg.DataProvenance.from_tags(tags)
            inputs = {parent: version.value for parent, version in found.input_data_versions.items()} if found else {}
            version, code = (
                tags.get(tag, "") for tag in (data_version.DATA_VERSION_TAG, data_version.CODE_VERSION_TAG)
            )
            shown[key] = Provenance(version, code, inputs)
    return shown


def of_the_latest_materialization(
    instance: dg.DagsterInstance, results: Sequence[dg.AssetCheckEvaluation]
) -> list[dg.AssetCheckEvaluation]:
    """Otherwise Dagster goes by whole seconds, and hides a result that comes within the same one."""
    latest = _latest_materializations(instance, {result.asset_key for result in results})
    return [copy(result, target_materialization_data=latest.get(result.asset_key)) for result in results]


def _latest_materializations(instance: dg.DagsterInstance, keys: set[dg.AssetKey]) -> dict[dg.AssetKey, Target]:
    entries = (record.asset_entry for record in instance.get_asset_records(list(keys)))
    last = {entry.asset_key: entry.last_materialization_record for entry in entries}
    return {
        key: Target(storage_id=found.storage_id, run_id=found.run_id, timestamp=found.timestamp)
        for key, found in last.items()
        if found
    }


def partition_versions(instance: dg.DagsterInstance, key: dg.AssetKey) -> dict[str, str]:
    tag, materialized = data_version.DATA_VERSION_TAG, dg.DagsterEventType.ASSET_MATERIALIZATION
    latest = instance.event_log_storage.get_latest_tags_by_partition(key, materialized, [tag])
    return {partition: tags[tag] for partition, tags in latest.items()}


def shown_checks(
    instance: dg.DagsterInstance, keys: Sequence[dg.AssetCheckKey]
) -> dict[dg.AssetCheckKey, dg.AssetCheckEvaluation]:
    """The results that the UI shows. It hides one that is older than its asset's materialization."""
    latest = _latest_materializations(instance, {key.asset_key for key in keys})
    shown = {}
    for key, record in instance.event_log_storage.get_latest_asset_check_execution_by_key(keys).items():
        if isinstance(result := record.evaluation, dg.AssetCheckEvaluation):
            built, target = latest.get(key.asset_key), result.target_materialization_data
            if (
                not built
                or built.run_id == record.run_id
                or (target.storage_id == built.storage_id if target else built.timestamp < record.create_timestamp)
            ):
                shown[key] = result
    return shown


def outputs_without_events(context: dg.AssetExecutionContext, keys: Sequence[dg.AssetKey]) -> Iterator[dg.Output[None]]:
    """Let a run's later steps go ahead. A plain output would be one more materialization, with a made-up version."""
    for key in keys if len(context.job_def.nodes) > 1 else ():
        name = context.assets_def.get_output_name_for_asset_key(key)
        yield dg.Output(None, name, metadata={SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True})
    for check in context.selected_asset_check_keys:
        yield dg.Output(None, context.assets_def.get_output_name_for_asset_check_key(check))


def judge_days_by_their_code_alone() -> None:
    """Dagster would call every day unsynced as soon as any event arrives, though only that event's day is."""
    resolver: Any = data_version.CachingStaleStatusResolver
    inputs_of = resolver._get_partition_dependencies
    resolver._get_partition_dependencies = lambda self, *, key: [] if key.partition_key else inputs_of(self, key=key)


def cancel_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    """What the Terminate button does."""
    if is_launched_by_a_server(run):
        instance.run_coordinator.cancel_run(run.run_id)
    else:
        instance.report_run_canceling(run)


def has_backfill_under_way(instance: dg.DagsterInstance) -> bool:
    return bool(instance.get_backfills(BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED]), limit=1))


def start_backfill(
    context: dg.OpExecutionContext, title: str, keys: Sequence[str], assets: Sequence[dg.AssetKey]
) -> None:
    """From inside a run."""
    instance = context.instance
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


def poll_every(backfill_seconds: int, sensor_seconds: int) -> None:
    controller.DEFAULT_DAEMON_INTERVAL_SECONDS = backfill_seconds
    sensor.MIN_INTERVAL_LOOP_TIME = sensor_seconds
    # Two lines for each idle tick would bury all others. The UI shows every tick.
    logging.getLogger("dagster.daemon.SensorDaemon").addFilter(_is_not_about_an_idle_tick)


def _is_not_about_an_idle_tick(record: logging.LogRecord) -> bool:
    return not re.match(r"Checking for new runs|Sensor \S+ skipped", str(record.msg))


@cache
def keep_databases_open() -> None:
    """Dagster would make a new SQLite engine three times for each event, and read its migrations for each run."""
    engines: dict[str, sa.Engine] = {}
    lock = threading.Lock()
    events: Any = sqlite_event_log.SqliteEventLogStorage
    dispose = events.dispose

    def engine_for(url: str, **_: Any) -> sa.Engine:
        with lock:
            if not (engine := engines.pop(url, None)):
                engine = sa.create_engine(url, max_overflow=-1, connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS})
                vars(engine)["dispose"] = lambda: None
            engines[url] = engine
            if len(engines) > _MOST_DATABASES_OPEN:
                engines.pop(next(iter(engines))).pool.dispose()
            return engine

    def close_all() -> None:
        with lock:
            for engine in engines.values():
                engine.pool.dispose()

    def dispose_and_close(storage: Any) -> None:
        # A run that ended with its database open would leave the write-ahead log behind.
        dispose(storage)
        close_all()

    for storage in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
        vars(storage)["create_engine"] = engine_for
    vars(sql)["ScriptDirectory"] = SimpleNamespace(from_config=cache(ScriptDirectory.from_config))
    events.dispose = dispose_and_close
    # A connection to SQLite must not pass to another process.
    os.register_at_fork(before=close_all)


def fork_runs_with(modules: list[str]) -> None:
    """Has a code server fork its runs from a process that has imported these. It would start a new Python for each."""
    # A run loads the definitions too, and has the server's module.
    is_a_run = multiprocessing.parent_process() is not None
    if sys.platform == "linux" and not is_a_run and (server := sys.modules.get("dagster._grpc.server")):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(modules)
        # Or the first run would wait for the imports.
        forkserver.ensure_running()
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
