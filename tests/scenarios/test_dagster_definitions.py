"""Dagster's assets, checks, sensors and schedules, run for real in this process."""

import json
import socket
import tempfile
import warnings
from datetime import UTC, datetime

import dagster as dg

from deployment import Deployment, days, key_of
from footfall import dagster_internals
from footfall.defs.assemble import build_definitions
from footfall.defs.guarded_dev import fail_killed_runs
from footfall.workspace import Workspace
from helpers import ROOT, eventually, view

RANGE = days("2026-03-02", "2026-03-03")


def test_the_graph_is_connected_and_everything_is_on_by_default(shop):
    with warnings.catch_warnings(action="error", category=dg.BetaWarning):
        defs = build_definitions(shop.root)
    dg.Definitions.validate_loadable(defs)
    graph = defs.resolve_asset_graph()
    assert dg.AssetKey("landing_files") in graph.get_ancestor_asset_keys(dg.AssetKey("lake_export"))
    roots = {key.to_user_string() for key in graph.get_all_asset_keys() if not graph.get(key).parent_keys}
    assert roots == {
        "landing_files",
        "metric_definitions",
        *(seed.stem for seed in shop.project.glob("seeds/**/*.csv")),
    }
    assert not [root for root in roots if graph.get(dg.AssetKey(root)).is_partitioned]
    assert {"fct_sessions", "customer_insights"} <= {
        key.path[0] for key in defs.resolve_job_def("run").asset_layer.selected_asset_keys
    }
    assert {each.default_status.value for each in (*defs.sensors, *defs.schedules)} == {"RUNNING"}
    midnight = dg.build_schedule_context(
        scheduled_execution_time=datetime.now(UTC), repository_def=defs.get_repository_def()
    )
    (request,) = defs.resolve_schedule_def("daily_export").evaluate_tick(midnight).run_requests
    assert request.partition_key == str(Workspace(shop.root).today())


def test_a_range_builds_its_days_alone_and_a_failure_reports_no_model(shop):
    shop.ingest("events", [view(f"2026-03-0{day} 10:00") for day in (2, 3, 5)])
    dagster = Deployment(shop)
    result = dagster.materialize("group:traffic", tags=RANGE)
    assert shop.value("select count(*) from fct_sessions") == 2
    assert result.asset_materializations_for_node("build")
    assert dagster.metadata("fct_sessions")["dagster/row_count"] == 2
    assert {check.check_name for check in result.get_asset_check_evaluations() if check.passed} >= {
        "traffic_adds_up_to_sessions",
        "sessions_hold_every_event",
    }

    shop.configure('[traffic.dimensions.x]\nkey = "no_such_column"')
    failed = dagster.materialize("group:traffic", tags=RANGE)
    assert (failed.success, [event.asset_key for event in failed.get_asset_materialization_events()]) == (False, [])


def test_sensors_run_what_lands_retry_what_failed_and_show_outside_work(shop):
    casting = '[processing]\nretry_seconds = 0\n[traffic.dimensions.age]\nkey = "age::integer"'
    shop.configure(casting)
    shop.ingest("events", [view("2026-03-02 10:00", "a", age=1)])
    shop("run")
    dagster = Deployment(shop)
    defs, instance = dagster.defs, dagster.instance
    outside = dagster.tick("outside_work")
    assert ("traffic_daily", "2026-03-02") in {
        (event.asset_key.to_user_string(), event.partition)
        for event in outside.asset_events
        if isinstance(event, dg.AssetMaterialization)
    }
    assert not dagster.tick("outside_work").asset_events
    assert not dagster.tick("landing").run_requests

    shop.land("events", [view("2026-03-03 10:00", "b", age=2), view("2026-03-03 10:00", "bad", age="x"), view("never")])
    assert dagster.tick("landing").run_requests
    result = defs.resolve_job_def("run").execute_in_process(instance=instance)
    checks = {check.check_name: check.passed for check in result.get_asset_check_evaluations()}
    assert checks.items() >= {"backlog": True, "rejects": False, "dead_letters": False, "freshness": True}.items()
    assert instance.get_materialized_partitions(dg.AssetKey("fct_sessions")) >= {"2026-03-03"}
    assert not dagster.tick("landing").run_requests

    shop.configure(casting.replace("age::integer", "age"))
    (request,) = dagster.tick("retry").run_requests
    defs.resolve_job_def("retry").execute_in_process(request.run_config, instance=instance)
    assert shop.value("select count(*) from fct_sessions") == 3
    assert not dagster.tick("retry").run_requests
    defs.resolve_job_def("task_search_terms").execute_in_process(instance=instance)
    assert instance.get_latest_materialization_event(dg.AssetKey(["tasks", "search_terms"]))


