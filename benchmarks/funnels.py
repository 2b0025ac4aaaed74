"""Times a funnel's query against ClickHouse's windowFunnel, which needs the dependency group `bench`."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import TypeVar
from unittest import mock

from batch_jobs import EVENTS, SHOP
from harness import Bench, Timing, footfall, report

STEPS = ("page:/p/1", "page:/p/2", "type:goal", "type:outcome")
_LOAD = """create table events engine = MergeTree order by (visitor_id, occurred_at) as
select
    assumeNotNull(visitor_id) as visitor_id, toDateTime(assumeNotNull(occurred_at)) as occurred_at,
    toLowCardinality(assumeNotNull(type)) as type, toLowCardinality(assumeNotNull(page)) as page
from file('{}/*.parquet')"""
_CONDITIONS = (*(f"(type = 'page_view' and page = '/p/{n}')" for n in (1, 2)), "type = 'goal'", "type = 'outcome'")
_WINDOW_FUNNEL = f"""select [countIf(level >= 1), countIf(level >= 2), countIf(level >= 3), countIf(level >= 4)]
from (
    select windowFunnel(604800)(occurred_at, {", ".join(_CONDITIONS)}) as level
    from events where {" or ".join(_CONDITIONS)} group by visitor_id
)"""
Answer = TypeVar("Answer")


def funnels(bench: Bench) -> None:
    shop = bench.made("shop", EVENTS)
    with bench.built(shop, *SHOP) as workspace:
        _time_funnels(bench, shop, workspace)


def _time_funnels(bench: Bench, shop: Path, workspace: Path) -> None:
    theirs, right = _clickhouse(shop / "events", bench.fresh("clickhouse"))

    def time_queries(kind: str, *arguments: str) -> None:
        for label, options in (
            ("", {}),
            (", one month", {"start": date(2026, 11, 1), "end": date(2026, 12, 1)}),
            (", by channel", {"by": "channel"}),
        ):
            ours, reached = _query(workspace, **options)
            if "start" not in options and reached != right:
                sys.exit(f"The {kind} funnel counts {reached}, and ClickHouse {right}.")
            report(f"{kind} funnel's query{label}", ours, windowFunnel=theirs)
        report(f"{kind} funnel, the whole command", footfall(workspace, "funnel", *arguments))

    time_queries("unsaved", *STEPS)
    with (workspace / "footfall.toml").open("a") as settings:
        settings.write(f"\n[funnels.saved]\nsteps = {json.dumps(STEPS)}\n")
    report("run after saving the funnel", footfall(workspace, "run"))
    time_queries("saved", "saved")


def _median_of_five(ask: Callable[[], Answer]) -> tuple[Timing, Answer]:
    """After one more, which fills the caches of files."""
    answer, seconds = ask(), []
    for _ in range(5):
        started = time.perf_counter()
        ask()
        seconds.append(time.perf_counter() - started)
    return Timing(statistics.median(seconds)), answer


def _query(root: Path, **options: object) -> tuple[Timing, list[int]]:
    """On open reports whose files and columns are known, as the peer's are. No answer is remembered."""
    from footfall.analysis import reports
    from footfall.analysis.funnels import Question
    from footfall.settings.funnels import Funnel
    from footfall.workspace import Workspace

    with (
        closing(Workspace(root)) as workspace,
        reports.reading(workspace) as opened,
        mock.patch.object(reports._answers, "get", return_value=None),
    ):
        timing, counts = _median_of_five(lambda: Question(opened, Funnel(steps=STEPS), **options).counts())
    return timing, [step.reached for step in counts.total]


def _clickhouse(events: Path, folder: Path) -> tuple[Timing, list[int]]:
    """On a table of its own, loaded beforehand and sorted by visitor and time."""
    from chdb.session import Session

    with Session(str(folder)) as session:
        for statement in ("create database bench", "use bench", _LOAD.format(events), "optimize table events final"):
            session.query(statement)
        return _median_of_five(lambda: json.loads(session.query(_WINDOW_FUNNEL, "TSV").bytes()))
