"""Works out all that identifies the people in some requests: their ids, addresses, devices and orders."""

from collections.abc import Collection

import pyarrow as pa

from footfall.entities import CONTACTS, ENTITIES, EVENTS, ORDER_ITEMS, ORDERS
from footfall.ingest.suppression import PERSONAL_TABLES, Suppression, hashed
from footfall.ingest.traits import is_anonymous
from footfall.ledger.erasures import Erasure
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit
from footfall.storage.snapshot import Snapshot, select_files

_SESSION_BOUNDS = (
    ("visitor_id", "VARCHAR"),
    ("source_session_id", "VARCHAR"),
    ("started_at", "TIMESTAMP WITH TIME ZONE"),
    ("ended_at", "TIMESTAMP WITH TIME ZONE"),
)
_KEYS = (("key", "VARCHAR"), ("contact_id", "VARCHAR"))
_MERGES = (("contact_id", "VARCHAR"), ("surviving_id", "VARCHAR"))


def hashed_subjects(salt: str) -> str:
    digest = hashed(salt, "value")
    return f"select kind, {digest} as digest, bool_or(with_orders) as with_orders from subjects group by all"


def find_subjects(edit: CollectionEdit, primary: Snapshot, requests: Collection[Erasure], salt: str) -> None:
    """Fills the table `subjects`, in the kinds of the suppression list but not hashed."""
    db, collection = edit.db, edit.before
    engine.define_identity(db)
    sightings = [_sightings(collection, name, is_old) for name in PERSONAL_TABLES for is_old in (False, True)]
    db.execute(
        sql.script(
            __package__,
            "sightings.sql",
            rows=" union all ".join(sightings),
            contacts=collection.select(CONTACTS.name),
            merged=select_files(edit.store, primary.files("int_contact_merges"), _MERGES),
        )
    )
    db.register("requested", _as_table(requests))
    db.execute(sql.script(__package__, "named.sql"))
    while engine.value_of(db, sql.script(__package__, "widen.sql")):
        pass

    named = Suppression(edit, hashed_subjects(salt))
    events, layout = collection.select(EVENTS.name), collection.layout(EVENTS.name)
    named.recognise(EVENTS.name, events, layout)
    db.execute(
        sql.script(
            __package__,
            "devices.sql",
            events=events,
            is_named=named.is_named(EVENTS.name, layout),
            is_anonymous=is_anonymous(EVENTS.name, layout),
            sessions=select_files(edit.store, primary.files("fct_sessions"), _SESSION_BOUNDS),
        )
    )
    for table in (ORDERS.name, ORDER_ITEMS.name):
        rows, layout = collection.select(table), collection.layout(table)
        if named.recognise(table, rows, layout):
            with_orders = named.is_named(table, layout, "with_orders")
            db.execute(
                f"insert into subjects select distinct 'order', order_id, {with_orders}"
                f" from ({rows}) where order_id is not null and {named.is_named(table, layout)}"
            )
        keys = select_files(edit.store, primary.files("int_contact_keys"), _KEYS)
        db.execute(sql.script(__package__, "shared_keys.sql", rows=rows, keys=keys))
    _add_words(edit)


def _sightings(collection: Snapshot, name: str, is_old: bool) -> str:
    entity = ENTITIES[name]
    contact = "contact_id" if "contact_id" in entity.columns else "customer_id"
    rows = collection.select(entity.versions_table if is_old else name)
    return f"select {contact} as id, identifiers, email, {is_old} as is_old from ({rows})"


def _as_table(requests: Collection[Erasure]) -> pa.Table:
    rows = [
        {"kind": kind, "value": value, "with_orders": request.with_orders}
        for request in requests
        for kind, values in (
            ("contact", request.contact_ids),
            ("email", request.emails),
            ("identifiers", request.identifiers),
            ("visitor", request.visitor_ids),
            ("order", request.order_ids),
        )
        for value in values
    ]
    return pa.Table.from_pylist(rows, pa.schema({"kind": pa.string(), "value": pa.string(), "with_orders": pa.bool_()}))


def _add_words(edit: CollectionEdit) -> None:
    """A rejected row or a message has ids as they were sent: without their provider, or their source's prefix."""
    words = "insert into subjects select 'word', {}, false from subjects where {}"
    edit.db.execute(words.format("value[strpos(value, ':') + 1:]", "kind = 'key' and value like '%:_%'"))
    for prefix in {source.id_prefix for source in edit.worker.workspace.settings.sources.values()} - {""}:
        edit.db.execute(words.format(f"value[{len(prefix) + 1}:]", f"starts_with(value, {sql.text(prefix)})"))