def test_what_joins_visits_and_sales_is_built_on_landing_and_by_materialize_all(shop):
    shop.configure('[funnels.buying]\nsteps = ["page:/", "type:goal"]')
    shop.land("events", [view("2026-03-02 10:00", order_id="1", channel="paid", experience_id="x", variant="a")])
    shop.land("order_items", [{"order_id": "1", "ordered_at": "2026-03-02 10:05", "customer_id": "c", "revenue": 5}])
    shop.land("ad_spend", [{"spend_date": "2026-03-02", "spend": 2}])
    groups = {
        "collection/ad_spend": "collection",
        "session_people": "identity",
        "marketing_daily": "marketing",
        "funnel_entries": "funnels",
        "visitor_retention": "retention",
        "customer_cohorts": "retention",
        "experiment_results": "experiments",
        "customer_value": "customers",
    }
    dagster = Deployment(shop)
    graph = dagster.defs.resolve_asset_graph()
    assert {name: graph.get(key_of(name)).group_name for name in groups} == groups

    assert dagster.tick("landing").run_requests
    on_landing = dagster.defs.resolve_job_def("run").execute_in_process(instance=dagster.instance)
    assert all(dagster.metadata(name)["dagster/row_count"] > 0 for name in groups)
    again = dagster.materialize(" or ".join(f"group:{group}" for group in {*groups.values(), "traffic"}), tags=RANGE)
    for result in (on_landing, again):
        assert {event.asset_key.to_user_string() for event in result.get_asset_materialization_events()} >= set(groups)
        passed = {check.check_name for check in result.get_asset_check_evaluations() if check.passed}
        assert passed >= {"attributed_revenue_adds_up_to_lines", "cohorts_add_up_to_orders"}


HOLD_A_DAY = """
import sys, time
from pathlib import Path
from footfall.ledger import pool, targets
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

with Worker(Workspace(Path(sys.argv[1])), "run") as worker:
    with worker.commit() as tx:
        pool.lease(tx, worker.id, targets.primary(tx), pool.Work.DAY, ["2026-03-02"])
    print("held", flush=True)
    time.sleep(600)
"""


def test_the_sensors_leave_days_to_a_build_until_that_dies(shop):
    shop.ingest("events", [view("2026-03-02 10:00"), view("2026-04-02 10:00")])
    holder = shop.start("python", "-c", HOLD_A_DAY, shop.root)
    dagster = Deployment(shop)
    eventually(lambda: "held" in holder.log.read_text(), log=holder.log)
    assert not dagster.tick("waiting_work").run_requests
    holder.kill()
    holder.wait()
    assert dagster.tick("waiting_work").run_requests
    assert not dagster.tick("landing").run_requests


def test_only_runs_whose_server_is_gone_are_failed_at_the_start(shop):
    instance = shop.enter_context(dg.instance_for_test())
    job = dg.GraphDefinition("nothing").to_job()
    with tempfile.TemporaryDirectory() as folder, socket.create_server(f"{folder}/alive", family=socket.AF_UNIX):
        tags = [
            {dagster_internals.GRPC_INFO_TAG: json.dumps({"socket": f"{folder}/{name}"})} for name in ("gone", "alive")
        ]
        runs = [instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED, tags=each) for each in (*tags, {})]
        fail_killed_runs(instance)
    assert [instance.get_run_by_id(run.run_id).status.value for run in runs] == ["FAILURE", "STARTED", "STARTED"]


def test_the_checkouts_workspace_file_loads_the_definitions(shop):
    listing = shop.start("dagster", "job", "list", "-w", "workspace.yaml", cwd=ROOT)
    assert listing.wait() == 0, listing.log.read_text()
    assert "Job: cancel_rebuild" in listing.log.read_text()
