"""Events as a tracker sends them, from which pages, channels and devices have to be derived, against plain ones."""

import shutil
from pathlib import Path

from batch_jobs import EVENTS
from harness import Bench, Timing, footfall, report


def _build(bench: Bench, origin: Path) -> dict[str, Timing]:
    workspace = bench.fresh("workspace")
    first = [footfall(workspace, "ingest", "events", origin), footfall(workspace, "run")]
    rebuild = footfall(workspace, "rebuild", "--full")
    shutil.rmtree(workspace)
    both = Timing(sum(each.seconds for each in first), max(each.peak_mb or 0 for each in first))
    return {"ingest": first[0], "ingest and run": both, "rebuild": rebuild}


def real_events(bench: Bench) -> None:
    plain = bench.made("events", EVENTS)
    real = bench.derived("real", plain, Path(__file__).with_suffix(".sql").read_text())
    usual = _build(bench, plain)
    for job, timing in _build(bench, real).items():
        report(f"10M real-looking events: {job}", timing, plain=usual[job])
