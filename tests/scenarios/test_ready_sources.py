"""From other tools' exports, and from Footfall's own, to the reports."""

import json
from decimal import Decimal

import duckdb
import requests

from footfall.live.endpoint import Endpoint
from footfall.workspace import Workspace
from helpers import free_port, json_lines, view

TRAFFIC = "select sum(events), sum(page_views), sum(monetary_value) from fct_sessions"


def test_ga4_gives_its_known_answers_and_every_order_is_tied_to_its_session(shop, shared):
    assert "24,213 loaded, 0 already known, 6 superseded" in shop("ingest", "ga4", shared / "data/ga4").out
    shop("run")
    # Six purchases worth 296 repeat a transaction id.
    assert shop.rows(TRAFFIC) == [(24_219 - 6, 7_498, 41_529 - 296)]
    assert shop.rows("select count(distinct order_id), sum(revenue) from fct_order_items") == [(624 - 6, 41_529 - 296)]
    assert shop.value("select count(*) from fct_sessions") == 20_705

    orders, tied, revenue = shop.rows("select count(*), count(session_id), sum(revenue) from fct_orders")[0]
    assert orders == tied == shop.value("select count(distinct order_id) from fct_order_items where is_counted")
    assert revenue == 41_529 - 296
    assert not shop.rows("from attribution_daily where channel = '(no visit)'")


def test_snowplow_gives_its_known_answers(shop, shared):
    path = shared / "data/snowplow/events.csv"
    assert "157 loaded, 0 already known, 3 superseded" in shop("ingest", "snowplow", path).out
    theirs = duckdb.execute(
        "select distinct event_id, event = 'page_view', domain_sessionid from read_csv(?) order by all", [str(path)]
    ).fetchall()
    assert shop.collected("events", "event_id, type = 'page_view', session_id") == theirs


def test_an_export_read_back_gives_the_same_reports(shop):
    shop.configure('timezone = "Europe/Berlin"\ncurrency = "EUR"')
    shop.ingest("goals", "name,engagement_value\nSignup,10\n")
    shop.ingest("exchange_rates", "valid_from,currency,rate\n2024-01-01,USD,0.5\n")
    shop.ingest("contacts", "contact_id,name,merged_into,customer_group,tier\nc1,Ada,,Retail,gold\nold,,c1,,\n")
    visits = [
        view("2024-03-01 23:50", page="https://shop.example/?utm_medium=email&utm_campaign=spring", ab_test="b"),
        view("2024-03-02 00:10", type="goal", name="Signup", contact_id="old"),
        view("2024-03-02 00:10", page="/thanks"),
        view("2024-03-02 00:10", page="/thanks"),
        view(
            "2024-03-02 09:00", "w", event_id="e1", session_id="s", session_number=3, referrer="https://www.bing.com/"
        ),
        view("2024-03-02 11:00", "w", session_id="s", type="outcome", name="Sale", monetary_value=8, currency="USD"),
        view("2024-03-02 12:00", "bot", user_agent="Googlebot/2.1"),
    ]
    shop.ingest("events", visits)
    shop.ingest(
        "order_items",
        "order_id,ordered_at,customer_id,product_id,quantity,unit_price,cost,currency,status\n"
        "1,2024-01-05,old,mug,2,10,12,EUR,\n1,2024-01-05,old,mug,2,10,12,EUR,\n1,2024-02-01,old,mug,-1,10,-6,EUR,refunded\n"
        "2,2024-02-05,c2,pen,3,4,,USD,\n2,2024-02-05,,fee,1,2,,USD,\n3,2024-02-06,c2,pen,1,99,,EUR,cancelled\n"
        ",2024-03-01,,pen,1,1.25,,EUR,\n",
    )
    shop.ingest("orders", "order_id,ordered_at,customer_id,price,currency\n4,2024-02-07,c3,7,EUR\n")
    shop("run")
    shop("export", "--date", "2024-03-04")

    copy = shop.beside("copy")
    assert "0 already known, 0 rejected" in copy("ingest", "cdp_export", shop.root / "exports").out
    copy("run")
    assert copy.rows(TRAFFIC) == [(6, 4, 4)]
    assert copy.value("select sum(revenue) from customer_product_monthly") == 40 - 10 + 6 + 1 + Decimal("1.25") + 7
    same = ("traffic_daily", "paths_daily", "contact_profiles", "customer_product_monthly", "customer_insights")
    assert copy.tables(same) == shop.tables(same)
    assert copy.rows("select distinct ab_test from fct_sessions order by all") == [("b",), (None,)]

    copy("ingest", "cdp_export", shop.root / "exports", "--undo")
    copy("run")
    assert [rows for rows in copy.tables(same).values() if rows] == []


def test_a_batch_files_deletions_erase_their_guests(shop):
    def record(schema, mode, **value):
        return {"schema": schema, "mode": mode, "value": value}

    people = {
        "deleted": {"email": "deleted@shop.example"},
        "erased": {"identifiers": [{"provider": "crm", "id": "7"}]},
        "staying": {"email": "staying@shop.example"},
    }
    guests = [record("guest", "insert", firstName=name, **keys) for name, keys in people.items()]
    sale = {"orderedAt": "2024-03-01T12:00Z", "orderItems": [{"productId": "mug", "price": 5}]}
    orders = [record("order", "insert", referenceId=name[0], contact=keys, **sale) for name, keys in people.items()]
    shop.ingest("cdp_batch", json_lines(*guests, *orders), name="1.json")
    deletions = record("guest", "delete", **people["deleted"]), record("guest", "gdpr_delete", **people["erased"])
    assert "would erase people" in shop.ingest("cdp_batch", json_lines(*deletions), "--dry-run", name="2.json").out
    assert "2 loaded" in shop.ingest("cdp_batch", json_lines(*deletions), name="2.json").out
    assert shop.collected("contacts", "name") == [("staying",)]
    for entity in ("orders", "order_items"):
        assert shop.collected(entity, "order_id, email") == [("d", None), ("s", "staying@shop.example")]


def test_the_endpoint_takes_ready_sources_and_a_repeated_stream_event_is_another_view(shop, monkeypatch):
    monkeypatch.setenv("FOOTFALL_TOKEN", "a long secret")
    workspace, port = Workspace(shop.root), free_port()
    workspace.create()

    def post(source, body):
        url, headers = f"http://127.0.0.1:{port}/sources/{source}", {"Authorization": "Bearer a long secret"}
        answer = requests.post(url, json.dumps(body), headers=headers, timeout=60)
        return answer.status_code, answer.json().get("loaded")

    call = {"type": "page", "anonymousId": "a", "timestamp": "2024-03-01T12:00:00Z"}
    with Endpoint(workspace, str(port)).serving(on_commit=lambda: None):
        assert [post("segment", {"batch": [call]}) for _ in range(2)] == [(202, 1), (202, 0)]
        assert [post("cdp_stream", {"type": "VIEW", "browser_id": "b"}) for _ in range(2)] == [(202, 1), (202, 1)]
    workspace.close()
    assert shop.collected("events", "visitor_id") == [("a",), ("b",), ("b",)]
