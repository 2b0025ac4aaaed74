"""A large backlog of days is shared with a second process."""

import pytest

from footfall import backlog
from helpers import view

VISITS = "select session_date::varchar, count(*), sum(page_views) from fct_sessions group by 1 order by 1"


@pytest.fixture(autouse=True)
def small_backlogs_count(monkeypatch):
    monkeypatch.setattr(backlog, "_ROWS_WORTH_A_PROCESS", 1)


def test_two_processes_build_each_day_once_and_keep_sessions_whole_across_their_cursors(shop):
    shop.configure('[processing]\nthreads = 2\nmemory_limit = "2400MB"')
    times = [f"2024-01-0{day} {time}" for day in range(1, 7) for time in ("00:05", "23:55")]
    shop.ingest("events", [view(time) for time in times])

    assert "Built 6 days" in shop("run").out

    # The first day has a visit of one view. Every other view joins its neighbour across midnight, but for the last.
    whole = [(f"2024-01-0{day}", 1, 2) for day in range(2, 6)]
    assert shop.rows(VISITS) == [("2024-01-01", 2, 3), *whole, ("2024-01-06", 1, 1)]
    files = "select distinct path from files where table_name = 'fct_sessions' and removed_in is null"
    assert len(shop.ledger(files)) == 2
