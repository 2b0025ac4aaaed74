"""Works out all that identifies the people in some requests: their ids, addresses, devices and orders."""

import re
from collections.abc import Collection, Iterator

import pyarrow as pa

from footfall.entities import CONTACTS, ENTITIES, EVENTS, ORDER_ITEMS, ORDERS, SUPPRESSED, OnForget, Role
from footfall.ingest.erasures import Erasure
from footfall.ingest.merging.identity import delivered_rows
from footfall.ingest.owners import id_as_text
from footfall.ingest.spellings import decoded_once
from footfall.ingest.suppression import Suppression
from footfall.ingest.traits import (
    PERSONAL_TABLES,
    SALES,
    contact_column,
    have_order_ids,
    is_anonymous,
    may_be_an_address,
    order_key,
    order_trait,
    real_id,
    traits_of,
)
from footfall.privacy.listing import hashed_subjects
from footfall.reports.identity import define_identity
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
_PEOPLE = (("contact_id", "VARCHAR"), ("person_id", "VARCHAR"))
_MERGES = (("contact_id", "VARCHAR"), ("surviving_id", "VARCHAR"))


def find_subjects(edit: CollectionEdit, primary: Snapshot, requests: Collection[Erasure], salt: str) -> None:
    """Fills the table `subjects`, in the kinds of the suppression list but not hashed."""
    db, collection = edit.db, edit.before
    define_identity(db)
    sightings = [_sightings(collection, name, is_old) for name in PERSONAL_TABLES for is_old in (False, True)]
    prefixes = sorted({source.id_prefix for source in edit.worker.workspace.settings.sources.values()} - {""})
    any_prefix = f"^({'|'.join(map(re.escape, prefixes))})"
    is_a_real_key = real_id("key[strpos(key, ':') + 1:]") + " is not null"
    db.execute(
        sql.script(
            __package__,
            "sightings.sql",
            is_a_real_key=is_a_real_key,
            one=real_id("contact_id"),
            other=real_id("merged_into"),
            id_may_be_one=may_be_an_address("id"),
            visitor_id_may_be_one=may_be_an_address("visitor_id"),
            decoded_id=decoded_once("id"),
            without_prefix=f"regexp_replace({decoded_once('id')}, {sql.text(any_prefix)}, '')",
            events=collection.select(EVENTS.name),
            rows=" union all ".join(sightings),
            contacts=collection.select(CONTACTS.name),
            merged=select_files(edit.store, primary.files("int_contact_merges"), _MERGES),
            people=select_files(edit.store, primary.files("session_people"), _PEOPLE),
        )
    )
    if pairs := list(_own_sightings(collection)):
        db.execute(sql.script(__package__, "own_sightings.sql", rows=" union all ".join(pairs)))
    db.register("requested", _as_table(requests))
    ids = {"real_id": real_id("value"), "real_visitor_id": real_id("value", is_visitor=True)}
    db.execute(sql.script(__package__, "named.sql", is_a_real_key=is_a_real_key, **ids))
    while engine.value_of(db, sql.script(__package__, "widen.sql")):
        pass

    _add_orders_erased_before(edit)
    _add_orders(edit, primary, Suppression(edit, hashed_subjects(salt)))
    _add_devices(edit, primary, salt)
    _add_words(edit, prefixes)


def _add_orders_erased_before(edit: CollectionEdit) -> None:
    """Only format 1 has left events with such an id, since it did not follow an order to its device."""
    collection, name = edit.before, "order erased before"
    if have_order_ids(collection):
        listed = Suppression(edit, collection.select(SUPPRESSED))
        listed.look_up(name, order_trait(real_id("order_id")), collection.select(EVENTS.name))
        found = f"select 'order', value, with_orders from recognised where trait = {sql.text(name)}"
        edit.db.execute(f"insert into subjects {found}")


