"""Benchmarks of work started in Dagster, with the web server and the daemon of `footfall ui` running beside it."""

import statistics
import time
from datetime import date, timedelta
from typing import Any

import requests

from batch_jobs import EVENTS
from harness import LAST_DAY, Bench, Timing, footfall, report
from helpers import Shop, eventually, free_port
from live_work import landing_seconds

_LAUNCH = """mutation ($days: [String!], $assets: [AssetKeyInput!]) {
    launchPartitionBackfill(backfillParams: {partitionNames: $days, assetSelection: $assets}) { __typename } }"""
_RUNS = "{ runsOrError { ... on Runs { results { status } } } }"
_ASSETS = "{ assetNodes { groupName assetKey { path } } }"


def dagster(bench: Bench) -> None:
    days = [str(date.fromisoformat(LAST_DAY) - timedelta(days=back)) for back in reversed(range(90))]
    with bench.built("events", bench.made("events", EVENTS)) as workspace, Shop(workspace) as shop:
        rebuild = footfall(workspace, "rebuild")
        footfall(workspace, "rebuild", "--cancel")
        port = free_port()
        log = shop.start("footfall", "ui", "--port", port).log

        def ask(query: str, **variables: object) -> Any:
            body = {"query": query, "variables": variables}
            (answer,) = requests.post(f"http://127.0.0.1:{port}/graphql", json=body, timeout=60).json()["data"].values()
            return answer

        def successes() -> int:
            return [run["status"] for run in ask(_RUNS)["results"]].count("SUCCESS")

        nodes = eventually(lambda: ask(_ASSETS), log=log, pause=1)
        # Lets the daemon get through its first round of sensors.
        time.sleep(40)
        before, started = successes(), time.perf_counter()
        ask(_LAUNCH, days=days, assets=[node["assetKey"] for node in nodes if node["groupName"] == "traffic"])
        eventually(lambda: successes() > before, 300, log, pause=1)
        report("Dagster backfill of 90 days", Timing(time.perf_counter() - started), rebuild=rebuild)

        seconds = []
        for number in range(5):
            seconds.append(landing_seconds(workspace, number))
            eventually(lambda count=before + 2 + number: successes() >= count, log=log, pause=1)
        report("Dagster's landing sensor, median", Timing(statistics.median(seconds)))
