"""Cases that have broken similar tools."""

import subprocess
from datetime import UTC, datetime, timedelta

from helpers import BIN, view

SESSIONS = "select session_date::varchar, events, time_on_site_seconds from fct_sessions order by started_at"
TOTALS = "select session_date::varchar, visits from traffic_daily where dimension = 'total' order by all"


def run_with(shop, *events):
    shop.land("events", list(events))
    shop("run")


def build_days_with(shop, *events):
    shop.land("events", list(events))
    shop.build_days()


def test_views_on_both_sides_of_midnight_in_separate_runs_are_one_session(shop):
    build_days_with(shop, view("2024-01-02 00:10"))
    build_days_with(shop, view("2024-01-01 23:50"))
    assert shop.rows(SESSIONS) == [("2024-01-01", 2, 1200)]
    assert shop.rows(TOTALS) == [("2024-01-01", 1)]


def test_a_late_view_joins_two_sessions_and_a_run_with_no_input_changes_nothing(shop):
    build_days_with(shop, view("2024-01-01 10:00"), view("2024-01-01 10:50"))
    assert shop.rows(TOTALS) == [("2024-01-01", 2)]
    run_with(shop, view("2024-01-01 10:25"))
    assert shop.rows(SESSIONS) == [("2024-01-01", 3, 3000)]
    assert shop.rows("select dimension_key, visits from traffic_daily where dimension = 'campaign'") == [("(none)", 1)]

    files = sorted((shop.root / "state/store").rglob("*")), (shop.root / "reporting.duckdb").resolve()
    assert "up to date" in shop("run").out
    assert (sorted((shop.root / "state/store").rglob("*")), (shop.root / "reporting.duckdb").resolve()) == files


def test_an_event_long_before_turns_a_first_visit_into_a_return(shop):
    build_days_with(shop, view("2024-01-01 10:00", "other"), view("2024-05-29 10:00"))
    types = (
        "select session_date::varchar, dimension_key from traffic_daily where dimension = 'visitor_type' order by all"
    )
    assert shop.rows(types) == [("2024-01-01", "new"), ("2024-05-29", "new")]
    earlier = shop.file([view("2024-01-02 10:00")])
    shop("ingest", "events", earlier)
    shop.build_days()
    assert shop.rows(types) == [("2024-01-01", "new"), ("2024-01-02", "new"), ("2024-05-29", "returning")]
    shop("ingest", "events", earlier, "--undo")
    shop.build_days()
    assert shop.rows(types)[-1] == ("2024-05-29", "new")


def test_days_follow_the_reporting_zone_whatever_the_hosts(shop):
    shop.configure('timezone = "Europe/Berlin"')
    starts = datetime(2024, 3, 30, tzinfo=UTC), datetime(2024, 10, 26, tzinfo=UTC)
    shop.land("events", [view((start + timedelta(hours=hour)).isoformat()) for start in starts for hour in range(72)])
    subprocess.run(
        [BIN / "footfall", "run"], env=shop.env | {"TZ": "Pacific/Auckland"}, check=True, capture_output=True
    )
    visits = dict(shop.rows(TOTALS))
    assert (visits["2024-03-31"], visits["2024-10-27"]) == (23, 25)


def test_a_visitor_who_never_stops_has_bounded_sessions_however_the_events_arrive(shop):
    events = [view(str(datetime(2024, 1, 1, 20) + timedelta(minutes=minute))) for minute in range(5 * 1440)]
    build_days_with(shop, *events[3000:5000])
    build_days_with(shop, *events[:3000])
    run_with(shop, *events[5000:])
    # The first run is four hours old at midnight, and crosses it. From then on every midnight ends a session.
    expected = [
        ("2024-01-01", 240 + 1440),
        ("2024-01-03", 1440),
        ("2024-01-04", 1440),
        ("2024-01-05", 1440),
        ("2024-01-06", 1200),
    ]
    assert [row[:2] for row in shop.rows(SESSIONS)] == expected
    run_with(whole := shop.beside("whole"), *events)
    assert whole.tables() == shop.tables()


def test_session_ids_differ_where_visitor_and_number_would_run_together(shop):
    build_days_with(
        shop,
        view("2024-01-01 10:00", "a1", session_id="11"),
        view("2024-01-01 10:00", "a11", session_id="1"),
        view("2024-01-01 10:00", "a1 11"),
    )
    assert shop.value("select count(distinct session_id) from fct_sessions") == 3


def test_one_person_on_three_days_in_two_countries_is_one_unique_visitor(shop):
    build_days_with(
        shop, *(view(f"2024-01-0{day} 10:00", country=country) for day, country in ((1, "DE"), (2, "FR"), (3, "DE")))
    )
    assert shop.rows("select count(distinct visitor_id), count(*) from fct_sessions") == [(1, 3)]


def test_events_dated_1970_and_2099_cause_no_empty_days_of_work(shop):
    shop.ingest("events", [view("1970-01-01 00:00"), view("2099-06-01 12:00")])
    assert shop.status()["backlog_by_kind"]["day"] == 2
    shop("run")
    assert shop.rows(TOTALS) == [("1970-01-01", 1), ("2099-06-01", 1)]


def test_bots_are_marked_and_left_out(shop):
    build_days_with(shop, view("2024-01-01", "person"), view("2024-01-01", "crawler", user_agent="Googlebot/2.1"))
    assert shop.rows(TOTALS) == [("2024-01-01", 1)]
    assert shop.rows("select visitor_id from bot_sessions") == [("crawler",)]


def test_users_text_stays_text_and_sent_columns_are_kept(shop):
    text = "O'Brien {{ x }} \"; drop table fct_sessions; -- \x1b[31m"
    shop.configure(
        'own_hosts = ["it\'s.example"]\n[traffic.dimensions."plan.tier"]\nkey = "plan"\n[paths.maps.g]\ngoal = "it\'s {{ x }}"'
    )
    run_with(
        shop,
        view("2024-01-01 10:00", text, campaign=text, plan="gold", position="top", select="x", previous_page="/sent"),
        view("2024-01-01 10:01", text, type="goal", name="it's {{ x }}", session_uuid="u", lacks_rate="?"),
    )
    assert shop.rows('select visitor_id, campaign, plan, sent_position, "select" from fct_sessions') == [
        (text, text, "gold", "top", "x")
    ]
    own = "select previous_page, sent_previous_page, plan from fct_events order by position"
    assert shop.rows(own) == [(None, "/sent", "gold"), ("/", None, None)]
    assert shop.rows("select sent_session_uuid, sent_lacks_rate from fct_events where position = 2") == [("u", "?")]
    assert shop.rows("select previous_page from fct_sessions") == [("/sent",)]
    assert shop.rows("select dimension_key from traffic_daily where dimension = 'plan.tier'") == [("gold",)]
    assert shop.rows("select map, path from paths_daily order by map") == [("g", ["/"]), ("pages", ["/"])]
    assert "\\x1b[31m" in shop("sql", "select campaign from fct_sessions").out
