"""Benchmarks of `footfall live`: from a file landing until a reader of `reporting.duckdb` sees its events."""

import os
import secrets
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import duckdb
import requests

from batch_jobs import EVENTS, SHOP
from crashes import crash_repeatedly
from harness import BIN, LAST_DAY, Bench, Timing, report
from helpers import Shop, eventually, free_port

_TOKEN = secrets.token_urlsafe()
_SIGNED = {"Authorization": f"Bearer {_TOKEN}"}
_SEEN = """select coalesce(sum(visits), 0) from traffic_daily
    where session_date = ? and dimension = 'campaign' and dimension_key = ?"""


@contextmanager
def _running(workspace: Path, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    log, command = workspace / "live.log", [BIN / "footfall", "--workspace", workspace, "live", *options]
    with log.open("w") as output:
        process = subprocess.Popen(command, stderr=output, env=os.environ | {"FOOTFALL_TOKEN": _TOKEN})
    try:
        eventually(lambda: "Watching" in log.read_text(), log=log)
        yield process
    finally:
        process.terminate()
        process.wait()


def _events(number: int, day: str = LAST_DAY) -> str:
    """A thousand events of 200 visitors, over ten minutes."""
    lines = ["event_id,occurred_at,visitor_id,page,campaign"]
    for n in range(1000):
        moment = f"{day} {8 + number % 12:02}:{n // 100:02}:{n % 60:02}"
        lines.append(f"live-{number}-{n},{moment},live-{number}-{n % 200},/p/{n % 50},cycle-{number}")
    return "\n".join(lines) + "\n"


def _until_seen(workspace: Path, number: int, deliver: Callable[[], object], day: str = LAST_DAY) -> float:
    return _seconds_until(workspace, _SEEN, [day, f"cycle-{number}"], deliver)


def _seconds_until(workspace: Path, query: str, values: list[str], deliver: Callable[[], object]) -> float:
    """Until the query counts the delivery's 200 visits."""
    reporting, published = workspace / "reporting.duckdb", None
    started = time.perf_counter()
    deliver()
    while True:
        if published != (published := reporting.resolve()):
            with duckdb.connect(published, read_only=True) as db:
                if db.execute(query, values).fetchall() == [(200,)]:
                    return time.perf_counter() - started
        time.sleep(0.01)


def landing_seconds(workspace: Path, number: int, day: str = LAST_DAY) -> float:
    (folder := workspace / "landing/events").mkdir(exist_ok=True)
    (draft := workspace / "draft.csv").write_text(_events(number, day))
    return _until_seen(workspace, number, lambda: draft.rename(folder / f"{number}.csv"), day)


def _cycles(bench: Bench, name: str, cycle: Callable[[int], float]) -> None:
    seconds = []
    for number in range(bench.cycles):
        seconds.append(cycle(number))
        time.sleep(1)
    report(f"{name}, median", Timing(statistics.median(seconds)))
    report(f"{name}, 95th percentile", Timing(statistics.quantiles(seconds, n=20, method="inclusive")[-1]))


def _live_on(bench: Bench, name: str, origin: Path) -> None:
    with bench.built(origin, "events") as workspace, _running(workspace):
        _cycles(bench, f"live on {name}", partial(landing_seconds, workspace))


def live(bench: Bench) -> None:
    _live_on(bench, "90 days", bench.made("events", EVENTS))


def live_long(bench: Bench) -> None:
    _live_on(bench, "900 days", bench.made("events", EVENTS, days=900))


def busy_day(bench: Bench) -> Path:
    return bench.made("events", EVENTS // 5, days=1)


def live_busy_day(bench: Bench) -> None:
    _live_on(bench, "one busy day", busy_day(bench))


def live_shop(bench: Bench) -> None:
    """With orders and spend, and until the tables that are stored whole have followed."""
    query = "select coalesce(sum(visits), 0) from marketing_daily where model = 'linear' and campaign = ?"
    with bench.built(bench.made("shop", EVENTS), *SHOP) as workspace, _running(workspace):
        delays = []
        for number in range(bench.cycles, bench.cycles + 6):
            days = landing_seconds(workspace, number)
            delays.append(days + _seconds_until(workspace, query, [f"cycle-{number}"], lambda: None))
        report("live on a shop, until marketing_daily, median", Timing(statistics.median(delays[1:])))
        report("live on a shop, until marketing_daily, slowest", Timing(max(delays[1:])))
        _cycles(bench, "live on a shop, until traffic_daily", partial(landing_seconds, workspace))


def endpoint(bench: Bench) -> None:
    port = free_port()
    post = partial(requests.post, f"http://127.0.0.1:{port}/sources/events", headers=_SIGNED, timeout=60)
    with bench.built(bench.made("events", EVENTS), "events") as workspace, _running(workspace, "--listen", str(port)):
        _cycles(bench, "live over HTTP", lambda number: _until_seen(workspace, number, partial(post, _events(number))))


def soak(bench: Bench) -> None:
    """On a small history, so that anything that grows with the cycles shows. A day lasts 20 of them."""
    days = [str(date.fromisoformat(LAST_DAY) + timedelta(days=number // 20)) for number in range(500)]
    with bench.built(bench.made("events", EVENTS // 10), "events") as workspace, _running(workspace) as process:
        for hundred in range(5):
            seconds = [landing_seconds(workspace, n, days[n]) for n in range(100 * hundred, 100 * hundred + 100)]
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            folders = [Path(f"/proc/{pid}") for pid in (process.pid, *children)]
            memory_mb = sum(int((folder / "statm").read_text().split()[1]) for folder in folders) * 4096 >> 20
            open_files = sum(len(list((folder / "fd").iterdir())) for folder in folders)
            disk = subprocess.run(["du", "-sm", workspace / "state"], capture_output=True, text=True).stdout.split()[0]
            name = f"cycles to {100 * hundred + 100}: {open_files} open files, {disk} MB on disk"
            report(name, Timing(statistics.median(seconds), memory_mb))


def crashes(bench: Bench) -> None:
    with Shop(bench.fresh("crashes") / "workspace") as shop:
        print("Every kill was followed by the totals of a clean build:", dict(crash_repeatedly(shop, 50, bench.seed)))
