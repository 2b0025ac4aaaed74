"""Benchmarks of the commands that start, work and end."""

import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

from harness import BIN, LAST_DAY, Bench, Timing, footfall, report, timed, total

EVENTS, LINES = 10_000_000, 41_000_000
SHOP = ("events", "order_items", "ad_spend")
NEXT_DAY = date.fromisoformat(LAST_DAY) + timedelta(days=1)
_PLAIN_COPY = """import duckdb, sys
db = duckdb.connect(config={"preserve_insertion_order": False})
db.execute("set TimeZone = 'UTC'")
rows = f"select *, occurred_at::date as day from '{sys.argv[1]}'"
db.execute(f"copy ({rows}) to ? (format parquet, partition_by day)", [sys.argv[2]])
"""


def three_years(bench: Bench) -> Path:
    return bench.made("events", EVENTS // 10, days=1095)


def every_job(bench: Bench, origin: Path, settings: str = "") -> dict[str, Timing]:
    (workspace := bench.fresh("workspace")).mkdir()
    (workspace / "footfall.toml").write_text(settings)
    commands = [("ingest", "events", origin), ("run",), ("export", "--date", NEXT_DAY)]
    timings = {command[0]: footfall(workspace, *command) for command in commands}
    shutil.rmtree(workspace)
    return timings


def ingest(bench: Bench) -> None:
    for source, origin in (("events", bench.made("events", EVENTS)), ("order_items", bench.made("sales", LINES))):
        ours = footfall(bench.fresh("workspace"), "ingest", source, origin)
        report(f"ingest {source} from Parquet", ours, copy=bench.against("copy", origin))


def ingest_text(bench: Bench) -> None:
    for suffix in ("csv", "jsonl"):
        (path,) = bench.derived(suffix, bench.made("events", EVENTS), "from rows", suffix).iterdir()
        plain = timed(sys.executable, "-c", _PLAIN_COPY, path, bench.fresh("plain-copy"))
        report(f"ingest events from {suffix}", footfall(bench.fresh("workspace"), "ingest", "events", path), copy=plain)
    (path,) = bench.derived("csv", bench.made("events", EVENTS // 20), "from rows", "csv").iterdir()
    header, *lines = path.read_text().splitlines(keepends=True)
    (folder := bench.fresh("small-files")).mkdir()
    for number in range(5000):
        (folder / f"{number}.csv").write_text("".join([header, *lines[number::5000]]))
    one = footfall(bench.fresh("workspace"), "ingest", "events", path)
    report("ingest 5,000 small files", footfall(bench.fresh("workspace"), "ingest", "events", folder), one_file=one)


def traffic(bench: Bench) -> None:
    origin = bench.made("events", EVENTS)
    yardstick = bench.against("traffic", origin)
    report("run", bench.first_run(origin, "events"), traffic=yardstick)
    with bench.built(origin, "events") as workspace:
        report("rebuild", rebuild := footfall(workspace, "rebuild"), traffic=yardstick)
        for command in ("diff", "switch", "status", "run", "--help"):
            report(f"{command}, after that", footfall(workspace, command))
        report("sql", footfall(workspace, "sql", "select sum(visits) from traffic_daily where dimension = 'total'"))
        (workspace / "footfall.toml").write_text('[traffic.dimensions.site]\nkey = "site"')
        report("rebuild after adding a dimension", footfall(workspace, "rebuild"), traffic=yardstick)
    bench.once("rebuild", origin, lambda: rebuild)


def terminal(bench: Bench) -> None:
    origin, project = bench.made("events", EVENTS), Path(__file__).parents[1] / "dbt_project"
    with bench.built(origin, "events") as workspace:
        ours = timed(BIN / "dbt", "run", cwd=project, FOOTFALL_WORKSPACE=str(workspace))
        rebuild = bench.once("rebuild", origin, lambda: footfall(workspace, "rebuild", "--full"))
        report("dbt run", ours, rebuild=rebuild, traffic=bench.against("traffic", origin))
        report("dbt run, beyond a rebuild", Timing(ours.seconds - rebuild.seconds))


def journeys(bench: Bench) -> None:
    origin = bench.made("shop", EVENTS)
    report("first run of a shop", bench.first_run(origin, *SHOP), journeys=bench.against("journeys", origin))


def small_site(bench: Bench) -> None:
    origin = three_years(bench)
    timings, copy = every_job(bench, origin), bench.against("copy", origin)
    for job, timing in timings.items():
        report(f"small site: {job}", timing)
    yardstick = total(bench.against("traffic", origin), copy, copy)
    report("small site: all three", total(*timings.values()), **{"traffic and two copies": yardstick})


def full_insights(bench: Bench, origin: Path) -> Timing:
    def measure() -> Timing:
        return footfall(bench.copy(bench.loaded(origin, "order_items")), "insights", "--full")

    return bench.once("insights --full", origin, measure)


def insights(bench: Bench) -> None:
    origin = bench.made("sales", LINES)
    report("insights --full", full_insights(bench, origin), insights=bench.against("insights", origin))


def insights_refresh(bench: Bench) -> None:
    origin = bench.made("sales", LINES)
    with bench.built(origin, "order_items") as workspace:
        for setting in ('batch_by = "customer_id"', "batch_rows = 100_000", ""):
            (workspace / "footfall.toml").write_text(f"[insights]\n{setting}")
            full = footfall(workspace, "insights", "--full")
            report(f"insights --full again {setting}", full, insights=bench.against("insights", origin))
        for name, day in (("the as-of date", LAST_DAY), ("the next day", NEXT_DAY)):
            columns = f"'{day}-' || order_id as order_id, timestamptz '{day} 12:00' as ordered_at"
            query = f"select * replace ({columns}) from rows using sample 10000 rows (reservoir, 1)"
            footfall(workspace, "ingest", "order_items", bench.derived(f"new-{day}", origin, query))
            report(f"insights after 10,000 lines on {name}", footfall(workspace, "insights"), full=full)


def insights_skewed(bench: Bench) -> None:
    group = "if(hash(customer_id, 1) % 10 > 0, 'most', customer_group) as customer_group"
    _insights_with(bench, group, "skewed", "90% in one group")


def insights_wide(bench: Bench) -> None:
    # The generator never draws many of its rarer products. The popular ones stay, so there is something to cross-sell.
    rare = "'p' || 500 + hash(customer_id, product_id) % 4501"
    product = f"if(product_id[2:]::int < 500, product_id, {rare}) as product_id"
    _insights_with(bench, product, "wide", "all 5,000 products sold")


def _insights_with(bench: Bench, column: str, name: str, label: str) -> None:
    origin = bench.derived(name, bench.made("sales", LINES), f"select * replace ({column}) from rows")
    report(f"insights --full, {label}", full_insights(bench, origin), insights=bench.against("insights", origin))


def demo(bench: Bench) -> None:
    report("demo", footfall(bench.fresh("workspace"), "demo"))
