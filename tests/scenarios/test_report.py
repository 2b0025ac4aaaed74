"""`footfall report` on a few visits that can be counted by hand, and on made-up weeks with a planted cause."""

import json
import random
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from helpers import Shop, view

pytestmark = pytest.mark.xdist_group("report")

SETTINGS = """currency = "EUR"
[traffic.dimensions.phone_channel]
key = "channel"
where = "device = 'mobile'"
[traffic.dimensions.video]
level = "event"
key = "name"
where = "type = 'play' and not is_page_view"
"""
ODD = 'it\'s {a} 100% "sale"; --=~'
SEEDS = range(3)
BY_HAND = ("--from", "2024-02-28", "--to", "2024-02-29")
SECOND_WEEK = ("--from", "2024-06-10", "--to", "2024-06-16")


def visit(at, visitor, pages, *others, **attributes):
    events = [view(f"{at}:0{n}", visitor, page=page, **attributes) for n, page in enumerate(pages)]
    return events + [{"occurred_at": f"{at}:09", "visitor_id": visitor, **other} for other in others]


def by_hand():
    signup, play = {"type": "goal", "name": "Signup"}, {"type": "play", "name": "intro"}
    abroad = {"type": "outcome", "monetary_value": 5, "currency": "CHF"}
    return [
        *visit("2024-02-28 10", "a", ["/", "/blog/x", "/"], signup, channel="paid", device="mobile", plan="pro"),
        *visit("2024-02-29 10", "a", ["/blog/y"], play, play | {"event_id": "2"}, channel="email", campaign=ODD),
        *visit("2024-02-29 11", "b", ["/", "/price"], channel="paid", campaign="spring", device="desktop", model="x1"),
        *visit("2024-02-29 12", "c", ["/price"], abroad, channel="direct", device="mobile", plan="free"),
        *visit("2024-02-27 12", "d", ["/"], channel="social"),
        *visit("2023-02-28 12", "e", ["/"], channel="paid"),
        *visit("2023-03-01 12", "f", ["/"], channel="paid"),
        *visit("2025-02-28 12", "g", ["/"], channel="paid"),
    ]


def two_weeks(story, seed):
    """Most visits are on desktops, and the campaign is a part of its channel, so both move with it."""
    chance, events, lines = random.Random(f"{story} {seed}"), [], []
    for n in range(1400 + (400 if story == "growth" else 0)):
        is_later = n >= 700
        at = datetime(2024, 6, 3) + timedelta(days=7 * is_later + chance.uniform(0, 6.9))
        channel = chance.choice(["organic", "organic", "direct", "paid", "paid"])
        campaign = chance.choice(["spring", "brand"]) if channel == "paid" else ""
        device = chance.choice(["desktop", "desktop", "mobile"])
        system = chance.choice(["iOS", "Android"] if device == "mobile" else ["Windows", "Windows", "macOS"])
        if story == "campaign" and is_later and campaign == "spring":
            continue
        name, site = f"{story}{seed}-{n}", f"{story}{seed}"
        country = chance.choice(["DE", "DE", "FR", "NL", "IT"])
        more = {"site": site, "channel": channel, "campaign": campaign, "device": device, "os": system}
        events.append(view(at, name, page=chance.choice(["/", "/a", "/b"]), country=country, **more))
        is_broken = story == "checkout" and is_later and device == "mobile"
        if chance.random() < (0.75 if campaign == "spring" else 0.3) and not is_broken:
            at += timedelta(minutes=1)
            events.append({"occurred_at": at, "visitor_id": name, "type": "goal", "name": "Order", "order_id": name})
            revenue = round(chance.lognormvariate(3, 0.7), 2)
            lines.append({"ordered_at": at, "order_id": name, "revenue": revenue, "cost": round(revenue / 2, 2)})
    return events, lines


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    stories = [two_weeks(story, seed) for story in ("campaign", "checkout", "growth") for seed in SEEDS]
    with Shop(tmp_path_factory.mktemp("report") / "it's [a] shop", SETTINGS) as shop:
        shop.ingest("events", by_hand() + [event for events, _ in stories for event in events])
        shop.ingest("order_items", [line for _, lines in stories for line in lines])
        shop.ingest("order_items", "order_id,ordered_at,revenue,currency\nabroad,2024-02-27,7,CHF\n")
        shop.ingest("ad_spend", "spend_date,campaign,spend,currency\n2024-02-28,spring,9,GBP\n2022-01-01,old,1,EUR\n")
        shop("run", code=3)
        yield shop


