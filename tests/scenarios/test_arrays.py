"""Figures and paths are those of a plain count, whether they come from SQL or from arrays of any days."""

import random
import signal
import time
from collections import Counter, defaultdict
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from footfall.analysis import periods_in_memory, traffic
from footfall.analysis.conditions import Condition
from footfall.analysis.dimensions import dimensions_of
from footfall.analysis.metrics import Metric, metrics_of
from footfall.analysis.paths import Paths
from footfall.analysis.reports import Reports, forget_preloaded, reading
from footfall.analysis.selection import Selection
from footfall.analysis.traffic import Interval, Traffic, traffic_metrics
from footfall.dashboard import preloading
from footfall.dashboard.sources import Order, Queried
from footfall.settings.jobs import PathMap
from footfall.storage.publish import open_reports
from footfall.workspace import Workspace
from helpers import Shop, view

pytestmark = pytest.mark.xdist_group("arrays")

SETTINGS = """currency = "EUR"
[traffic.dimensions.section]
level = "event"
key = "page[:2]"
where = "is_page_view"
"""
FIRST, LAST = date(2024, 6, 3), date(2024, 6, 10)
PAGES = ["/", "/", "/a", "/a/1", "/b", "/it's", None]
ROBOT = "Googlebot/2.1 (+http://www.google.com/bot.html)"
SECONDS = 7
FILTERS = [
    [],
    ["channel=paid"],
    ["page~/a"],
    ["page=(none)"],
    ["page~n"],
    ["page!=/", "channel!=email"],
    ["page=/it's", "page!~b", "goal=Order"],
    ["goal!=(any)", "section=/a"],
    ["page=/nowhere"],
]
PERIODS = [(FIRST, LAST), (date(2024, 6, 5), date(2024, 6, 8)), (date(2024, 1, 1), date(2024, 1, 2))]
INTERRUPTED = """
import os, pathlib, signal, sys, threading, time
from footfall.analysis.reports import Query
from footfall.dashboard import preloading

def slow(reports):
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    until = time.monotonic() + 1
    while time.monotonic() < until:
        reports.arrow(Query("select sum(hash(range)) from range(50_000_000)"))

signal.signal(signal.SIGINT, signal.default_int_handler)
preloading.preload = slow
with preloading.preloading(pathlib.Path(sys.argv[1])):
    pass
"""


@dataclass
class Visit:
    at: datetime
    visitor: str
    channel: str
    pages: list
    goal_after: int | None
    """The number of views before its order."""
    amount: Decimal

    def values(self, name):
        if name == "goal":
            return ["Order"] * (self.goal_after is not None)
        of_views = {"page": self.pages, "section": [page and page[:2] for page in self.pages]}
        return of_views.get(name, [self.at.date() if name == "day" else self.channel if name else None])

    def meets(self, text):
        each = Condition.parse(text)
        values = self.values(each.name)
        if each.operator.endswith("~"):
            return any(each.value in (value or "") for value in values) != each.is_negated
        return any(each.value in (value or "(none)", value and "(any)") for value in values) != each.is_negated

    def events(self):
        times = [self.at + timedelta(seconds=SECONDS * n) for n in range(len(self.pages))]
        events = [
            view(at, self.visitor, page=page, channel=self.channel) for at, page in zip(times, self.pages, strict=True)
        ]
        if self.goal_after is not None:
            at = self.at + timedelta(seconds=SECONDS * (self.goal_after - 1) + 1)
            order = {"type": "goal", "name": "Order", "monetary_value": str(self.amount), "engagement_value": 5}
            events.append({"occurred_at": at, "visitor_id": self.visitor, "channel": self.channel, **order})
        return events

    def seconds_on(self, position):
        """The last page is open until the last event."""
        return SECONDS if position < len(self.pages) - 1 else int(self.goal_after == len(self.pages))


def made_up():
    chance, visits = random.Random(1), []
    for day in (0, 1, 2, 4, 5, 6):
        for hour in (8, 12, 16):
            for visitor in chance.sample(range(40), 12):
                pages = chance.choices(PAGES, k=chance.choice([0, 1, 1, 2, 3, 6]))
                goal_after = chance.randint(0, len(pages)) if not pages or chance.random() < 0.4 else None
                amount = Decimal(chance.randint(-(10**5), 10**15)) / 10**4 if goal_after is not None else Decimal(0)
                at, channel = datetime(2024, 6, 3 + day, hour), chance.choice(["paid", "email", "direct"])
                visits.append(Visit(at, f"v{visitor}", channel, pages, goal_after, amount))
    return visits


VISITS = made_up()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    robots = [view(visit.at, f"{visit.visitor}r", user_agent=ROBOT) for visit in VISITS[::3]]
    with Shop(tmp_path_factory.mktemp("arrays") / "shop", SETTINGS) as shop:
        shop.ingest("events", [event for visit in VISITS for event in visit.events()] + robots)
        shop("run")
        yield shop


def without_index(db):
    for table in ("fct_events", "fct_sessions"):
        db.execute(f"create view memory.{table} as select * exclude (session_in_day) from reporting.{table}")
    for table in ("traffic_daily", "paths_daily", "metric_definitions"):
        db.execute(f"create view memory.{table} as from reporting.{table}")
    db.execute("use memory")


