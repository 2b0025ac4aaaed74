"""Benchmarks on input of other shapes and sizes than the usual, and under a tight memory limit."""

from batch_jobs import EVENTS, LINES, SHOP, every_job, full_insights
from harness import Bench, Timing, footfall, report

_ONE_VISITOR = "select * replace (if(hash(event_id) % 3 = 0, 'one', visitor_id) as visitor_id) from rows"
_MANY_PAGES = "select * replace ('/p/' || hash(event_id) % 1000000 as page) from rows"
_LONG_PAGES = """select * replace (
    'https://shop.example' || page || '/' || repeat(md5(page), 2) || '?utm_source=mail&size=' || hash(page) % 9 as page
) from rows"""


def shapes(bench: Bench) -> None:
    usual = bench.made("events", EVENTS * 3 // 10)
    for name, origin, settings in (
        ("3M events", usual, ""),
        ("3M in New York's zone", usual, 'timezone = "America/New_York"'),
        ("3M in random order", bench.derived("shuffled", usual, "from rows order by hash(event_id)"), ""),
        ("3M, 1M of one visitor", bench.derived("one-visitor", usual, _ONE_VISITOR), ""),
        ("3M on 1M pages", bench.derived("many-pages", usual, _MANY_PAGES), ""),
        ("3M with long URLs", bench.derived("long-pages", usual, _LONG_PAGES), ""),
        ("10M on one day", bench.made("events", EVENTS, days=1), ""),
        ("1M over ten years", bench.made("events", EVENTS // 10, days=3650), ""),
    ):
        for job, timing in every_job(bench, origin, settings).items():
            yardstick = "traffic" if job == "run" else "copy"
            report(f"{name}: {job}", timing, **{yardstick: bench.against(yardstick, origin)})


def tenfold(bench: Bench) -> None:
    tenth, whole = (every_job(bench, bench.made("events", rows)) for rows in (EVENTS // 10, EVENTS))
    for job in whole:
        _report_growth(f"{job} of events", tenth[job], whole[job])


def tenfold_shop(bench: Bench) -> None:
    timings = (bench.first_run(bench.made("shop", rows), *SHOP) for rows in (EVENTS // 10, EVENTS))
    _report_growth("first run of a shop", *timings)


def tenfold_insights(bench: Bench) -> None:
    timings = (full_insights(bench, bench.made("sales", rows)) for rows in (LINES // 10, LINES))
    _report_growth("insights --full", *timings)


def _report_growth(name: str, tenth: Timing, whole: Timing) -> None:
    report(f"{name}, a tenth of the rows", tenth)
    report(f"{name}, all rows", whole, **{"a tenth": tenth})


def tight_memory(bench: Bench) -> None:
    settings = '[processing]\nmemory_limit = "600MB"'
    for job, timing in every_job(bench, bench.made("events", EVENTS), settings).items():
        report(f"within 600 MB: {job}", timing)
    (workspace := bench.fresh("workspace")).mkdir()
    (workspace / "footfall.toml").write_text(settings)
    report("within 600 MB: ingest of sales", footfall(workspace, "ingest", "order_items", bench.made("sales", LINES)))
    report("within 600 MB: insights", footfall(workspace, "insights"))