def report(shop, *arguments, where=(), code=0):
    filters = [part for each in where for part in ("--where", each)]
    rows = json.loads(shop("report", *arguments, *filters, "--format", "json", code=code).out)
    return [tuple(row.values()) for row in rows]


@pytest.mark.parametrize(
    ("where", "visits", "visitors"),
    [
        ([], 4, 3),
        (["channel=paid"], 2, 2),
        (["channel=paid", "channel=email"], 3, 2),
        (["channel!=paid", "channel!=email"], 1, 1),
        (["campaign=(none)"], 2, 2),
        (["campaign!=(none)"], 2, 2),
        (["campaign!=spring"], 3, 2),
        (["campaign~none"], 0, 0),
        (["campaign!~SPR"], 3, 2),
        ([f"campaign={ODD}"], 1, 1),
        (["campaign~%"], 1, 1),
        (["page~/BLOG"], 2, 1),
        (["page=/", "page=/price"], 1, 1),
        (["page!=/"], 2, 2),
        (["goal=Signup", "device=mobile", "plan!=free"], 1, 1),
        (["goal!=Signup", "is_bounce=True"], 2, 2),
        (["phone_channel=paid"], 1, 1),
        (["phone_channel!=paid"], 3, 3),
        (["video=intro"], 1, 1),
        (["event.type=outcome"], 1, 1),
    ],
)
def test_filters_choose_whole_visits(built, where, visits, visitors):
    assert report(built, "visits", "visitors", *BY_HAND, where=where) == [(visits, visitors)]


def test_a_breakdown_counts_each_visit_once_under_each_of_its_values(built):
    metrics = ("visits", "visitors", "occurrences", "page_views", "bounce_rate")
    pages = [("/", 2, 2, 3, 5, 0), ("/price", 2, 2, 2, 3, 0.5), ("/blog/x", 1, 1, 1, 3, 0), ("/blog/y", 1, 1, 1, 1, 1)]
    assert report(built, *metrics, "--by", "page", *BY_HAND) == pages
    assert report(built, "occurrences", "--by", "video", *BY_HAND) == [("intro", 2)]
    assert report(built, "visits", "--by", "day", "--by", "plan", *BY_HAND) == [
        ("2024-02-28", "pro", 1),
        ("2024-02-29", "(none)", 2),
        ("2024-02-29", "free", 1),
    ]


@pytest.mark.parametrize("dimension", ["channel", "campaign", "page", "goal", "site", "week"])
def test_the_daily_table_and_the_single_visits_give_the_same_figures(built, dimension):
    metrics = [
        name for (name,) in built.rows("select metric from metric_definitions where table_name = 'traffic_daily'")
    ]
    daily, single = (report(built, *metrics, "--by", dimension, where=w, code=3) for w in ([], ["city!=nowhere"]))
    assert len(daily) > 1
    assert daily == single


@pytest.mark.parametrize(
    ("where", "condition"),
    [
        ("device!=mobile", "device is distinct from 'mobile'"),
        ("page!=/a", "session_id not in (select session_id from fct_events where page = '/a' and type = 'page_view')"),
        ("country=FR", "country = 'FR'"),
    ],
)
def test_a_breakdown_by_page_is_that_of_plain_sql_whether_a_filter_keeps_most_visits_or_few(built, where, condition):
    expected = built.rows(
        "select page, count(*), sum(views), sum(conversions), avg(is_bounce::int) from fct_sessions inner join ("
        "select session_id, page, count(*) as views from fct_events where type = 'page_view' group by all"
        f") using (session_id) where {condition} group by all order by 2 desc, 1"
    )
    metrics = ("visits", "occurrences", "conversions", "bounce_rate")
    assert report(built, *metrics, "--by", "page", where=[where]) == expected


