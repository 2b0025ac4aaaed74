"""Models are edited, broken and brought back while input arrives, and nothing is left stale or unerased."""

import contextlib
import random

import pytest

from footfall.dbt.current import current_graph
from footfall.dbt.staleness import queue_stale_work
from footfall.ingest.affected import Affected
from footfall.ledger.pool import Work
from footfall.rebuild.attach import start_rebuild
from footfall.workspace import Workspace
from helpers import REPORTS, view

TICKETS = """
[entities.tickets]
key = ["ticket_id"]
columns = { ticket_id = "text", email = "text", opened_at = "timestamp", minutes = "number" }
"""
HEADER = "ticket_id,email,opened_at,minutes\n"
DAILY = "select day::varchar, email from tickets_daily order by all"


def tickets_daily(changed_days="opened_at", materialized="by_day", minutes="minutes"):
    meta = {"day_column": "day", "changed_days": {"tickets": changed_days}}
    return (
        f"{{{{ config(materialized='{materialized}', meta={meta}) }}}}"
        f" select {{{{ local_date('opened_at') }}}} as day, email, {minutes} as minutes"
        " from {{ source('collection', 'tickets') }}"
    )


def holds(shop, text):
    return [path.parent.name for path in shop.root.glob("state/store/**/*.parquet") if text in path.read_bytes()]


def test_a_model_by_day_gets_days_without_events_from_a_query_and_under_a_new_zone(shop):
    shop.configure(TICKETS)
    shop.ingest("tickets", HEADER + "1,a@example.com,2024-01-01T23:30Z,5\n")
    shop.add_model("tickets_daily", tickets_daily("no_such_column"))
    assert "`changed_days` for tickets of tickets_daily" in shop("run", code=1).err
    shop.add_model("tickets_daily", tickets_daily("select opened_at from changed"))
    shop("run")
    shop.ingest("tickets", HEADER + "2,b@example.com,2024-02-01T10:00Z,5\n")
    shop("run")
    assert shop.rows(DAILY) == [("2024-01-01", "a@example.com"), ("2024-02-01", "b@example.com")]

    shop.configure('timezone = "Europe/Berlin"' + TICKETS)
    shop("run")
    shop.ingest("events", [view("2024-03-01 10:00")])
    shop("run")
    assert shop.rows(DAILY) == [("2024-01-02", "a@example.com"), ("2024-02-01", "b@example.com")]

    # An ingest that searched before the model was known commits after it.
    with contextlib.closing(Workspace(shop.root)) as workspace, workspace.ledger.write() as tx:
        Affected("tickets").queue(tx)
    assert {"2024-01-02", "2024-02-01"} <= {item["key"] for item in shop.pool()}


def test_a_model_by_day_that_does_not_parse_for_a_while_misses_no_input_and_no_erasure(shop):
    shop.configure(TICKETS)
    shop.ingest("tickets", HEADER + "1,pat@example.com,2024-01-01 09:00,5\n")
    shop.add_model("tickets_daily", tickets_daily())
    shop("run")
    shop.add_model("tickets_daily", "{{ unfinished")
    shop("run", code=3)
    shop.ingest("tickets", HEADER + "2,sam@example.com,2024-01-01 10:00,5\n")
    shop("forget", "pat@example.com", code=None)
    assert holds(shop, b"pat@") == []
    shop.add_model("tickets_daily", tickets_daily())
    shop("run")
    assert shop.rows(DAILY) == [("2024-01-01", "sam@example.com")]


def test_a_refresh_that_fails_during_an_erasure_keeps_no_staged_copy_of_the_person(shop):
    shop.add_model(
        "checked",
        "{{ config(materialized='by_batch', meta={'month_column': 'month'}) }}"
        " select date_trunc('month', order_date) as month, product_id::int as product from {{ ref('fct_order_items') }}",
    )
    header = "order_id,ordered_at,customer_id,product_id,revenue\n"
    shop("run")
    shop.ingest("order_items", header + "1,2024-01-01,patricia,1,5\n2,2024-01-01,sam,1,5\n")
    shop("run")
    shop.ingest("order_items", header + "3,2024-01-02,sam,not a number,5\n")
    assert "could not be built again" in shop("forget", "patricia", code=None).text
    assert holds(shop, b"patricia") == []


def test_the_primary_shows_no_edit_during_a_rebuild_and_none_is_left_after_a_cancel(shop):
    shop.add_model("constant", "select 1 as n")
    shop.ingest("events", [view("2024-01-01 10:00")])
    shop("run")
    maps = "select distinct map from paths_daily order by 1"
    before = shop.rows(maps)
    shop.configure("[paths.maps.backwards]\nreversed = true")
    shop.add_model("constant", "select 2 as n")
    shop.add_model("new_one", "select 3 as n")
    with contextlib.closing(Workspace(shop.root)) as workspace:
        start_rebuild(workspace)
        queue_stale_work(workspace, current_graph(workspace), [Work.DAY])
    assert (shop.status()["rebuild"]["days"], shop.status()["rebuild"]["days_done"]) == (1, 0)
    shop("run")
    assert shop.rows("from constant") == [(1,)]

    shop.ingest("events", [view("2024-01-01 11:00", "w")])
    shop("run")
    assert ("backwards",) in shop.rows(maps)
    shop.configure("")
    shop.add_model("constant", "select 1 as n")
    (shop.project / "models/new_one.sql").unlink()
    shop("rebuild", "--cancel")
    shop("run")
    assert shop.rows(maps) == before


