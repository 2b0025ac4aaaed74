"""Times Footfall's commands against the yardstick, a set of plain DuckDB scripts, on input from its generator."""

import argparse
import tempfile
from pathlib import Path

import batch_jobs
import dagster_ui
import funnels
import live_work
import many_workers
import ready_sources
import shapes
from harness import Bench

BENCHMARKS = {
    each.__name__: each
    for each in (
        batch_jobs.ingest,
        batch_jobs.ingest_text,
        ready_sources.ready_sources,
        batch_jobs.traffic,
        batch_jobs.journeys,
        batch_jobs.terminal,
        batch_jobs.insights,
        batch_jobs.insights_skewed,
        batch_jobs.insights_wide,
        batch_jobs.export,
        batch_jobs.export_long,
        batch_jobs.demo,
        funnels.funnels,
        shapes.shapes,
        shapes.tenfold,
        shapes.tight_memory,
        many_workers.cluster,
        dagster_ui.dagster,
        live_work.live,
        live_work.live_shop,
        live_work.endpoint,
        live_work.soak,
        live_work.crashes,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BENCHMARKS)}")
    parser.add_argument("--yardstick", type=Path, default=Path(__file__).parents[2] / "shared/yardstick")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "footfall-bench")
    parser.add_argument("--scale", type=float, default=1, help="of the input's rows")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(unknown)}")
    if not (options.yardstick / "yardstick.py").exists():
        parser.error(f"{options.yardstick} does not hold the yardstick; name its folder with --yardstick")
    options.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.yardstick, options.folder.resolve(), options.scale, options.seed)
    for name in options.names or BENCHMARKS:
        BENCHMARKS[name](bench)


if __name__ == "__main__":
    main()
