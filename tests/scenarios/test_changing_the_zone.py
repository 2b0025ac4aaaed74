"""While the two targets have different time zones, one event lies on different days in them."""

import pytest

from helpers import contents_to_search, view

WEST = 'timezone = "America/Los_Angeles"'
GOAL = {"type": "goal", "name": "Buy"}
SESSIONS = "select visitor_id, session_date::varchar from fct_sessions order by started_at"


def rebuild_further_west(shop):
    """Jane's visit moves from the 5th to the 4th."""
    others = [view(f"2025-03-0{day} 12:00:00Z", "other") for day in (1, 5, 9)]
    shop.ingest("events", [*others, view("2025-03-05 02:00:00Z", "janedevice", contact_id="jane-0001", **GOAL)])
    shop("run")
    shop.configure(WEST)
    shop("rebuild")


@pytest.fixture
def rebuilt(shop):
    return shop.start_from(rebuild_further_west)


@pytest.mark.parametrize("is_switched", [False, True])
def test_an_erased_person_is_in_neither_target(rebuilt, is_switched):
    if is_switched:
        rebuilt("switch")
    rebuilt("forget", "jane-0001")
    assert rebuilt.rows(SESSIONS) == [("other", f"2025-03-0{day}") for day in (1, 5, 9)]
    assert [path for path, content in contents_to_search(rebuilt.root) if b"jane" in content] == []


def test_an_event_before_the_switch_puts_no_session_on_two_days(rebuilt):
    rebuilt.ingest("events", [view("2025-03-04 20:00:00Z", "late")])
    rebuilt("run")
    assert rebuilt.rows(SESSIONS)[1:4] == [
        ("late", "2025-03-04"),
        ("janedevice", "2025-03-04"),
        ("other", "2025-03-05"),
    ]


def test_an_event_after_the_switch_is_there_after_switching_back(rebuilt):
    rebuilt("switch")
    rebuilt.ingest("events", [view("2025-03-09 03:00:00Z", "late")])
    rebuilt("run")
    rebuilt.configure("")
    rebuilt("switch", "--back")
    assert rebuilt.rows(SESSIONS)[-2:] == [("late", "2025-03-09"), ("other", "2025-03-09")]


def test_a_goals_value_reaches_the_day_that_the_old_target_has_it_on(rebuilt):
    rebuilt("switch")
    rebuilt.ingest("goals", "name,engagement_value\nBuy,7\n")
    rebuilt.configure("")
    rebuilt("switch", "--back")
    assert rebuilt.value("select sum(engagement_value) from fct_sessions") == 7


def test_days_that_dbt_built_in_a_terminal_are_known_to_have_the_new_zone(rebuilt):
    rebuilt("rebuild", "--cancel")
    rebuilt.dbt("run")
    assert rebuilt.pool() == []
    rebuilt.configure("")
    rebuilt("forget", "jane-0001")
    assert rebuilt.rows(SESSIONS) == [("other", f"2025-03-0{day}") for day in (1, 5, 9)]
