"""Every report page on the demo company, against SQL that uses none of the pages' queries or metric definitions."""

from datetime import timedelta

import pytest
from pyarrow.parquet import read_metadata

from page_figures import change, euros

pytestmark = pytest.mark.xdist_group("demo")

LAST_28_DAYS = "session_date > (select max(session_date) - 28 from fct_sessions)"


@pytest.fixture(scope="module")
def reader(demo_reader):
    assert " dashboard" in demo_reader.shop.printed
    return demo_reader


@pytest.fixture
def sql(reader):
    return reader.shop.rows


def test_traffic_headlines_follow_the_dates_and_the_site(reader, sql):
    def check(first, last, site="site"):
        def totals(start, end):
            return sql(
                "select count(*), count(distinct visitor_id), avg(is_bounce::int), avg(page_views), sum(monetary_value) "
                f"from fct_sessions where session_date between '{start}' and '{end}' and site = {site}"
            )[0]

        visits, visitors, bounce_rate, pages, money = totals(first, last)
        before = totals(first - (last - first) - timedelta(1), first - timedelta(1))
        assert reader.cards().items() >= {
            ("Visits", f"{visits:,}"),
            ("Unique visitors", f"{visitors:,}"),
            ("Bounce rate", f"{bounce_rate:.1%}"),
            ("Pages per visit", f"{pages:.2f}"),
            ("Monetary value", euros(money)),
        }
        assert reader.cards("about")["Unique visitors"] == f"{change(visitors, before[1])}{before[1]:,} before"
        assert [sum(line["y"]) for line in reader.chart("series")] == [visits, before[0]]

    [(newest,)] = sql("select max(session_date) from fct_sessions")
    reader.load()
    check(newest - timedelta(27), newest)
    reader.choose("days", "Last 7 days")
    reader.choose("site", "shop-nl")
    assert reader.address == {"days": "7", "site": "shop-nl"}
    check(newest - timedelta(6), newest, "'shop-nl'")
    reader.do(reader.page.go_back)
    check(newest - timedelta(6), newest)

    first, last = newest - timedelta(50), newest - timedelta(9)
    reader.open("traffic", to=last, site="shop-de", by="week")
    reader.type("from", str(first))
    reader.page.mouse.click(5, 5)
    check(first, last, "'shop-de'")
    reader.choose("metric", "Unique visitors")
    assert reader.chart("series")[0]["y"] == [
        visitors
        for (visitors,) in sql(
            f"select count(distinct visitor_id) from fct_sessions where session_date between '{first}' and '{last}' "
            "and site = 'shop-de' group by yearweek(session_date) order by min(session_date)"
        )
    ]
    reader.click("Paths")
    assert reader.address == {"page": "paths", "from": str(first), "to": str(last), "site": "shop-de"}


def test_the_breakdown_sorts_all_its_rows_and_narrows_the_page_to_one(reader, sql):
    def expected(order):
        query = (
            "select exit_page, count(*) as visits, count(distinct visitor_id) as visitors, sum(conversions) as goals "
            f"from fct_sessions where {LAST_28_DAYS} group by all order by {order}, exit_page"
        )
        return [(page, *(f"{number:,}" for number in numbers)) for page, *numbers in sql(query)]

    def shown():
        return reader.table("breakdown", "Exit page", "Visits", "Unique visitors", "Conversions")

    reader.open("traffic")
    reader.choose("dimension", "Exit page")
    assert shown() == expected("visits desc")[:15]
    reader.click("Next")
    assert shown() == expected("visits desc")[15:30]
    reader.sort("breakdown", "Visits")
    assert shown() == expected("visits")[:15]
    assert [(row["Exit page"], f"{int(row['Visits']):,}") for row in reader.download("breakdown")] == [
        row[:2] for row in expected("visits")
    ]
    reader.type("find", "QUOTE")
    [row] = shown()
    assert row == next(each for each in expected("visits") if each[0] == "/quote")
    reader.click("/quote")
    assert (reader.cards()["Visits"], reader.cards()["Unique visitors"]) == row[1:3]

    reader.open("traffic", dimension="mobile_channel")
    [(mobile,)] = sql(f"select count(*) from fct_sessions where {LAST_28_DAYS} and device = 'mobile'")
    assert sum(int(visits.replace(",", "")) for (visits,) in reader.table("breakdown", "Visits")) == mobile


def test_paths_fold_small_branches_and_rank_the_exits(reader, sql):
    def labels():
        reader.chart("flows")
        return reader.page.locator(".annotation-text").all_text_contents()

    viewed = f"from fct_sessions where {LAST_28_DAYS} and page_views > 0"
    starts = sql(f"select entry_page, count(*) as visits {viewed} group by all order by visits desc, entry_page")
    reader.open("paths")
    reader.choose("branches", "Top 3")
    assert labels()[:4] == [
        *(f"{page}  {visits:,}" for page, visits in starts[:3]),
        f"(other)  {sum(visits for _, visits in starts[3:]):,}",
    ]

    reader.choose("start", "/")
    reader.choose("depth", "1 step")
    [(left, stayed)] = sql(f"select count_if(is_bounce), count_if(not is_bounce) {viewed} and entry_page = '/'")
    assert labels() == [f"/  {left + stayed:,}", f"More steps  {stayed:,}", f"Exit  {left:,}", "Step 1"]
    [(left, value_left, value_stayed)] = sql(
        "select count_if(is_last), avg(engagement_value) filter (is_last), avg(engagement_value) filter (not is_last) "
        "from (select session_id, page, position = max(position) over (partition by session_id) as is_last "
        "from fct_events where type = 'page_view') "
        f"inner join ({viewed} and entry_page = '/') using (session_id) where page = '/checkout'"
    )
    lost = ("/checkout", f"{left:,}", f"{left * (value_stayed - value_left):,.0f}")
    assert lost in reader.table("exits", "Page", "Exits", "Value lost")

    reader.choose("map", "Paid")
    [(paid,)] = sql(f"select count(*) {viewed} and channel = 'paid'")
    assert f"{paid:,} visits" in reader.text(".st-key-panel_flows")
    lost = [float(row["Value lost"]) for row in reader.download("exits")]
    assert lost == sorted(lost, reverse=True)
    reader.choose("map", "Before quote")
    [(quotes,)] = sql(
        f"select sum(visits) from traffic_daily where {LAST_28_DAYS} and dimension_key = 'Quote requested'"
    )
    assert labels()[0] == f"/quote  {quotes:,}"


def test_operations_shows_the_collection_and_the_export(reader, sql):
    reader.open("operations")
    [(lines,)] = sql("select count(*) from fct_order_items")
    assert ("Order items", f"{lines:,}") in reader.table("collection", "Entity", "Rows")
    exported = sum(read_metadata(path).num_rows for path in reader.shop.root.glob("exports/*/**/*.parquet"))
    assert reader.table("exports", "State", "Rows") == [("Complete", f"{exported:,}")]
    assert reader.cards()["Backlog"] == "0"