@pytest.mark.parametrize(
    ("first", "last", "before", "said"),
    [
        ("2024-02-29", "2024-02-29", 1, "with 2023-02-28 to 2023-02-28."),
        ("2025-02-28", "2025-02-28", 1, "with 2024-02-28 to 2024-02-28."),
        ("2025-02-01", "2025-02-28", 5, "the earlier period is a day longer"),
        ("2025-02-28", "2025-03-02", 4, "The data ends on 2025-02-28"),
        ("2023-03-01", "2023-03-01", None, "Nothing to compare with: the data begins on 2023-02-28"),
    ],
)
def test_the_year_before_has_the_same_dates_and_says_where_they_mislead(built, first, last, before, said):
    done = built("report", "visits", "--compare", "year", "--from", first, "--to", last, "--format", "json")
    assert json.loads(done.out)[0]["visits_before"] == before
    assert said in done.err


def test_spend_from_before_the_first_visit_does_not_hide_that_visits_are_missing(built):
    said = built("report", "visits", "spend", "--compare", "year", "--from", "2023-01-01", "--to", "2023-01-31").err
    assert "The visits run from 2023-02-28 to 2025-02-28, and do not cover both periods." in said


def test_marketing_takes_no_placeholder_for_a_name_and_no_own_column_for_the_attribution_model(built):
    assert report(built, "visits", "new_customers", *BY_HAND, where=["campaign~none"]) == [(0, 0)]
    assert report(built, "visits", "new_customers", "--by", "model", *BY_HAND) == [("(none)", 3, 0), ("x1", 1, 0)]


def test_a_comparison_keeps_what_fell_to_none(built):
    assert report(built, "visits", "--by", "channel", "--compare", "previous", *BY_HAND) == [
        ("paid", 2, 0, None),
        ("direct", 1, 0, None),
        ("email", 1, 0, None),
        ("social", 0, 1, -1),
    ]
    assert report(built, "visits", "--compare", "year", *BY_HAND) == [(4, 1, 3)]


def test_amounts_with_no_rate_are_named(built):
    assert "leaves out 1 amount with no exchange rate" in built("report", "monetary_value", *BY_HAND, code=3).err
    assert report(built, "monetary_value", *BY_HAND, where=["channel=paid"]) == [(0,)]
    assert "Spend of 9.00 GBP has no exchange rate" in built("report", "spend", *BY_HAND, code=3).err
    earlier = built("report", "revenue", "--compare", "previous", *BY_HAND, code=3).err
    assert "In the earlier period: Revenue of 7.00 CHF has no exchange rate" in earlier


def test_traffic_and_sales_stand_side_by_side(built):
    expected = built.rows(
        "select device, count(distinct visitor_id), sum(revenue)::double from fct_sessions "
        "left join fct_order_items on fct_order_items.order_id = visitor_id "
        "where fct_sessions.site = 'growth0' and session_date >= '2024-06-10' group by all order by 2 desc"
    )
    assert report(built, "visitors", "revenue", "--by", "device", *SECOND_WEEK, where=["site=growth0"]) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["vists"], 'Did you mean "visits"?'),
        (["visits", "--by", "chanel"], 'Did you mean "channel"?'),
        (["visits", "--where", "contry=DE"], 'Did you mean "country"?'),
        (["visits", "--where", "paid"], "Write it as channel=paid"),
        (["visits", "--where", "campaign="], "campaign=(none)"),
        (["visits", "--where", "goal=(none)"], "or goal!=(any) for the others"),
        (["revenue", "--model", "liner"], 'Did you mean "linear"?'),
        (["occurrences", "--where", "page=/", "--where", "goal=Signup"], "could count page or goal"),
        (["spend", "--by", "device"], "cannot be split by device"),
        (["visits", "--from", "2024-02-02", "--to", "2024-02-01"], "lies after"),
    ],
)
def test_a_slip_is_named(built, arguments, message):
    assert message in built("report", *arguments, code=2).err