def _add_orders(edit: CollectionEdit, primary: Snapshot, named: Suppression) -> None:
    db, collection = edit.db, edit.before
    has_an_order_id = f"{real_id('order_id')} is not null"
    has_only_an_order_id = f"{has_an_order_id} and {real_id('customer_id')} is null"
    for table in (ORDERS.name, ORDER_ITEMS.name):
        rows, layout = collection.select(table), collection.layout(table)
        if named.recognise_names(table, rows, layout):
            with_orders = named.is_named(table, layout, "with_orders")
            db.execute(
                f"insert into subjects select distinct 'order', order_id, {with_orders}"
                f" from ({rows}) where {has_an_order_id} and {named.is_named(table, layout)}"
            )
        keys = select_files(edit.store, primary.files("int_contact_keys"), _KEYS)
        db.execute(
            sql.script(__package__, "shared_keys.sql", rows=rows, keys=keys, has_only_an_order_id=has_only_an_order_id)
        )
    settings = edit.worker.workspace.settings
    is_shared = f"coalesce(customer_id in {sql.texts(['', *settings.attribution.shared_accounts])}, false)"
    sales = (
        f"select order_id, _source, {is_anonymous(name, collection.layout(name))} or {is_shared} as is_anonymous, "
        f"{'order_alias' if name == ORDER_ITEMS.name else 'null'} as order_alias from ({collection.select(name)})"
        for name in SALES
    )
    db.execute(
        sql.script(
            __package__,
            "their_orders.sql",
            key_of_value=order_key("value"),
            key_of_alias=order_key("order_alias"),
            key=order_key(real_id("order_id")),
            trackers=sql.texts(["", *settings.tracker_sources]),
            sales=" union all ".join(sales),
            have_order_ids=have_order_ids(collection),
            events=collection.select(EVENTS.name),
        )
    )


def _add_devices(edit: CollectionEdit, primary: Snapshot, salt: str) -> None:
    """An order's id says whose an event is, as a sign-in does. And an event says whose an order without a buyer is."""
    events, layout = edit.before.select(EVENTS.name), edit.before.layout(EVENTS.name)
    named = Suppression(edit, hashed_subjects(salt))
    may_be_named = f"""contact_id in (select value from subjects) or {may_be_an_address("contact_id")}
        or coalesce(identifiers, email, order_id) is not null"""
    columns = (
        "occurred_at, visitor_id, session_id, contact_id, identifiers, email, order_id, type, name, monetary_value"
    )
    edit.db.execute(f"create temp table signed as select {columns} from ({events}) where {may_be_named}")
    named.recognise_names(EVENTS.name, "from signed", layout)
    named.look_up("order", traits_of(EVENTS.name, layout)["order"], "from signed")

    def is_named(only: str) -> str:
        return f"({named.is_named(EVENTS.name, layout, only)} or {named.has_placed_their_order(layout, only)})"

    key = order_key(named.placed_order(layout))
    has_an_order = f"coalesce({key} in (from orders_of_others), false) or {is_named('true')}"
    devices = f"""select visitor_id from signed where {is_named("true")}
        union select value from subjects where kind = 'visitor'"""
    edit.db.execute(f"create temp table their_devices as {devices}")
    theirs = f"select {columns} from ({events}) semi join their_devices using (visitor_id)"
    edit.db.execute(f"create temp table on_their_devices as {theirs}")
    slots = {
        "events": "from on_their_devices",
        "is_named": is_named("true"),
        "is_anonymous": f"({is_anonymous(EVENTS.name, layout)} and not ({has_an_order}))",
    }
    sessions = select_files(edit.store, primary.files("fct_sessions"), _SESSION_BOUNDS)
    sessions = f"from ({sessions}) semi join their_devices using (visitor_id)"
    own = {"with_orders": is_named("with_orders"), "real_visitor_id": real_id("visitor_id", is_visitor=True)}
    edit.db.execute(sql.script(__package__, "devices.sql", sessions=sessions, **own, **slots))
    edit.db.execute(sql.script(__package__, "orders_of_events.sql", order_key=key, **slots))


def _sightings(collection: Snapshot, name: str, is_old: bool) -> str:
    rows = collection.select(ENTITIES[name].versions_table if is_old else name)
    return f"select {real_id(contact_column(name))} as id, identifiers, email, {is_old} as is_old from ({rows})"


def _own_sightings(collection: Snapshot) -> Iterator[str]:
    """The contact ids in the user's entities, each with its address where a row has just one of either."""
    for entity in collection.entities.values():
        if entity.is_own and entity.on_forget is OnForget.DELETE_ROWS and collection.files(entity.name):
            layout = collection.layout(entity.name)
            ids, emails = (entity.columns_for(dict(layout), role) for role in (Role.CONTACT, Role.EMAIL))
            email = sql.name(emails[0]) if len(ids) == len(emails) == 1 else "null"
            rows = delivered_rows(collection, entity, layout)
            for column in ids:
                yield f"select {real_id(id_as_text(entity, column))} as id, {email}::varchar as email from ({rows})"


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


def _add_words(edit: CollectionEdit, prefixes: Collection[str]) -> None:
    """A rejected row or a message has ids as they were sent: without their provider, or their source's prefix."""
    words = "insert into subjects select 'word', {}, false from subjects where {}"
    edit.db.execute(words.format("value[strpos(value, ':') + 1:]", "kind = 'key' and value like '%:_%'"))
    for prefix in prefixes:
        edit.db.execute(words.format(f"value[{len(prefix) + 1}:]", f"starts_with(value, {sql.text(prefix)})"))