@pytest.fixture(params=["small", "large", "preloaded", "partly preloaded", "without the index"])
def reports(built, request, monkeypatch):
    with closing(Workspace(built.root)) as workspace, open_reports(workspace) as db:
        if request.param == "without the index":
            without_index(db)
        if request.param != "small":
            monkeypatch.setattr(traffic, "_FEWEST_EVENTS_TO_LOAD", 0)
            monkeypatch.setattr(traffic, "_FEWEST_VISITS_TO_LOAD", 0)
        if request.param == "partly preloaded":
            db.execute("set memory_limit = '1GB'")
            monkeypatch.setattr(periods_in_memory, "_SHARE_OF_MEMORY_LIMIT", 13_000 / 10**9)
        opened = Reports(workspace, db, remembers=False)
        if "preloaded" in request.param:
            preloading.preload(opened)
            assert opened.preloaded(LAST - timedelta(days=2), LAST)
            assert bool(opened.preloaded(FIRST, LAST)) == (request.param == "preloaded")
        yield opened
    forget_preloaded()


def questions(seed, count, *choices):
    """Each has a selection, its visits, and one of each list of choices."""
    chance = random.Random(seed)
    for n in range(count):
        where, (start, end) = FILTERS[n % len(FILTERS)], chance.choices(PERIODS, [5, 4, 1])[0]
        visits = [each for each in VISITS if start <= each.at.date() < end and all(map(each.meets, where))]
        yield Selection(start, end, (), tuple(map(Condition.parse, where))), visits, *map(chance.choice, choices)


def test_figures(reports):
    metrics = traffic_metrics(reports).named("visits", "visitors", "page_views", "monetary_value", "occurrences")
    # No sum gives this one.
    metrics.append(Metric("longest", "", "count", "max(page_views)", "fct_sessions", is_lower_better=False))
    groupings = dimensions_of(reports) | {"day": Interval("day")}
    for selection, visits, by in questions(2, 45, ["", "channel", "day", "page", "page", "goal", "section"]):
        wanted = [each for each in selection.conditions if each.name != "channel" and not each.is_negated]
        rows = defaultdict(list)
        for visit in visits:
            for value, events in Counter(visit.values(by)).items():
                if by in ("", "channel", "day") and len(wanted) == 1:
                    one_each = [Visit(**vars(visit) | {"pages": [page]}) for page in visit.pages]
                    events = sum(each.meets(str(wanted[0])) for each in one_each)
                rows[(value or "(none)",) if by else ()].append((visit, events))
        expected = {
            key: (
                len(found),
                len({visit.visitor for visit, _ in found}),
                sum(len(visit.pages) for visit, _ in found),
                sum(visit.amount for visit, _ in found),
                sum(events for _, events in found),
                max((len(visit.pages) for visit, _ in found), default=None),
            )
            for key, found in (rows if by else {(): rows[()]}).items()
        }
        figures = reports.rows(Traffic(reports, selection).figures(metrics, [groupings[by]] if by else []))
        got = {(row["_key_0"],) if by else (): tuple(row[each.name] for each in metrics) for row in figures}
        assert got == expected, (selection, by)


def paths_of(visits, path_map, start, around, is_reversed):
    """Each visit that has a path, with the positions of its views."""
    for visit in visits:
        pages = [page or "(none)" for page in visit.pages[: (visit.goal_after or 0) if path_map.goal else None]]
        if pages and (not around or around in pages):
            origin = pages.index(around) if around else len(pages) - 1 if is_reversed else 0
            if start in ("", pages[origin]):
                path = range(origin, -1, -1) if is_reversed else range(origin, len(pages))
                yield visit, [(position, pages[position]) for position in path]


def test_paths(reports):
    maps = [PathMap(), PathMap(), PathMap(goal="Order"), PathMap(reversed=True), PathMap(goal="Order", reversed=True)]
    origins = [("", ""), ("", ""), ("/", ""), ("(none)", ""), ("", "/a"), ("", "/"), ("", "(none)"), ("", "/nowhere")]
    metrics = metrics_of(reports, "paths_daily").named("visits", "exits", "seconds_per_visit", "value_per_exit")
    for selection, visits, path_map, (start, around), is_before in questions(3, 54, maps, origins, [False, True]):
        paths = Paths(reports, selection, "pages", path_map, 3, 12, start, around)
        is_reversed = is_before if around else path_map.reversed
        steps, ends, views = Counter(), Counter(), defaultdict(list)
        for visit, path in paths_of(visits, path_map, start, around, is_reversed):
            for n, (position, page) in enumerate(path):
                step, is_end = (n + 1, path[n - 1][1] if n else None, page), n == len(path) - 1
                steps[step] += n < paths.depth
                ends[step] += is_end
                views[page].append((is_end, visit.seconds_on(position), 5 * (visit.goal_after is not None)))
        if not paths.is_stored:
            flows = {tuple(row.values()) for row in reports.rows(paths.flows(is_reversed))}
            assert flows == {(*step, count, ends[step]) for step, count in steps.items() if count}, paths
        expected = {
            page: (len(found), len(values), sum(each[1] for each in found) / len(found), sum(values) / len(values))
            for page, found in views.items()
            if (values := [value for is_end, _, value in found if is_end])
        }
        endings = reports.rows(paths.endings(is_reversed, metrics))
        assert {row.pop("page"): tuple(row.values()) for row in endings} == expected, paths


