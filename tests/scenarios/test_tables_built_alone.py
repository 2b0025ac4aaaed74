"""dbt in a terminal can build one table by day without the others."""

from helpers import view


def test_a_page_filter_is_right_when_only_the_events_follow_a_new_timeout(shop):
    """With ten minutes, a's visit becomes two, and the second takes the number that b's visit has in fct_sessions."""
    times = [("10:00", "a", "/", "paid"), ("10:20", "a", "/", "paid"), ("11:00", "b", "/cart", "email")]
    times.append(("12:00", "c", "/", "social"))
    shop.ingest("events", [view(f"2024-03-01 {at}", who, page=page, channel=via) for at, who, page, via in times])
    shop("run")
    shop.configure("[traffic]\nsession_timeout_minutes = 10")
    shop.dbt("run", "--select", "fct_events")
    assert shop.rows(
        "select count(distinct session_id) from fct_events union all select count(*) from fct_sessions"
    ) == [
        (4,),
        (3,),
    ]
    found = shop("report", "visits", "--by", "channel", "--where", "page=/cart", "--format", "csv")
    assert found.out.splitlines()[1:] == ["email,1"]


def test_a_page_filter_takes_no_other_visit_when_only_the_events_follow_a_new_time_zone(shop):
    """Each visit is the first of its day, and moves to the day before."""
    visits = [("01", "a", "/", "paid"), ("02", "b", "/cart", "email"), ("03", "c", "/", "social")]
    shop.ingest("events", [view(f"2024-03-{day} 02:00", who, page=page, channel=via) for day, who, page, via in visits])
    shop("run")
    shop.configure('timezone = "America/New_York"')
    shop.dbt("run", "--select", "fct_events")
    dates = ("--from", "2024-02-01", "--to", "2024-03-31")
    found = shop("report", "visits", "--by", "channel", "--where", "page=/cart", *dates, "--format", "csv")
    assert found.out.splitlines()[1:] == ["email,1"]
