"""Benchmarks of the export, and of erasing people from a workspace that has exports."""

import subprocess
from datetime import timedelta
from pathlib import Path

from batch_jobs import EVENTS, NEXT_DAY
from harness import BIN, LAST_DAY, Bench, footfall, report

_BY_DAYS_SEEN = """select contact_id from fct_sessions where contact_id is not null
    group by contact_id order by count(distinct session_date), contact_id"""


def export(bench: Bench) -> None:
    origin = bench.made("events", EVENTS)
    with bench.built(origin, "events") as workspace:
        first = footfall(workspace, "export", "--date", LAST_DAY)
        report("first export", first, copy=bench.against("copy", origin))
        report("the next day's export", footfall(workspace, "export", "--date", NEXT_DAY), first=first)


def export_long(bench: Bench) -> None:
    with bench.built(bench.made("events", EVENTS, days=730), "events") as workspace:
        report("first export of 730 days", footfall(workspace, "export", "--date", NEXT_DAY))


def forget(bench: Bench) -> None:
    with bench.built(bench.made("events", EVENTS), "events") as workspace:
        first, *_ = (footfall(workspace, "export", "--date", NEXT_DAY + timedelta(days=days)) for days in range(30))
        for name, person in _people(workspace).items():
            report(f"forget {name}, with 30 exports", footfall(workspace, "forget", person), **{"first export": first})


def _people(workspace: Path) -> dict[str, str]:
    command = [BIN / "footfall", "--workspace", workspace, "sql", _BY_DAYS_SEEN, "--format", "csv"]
    _, *people = subprocess.check_output(command, text=True).split()
    return {"a usual person": people[len(people) // 2], "the most frequent visitor": people[-1]}


def forget_many(bench: Bench) -> None:
    with bench.built(bench.made("events", EVENTS), "events") as workspace:
        for day in (LAST_DAY, NEXT_DAY):
            footfall(workspace, "export", "--date", day)
        people = [f"c{5 * number}" for number in range(1000)]
        report("forget 1,000 people, with two exports", footfall(workspace, "forget", *people))
