#!/usr/bin/env python3
"""Make benchmark input, and time the plain DuckDB scripts that Footfall is measured against.

    yardstick.py make events DIR --rows 10000000
    yardstick.py make sales DIR --rows 41000000
    yardstick.py make shop DIR --rows 10000000
    yardstick.py run traffic DIR OUT
    yardstick.py run traffic_streaming DIR OUT
    yardstick.py run journeys DIR OUT
    yardstick.py run insights DIR OUT
    yardstick.py run copy DIR OUT

`run` leaves its results in OUT as Parquet and prints its seconds and peak memory as JSON. The results follow
the manual on the generated input, so they also serve as a second opinion.
`shop` makes the folders events, order_items and ad_spend. `journeys` reads them, and its time includes `traffic`.
`copy` only rewrites the input by day: the least that an ingest or a full export has to do.
"""

import argparse
import json
import resource
import time
from pathlib import Path

import duckdb

HERE = Path(__file__).parent


def connect(**variables: object) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    db.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
    for name, value in variables.items():
        db.execute(f"set variable {name} = ?", [value])
    return db


def make(args: argparse.Namespace) -> None:
    db = connect(n_rows=args.rows, n_days=args.days, seed=args.seed, last_day=args.last_day)
    args.input.mkdir(parents=True, exist_ok=True)
    query = (HERE / f"make_{args.entity}.sql").read_text()
    if args.entity != "shop":
        db.sql(query).write_parquet(str(args.input / f"{args.entity}-{args.seed}.parquet"))
        return
    db.sql((HERE / "make_events.sql").read_text()).create_view("plain_events")
    db.execute(query)
    for table in ("events", "order_items", "ad_spend"):
        (args.input / table).mkdir(exist_ok=True)
        db.table(table).write_parquet(str(args.input / table / f"{table}-{args.seed}.parquet"))


def run(args: argparse.Namespace) -> None:
    is_shop = args.job == "journeys"
    files = str(args.input / ("events/*.parquet" if is_shop else "*.parquet"))
    args.output.mkdir(parents=True, exist_ok=True)
    started = time.perf_counter()
    order_items = str(args.input / "order_items/*.parquet")
    db = connect(files=files, order_items=order_items, output=str(args.output), last_day=args.last_day)
    db.execute("set preserve_insertion_order = false")
    for script in ("traffic", "journeys") if is_shop else (args.job,):
        db.execute((HERE / f"{script}.sql").read_text())
    for (table,) in db.execute("select table_name from duckdb_tables() where not temporary").fetchall():
        db.table(table).write_parquet(str(args.output / f"{table}.parquet"))
    seconds = time.perf_counter() - started
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps({"job": args.job, "seconds": round(seconds, 2), "peak_mb": peak_mb}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)

    maker = commands.add_parser("make")
    maker.add_argument("entity", choices=["events", "sales", "shop"])
    maker.add_argument("input", type=Path)
    maker.add_argument("--rows", type=int, required=True)
    maker.add_argument("--days", type=int, default=90, help="days that the events span")
    maker.add_argument("--seed", type=int, default=1)
    maker.set_defaults(command=make)

    runner = commands.add_parser("run")
    runner.add_argument("job", choices=["traffic", "traffic_streaming", "journeys", "insights", "copy"])
    runner.add_argument("input", type=Path)
    runner.add_argument("output", type=Path)
    runner.set_defaults(command=run)

    for command in (maker, runner):
        command.add_argument("--last-day", default="2026-11-30")
    args = parser.parse_args()
    args.command(args)


if __name__ == "__main__":
    main()
