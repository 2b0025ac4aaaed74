"""The real Dagster UI and daemon under plain `dagster dev -w workspace.yaml`, driven by Chromium."""

from datetime import UTC, datetime, timedelta

import requests

from helpers import ROOT, eventually, free_port, view

BACKFILLS = "{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }"
RUNS = "{ runsOrError { ... on Runs { results { status jobName } } } }"


def test_a_dropped_file_materialize_all_a_rebuild_and_the_switch(shop, page):
    today = datetime.now(UTC).date()
    settings = f"[dagster]\nfirst_day = {today - timedelta(days=2)}\nfirst_export_day = {today}\n"
    shop.configure(settings)
    url = f"http://127.0.0.1:{free_port()}"
    dev = shop.start("dagster", "dev", "-w", "workspace.yaml", "--port", url.rpartition(":")[2], cwd=ROOT, is_cold=True)

    def results(query):
        return next(iter(requests.post(f"{url}/graphql", json={"query": query}, timeout=60).json()["data"].values()))[
            "results"
        ]

    def wait_for_backfills(count):
        eventually(
            lambda: [each["status"] != "REQUESTED" for each in results(BACKFILLS)] == [True] * count,
            400,
            dev.log,
            pause=2,
        )
        assert {each["status"] for each in results(BACKFILLS)} == {"COMPLETED_SUCCESS"}, dev.log.read_text()[-4000:]

    def launch(job):
        page.goto(f"{url}/locations/footfall/jobs/{job}/playground")
        page.get_by_role("button", name="Launch Run").click()
        page.wait_for_url("**/runs/**")
        page.goto("about:blank")

    shop.land("events", [view(f"{today - timedelta(days=1)} 10:00", plan="gold"), view(f"{today} 00:00", plan="free")])
    shop.land("order_items", f"ordered_at,customer_id,revenue\n{today - timedelta(days=1)},c,5\n")
    eventually(lambda: shop.rows("select visits, revenue from contact_profiles") == [(0, 5)], 200, dev.log, pause=1)
    assert shop.value("select count(*) from fct_sessions") == 2

    page.goto(f"{url}/asset-groups/")
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_role("dialog").get_by_role("button", name="Launch backfill").click()
    eventually(lambda: results(BACKFILLS), log=dev.log)
    page.goto("about:blank")
    wait_for_backfills(1)
    assert (shop.root / f"exports/{today}/_SUCCESS").exists()

    shop.configure(settings + '[processing]\ncursor_rows = 1\n[traffic.dimensions.plan]\nkey = "plan"')
    launch("rebuild")
    wait_for_backfills(2)
    launch("switch")
    eventually(
        lambda: shop.value("select count(*) from traffic_daily where dimension = 'plan'") == 2, 200, dev.log, pause=1
    )
    assert "FAILURE" not in {run["status"] for run in results(RUNS)}

    launch("forget")
    eventually(lambda: "state/forget.secret" in dev.log.read_text(), 200, dev.log, pause=1)
