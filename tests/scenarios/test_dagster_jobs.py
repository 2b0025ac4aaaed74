"""Dagster's buttons, on copies of one small workspace that is already built."""

from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from unittest import mock

import dagster as dg
import pytest

from deployment import NEVER_BUILT, QUIET, Deployment, days, key_of
from footfall.dagster_internals import cancel_run
from footfall.rebuild import work
from helpers import view

TODAY = datetime.now(UTC).date()
FIRST, GAP, THIRD = (TODAY - timedelta(days=back) for back in (3, 2, 1))
PLAN = '[traffic.dimensions.plan]\nkey = "plan"'
NOT_EXPORTED = NEVER_BUILT | {"lake_export", "export_ready"}


def build_three_days(shop):
    visits = [(FIRST, "a"), (THIRD, "b"), (THIRD, "c")]
    shop.ingest("events", [view(f"{day} 10:00", visitor, plan="gold", age=1) for day, visitor in visits])
    shop.ingest("order_items", f"ordered_at,customer_id,revenue\n{FIRST},c1,5\n")
    shop("run")


@pytest.fixture
def dagster(shop):
    made = Deployment(shop.start_from(build_three_days))
    made.tick("outside_work")
    return made


def days_with_plans(shop):
    return [day for (day,) in shop.rows("select session_date from traffic_daily where dimension = 'plan' order by 1")]


def test_a_backfill_shows_each_days_own_rows_and_checks_run_without_a_partition(dagster, shop):
    assert dagster.materialize("group:traffic", tags=days(FIRST, THIRD)).success
    shown = [dagster.metadata("fct_sessions", day) for day in (FIRST, GAP, THIRD)]
    assert [each["dagster/partition_row_count"] for each in shown] == [1, 0, 2]
    file = Path(shown[2]["dagster/uri"])
    link = shop.root.parents[1] / "day.parquet"
    link.symlink_to(file)
    assert shop.rows(f"select visitor_id from '{link}' order by 1") == [("b",), ("c",)]

    before = shop.ledger("select max(built_in) from builds where part > ''")
    checks = [key for key in dagster.graph.asset_check_keys if key.asset_key.path[0] != "lake_export"]
    result = dagster.materialize(dg.AssetSelection.checks(*checks))
    ran = {each.check_name: each.passed for each in result.get_asset_check_evaluations()}
    assert ran == {key.name: True for key in checks}
    assert shop.ledger("select max(built_in) from builds where part > ''") == before

    # With a day's sessions gone from the ledger's list, the test has something to find.
    shop.ledger(f"update files set removed_in = 1 where table_name = 'fct_sessions' and part = '{FIRST}'")
    dagster.materialize(dg.AssetSelection.checks_for_assets("fct_sessions"))
    assert dagster.check("sessions_hold_every_event").description.endswith("found 1 wrong rows.")
    assert dagster.check("unique_fct_sessions_session_id").passed


