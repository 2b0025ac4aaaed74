"""One test for each use of Dagster's private API, which fails if an upgrade of Dagster breaks that use."""

import ast
import asyncio
import inspect
import logging
import sys
from contextlib import nullcontext
from unittest import mock

import dagster as dg
import pytest
from dagster._cli import dev
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.instance import config
from dagster._core.loader import LoadingContextForTest
from dagster._core.storage import sql
from dagster._daemon import backfill, controller, sensor
from dagster._daemon.daemon import get_default_daemon_logger
from dagster._grpc import server
from dagster_graphql.implementation import execution
from dagster_webserver import cli

from footfall import dagster_internals as internals
from footfall.defs.pace import PromptRunQueue
from helpers import ROOT


@pytest.fixture
def restored(monkeypatch):
    """Undoes a patch of these attributes when the test ends."""
    return lambda owner, *names: [monkeypatch.setattr(owner, name, getattr(owner, name)) for name in names]


def test_no_other_module_imports_a_private_part():
    imported = {
        (path.name, node.module)
        for path in (ROOT / "orchestration/footfall").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("dagster")
    }
    private = {name for name, module in imported if "._" in module or module.startswith(("dagster_ce", "dagster_web"))}
    assert private == {"dagster_internals.py"}


def test_the_run_queue_has_the_daemon_look_at_backfills_and_sensors_often(restored):
    restored(controller, "DEFAULT_DAEMON_INTERVAL_SECONDS")
    restored(sensor, "MIN_INTERVAL_LOOP_TIME")
    PromptRunQueue()
    sensor_log, shutdown = get_default_daemon_logger("SensorDaemon"), mock.Mock()
    with dg.instance_for_test() as instance:
        loop = backfill.execute_backfill_iteration_loop(mock.Mock(instance=instance), mock.Mock(), shutdown)
        next(step for step in loop if shutdown.wait.called)
    assert shutdown.wait.call_args.args[0] <= 2
    assert "max(0, MIN_INTERVAL_LOOP_TIME - loop_duration)" in (source := inspect.getsource(sensor))
    assert sensor.MIN_INTERVAL_LOOP_TIME == 2
    for message in ("Checking for new runs for sensor: ", "Sensor {remote_sensor.name} skipped"):
        assert message in source
        assert not sensor_log.filter(logging.makeLogRecord({"msg": message}))
    assert sensor_log.filter(logging.makeLogRecord({"msg": "Launching run for landing"}))


def test_sqlite_is_opened_once_for_many_events_and_closed_with_its_instance(tmp_path):
    internals.keep_databases_open()
    with dg.instance_for_test(temp_dir=str(tmp_path)) as instance:

        def report_and_read():
            instance.report_runless_asset_event(dg.AssetMaterialization("table"))
            return instance.get_runs(), instance.all_instigator_state()

        report_and_read()
        with mock.patch("sqlite3.dbapi2.connect", side_effect=AssertionError):
            report_and_read()
        assert len(instance.fetch_materializations(dg.AssetKey("table"), limit=5).records) == 2
    assert list(tmp_path.rglob("*-wal")) == []
    assert "ScriptDirectory.from_config(" in inspect.getsource(sql.check_alembic_revision)


def test_the_checkouts_instance_has_the_settings_of_a_workspaces():
    assert (ROOT / "dagster.yaml").read_text() == (ROOT / "orchestration/footfall/cluster/dagster.yaml").read_text()


def test_versions_and_checks_are_read_back_and_tell_dagster_what_is_unsynced(restored):
    source, table, daily = keys = [dg.AssetKey(name) for name in ("source", "table", "daily")]
    one_day = dg.StaticPartitionsDefinition(["monday"])
    specs = [
        dg.AssetSpec(source),
        dg.AssetSpec(table, deps=[source]),
        dg.AssetSpec(daily, deps=[source], partitions_def=one_day),
    ]
    graph = dg.Definitions(
        [dg.multi_asset(specs=specs, can_subset=True, name="all")(lambda: None)]
    ).resolve_asset_graph()
    built = internals.Provenance("built", "code", {source: "1"})
    with dg.instance_for_test() as instance:

        def report(key, provenance, partition=None):
            tags = internals.provenance_tags(provenance)
            instance.report_runless_asset_event(dg.AssetMaterialization(key, partition=partition, tags=tags))

        def statuses():
            resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
            return resolver.get_status(table).value, resolver.get_status(daily, "monday").value

        report(table, built)
        report(daily, built, "monday")
        assert internals.shown_provenance(instance, keys[:2]) == {table: built}
        assert internals.partition_versions(instance, daily) == {"monday": "built"}
        report(source, internals.Provenance("1", "code", {}))
        assert statuses() == ("FRESH", "FRESH")
        report(source, internals.Provenance("2", "code", {}))
        assert statuses() == ("STALE", "STALE")
        restored(CachingStaleStatusResolver, "_get_partition_dependencies")
        internals.judge_days_by_their_code_alone()
        assert statuses() == ("STALE", "FRESH")

        instance.report_runless_asset_event(result := dg.AssetCheckEvaluation(table, "sound", False, {}))
        assert internals.shown_checks(instance, [result.asset_check_key]) == {result.asset_check_key: result}
        dg.materialize([dg.asset(key=table)(lambda: None)], instance=instance)
        assert internals.shown_checks(instance, [result.asset_check_key]) == {}

        (result,) = internals.of_the_latest_materialization(instance, [result])
        instance.report_runless_asset_event(result)
        record = instance.get_latest_asset_check_evaluation_record(result.asset_check_key)
        assert asyncio.run(record.targets_latest_materialization(LoadingContextForTest(instance)))
        assert internals.shown_checks(instance, [result.asset_check_key]) == {result.asset_check_key: result}


