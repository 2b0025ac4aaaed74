"""Filters, comparisons, causes and paths on the demo company, against plain SQL on fct_sessions and fct_events."""

import csv
import io
from datetime import timedelta

import pytest

pytestmark = pytest.mark.xdist_group("demo")

LAST_28_DAYS = "session_date > (select max(session_date) - 28 from fct_sessions)"
THREE_FILTERS = ["channel=organic", "device!=mobile", "page~/RANGES"]
CHOSEN = f"""(
    from fct_sessions
    where {LAST_28_DAYS} and channel = 'organic' and device is distinct from 'mobile'
    and session_id in (select session_id from fct_events where type = 'page_view' and page like '%/ranges%')
)"""
VIEWS = """(
    select session_id, page, row_number() over (partition by session_id order by position) as step,
        count(*) over (partition by session_id) as steps
    from fct_events where type = 'page_view'
)"""


@pytest.fixture
def reader(demo_reader):
    return demo_reader


@pytest.fixture
def sql(demo):
    return demo.rows


def add_filter(reader, name, how, value):
    for box, option in (("name", name), ("operator", how)):
        reader.page.locator(f".st-key-filter_where_{box} button[aria-label=Open]").click()
        if box == "name":
            reader.page.keyboard.type(option)
        reader.page.get_by_role("option", name=option, exact=True).click()
        reader.settle()
    reader.type("where_value", value)


def chips(reader):
    return [text[:-1] for text in reader.text(".chip").splitlines()]


def test_three_filters_give_the_figures_of_plain_sql_on_the_page_and_in_the_terminal(reader, sql):
    reader.open("traffic")
    reader.click("organic", within="[data-table=breakdown]")
    add_filter(reader, "Device", "is not", "mobile")
    add_filter(reader, "Page", "contains", "/RANGES")
    assert reader.address["where"] == ",".join(THREE_FILTERS)
    assert chips(reader) == ["Channel is organic", "Device is not mobile", "Page contains /RANGES"]
    figures = "count(*), count(distinct visitor_id), sum(conversions), avg(is_bounce::int)"
    [(visits, visitors, conversions, bounce_rate)] = sql(f"select {figures} from {CHOSEN}")
    assert visits > visitors > conversions > 0
    assert reader.cards().items() >= {
        ("Visits", f"{visits:,}"),
        ("Unique visitors", f"{visitors:,}"),
        ("Conversions", f"{conversions:,}"),
        ("Bounce rate", f"{bounce_rate:.1%}"),
    }
    by_day = sql(f"select count(*) from {CHOSEN} group by session_date order by session_date")
    assert reader.chart("series")[0]["y"] == [count for (count,) in by_day]

    reader.choose("dimension", "Entry page")
    expected = sql(f"select entry_page, {figures} from {CHOSEN} group by all order by 2 desc, 1")
    [(first, last)] = sql(f"select min(session_date), max(session_date) from fct_sessions where {LAST_28_DAYS}")
    printed = reader.shop(
        *("report", "visits", "visitors", "conversions", "bounce_rate", "--by", "entry_page", "--format", "csv"),
        *("--from", first, "--to", last, *(part for each in THREE_FILTERS for part in ("--where", each))),
    )
    headings = ("Entry page", "Visits", "Unique visitors", "Conversions", "Bounce rate")
    on_the_page = [[row[each] for each in headings] for row in reader.download("breakdown") if row["Visits"] != "0"]
    for rows in (on_the_page, list(csv.reader(io.StringIO(printed.out)))[1:]):
        assert [(page, *map(float, numbers)) for page, *numbers in rows] == expected

    reader.click("Experiments", within="nav")
    assert "do not apply on this page" in reader.text(".note")
    reader.click("Customers", within="nav")
    reader.do(reader.page.locator("[data-table=customers] td a").first.click)
    reader.click("Paths", within="nav")
    assert len(chips(reader)) == 3
    second_steps = sql(f"select count(*) from {VIEWS} semi join {CHOSEN} using (session_id) where step = 2")
    flows = reader.download("flows")
    assert [sum(int(row["Visits"]) for row in flows if row["Step"] == n) for n in "12"] == [visits, second_steps[0][0]]
    exits = sql(f"select exit_page, count(*)::varchar from {CHOSEN} group by all")
    endings = {row["Page"]: row for row in reader.download("exits")}
    assert sorted((page, row["Exits"]) for page, row in endings.items()) == sorted(exits)
    seconds = sql(
        "select page, avg(seconds) from (select any_value(page) filter (type = 'page_view') as page, "
        f"sum(seconds_on_page) as seconds from fct_events semi join {CHOSEN} using (session_id) "
        "group by session_id, view_number) group by page"
    )
    assert {page: float(row["Time on page"]) for page, row in endings.items()} == pytest.approx(
        {page: average for page, average in seconds if page in endings}
    )
    reader.click("Remove Device is not mobile")
    assert reader.address["where"] == "channel=organic,page~/RANGES"


