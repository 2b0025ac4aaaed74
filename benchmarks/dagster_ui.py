"""Benchmarks of work started in Dagster, with the web server and the daemon of `footfall ui` running beside it."""

import statistics
import sys
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from batch_jobs import EVENTS
from harness import LAST_DAY, Bench, Timing, footfall, report
from helpers import Shop, eventually
from live_work import landing_seconds
from servers import DagsterServer

_LAUNCH = "mutation ($what: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $what) { __typename } }"
_BACKFILLS = "{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }"
_RUNS = "{ runsOrError { ... on Runs { results { status } } } }"
_ASSETS = "{ assetNodes { groupName isMaterializable assetKey { path } } }"
_SECONDS_TO_SETTLE = 30
"""For the sensors to report what was built before Dagster started."""


def dagster(bench: Bench) -> None:
    footfall(demo := bench.fresh("demo"), "demo")
    with Shop(demo) as shop:
        ui = _settled(shop)
        everything = [node["assetKey"] for node in ui.ask(_ASSETS) if node["isMaterializable"]]
        report("Dagster: Materialize all on the demo", _backfill(ui, assetSelection=everything, allPartitions=True))
        yesterday = datetime.now(UTC).date() - timedelta(days=1)
        report("Dagster's landing sensor on the demo, median", _landings(ui, demo, str(yesterday)))

    days = [str(date.fromisoformat(LAST_DAY) - timedelta(days=back)) for back in reversed(range(90))]
    with bench.built(bench.made("events", EVENTS), "events") as workspace, Shop(workspace) as shop:
        rebuild = footfall(workspace, "rebuild", "--full")
        footfall(workspace, "rebuild", "--cancel")
        ui = _settled(shop)
        traffic = [node["assetKey"] for node in ui.ask(_ASSETS) if node["groupName"] == "traffic"]
        report(
            "Dagster backfill of 90 days", _backfill(ui, assetSelection=traffic, partitionNames=days), rebuild=rebuild
        )
        report("Dagster's landing sensor, median", _landings(ui, workspace, LAST_DAY))


def _settled(shop: Shop) -> DagsterServer:
    ui = DagsterServer(shop, "footfall", "ui")
    ui.wait_until_ready()
    time.sleep(_SECONDS_TO_SETTLE)
    return ui


def _backfill(ui: DagsterServer, **what: object) -> Timing:
    """From its launch until Dagster shows it as complete."""
    started = time.perf_counter()
    ui.ask(_LAUNCH, what=what)
    eventually(lambda: ui.ask(_BACKFILLS)["results"][0]["status"] != "REQUESTED", 600, ui.process.log, pause=0.5)
    if (status := ui.ask(_BACKFILLS)["results"][0]["status"]) != "COMPLETED_SUCCESS":
        sys.exit(f"The backfill ended as {status}. See {ui.process.log}.")
    return Timing(time.perf_counter() - started)


def _landings(ui: DagsterServer, workspace: Path, day: str) -> Timing:
    seconds = []
    for number in range(5):
        eventually(
            lambda: all(run["status"] == "SUCCESS" for run in ui.ask(_RUNS)["results"]), log=ui.process.log, pause=1
        )
        # Each file lands at another moment between two ticks.
        time.sleep(0.4 * number)
        seconds.append(landing_seconds(workspace, number, day))
    return Timing(statistics.median(seconds))
