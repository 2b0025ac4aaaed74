"""Events as a tracker sends them, from which pages, channels and devices have to be derived, against plain ones."""

from pathlib import Path

from batch_jobs import EVENTS
from harness import Bench, footfall, report


def made(bench: Bench) -> Path:
    return bench.derived("real", bench.made("events", EVENTS), Path(__file__).with_suffix(".sql").read_text())


def real_events_ingest(bench: Bench) -> None:
    origins = (bench.made("events", EVENTS), made(bench))
    plain, real = (footfall(bench.fresh("workspace"), "ingest", "events", origin) for origin in origins)
    report("ingest of real-looking events", real, plain=plain)


def real_events(bench: Bench) -> None:
    plain = bench.first_run(bench.made("events", EVENTS), "events")
    report("run of real-looking events", bench.first_run(made(bench), "events"), plain=plain)