def test_a_silent_output_lets_the_next_step_run_and_a_run_starts_a_backfill():
    @dg.multi_asset(specs=[dg.AssetSpec("first", skippable=True)])
    def first(context):
        yield from internals.outputs_without_events(context, [dg.AssetKey("first")])

    @dg.asset(deps=[first], partitions_def=dg.StaticPartitionsDefinition(["a", "b"]))
    def second(context):
        graph = dg.Definitions([first, second]).resolve_asset_graph()
        step = mock.Mock(instance=context.instance, repository_def=mock.Mock(asset_graph=graph))
        internals.start_backfill(step, "Rest", ["b"], [second.key])

    with dg.instance_for_test() as instance:
        assert not internals.has_backfill_under_way(instance)
        result = dg.materialize([first, second], instance=instance, partition_key="a")
        assert [event.asset_key for event in result.get_asset_materialization_events()] == [second.key]
        assert internals.has_backfill_under_way(instance)


def test_a_servers_run_is_cancelled_as_by_the_terminate_button():
    assert "run_coordinator.cancel_run(run_id)" in inspect.getsource(execution.terminate_pipeline_execution)
    instance, run = mock.Mock(), mock.Mock(run_id="7")
    internals.cancel_run(instance, run)
    instance.run_coordinator.cancel_run.assert_called_once_with("7")


@pytest.mark.skipif(sys.platform != "linux", reason="Runs are forked only there")
def test_a_code_server_forks_its_runs(monkeypatch):
    assert "_mp_ctx.Process(" in inspect.getsource(server.DagsterApiServer)
    monkeypatch.setattr(server, "DagsterApiServer", type("Server", (), {}))
    monkeypatch.setattr("multiprocessing.forkserver.set_forkserver_preload", preload := mock.Mock())
    monkeypatch.setattr("multiprocessing.forkserver.ensure_running", mock.Mock())
    internals.fork_runs_with(["json"])
    assert server.DagsterApiServer()._mp_ctx.get_start_method() == "forkserver"
    monkeypatch.setattr("multiprocessing.parent_process", mock.Mock())
    internals.fork_runs_with(["in a run"])
    preload.assert_called_once_with(["json"])


def test_a_home_named_like_a_pattern_keeps_its_settings(tmp_path, restored):
    restored(config, "load_yaml_from_globs")
    (home := tmp_path / "[a]").mkdir()
    (home / "dagster.yaml").write_text("nux: {enabled: false}")
    internals.read_any_home()
    assert config.dagster_instance_config(str(home))[0]["nux"] == {"enabled": False}


def test_dagster_dev_starts_our_web_server(monkeypatch):
    assert "open_ipc_subprocess(" in (source := inspect.getsource(dev))
    assert '"-m", "dagster_webserver"' in source
    monkeypatch.setattr(dev, "open_ipc_subprocess", start := mock.Mock())
    monkeypatch.setattr(dev, "dev_command", lambda words: dev.open_ipc_subprocess(["python", "-m", *words]))
    internals.run_dev(["dagster_webserver", "--port", "1"], ["ours", "web"])
    start.assert_called_once_with(["python", "-m", "ours", "web", "--port", "1"])


def test_the_web_server_serves_through_the_middleware(monkeypatch, restored, tmp_path):
    restored(cli, "create_app_from_workspace_process_context")
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path))
    monkeypatch.setattr(cli.uvicorn, "run", serve := mock.Mock())
    with pytest.raises(SystemExit, match="0"):
        internals.run_web_server(["--empty-workspace", "--port", "1"], lambda app: ("guarded", type(app).__name__))
    assert serve.call_args.args[0] == ("guarded", "Starlette")


def test_a_run_of_this_process_is_told_from_one_that_a_server_launched():
    run = dg.GraphDefinition("nothing").to_job().execute_in_process().dagster_run
    assert not internals.is_launched_by_a_server(run)
    assert not internals.is_launched_by_its_own_server(run)
    assert "GRPC_INFO_TAG" in (source := inspect.getsource(dg.DefaultRunLauncher))
    assert '"socket"' in source


def test_the_celery_executor_hands_over_its_steps_and_a_worker_takes_our_task_class(monkeypatch):
    from celery import Task
    from dagster_celery import core_execution_loop

    # Celery gives each new app the tasks of earlier ones, which other tests in this process may have made.
    monkeypatch.setattr("celery._state._on_app_finalizers", set())
    options = {"broker_transport_options": {"visibility_timeout": 7}}
    executor = internals.celery_executor("redis://127.0.0.1:1/0", options, lambda: nullcontext(lambda step: step))
    assert "sleep(TICK_SECONDS)" in inspect.getsource(core_execution_loop)

    def loop(context, _plan, submit):
        yield submit("app", context, "step", "queue", 0, None)

    with mock.patch.object(core_execution_loop, "core_celery_execution_loop", autospec=True, side_effect=loop):
        (step,) = executor.execute(mock.Mock(), None)
    assert step.queue == "queue"
    inspect.signature(step.send.func).bind(*step.send.args)

    app = internals.celery_app(executor, ours := type("Ours", (Task,), {}))
    assert isinstance(app.tasks["execute_plan"], ours)
    assert app.conf.broker_transport_options["visibility_timeout"] == 7
