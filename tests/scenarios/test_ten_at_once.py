from datetime import date

import duckdb

from forks import context
from helpers import build_partition, view


def test_ten_partition_runs_at_once_all_succeed_and_a_reader_never_sees_a_mix(shop):
    days = [date(2024, 1, day) for day in range(1, 11)]
    shop.land("events", [view("2023-12-01 10:00")])
    shop.build_days()
    shop.ingest("events", [view(f"{day} {hour}") for day in days for hour in ("00:05", "23:55")])
    runs = [context.Process(target=build_partition, args=[shop.root, day]) for day in days]
    agreement = "select count(*), (select sum(visits) from traffic_daily where dimension = 'total') from fct_sessions"
    with duckdb.connect(shop.root / "reporting.duckdb", read_only=True) as held:
        for run in runs:
            run.start()
        for run in runs:
            while run.exitcode is None:
                assert len(set(shop.rows(agreement)[0])) == 1
                run.join(0.5)
        assert held.execute(agreement).fetchall() == [(1, 1)]
    assert [run.exitcode for run in runs] == [0] * 10
    assert shop.rows(agreement) == [(12, 12)]
