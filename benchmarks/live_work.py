"""Benchmarks of `footfall live`: from a file landing until a reader of `reporting.duckdb` sees its events."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from batch_jobs import EVENTS
from crashes import crash_repeatedly
from harness import BIN, LAST_DAY, Bench, Timing, report
from helpers import Shop

_SEEN = f"""select coalesce(sum(visits), 0) from traffic_daily
    where session_date = '{LAST_DAY}' and dimension = 'campaign' and dimension_key = ?"""


@contextmanager
def _running(workspace: Path) -> Iterator[subprocess.Popen[bytes]]:
    log = workspace / "live.log"
    with log.open("w") as output:
        process = subprocess.Popen([BIN / "footfall", "--workspace", workspace, "live"], stderr=output)
    try:
        while "Watching" not in log.read_text():
            time.sleep(0.1)
        (workspace / "landing/events").mkdir(exist_ok=True)
        yield process
    finally:
        process.terminate()
        process.wait()


def _cycle(workspace: Path, number: int) -> float:
    """A thousand events of 200 visitors, over ten minutes of the newest day."""
    lines = ["event_id,occurred_at,visitor_id,page,campaign"]
    for n in range(1000):
        moment = f"{LAST_DAY} {8 + number % 12:02}:{n // 100:02}:{n % 60:02}"
        lines.append(f"live-{number}-{n},{moment},live-{number}-{n % 200},/p/{n % 50},cycle-{number}")
    (draft := workspace / "draft.csv").write_text("\n".join(lines) + "\n")
    reporting, published = workspace / "reporting.duckdb", None
    started = time.perf_counter()
    draft.rename(workspace / f"landing/events/{number}.csv")
    while True:
        if published != (published := reporting.resolve()):
            with duckdb.connect(published, read_only=True) as db:
                if db.execute(_SEEN, [f"cycle-{number}"]).fetchall() == [(200,)]:
                    return time.perf_counter() - started
        time.sleep(0.01)


def live(bench: Bench) -> None:
    medians = {}
    for days in (90, 900):
        with bench.built("events", bench.made("events", EVENTS, days)) as workspace, _running(workspace):
            seconds = []
            for number in range(30):
                seconds.append(_cycle(workspace, number))
                time.sleep(1)
        median = Timing(statistics.median(seconds))
        report(f"live on {days} days, median", median, **medians)
        report(f"live on {days} days, 95th percentile", Timing(statistics.quantiles(seconds, n=20)[-1]))
        medians[f"{days} days"] = median


def soak(bench: Bench) -> None:
    """On a small history, so that anything that grows with the cycles shows."""
    with bench.built("events", bench.made("events", EVENTS // 10)) as workspace, _running(workspace) as process:
        for hundred in range(5):
            seconds = [_cycle(workspace, 100 * hundred + number) for number in range(100)]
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
