"""The pool cannot jam: what fails is set aside or waits, visibly, and the rest goes on."""

import resource
import subprocess

import pytest

from footfall.dbt.leasing import lease
from footfall.errors import LeaseLostError
from footfall.ledger.pool import Work
from footfall.workspace import Workspace
from helpers import BIN, view

CASTING = '[processing]\nmax_attempts = 3\n[traffic.dimensions.age]\nkey = "age::integer"\n'
VISITORS = "select visitor_id, events from fct_sessions order by all"


def test_a_session_that_fails_a_model_is_isolated_retried_listed_and_never_dropped(shop):
    shop.configure(CASTING)
    good = [view(f"2024-01-0{day} 10:00", f"v{day}{n}", age=30) for day in (1, 2) for n in range(3)]
    shop.land(
        "events",
        [
            *good,
            view("2024-01-02 11:00", "bad", age="unknown"),
            view("2024-01-02 11:01", "bad"),
            view("2024-01-02 15:00", "bad", age=5),
        ],
    )
    assert "unknown" in shop("run", code=3).err
    published = [("bad", 1), *((event["visitor_id"], 1) for event in good)]
    assert shop.rows(VISITORS) == published

    shop.land("events", [view("2024-01-02 11:20", "bad"), view("2024-01-02 12:00", "w", age=1)])
    shop("run", code=3)
    assert shop.rows(VISITORS) == [*published, ("w", 1)]
    shop("run", code=3)
    (letter,) = shop.pool()
    assert (letter["state"], letter["attempts"], letter["about"]) == (
        "dead letter",
        3,
        "visitor bad from 2024-01-02 11:00:00+00",
    )
    assert "unknown" in letter["error"]
    assert shop.status()["dead_letters"] == 1
    assert "1 dead letter" in shop("export", code=3).err

    shop("pool", "retry", letter["key"], code=3)
    assert shop.pool()[0]["attempts"] == 1
    shop.configure(CASTING.replace("age::integer", "try_cast(age as integer)"))
    shop("pool", "retry")
    assert shop.rows(VISITORS)[:2] == [("bad", 1), ("bad", 3)]
    assert shop.pool() == []


def test_a_failing_cast_before_sessions_are_told_apart_is_isolated_too(shop):
    shop.override(
        "stg_events",
        lambda text: text.replace("events.duration_seconds,", "events.seconds::decimal(18, 4) as duration_seconds,"),
    )
    shop.land(
        "events",
        [
            view("2024-01-01 23:00", "bad", seconds="long"),
            view("2024-01-01 10:00", "a", seconds=1),
            view("2024-01-02 10:00", "b"),
        ],
    )
    shop("run", code=3)
    assert shop.rows(VISITORS) == [("a", 1), ("b", 1)]
    assert [item["kind"] for item in shop.pool()] == ["session"]


def build_two_visits(shop):
    shop.land("events", [view("2024-01-01 10:00", "a"), view("2024-01-01 10:00", "b")])
    shop("run")


@pytest.mark.parametrize(("key", "code"), [("no_such_column", 1), ("visitor_id::integer", 3)])
def test_a_model_that_fails_on_everything_keeps_the_last_reports_and_blames_no_session(shop, key, code):
    shop.start_from(build_two_visits)
    shop.configure(f'[traffic.dimensions.x]\nkey = "{key}"')
    shop.land("events", [view("2024-01-01 10:00", "c")])
    causes = ["A model is broken", "traffic.dimensions.x"] if code == 1 else ["no single session is to blame"]
    error = shop("run", code=code).err
    assert all(cause in error for cause in causes)
    assert shop.rows(VISITORS) == [("a", 1), ("b", 1)]
    assert {item["kind"] for item in shop.pool()} == {"day"}
    shop.configure("")
    shop("run")
    assert len(shop.rows(VISITORS)) == 3


def test_a_disk_that_takes_no_more_keeps_the_last_reports_and_the_next_run_recovers(shop):
    shop.land("events", [view("2024-01-01 10:00", "a")])
    shop("run")
    shop.ingest("events", [view("2024-01-01 10:00", f"v{n}") for n in range(60_000)])
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))  # noqa: E731
    done = subprocess.run([BIN / "footfall", "run"], env=shop.env, preexec_fn=limit, capture_output=True, text=True)
    assert (done.returncode, "The disk is full" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert shop.rows(VISITORS) == [("a", 1)]
    assert {item["attempts"] for item in shop.pool()} == {0}
    shop("run")
    assert shop.value("select count(*) from fct_sessions") == 60_001


def test_a_stalled_worker_loses_its_lease_and_cannot_commit(shop):
    shop.ingest("events", [view("2024-01-01 10:00")])
    workspace = Workspace(shop.root)
    with lease(workspace, "test", "a", lambda _tx: {Work.DAY: ["2024-01-01"]}) as (stalled, _):
        with workspace.ledger.write() as tx:
            tx.db.exec_driver_sql("update workers set expires_at = 0")
        shop("run")
        with pytest.raises(LeaseLostError), stalled.commit():
            pass
    assert shop.rows(VISITORS) == [("v", 1)]


def test_amounts_in_other_currencies_wait_for_a_rate_and_are_never_added(shop):
    revenue = "select sum(revenue) from customer_product_monthly"
    shop.ingest("order_items", "ordered_at,revenue,currency\n2024-01-10,100,EUR\n2024-01-10,10,usd\n")
    assert "Set the reports' `currency`" in shop("run", code=1).err
    shop.configure('currency = "EUR"\n[sources.till]\nentity = "order_items"')
    shop.ingest("till", "ordered_at,revenue\n2024-01-10,1\n")
    shop.ingest("events", [view("2024-01-10", monetary_value=20, currency="USD")])
    error = shop("run", code=3).err
    assert "1 lines in USD have no exchange rate" in error
    assert (shop.value(revenue), shop.status()["amounts_without_rate"]) == (101, 2)

    shop.configure('currency = "EUR"\n[sources.till]\nentity = "order_items"\ncurrency = "EUR"')
    shop.ingest("exchange_rates", "valid_from,currency,rate\n2024-01-01,USD,0.9\n")
    shop("run")
    assert (shop.value(revenue), shop.value("select monetary_value from fct_sessions")) == (110, 18)
