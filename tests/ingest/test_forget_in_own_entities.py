"""Erasure in entities that the user declares, as far as the collection."""

import contextlib

import duckdb
import pytest

from footfall.ingest import erasures
from footfall.ingest.erasures import Erasure
from footfall.privacy.purge import Purge
from footfall.storage.edit import editing
from footfall.upkeep import delete_all_but_live_files
from footfall.workspace import Workspace
from helpers import Shop, read_landing, view

pytestmark = pytest.mark.xdist_group("own_entities")

SETTINGS = """
[entities.tickets]
key = ["ticket_id"]
columns = { ticket_id = "text", minutes = "number" }
[entities.subscribers]
key = ["address"]
columns = { address = "text" }
[entities.visits]
columns = { account = "integer", visitor_id = "text", value = "number" }
people = { account = "contact" }
[entities.parcels]
key = ["order_id"]
columns = { order_id = "text", street = "text", kilos = "number" }
[entities.suppliers]
key = ["name"]
columns = { name = "text", email = "text" }
on_forget = "clear_mentions"
[plugins]
modules = ["not_there_yet"]
"""
NOTES = '[entities.notes]\ncolumns = { customer_id = "text", note = "text" }\n'
TICKETS = [
    {"ticket_id": "by id", "customer_id": "42", "email": "work@example.org", "note": "secret one"},
    {"ticket_id": "by her other address", "email": "Work@example.org"},
    {"ticket_id": "by address", "email": "JANE@example.com"},
    {"ticket_id": "by name and address", "email": "Jane <jane@example.com>"},
    {"ticket_id": "alone in a cell", "requester": "jane@example.com", "note": "secret two"},
    {"ticket_id": "beside another", "requester": "bob@example.com", "note": "jane@example.com"},
    {"ticket_id": "bob's", "customer_id": "7", "note": "ask jane%40example.com"},
    {"ticket_id": "mary's", "email": "mary_jane@example.com", "note": "42"},
    {"ticket_id": "re: jane@example.com", "customer_id": "7"},
    {"ticket_id": "handed over", "customer_id": "42", "note": "of her version"},
    {"ticket_id": "rejected", "email": "jane@example.com", "minutes": "many"},
]


def purge(shop, erasure):
    with contextlib.closing(Workspace(shop.root)) as workspace:
        with workspace.ledger.write() as tx:
            erasures.request(tx, erasure)
        with editing(workspace, "forget") as edit:
            Purge(edit).run()
        with workspace.ledger.write() as tx:
            tx.set(erasures.PURGED, None)
        delete_all_but_live_files(workspace)


@pytest.fixture(scope="module")
def erased(tmp_path_factory):
    with Shop(tmp_path_factory.mktemp("own") / "shop", SETTINGS + NOTES) as shop:
        shop.ingest("contacts", "contact_id,email\n42,jane@example.com\n7,bob@example.com\n")
        shop.ingest("events", [view("2026-03-01 10:00", "her-phone", contact_id="42")])
        shop.ingest("orders", "order_id,ordered_at,customer_id\no1,2026-03-01,42\no2,2026-03-01,7\n")
        shop.ingest("tickets", TICKETS, code=3)
        shop.ingest("tickets", "ticket_id,answer\nby id,secret four\n")
        shop.ingest("tickets", "ticket_id,customer_id\nhanded over,7\n")
        shop.ingest("subscribers", "address,referrer\nJane@Example.com,bob@example.com\nbob@example.com,\n")
        shop.ingest("visits", "account,visitor_id,value\n42,,1\n,her-phone,2\n7,her-phone,3\n,,4\n42,,bad\n", code=3)
        shop.ingest("parcels", "order_id,street,kilos\no1,secret five,1\no2,High Street,2\n")
        shop.ingest("suppliers", "name,email\nAcme,jane@example.com\n")
        shop.ingest("notes", "customer_id,note,mood\n42,secret six,glad\n")
        shop.configure(SETTINGS)
        purge(shop, Erasure(contact_ids=["42"]))
        yield shop


def test_their_rows_go_and_other_rows_lose_only_the_mention(erased):
    assert erased.collected("tickets", "regexp_replace(ticket_id, '^erased-.*', '(hash)'), email, note") == [
        ("(hash)", None, None),
        ("beside another", None, None),
        ("bob's", None, None),
        ("handed over", None, None),
        ("mary's", "mary_jane@example.com", "42"),
    ]
    assert erased.collected("subscribers", "address") == [("bob@example.com",)]
    assert erased.collected("visits", "value") == [(3,), (4,)]
    assert erased.collected("suppliers", "name, email") == [("Acme", None)]


def test_a_row_of_their_order_stays_without_its_text(erased):
    assert erased.collected("parcels", "order_id, street, kilos") == [("o1", None, 1), ("o2", "High Street", 2)]


def test_no_version_reject_outbox_or_removed_entity_holds_them(erased):
    assert erased.collected("rejects", "content") == [("(erased)",), ("(erased)",)]
    assert erased.collected("notes", "mood") == []
    paths = list((erased.root / "state/store").rglob("*.parquet"))
    assert any("outbox" in str(path) for path in paths)
    stored = str([duckdb.read_parquet(str(path)).fetchall() for path in paths]).lower().replace("mary_jane", "")
    assert "high street" in stored
    assert [word for word in ("jane", "work@", "secret", "her-phone") if word in stored] == []


def test_later_deliveries_are_screened(erased):
    later = [
        {"ticket_id": "by id", "note": "a correction that names nobody"},
        {"ticket_id": "new", "email": "work@example.org"},
        {"ticket_id": "re: jane@example.com", "customer_id": "7"},
    ]
    assert "0 loaded, 1 already known, 2 erased" in erased.ingest("tickets", later).out


def test_an_agents_address_does_not_lead_to_their_customers_and_a_new_way_to_name_people_applies_at_once(shop):
    tickets = '[entities.tickets]\nkey = ["n"]\ncolumns = { n = "integer", account = "text" }\n'
    shop.configure(tickets)
    rows = "n,customer_id,email,account\n1,c1,agent@example.com,\n2,c2,agent@example.com,\n3,c1,,\n"
    shop.ingest("tickets", rows + "4,c3,only@example.com,\n5,c3,,\n6,,,c3\n")
    purge(shop, Erasure(emails=["agent@example.com", "only@example.com"]))
    assert shop.collected("tickets", "n") == [(3,), (6,)]
    shop.configure(tickets + 'people = { account = "contact" }')
    read_landing(shop)
    assert shop.collected("tickets", "n") == [(3,)]
