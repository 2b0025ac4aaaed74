"""Benchmarks of the commands that start, work and end."""

import sys
from datetime import date, timedelta
from pathlib import Path

from harness import BIN, LAST_DAY, Bench, footfall, report, timed

EVENTS, LINES = 10_000_000, 41_000_000
SHOP = ("events", "order_items", "ad_spend")
NEXT_DAY = date.fromisoformat(LAST_DAY) + timedelta(days=1)
_PLAIN_COPY = """import duckdb, sys
db = duckdb.connect(config={"preserve_insertion_order": False})
db.execute("set TimeZone = 'UTC'")
rows = f"select *, occurred_at::date as day from '{sys.argv[1]}'"
db.execute(f"copy ({rows}) to ? (format parquet, partition_by day)", [sys.argv[2]])
"""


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
    origin, workspace = bench.made("events", EVENTS), bench.fresh("workspace")
    yardstick = bench.against("traffic", origin)
    footfall(workspace, "ingest", "events", origin)
    report("run", footfall(workspace, "run"), traffic=yardstick)
    report("rebuild", footfall(workspace, "rebuild"), traffic=yardstick)
    for command in ("diff", "switch", "status", "run", "--help"):
        report(f"{command}, after that", footfall(workspace, command))
    report("sql", footfall(workspace, "sql", "select sum(visits) from traffic_daily where dimension = 'total'"))
    (workspace / "footfall.toml").write_text('[traffic.dimensions.site]\nkey = "site"')
    report("rebuild after adding a dimension", footfall(workspace, "rebuild"), traffic=yardstick)


def journeys(bench: Bench) -> None:
    origin, workspace = bench.made("shop", EVENTS), bench.fresh("workspace")
    for source in SHOP:
        footfall(workspace, "ingest", source, origin / source)
    report("first run of a shop", footfall(workspace, "run"), journeys=bench.against("journeys", origin))


def insights(bench: Bench) -> None:
    origin = bench.made("sales", LINES)
    yardstick = bench.against("insights", origin)
    with bench.built(origin, "order_items") as workspace:
        for setting in ('batch_by = "customer_id"', "batch_rows = 100_000", ""):
            (workspace / "footfall.toml").write_text(f"[insights]\n{setting}")
            full = footfall(workspace, "insights", "--full")
            report(f"insights --full {setting}", full, insights=yardstick)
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
    with bench.built(origin, "order_items") as workspace:
        ours = footfall(workspace, "insights", "--full")
        report(f"insights --full, {label}", ours, insights=bench.against("insights", origin))


def export(bench: Bench) -> None:
    origin = bench.made("events", EVENTS)
    with bench.built(origin, "events") as workspace:
        first = footfall(workspace, "export", "--date", LAST_DAY)
        report("first export", first, copy=bench.against("copy", origin))
        report("the next day's export", footfall(workspace, "export", "--date", NEXT_DAY), first=first)
        people = [f"c{5 * number}" for number in range(1000)]
        report("forget 1,000 people, with those two exports", footfall(workspace, "forget", *people))


def export_long(bench: Bench) -> None:
    with bench.built(bench.made("events", EVENTS, days=730), "events") as workspace:
        report("first export of 730 days", footfall(workspace, "export", "--date", NEXT_DAY))


def terminal(bench: Bench) -> None:
    origin = bench.made("events", EVENTS)
    with bench.built(origin, "events") as workspace:
        project = Path(__file__).parents[1] / "dbt_project"
        ours = timed(BIN / "dbt", "run", cwd=project, FOOTFALL_WORKSPACE=str(workspace))
        report("dbt run", ours, traffic=bench.against("traffic", origin))


def demo(bench: Bench) -> None:
    report("demo", footfall(bench.fresh("workspace"), "demo"))
