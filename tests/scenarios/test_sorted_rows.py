"""Sessions are cut by windows that rely on DuckDB keeping a subquery's order, also with several threads."""

import duckdb

SESSIONS = """
with gaps as (
    select *, coalesce(epoch(occurred_at - lag(occurred_at) over visitor) > 1800, true) as opens
    from read_parquet(?) window visitor as (partition by visitor_id order by occurred_at)
),
numbered as (from gaps select *, sum(opens::int) over (partition by visitor_id order by occurred_at) as number)
select count(*), sum(hash(event_id, position)) from (
    select event_id, row_number() over (partition by visitor_id, number order by occurred_at) as position from numbered
)
"""


def test_sessions_of_many_row_groups_equal_those_of_partitioned_windows(shop):
    shop.configure("[processing]\nthreads = 4")
    path = str(shop.inputs / "events.parquet")
    duckdb.sql("""
        select i::varchar as event_id, 'v' || hash(i) % 9000 as visitor_id,
            timestamptz '2024-01-01 00:00:00+00' + to_microseconds((hash(i, 1) % 80000)::bigint * 1000000 + i) as occurred_at
        from range(300000) as rows (i)""").write_parquet(path, row_group_size=20000)
    shop("ingest", "events", path)
    shop("run")
    expected = duckdb.execute(SESSIONS, [path]).fetchall()
    assert shop.rows("select count(*), sum(hash(event_id, position)) from fct_events") == expected