@pytest.mark.parametrize(
    ("where", "visits"),
    [("goal=(any)", 1), ("goal!=(any)", 3), ("campaign=(any)", 2), ("plan!=(any)", 2), ("event.model=(any)", 1)],
)
def test_a_filter_can_ask_for_any_value(built, where, visits):
    assert report(built, "visits", *BY_HAND, where=[where]) == [(visits,)]


def test_a_value_in_another_case_is_suggested_where_it_does_not_match(built):
    assert 'Did you mean "paid"?' in built("report", "visits", "--where", "channel=PAID").err
    assert "No visit" not in built("report", "visits", "orders", "--where", "channel=PAID", *SECOND_WEEK).err


def test_a_value_that_no_visit_has_is_named_and_neither_streamlit_nor_dbt_is_loaded(built):
    command = [sys.executable, "-X", "importtime", "-m", "footfall", "report", "visits", "--where", "channel=payd"]
    done = subprocess.run(command, env=built.env, capture_output=True, text=True, check=True)
    assert 'No visit has the channel "payd". Did you mean "paid"?' in done.stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"duckdb", "streamlit", "dbt", "dagster"} == {"duckdb"}


def causes(shop, site, *metrics):
    rows = report(shop, *metrics, "--explain", *SECOND_WEEK, where=[f"site={site}"])
    return {metric: [row[1:] for row in rows if row[0] == metric] for metric in metrics}


def weeks(shop, site, figure, condition="true"):
    later = "session_date >= '2024-06-10'"
    query = f"select {figure} from fct_sessions where site = '{site}' and {condition} and "
    return [shop.value(query + each) for each in (f"not {later}", later)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_campaign_that_stops_is_the_only_cause_and_changes_a_ratio_by_mix(built, seed):
    site = f"campaign{seed}"
    found = causes(built, site, "visits", "visitors", "revenue", "conversions_per_visit")
    assert [[cause[:2] for cause in each] for each in found.values()] == [[("campaign", "spring")]] * 4
    lost, _ = weeks(built, site, "count(*)", "campaign = 'spring'")
    assert found["visits"][0][2:5] == (lost, 0, -lost)
    *_, effect, mix, rate = found["conversions_per_visit"][0]
    assert (effect, rate) == (mix, 0)
    assert mix < 0


@pytest.mark.parametrize("seed", SEEDS)
def test_a_checkout_that_breaks_on_one_device_is_the_only_cause_and_changes_a_ratio_by_rate(built, seed):
    site = f"checkout{seed}"
    found = causes(built, site, "conversions", "revenue", "margin", "conversions_per_visit")
    assert [[cause[:2] for cause in each] for each in found.values()] == [[("device", "mobile")]] * 4
    *_, before, now, effect, mix, rate = found["conversions_per_visit"][0]
    assert [before, now] == pytest.approx(weeks(built, site, "avg(conversions)", "device = 'mobile'"))
    assert abs(mix) < -rate / 5
    # What is left of the change is the desktops' own rate, at their average share of the visits.
    whole, desktop = (weeks(built, site, "avg(conversions)", each) for each in ("true", "device = 'desktop'"))
    share = sum(weeks(built, site, "avg((device = 'desktop')::int)")) / 2
    assert whole[1] - whole[0] == pytest.approx(effect + share * (desktop[1] - desktop[0]))


@pytest.mark.parametrize("seed", SEEDS)
def test_neither_even_growth_nor_noise_has_a_cause(built, seed):
    found = causes(built, f"growth{seed}", "visits", "conversions", "conversions_per_visit", "revenue")
    assert list(found.values()) == [[]] * 4
