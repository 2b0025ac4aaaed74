"""Times Footfall's commands against the yardstick, a set of plain DuckDB scripts, on input from its generator."""

import argparse
import tempfile
import time
from pathlib import Path

import batch_jobs
import dagster_ui
import funnels
import lake_jobs
import live_work
import many_workers
import ready_sources
import real_events
import shapes
from batch_jobs import EVENTS, LINES, SHOP
from harness import Bench, report_medians


def inputs(bench: Bench) -> None:
    """Times nothing. It makes and loads the headline benchmarks' input ahead of them."""
    for share in (1, 10):
        bench.loaded(bench.made("shop", EVENTS // share), *SHOP)
        bench.loaded(bench.made("sales", LINES // share), "order_items")
    for origin in (bench.made("events", EVENTS), real_events.made(bench), live_work.busy_day(bench)):
        bench.loaded(origin, "events")
    batch_jobs.three_years(bench)


HEADLINES = (
    batch_jobs.traffic,
    batch_jobs.terminal,
    batch_jobs.journeys,
    batch_jobs.insights,
    batch_jobs.small_site,
    real_events.real_events,
    lake_jobs.export,
    lake_jobs.forget,
    live_work.live,
    live_work.live_busy_day,
    shapes.tenfold_shop,
    shapes.tenfold_insights,
    funnels.funnels,
)
OTHERS = (
    inputs,
    batch_jobs.ingest,
    batch_jobs.ingest_text,
    ready_sources.ready_sources,
    real_events.real_events_ingest,
    batch_jobs.insights_refresh,
    batch_jobs.insights_skewed,
    batch_jobs.insights_wide,
    batch_jobs.demo,
    lake_jobs.export_long,
    lake_jobs.forget_many,
    shapes.shapes,
    shapes.tenfold,
    shapes.tight_memory,
    many_workers.cluster,
    dagster_ui.dagster,
    live_work.live_long,
    live_work.live_shop,
    live_work.endpoint,
    live_work.soak,
    live_work.crashes,
)
BENCHMARKS = {each.__name__: each for each in (*HEADLINES, *OTHERS)}


def _options() -> argparse.Namespace:
    headlines, others = ([each.__name__ for each in group] for group in (HEADLINES, OTHERS))
    parser = argparse.ArgumentParser(description=__doc__)
    names = f"default: {', '.join(headlines)}. Also: {', '.join(others)}"
    parser.add_argument("names", nargs="*", default=headlines, metavar="NAME", help=names)
    folder = Path(tempfile.gettempdir()) / "footfall-bench"
    parser.add_argument("--folder", type=Path, default=folder, help="keeps input and workspaces for later runs")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the input's rows")
    parser.add_argument("--seed", type=int, nargs="+", default=[1], help="with several, medians follow at the end")
    parser.add_argument("--cycles", type=int, default=30, help="deliveries that a benchmark of live times")
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(unknown)}")
    if options.cycles < 2:
        parser.error("--cycles must be at least 2")
    return options


def main() -> None:
    options, started = _options(), time.monotonic()
    options.folder.mkdir(parents=True, exist_ok=True)
    # dbt's parse of Footfall's project is cached, and the first command after a change of the code would pay for it.
    warming = Bench(options.folder.resolve(), 1, 0, options.cycles)
    warming.first_run(warming.made("events", 1000, days=1), "events")
    try:
        for seed in options.seed:
            bench = Bench(options.folder.resolve(), options.scale, seed, options.cycles)
            for name in options.names:
                print(f"# {name}, seed {seed}, at minute {(time.monotonic() - started) / 60:.1f}", flush=True)
                BENCHMARKS[name](bench)
    finally:
        # Also after Ctrl-C or a failure.
        if options.seed[1:]:
            report_medians()


if __name__ == "__main__":
    main()
