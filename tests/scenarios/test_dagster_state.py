"""Whoever builds, Dagster comes to show what the ledger has."""

from datetime import UTC, datetime, timedelta

import pytest

from deployment import NEVER_BUILT, Deployment, days, key_of
from helpers import eventually, view

TODAY = datetime.now(UTC).date()
YESTERDAY = TODAY - timedelta(days=1)
TICKETS = """
[entities.tickets]
description = "One row for each support ticket."
key = ["ticket_id"]
time = "opened_at"
columns = { ticket_id = "id", opened_at = "timestamp" }
"""
TICKETS_DAILY = """{{ config(materialized='by_day', meta={'changed_days': {'tickets': 'opened_at'}}) }}
select opened_at::date as session_date, count(*) as tickets from {{ source('collection', 'tickets') }} group by 1"""
TICKET_TOTAL = (
    "{{ config(materialized='table') }} select count(*) as tickets from {{ source('collection', 'tickets') }}"
)


@pytest.mark.xdist_group("demo")
def test_after_the_demo_all_that_is_built_is_green_and_described(demo):
    dagster = Deployment(demo)
    dagster.tick("outside_work")
    dagster.tick("export_success")
    dagster.assert_equal_to_the_ledger()
    assert not dagster.tick("outside_work").asset_events
    assert not dagster.tick("waiting_work").run_requests

    sessions = dagster.graph.get(key_of("fct_sessions"))
    assert dagster.instance.get_materialized_partitions(sessions.key) == {*sessions.partitions_def.get_partition_keys()}
    assert dagster.metadata("lake_export", TODAY)["location"] == str(demo.root / f"exports/{TODAY}")
    assert dagster.instance.get_dynamic_partitions("insight_batches") == ["batch-0001"]
    assert key_of("stg_events") not in dagster.keys
    assert [key.name for key in dagster.graph.asset_check_keys if not dagster.check(key.name).passed] == []
    descriptions = [dagster.graph.get(key).description.partition("\n\n####")[0] for key in dagster.keys]
    descriptions += [dagster.graph.get_check_spec(key).description for key in dagster.graph.asset_check_keys]
    assert [text for text in descriptions if descriptions.count(text) > 1 or text.startswith("dbt model")] == []


def test_own_entities_and_models_follow_live_a_terminal_and_an_edit(shop):
    shop.configure(TICKETS)
    shop.add_model("tickets_daily", TICKETS_DAILY)
    shop.add_model("ticket_total", TICKET_TOTAL)
    shop.ingest("events", [view(f"{YESTERDAY} 10:00")])
    shop.ingest("tickets", f"ticket_id,opened_at\n1,{YESTERDAY} 09:00\n")
    dagster = Deployment(shop)
    for name, group in {"tickets_daily": "traffic", "ticket_total": "own_models"}.items():
        asset = dagster.graph.get(key_of(name))
        assert (asset.group_name, asset.parent_keys) == (group, {key_of("collection/tickets")})
        assert asset.is_partitioned == (name == "tickets_daily")
    assert dagster.graph.get(key_of("collection/tickets")).description == "One row for each support ticket."
    missing = NEVER_BUILT | {"lake_export", "export_ready", "insight_batch"}

    live = shop.start_live()
    shop.land("tickets", f"ticket_id,opened_at\n2,{TODAY} 00:00\n")
    eventually(lambda: shop.rows("from ticket_total") == [(2,)] and not shop.pool(), log=live.log, pause=0.5)
    assert "live" in dagster.tick("landing").skip_message
    live.terminate()
    live.wait()
    dagster.tick("outside_work")
    dagster.assert_equal_to_the_ledger(missing)
    shown = dagster.metadata("tickets_daily", TODAY)
    assert (shown["built_by"], shown["dagster/partition_row_count"]) == ("live", 1)

    shop.ingest("tickets", f"ticket_id,opened_at\n3,{TODAY} 00:00\n")
    dagster.tick("outside_work")
    dagster.assert_equal_to_the_ledger(missing, unsynced=["ticket_total"])
    shop.dbt("run", "--select", "ticket_total", "tickets_daily")
    dagster.tick("outside_work")
    dagster.assert_equal_to_the_ledger(missing)
    assert dagster.metadata("ticket_total")["built_by"] == "dbt"

    shop.add_model("ticket_total", TICKET_TOTAL.replace("count(*)", "count(*) + 10"))
    dagster.reload()
    assert dagster.unsynced() == {"ticket_total"}
    assert dagster.materialize("ticket_total").success
    assert (shop.rows("from ticket_total"), dagster.unsynced()) == ([(13,)], set())

    # A test that fails is red, and its model is not reported.
    (shop.project / "tests").mkdir(exist_ok=True)
    (shop.project / "tests/few_tickets.sql").write_text("from {{ ref('ticket_total') }} where tickets > 5")
    dagster.reload()
    failed = dagster.materialize("ticket_total")
    assert "few_tickets found 1 wrong rows" in dagster.failure(failed)
    assert key_of("ticket_total") not in {event.asset_key for event in failed.get_asset_materialization_events()}
    assert not dagster.check("few_tickets").passed
    assert dagster.materialize("tickets_daily", tags=days(TODAY, TODAY)).success
