"""A person's address and id, encoded and embedded at random, are gone after `forget` and do not come back."""

import json
import random
from urllib.parse import quote, quote_plus

import pyarrow.parquet

from helpers import contents_to_search, view

ADDRESS, ID = "jane@example.com", "cust-10421042"
UNKNOWN_OTHERS = ["maryjane@example.com", "mary.jane@example.com", "jane@example.com.au", "cust-104210429"]
KNOWN_OTHERS = ["mary_jane@example.com", "cust-10421042-b"]
BEFORE = ["/u/", "mailto:", "/invoice_", "/search/order+", "x-", "/login?next=/a/", "/p?q=", "'", "(", "to "]
AFTER = ["", "/", ".pdf", "_2026", "&page=2", "#top", "'", ", thanks", "-copy"]
EVENT_COLUMNS = ["page", "referrer", "name", "campaign", "user_agent", "note"]


def spelled(chance, name):
    """With what stands around it, as a URL, a page or a JSON document may have it, up to four layers deep."""

    def some(text, escape):
        return "".join(escape(c) if c in "%&\\" or chance.random() < 0.3 else c for c in text)

    layers = [
        lambda text: quote(text, safe=""),
        quote_plus,
        lambda text: some(text, lambda c: chance.choice(["%{:02x}", "%{:02X}"]).format(ord(c))),
        lambda text: some(text, lambda c: chance.choice(["&#{};", "&#x{:X};"]).format(ord(c))),
        lambda text: some(text, lambda c: f"\\u{ord(c):04x}"),
        lambda text: json.dumps({"to": text}),
    ]
    text = chance.choice(BEFORE) + "".join(chance.choice([c, c.upper()]) for c in name) + chance.choice(AFTER)
    for layer in chance.choices(layers, k=chance.randrange(5)):
        text = layer(text)
    return text


def deliver(shop, chance, batch):
    """Returns the notes of others, which must stay."""
    theirs, others, events, lines = [], [], [], []

    def mention():
        # The tag marks the cell, so that it is known again whatever a model makes of its spelling.
        theirs.append(f"/planted{len(theirs)}/ {spelled(chance, chance.choice([ADDRESS, ID]))}")
        return theirs[-1]

    for number in range(60):
        at, device = f"2024-01-0{1 + number % 3} 10:00", f"{batch}{number}"
        others.append(f"/stays/ {spelled(chance, chance.choice(UNKNOWN_OTHERS + KNOWN_OTHERS))}")
        events.append(view(at, f"anonymous-{device}", **{chance.choice(EVENT_COLUMNS): mention()}))
        events.append(view(at, f"friend-{device}", contact_id="friend", note=mention()))
        events.append(view(at, f"other-{device}", note=others[-1]))
        events.append(view("never", f"rejected-{device}", page=mention()))
        sale = {"order_id": device, "ordered_at": at, "revenue": 1, "customer_id": chance.choice(["", "friend"])}
        lines.append({**sale, chance.choice(["product_name", "gift_note"]): mention()})
    shop.ingest("events", events, code=3)
    shop.ingest("order_items", lines)
    shop.ingest("contacts", [{"contact_id": f"friend-{batch}", "referred_by": mention()}])
    shop.ingest("products", [{"product_id": batch, "product_name": mention()}])
    return others


def traces(*folders):
    return {path for path, content in contents_to_search(*folders) if b"planted" in content}


def test_no_spelling_of_a_forgotten_person_is_left_and_others_rows_stay(shop, tmp_path):
    chance = random.Random(1)
    contacts = f"contact_id,name,email\n{ID},planted,{ADDRESS}\n{KNOWN_OTHERS[1]},Mary,{KNOWN_OTHERS[0]}\n"
    shop.ingest("contacts", contacts)
    others = deliver(shop, chance, "early")
    shop("export", "--date", "2024-01-09", "--to", tmp_path / "lake")
    assert traces(tmp_path / "lake")

    shop("forget", *chance.choice([[ID], ["--email", ADDRESS]]))
    shop("export", "verify", tmp_path / "lake")
    exported = pyarrow.parquet.read_table(tmp_path / "lake/2024-01-09/events").to_pylist()
    assert sorted(note for event in exported for _, note in event["ext"]) == sorted(others)
    assert len(exported) == 120

    others += deliver(shop, chance, "late")
    assert traces(shop.root, tmp_path / "lake") == set()
    events = shop.collected("events", "visitor_id, note")
    assert sorted(note for _, note in events if note) == sorted(others)
    assert sorted(visitor.split("-")[0] for visitor, _ in events) == ["friend"] * 120 + ["other"] * 120
    assert shop.collected("products", "product_id, product_name") == [("early", None), ("late", None)]
    assert shop.collected("order_items", "count(*)") == [(120,)]
    assert shop.collected("contacts", "contact_id") == [(KNOWN_OTHERS[1],), ("friend-early",), ("friend-late",)]


def test_an_address_stands_for_an_id_and_a_placeholder_for_nobody(shop, monkeypatch):
    shop.ingest("contacts", "contact_id,email,identifiers\nc1,ann@example.com,crm:0\nc2,cy@example.com,\n")
    shop.ingest("order_items", "ordered_at,customer_id,revenue\n2024-01-01,Bob@Example.com,10\n2024-01-01,c2,5\n")
    shop.ingest("events", [
        view("2024-01-01 10:00", "d1", contact_id="bob@example.com"), view("2024-01-01 10:00", "BOB@example.com"),
        view("2024-01-01 10:00", "d2", identifiers="crm:0"), view("2024-01-01 10:00", "d3", contact_id="was-none"),
        view("2024-01-01 11:00", "d4", contact_id="was-none", email="bob@example.com"),
        view("2024-01-01 12:00", "was-none", contact_id="c1"), view("2024-01-01 13:00", "was-none"),
    ])  # fmt: skip
    # As for rows that were stored before ingest knew this placeholder.
    monkeypatch.setattr("footfall.ingest.traits.PLACEHOLDER_IDS", ("was-none",))
    assert "anybody" in shop("forget", "Anonymous", code=2).err
    shop("forget", "ANN@example.com", "--email", "bob@example.com")
    shop.ingest("events", [view("2024-01-02 10:00", "d5", contact_id="Ann@Example.COM")])
    assert shop.collected("events", "visitor_id") == [("d2",), ("d3",), ("was-none",)]
    assert shop.collected("contacts", "contact_id") == [("c2",)]
    assert shop.collected("order_items", "customer_id, revenue") == [("c2", 5), (None, 10)]