def test_a_landed_files_faults_are_listed_without_its_content_and_retry_revives_dead_letters(dagster, shop):
    casting = '[processing]\nretry_seconds = 0\nmax_attempts = 2\n[traffic.dimensions.age]\nkey = "age::integer"'
    shop.configure(casting)
    rows = [view(f"{GAP} 10:00", "d", age=2), view(f"{GAP} 11:00", "ann-7", age="Ann Lee"), view("ann@example.com")]
    shop.land("events", rows, "monday.csv")
    shop.land("contacts", "Ann Lee,ann@example.com\nBo,bo@example.com\n", "no-headings.csv")
    (request,) = dagster.tick("landing").run_requests
    assert request.tags["footfall/files"] == "contacts/no-headings.csv, events/monday.csv"

    def tick_meanwhile(_workspace):
        assert not dagster.tick("outside_work").asset_events

    with mock.patch("footfall.run.finish_chores", tick_meanwhile):
        result = dagster.launch("run", tags=request.tags)
    assert result.success
    assert "monday.csv, line 4: occurred_at: … is not" in dagster.log(result)
    built = {(event.asset_key.path[-1], event.partition) for event in result.get_asset_materialization_events()}
    assert built >= {("events", None), ("fct_sessions", str(GAP)), ("reporting_database", None)}
    assert built.isdisjoint({("fct_sessions", str(FIRST)), ("customer_insights", None), ("order_items", None)})
    dagster.assert_equal_to_the_ledger(NOT_EXPORTED, unsynced=["pool_retry"])

    rejects, dead_letters = dagster.check("rejects"), dagster.check("dead_letters")
    refused, rejected = (record.data for record in rejects.metadata["newest"].records)
    (failure,) = (record.data for record in dead_letters.metadata["failures"].records)
    assert [(Path(each["file"]).name, each["line"]) for each in (refused, rejected, failure)] == [
        ("no-headings.csv", None),
        ("monday.csv", 4),
        ("monday.csv", 3),
    ]
    assert "contact_id" in refused["reason"]
    assert "Conversion Error" in failure["reason"]
    assert not any(word in str((rejects, dead_letters)) for word in ("Ann", "ann@", "ann-7"))
    assert not dagster.tick("landing").run_requests

    (request,) = dagster.tick("retry").run_requests
    dagster.defs.resolve_job_def("retry").execute_in_process(request.run_config | QUIET, instance=dagster.instance)
    assert [item["state"] for item in shop.pool()] == ["dead letter"]
    assert not dagster.tick("retry").run_requests
    assert dagster.check("dead_letters").metadata["dead_letters"].value == 1
    assert "Failed items to try again: 1." in dagster.log(dagster.launch("retry"))
    assert [(item["attempts"], item["state"]) for item in shop.pool()] == [(1, "waiting")]


def test_a_rebuild_of_a_slice_is_switched_to_and_back(dagster, shop):
    shop.configure(PLAN)
    assert "is not a date" in dagster.failure(dagster.launch("rebuild", "start", first_day="1 March"))
    assert "No secondary target" in dagster.failure(dagster.launch("switch"))
    assert "no rebuild to cancel" in dagster.log(dagster.launch("cancel_rebuild"))

    rebuilt = dagster.launch("rebuild", "start", first_day=str(THIRD), last_day=str(THIRD))
    assert (rebuilt.success, shop.status()["rebuild"]["is_complete"]) == (True, True)
    assert dagster.metadata("rebuild_cursor") == {"cursors": f"{THIRD}..{THIRD}", "days_built": 1}
    assert dagster.metadata("secondary_target") == {"days_rebuilt": 1}
    assert days_with_plans(shop) == []

    assert "Switched." in dagster.log(dagster.launch("switch"))
    assert days_with_plans(shop) == [THIRD]
    dagster.reload()
    dagster.tick("outside_work")
    dagster.assert_equal_to_the_ledger(NOT_EXPORTED)
    assert [dagster.status("traffic_daily", str(day)) for day in (FIRST, THIRD)] == ["STALE", "FRESH"]

    assert "Switched back." in dagster.log(dagster.launch("switch", "switch_targets", back=True))
    assert days_with_plans(shop) == []
    dagster.assert_equal_to_the_ledger(NOT_EXPORTED)


@pytest.mark.parametrize("way", ["job", "terminate", "command", "shutdown"])
def test_a_cancelled_rebuild_is_cancelled_in_dagster_and_in_the_ledger(dagster, shop, way):
    def stop(_workspace):
        (run,) = dagster.instance.get_runs(dg.RunsFilter(job_name="rebuild"))
        assert "still running" in dagster.failure(dagster.launch("switch"))
        if way == "job":
            assert "The rebuild is cancelled" in dagster.log(dagster.launch("cancel_rebuild"))
        elif way == "terminate":
            cancel_run(dagster.instance, run)
        elif way == "command":
            shop("rebuild", "--cancel")
        else:
            raise dg.DagsterExecutionInterruptedError

    with mock.patch.object(work, "mend", stop):
        result = dagster.launch("rebuild")
    status = dagster.instance.get_run_by_id(result.run_id).status.value
    if way == "shutdown":
        assert (status, shop.status()["rebuild"]["is_complete"]) == ("FAILURE", False)
        assert dagster.launch("rebuild", "start", resume=True).success
        assert dagster.metadata("secondary_target")
        assert "The rebuild is cancelled" in dagster.log(dagster.launch("cancel_rebuild"))
    else:
        assert status == "CANCELED"
    assert shop.status()["rebuild"] is None
    assert (dagster.metadata("secondary_target"), dagster.metadata("rebuild_cursor")) == (None, None)


