"""Events find their own sessions and people, whatever has become of the index that they are joined on."""

from datetime import date

import duckdb
import pytest

from footfall.analysis.conditions import Condition
from footfall.analysis.funnels import PEOPLE, Question
from footfall.analysis.reports import Reports
from footfall.analysis.session_keys import spans
from footfall.settings.funnels import Funnel
from footfall.workspace import Workspace

# Ann and Bob view a page on the 1st. Cy views one on the 2nd, where Bob meets a goal and then Cy does.
TABLES = """
create table fct_events as
select *, make_timestamptz(2026, 3, day, hour, 0, 0, 'UTC') as occurred_at, make_date(2026, 3, day) as session_date,
    '/' as page, 'x' as name
from (values
    ('ann1', 1, 1, 10, 1, 'page_view'), ('bob1', 2, 1, 11, 1, 'page_view'),
    ('bob2', 1, 2, 12, 1, 'goal'), ('cy2', 2, 2, 13, 1, 'page_view'), ('cy2', 2, 2, 14, 2, 'goal')
) as events (session_id, session_in_day, day, hour, position, type);
create table fct_sessions as
select session_id, session_date, session_in_day, min(occurred_at) as started_at, count(*) as events,
    session_id[:-2] as channel, channel as visitor_id, null::varchar as source_session_id
from fct_events group by all;
create table session_people as select *, ascii(session_id) as person_number from fct_sessions;
"""
NEW_EVENT = """
update fct_events set session_in_day = session_in_day + 1 where day = 2;
insert into fct_events by name select * replace ('al2' as session_id, 1 as session_in_day, occurred_at - interval 1 hour as occurred_at)
from fct_events where session_id = 'bob2';
"""
NEW_SESSION = """
update fct_sessions set session_in_day = session_in_day + 1 where day(session_date) = 2;
insert into fct_sessions values ('al2', '2026-03-02', 1, '2026-03-02 11:00:00Z', 1, 'al', 'al', null);
"""


# One person begins three sessions at once. Their ids are in the opposite order to their index.
TIED = """
create table fct_events as
select *, timestamptz '2026-03-01 10:00:00Z' as occurred_at, date '2026-03-01' as session_date, 1 as position,
    '/' as page, 'x' as name
from (values ('c', 1, 'laptop', 's1', 'page_view'), ('b', 2, 'laptop', null, 'goal'), ('a', 3, 'phone', 's0', 'outcome'))
    as events (session_id, session_in_day, visitor_id, source_session_id, type);
create table fct_sessions as select *, occurred_at as started_at, 1 as events from fct_events;
create table session_people as select * exclude (source_session_id), 1 as person_number from fct_sessions;
"""


def in_all(change):
    return ";".join(change.format(table) for table in ("fct_events", "fct_sessions", PEOPLE))


def published(db, folder):
    db.execute(in_all("alter table {0} rename to stored_{0}; create view {0} as from stored_{0}"))
    return Reports(Workspace(folder), db, remembers=False)


@pytest.mark.parametrize(
    ("change", "joined_by_id"),
    [
        pytest.param("", [False], id="all of one build"),
        pytest.param(NEW_EVENT + NEW_SESSION, [False, True], id="people are yet to follow a new session"),
        pytest.param(NEW_EVENT, [True], id="events were built alone"),
        pytest.param("update fct_sessions set session_in_day = null where channel = 'ann'", [True], id="an old day"),
        pytest.param("update fct_events set session_in_day = null where day = 1", [True], id="old events"),
        pytest.param("alter table fct_sessions drop session_in_day", [True], id="a user's own sessions"),
        pytest.param("alter table session_people drop session_in_day", [True], id="old people"),
        pytest.param(in_all("update {} set session_in_day = session_in_day * 300000"), [False, False], id="large days"),
        pytest.param(
            in_all("update {} set session_in_day = session_in_day * 1000000000"), [False, False], id="huge days"
        ),
    ],
)
def test_a_funnel_and_its_filters_are_right_with_or_without_the_index(tmp_path, change, joined_by_id):
    with duckdb.connect() as db:
        db.execute(TABLES + change)
        reports = published(db, tmp_path)
        funnel = Funnel(steps=["type:page_view", "type:goal"])

        def reached(*conditions, **options):
            counts = Question(
                reports, funnel, conditions=[*map(Condition.parse, conditions)], by="channel", **options
            ).counts()
            return {person: [step.reached for step in steps] for person, steps in counts.by_value.items()}

        assert [span.key == "session_id" for span in spans(reports, copy=PEOPLE) for _ in span.parts] == joined_by_id
        assert reached() == {"ann": [1, 0], "bob": [1, 1], "cy": [1, 1]}
        assert reached(end=date(2026, 3, 2)) == {"ann": [1, 0], "bob": [1, 1]}
        assert reached("goal=x") == {"cy": [1, 1]}


@pytest.mark.parametrize("change", ["", in_all("alter table {} drop session_in_day")], ids=["indexed", "old days"])
def test_events_of_one_time_have_the_same_order_with_or_without_the_index(tmp_path, change):
    with duckdb.connect() as db:
        db.execute(TIED + change)
        funnel = Funnel(steps=["type:page_view", "type:goal", "type:outcome"])
        assert [step.reached for step in Question(published(db, tmp_path), funnel).counts().total] == [1, 1, 1]