@contextmanager
def own_models(shop, is_preloaded=True, sessions="*", events="*"):
    """Reports whose two tables of facts have these select lists."""
    with closing(Workspace(shop.root)) as workspace, open_reports(workspace) as db:
        without_index(db)
        for table, columns in (("fct_sessions", sessions), ("fct_events", events)):
            db.execute(f"create or replace view {table} as select {columns} from reporting.{table}")
        reports = Reports(workspace, db, remembers=False)
        if is_preloaded:
            preloading.preload(reports)
        yield reports
    forget_preloaded()


def filtered(reports, condition):
    return Traffic(reports, Selection(FIRST, LAST, (), (Condition.parse(condition),)))


@pytest.mark.parametrize(
    ("column", "total"),
    [("0.00001::double", pytest.approx(len(VISITS) / 10**5)), ("(9e13)::decimal(18, 4)", len(VISITS) * 9 * 10**13)],
    ids=["finer amounts", "a sum beyond 64 bits"],
)
def test_amounts_that_arrays_cannot_hold_are_added_up_in_sql(built, column, total):
    with own_models(built, sessions=f"* replace ({column} as monetary_value)") as reports:
        figures = filtered(reports, "channel!=x").figures(traffic_metrics(reports).named("monetary_value"))
        assert reports.row(figures) == {"monetary_value": total}


@pytest.mark.parametrize("is_preloaded", [False, True])
def test_the_text_none_contains_its_letters_and_a_missing_value_does_not(built, is_preloaded):
    with own_models(built, is_preloaded, events="* replace (replace(page, '/b', '(none)') as page)") as reports:
        figures = filtered(reports, "page~NON").figures(traffic_metrics(reports).named("visits", "occurrences"))
        views = [visit.pages.count("/b") for visit in VISITS if "/b" in visit.pages]
        assert reports.row(figures) == {"visits": len(views), "occurrences": sum(views)}


@pytest.mark.parametrize("is_preloaded", [False, True])
@pytest.mark.parametrize("name", ["visits", "bounces", "occurrences"])
def test_an_own_column_may_have_the_name_of_one_of_traffic_daily(built, name, is_preloaded):
    with own_models(built, is_preloaded, sessions=f"*, 9 as {name}") as reports:
        own = Metric("own", "", "count", f"sum({name})", "fct_sessions", is_lower_better=False)
        metrics = [*traffic_metrics(reports).named("visits"), own]
        figures = filtered(reports, "channel!=x").figures(metrics, [dimensions_of(reports)[name]])
        assert reports.rows(figures) == [{"_key_0": "9", "visits": len(VISITS), "own": 9 * len(VISITS)}]


@pytest.mark.parametrize("by", ["page", "channel"])
def test_a_download_after_the_days_have_grown_has_the_new_figures(shop, by):
    def visits(*names):
        return [view(f"2024-06-0{day} 10:00", f"{name}{day}", page="/a") for day in (3, 4) for name in names]

    shop.ingest("events", visits("a"))
    shop("run")
    with closing(Workspace(shop.root)) as workspace:
        with reading(workspace) as reports:
            metrics = traffic_metrics(reports).named("visits", "occurrences")
            figures = filtered(reports, "page~a").figures(metrics, [dimensions_of(reports)[by]])
        shop.ingest("events", visits("b", "c", "d"))
        shop("run")
        (row,) = Queried(reports, figures, []).every(Order.parse("visits"))
    assert (row["visits"], row["occurrences"]) == (8, 8)


def test_ctrl_c_stops_a_server_that_is_still_loading(built):
    server = built.start("python", "-uc", INTERRUPTED, built.root, is_cold=True)
    assert server.wait(120) == -signal.SIGINT, server.log.read_text()


def test_a_server_loads_each_publication_that_lasts_and_never_answers_from_an_older_one(shop, monkeypatch):
    def visits_and_is_preloaded():
        with closing(Workspace(shop.root)) as workspace, reading(workspace, remembers=False) as reports:
            row = reports.row(filtered(reports, "page~/").figures(traffic_metrics(reports).named("visits")))
            return row["visits"], bool(reports.preloaded(FIRST, LAST))

    monkeypatch.setattr(preloading, "_POLL_SECONDS", 0.05)
    shop.ingest("events", [view("2024-06-03 10:00", "b")])
    shop("run")
    with preloading.preloading(shop.root):
        assert visits_and_is_preloaded() == (1, True)
        shop.ingest("events", [view("2024-06-03 09:00", "a")])
        shop("run")
        deadline = time.monotonic() + 120
        while (found := visits_and_is_preloaded()) == (2, False) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert found == (2, True)
    forget_preloaded()