def test_a_table_that_is_damaged_is_built_again_though_another_is_a_dead_letter(shop):
    shop.configure("[processing]\nmax_attempts = 1")
    shop.add_model("sound", "select 1 as n")
    shop.add_model("failing", "select error('no') as n")
    shop("run", code=3)
    ((path,),) = shop.ledger("select path from files where table_name = 'sound' and removed_in is null")
    (shop.root / "state/store" / path).unlink()
    shop("run", code=3)
    assert shop.rows("from sound") == [(1,)]


def test_a_selection_in_a_terminal_loses_no_pages_of_an_upgraded_workspace_and_calls_for_no_rebuild(shop):
    shop.unpack("format-2")
    shop("run")
    pages = "select session_date, sum(occurrences) from traffic_daily where dimension = 'page' group by 1 order by 1"
    before = shop.rows(pages)
    shop.dbt("run", "--select", "fct_sessions", "bot_sessions")
    shop("run")
    assert (shop.rows(pages), len(before)) == (before, 2)
    assert not shop.status()["rebuild_due"]


@pytest.mark.parametrize("seed", [1])
def test_any_mix_of_inputs_edits_and_rebuilds_ends_as_a_clean_build_does(shop, seed):
    chance, deliveries, models, settings = random.Random(seed), [], {}, {}

    def moment():
        return f"2024-01-0{chance.randint(1, 4)}T{chance.choice(['00:10', '12:00', '23:50'])}Z"

    def deliver(source, content):
        deliveries.append((source, shop.file(content)))
        shop("ingest", *deliveries[-1])

    def write_project(to):
        to.configure("\n".join([*settings.values(), TICKETS]))
        for name in ("tickets_daily", "visits_daily", "total"):
            (to.root / f"dbt_project/models/{name}.sql").unlink(missing_ok=True)
        for name, text in models.items():
            to.add_model(name, text)

    def edit(place, name, *choices):
        place[name] = chance.choice([each for each in choices if each != place.get(name)])
        if place[name] is None:
            del place[name]
        write_project(shop)

    visits = "{{{{ config(materialized='{}') }}}} select session_date, channel, {} as n from {{{{ ref('fct_sessions') }}}}".format
    number = iter(range(1000)).__next__
    inputs = [
        lambda: deliver("events", [view(moment(), chance.choice("ab"), campaign="c", page=f"/{number()}") for _ in "abc"]),
        lambda: deliver("tickets", f"{HEADER}{chance.randint(1, 2)},a@example.com,{moment()},{number()}\n"),
        lambda: deliver("campaigns", f"campaign,channel\nc,channel {number()}\n"),
    ]  # fmt: skip
    edits = [
        lambda: edit(models, "tickets_daily", tickets_daily(), tickets_daily(minutes="-minutes"), tickets_daily(materialized="table")),
        lambda: edit(models, "visits_daily", visits("by_day", 1), visits("by_day", 2), visits("table", 3), None),
        lambda: edit(settings, "paths", "[paths.maps.backwards]\nreversed = true", None),
        lambda: edit(settings, "dimension", '[traffic.dimensions.url]\nkey = "page"\nlevel = "event"', None),
    ]  # fmt: skip

    models.update(tickets_daily=tickets_daily(), total="select sum(minutes) from {{ ref('tickets_daily') }}")
    write_project(shop)
    for deliver_one in inputs:
        deliver_one()
    shop("run")
    for _ in range(6):
        for step in chance.sample(inputs + edits, 3):
            step()
        if chance.random() < 0.5:
            with contextlib.closing(Workspace(shop.root)) as workspace:
                start_rebuild(workspace)
            chance.choice(inputs)()
            shop("run")
            for command in chance.choice([["rebuild --cancel"], ["rebuild --resume", "switch"]]):
                shop(*command.split())
        shop("run")
    if shop.status()["rebuild_due"]:
        shop("rebuild")
        shop("switch")

    clean = shop.beside("clean")
    write_project(clean)
    for delivery in deliveries:
        clean("ingest", *delivery)
    clean("run")
    assert shop.tables([*REPORTS, *models]) == clean.tables([*REPORTS, *models])
    revisions = shop.ledger("select max(built_in) from builds")
    shop("run")
    assert (shop.pool(), shop.ledger("select max(built_in) from builds")) == ([], revisions)


def test_waiting_sales_are_listed_and_status_answers_while_the_ledger_takes_no_write(shop):
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-01-01,c,5\n")
    shop.ledger("create trigger refusing before update on revision begin select abs(-9223372036854775808); end")
    assert shop.status()["rows"] == {"order_items": 1}
    shop.ledger("drop trigger refusing")
    assert "insights" in [item["kind"] for item in shop.pool()]