def test_each_schedules_tick_does_its_work(dagster, shop):
    shop.configure('[tasks.schedules]\nsearch_terms = "0 2 * * *"')
    dagster.reload()
    shop.ingest("events", [view(f"{GAP} 10:00", "d", type="search", name="hose")])
    repository, logs = dagster.defs.get_repository_def(), {}
    for schedule in repository.schedule_defs:
        at = datetime.combine(TODAY, time(1), UTC)
        with dg.build_schedule_context(dagster.instance, at, repository_def=repository) as context:
            (request,) = schedule.evaluate_tick(context).run_requests
        result = dagster.launch(schedule.job_name, tags=request.tags)
        assert result.success
        logs[schedule.job_name] = dagster.log(result)
    assert logs.keys() == {"run", "insights", "export", "task_search_terms"}
    assert "The insights are up to date" in logs["insights"]
    assert shop.value("select count(*) from fct_sessions") == 4
    assert shop.rows("select term from search_terms") == [("hose",)]
    assert (shop.root / f"exports/{TODAY}/_SUCCESS").exists()

    dagster.instance.add_dynamic_partitions("insight_batches", ["made-up"])
    assert "no batch made-up" in dagster.failure(dagster.materialize("insight_batch", partition_key="made-up"))
    assert "already built" in dagster.log(dagster.materialize("insight_batch", partition_key="batch-0001"))
    assert dagster.instance.get_dynamic_partitions("insight_batches") == ["batch-0001"]
    assert "is not a date" in dagster.failure(dagster.launch("task_search_terms", "run_search_terms", last_day="x"))


def test_each_export_to_s3_has_its_own_folder_and_rows(dagster, shop, bucket):
    shop.configure(f'[export]\ndestination = "{bucket.url}"')
    assert "There is no export" in dagster.failure(
        dagster.materialize(dg.AssetSelection.checks_for_assets("lake_export"))
    )
    assert [
        key
        for key in dagster.graph.get(key_of("lake_export")).parent_keys
        if not dagster.metadata(key.to_user_string())
    ] == []
    assert dagster.launch("export", tags=days(THIRD, TODAY)).success
    shown = [dagster.metadata("lake_export", day) for day in (THIRD, TODAY)]
    assert [(each["location"], each["sessions"]) for each in shown] == [
        (f"{bucket.url}/{THIRD}", 1),
        (f"{bucket.url}/{TODAY}", 3),
    ]
    assert f"{TODAY}/_SUCCESS" in bucket.names()
    assert [event.asset_key.path for event in dagster.tick("export_success").asset_events] == [["export_ready"]] * 2

    shop("export", "--date", GAP)
    assert shop.status()["last_export"]["date"] == str(TODAY)
    dagster.tick("export_success")
    assert dagster.metadata("lake_export", GAP)["location"] == f"{bucket.url}/{GAP}"
    assert not dagster.tick("export_success").asset_events

    lost = next(name for name in bucket.names() if name.startswith(f"{TODAY}/sessions/"))
    bucket.client.delete_object(Bucket=bucket.name, Key=f"some/prefix/{lost}")
    assert dagster.materialize(dg.AssetSelection.checks_for_assets("lake_export")).success
    assert (dagster.check("matches_manifest").passed, dagster.check("nothing_left_out").passed) == (False, True)


def test_an_own_asset_downstream_runs_in_the_same_run(dagster):
    @dg.asset(deps=["contact_profiles"])
    def mailing_list():
        pass

    assets, resources = [*dagster.defs.assets, mailing_list], dagster.defs.resources
    result = dg.materialize(assets, QUIET, dagster.instance, resources, selection=["contact_profiles", "mailing_list"])
    names = [event.asset_key.path[-1] for event in result.get_asset_materialization_events()]
    assert (names.count("contact_profiles"), names[-1]) == (1, "mailing_list")


def test_an_unknown_table_is_not_taken_for_a_name_in_python(dagster, shop):
    assert "Table with name rejects does not exist" in shop("sql", "from rejects", code=1).err