def test_a_campaign_that_stopped_has_a_row_and_explains_the_change(reader, sql):
    [(last, newest)] = sql(
        "select max(session_date) filter (campaign = 'new-season'), max(session_date) "
        "from fct_sessions where site = 'shop-de'"
    )
    first = last + timedelta(1)
    [(lost,)] = sql(
        "select count(*) from fct_sessions where site = 'shop-de' and campaign = 'new-season' "
        f"and session_date >= '{first - (newest - last)}'"
    )
    reader.open("traffic", site="shop-de", dimension="campaign", **{"from": first})
    fall = f"\N{MINUS SIGN}{lost}"
    assert ("new-season", "0", fall) in reader.table("breakdown", "Campaign", "Visits", "Gain or loss")
    assert f"Largest loss of visits: new-season, from {lost} to 0." in reader.text(".note")
    assert reader.table("changes", "Cause", "Effect") == [("Campaign: new-season", fall)]


def test_a_link_with_a_key_is_a_filter_and_clicks_raise_no_warning(reader, sql):
    [(views, visitors)] = sql(
        "select count(*), count(distinct visitor_id) from fct_events "
        f"where {LAST_28_DAYS} and type = 'page_view' and page = '/quote'"
    )
    reader.open("traffic", dimension="page", key="/quote", metric="occurrences")
    assert chips(reader) == ["Page is /quote"]
    assert (reader.cards()["Views of the page"], reader.cards()["Unique visitors"]) == (f"{views:,}", f"{visitors:,}")
    reader.click("Remove Page is /quote")
    assert (chips(reader), reader.text(".notice")) == ([], "")
    reader.choose("metric", "Unique visitors")
    reader.type("find", "/quote")
    assert reader.table("breakdown", "Page", "Unique visitors")[0] == ("/quote", f"{visitors:,}")
    reader.click("/quote")
    assert (reader.cards()["Unique visitors"], reader.text(".notice")) == (f"{visitors:,}", "")


def test_typing_replaces_a_lists_text_and_an_impossible_date_does_not_stay(reader):
    reader.open("traffic")
    dimension, day = (reader.widget(name).locator("input") for name in ("dimension", "from"))
    for typed, option in (("Countr", "Country"), ("Dev", "Device")):
        dimension.click()
        reader.page.keyboard.type(typed)
        assert dimension.input_value() == typed
        reader.do(reader.page.get_by_role("option", name=option, exact=True).click)
    usual = day.input_value()
    day.fill("2026-02-31")
    reader.page.mouse.click(5, 5)
    reader.page.get_by_text('"2026-02-31" is not a date').wait_for()
    reader.settle()
    assert day.input_value() == usual


def test_a_list_that_a_link_has_moved_cannot_send_its_old_choice_back(reader):
    reader.open("traffic", site="shop-de", dimension="country")
    old = reader.widget("site").get_attribute("class")
    reader.open("traffic")
    # Only a widget with another key is safe from a browser that is slow to take over the new value.
    assert reader.widget("site").get_attribute("class") != old
    assert (reader.widget("site").inner_text().split(), reader.address) == (["Site", "All"], {"page": "traffic"})


@pytest.mark.parametrize("pause", [0, 200])
def test_no_click_is_lost_while_the_page_is_still_being_drawn(reader, pause):
    def in_a_row(*actions):
        for action in actions:
            action()
            reader.page.wait_for_timeout(pause)

    def click(selector):
        return lambda: reader.page.locator(selector).first.dispatch_event("click")

    def ends_on(title, **address):
        reader.page.get_by_role("heading", name=title, exact=True).wait_for()
        reader.settle()
        assert reader.address == {"page": title.lower(), **address}

    reader.open("traffic")
    in_a_row(click("[data-table=breakdown] a:text-is('paid')"), click("nav a:text-is('Paths')"))
    ends_on("Paths", where="channel=paid")
    reader.widget("days").locator("input").click()
    in_a_row(reader.page.get_by_role("option", name="Last 90 days").click, click("nav a:text-is('Retention')"))
    ends_on("Retention", where="channel=paid", days="90")
    reader.click("Traffic")
    reader.click("Paths")
    in_a_row(*[lambda: reader.page.evaluate("history.back()")] * 2)
    ends_on("Retention", where="channel=paid", days="90")


def test_paths_before_and_after_a_page(reader, sql):
    reader.open("paths", branches="12", depth="2")
    reader.choose("around", "/delivery")
    for name, side, is_end in (("flows_before", "-", "step = 1"), ("flows", "+", "step = steps")):
        expected = sql(
            f"select abs(step - origin) + 1, page, count(*), count_if({is_end}) from {VIEWS} inner join ("
            f"select session_id, min(step) as origin from {VIEWS} where page = '/delivery' group by all"
            f") using (session_id) semi join (from fct_sessions where {LAST_28_DAYS}) using (session_id) "
            f"where step in (origin, origin {side} 1) group by all order by 1, 3 desc, 2 limit 13"
        )
        rows = [row for row in reader.download(name) if row["Page"] != "(other)"]
        assert len(expected) > 1
        assert {(int(r["Step"]), r["Page"], int(r["Visits"]), int(r["End here"])) for r in rows} == set(expected)


@pytest.mark.parametrize(
    "choice", [{"map": "paid", "start": "/"}, {"map": "before_quote"}, {"map": "before_quote", "start": "/quote"}]
)
def test_paths_from_the_events_are_those_of_the_daily_table(reader, choice):
    reader.open("paths", **choice)
    stored = reader.download("flows")
    reader.open("paths", **choice, where="city!=nowhere")
    assert len(stored) > 5
    assert reader.download("flows") == stored
