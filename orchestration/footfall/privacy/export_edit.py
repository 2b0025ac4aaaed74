"""Finds the rows of erased people in the exports of one destination, and writes new files for those that have some.

An export can hold rows that the workspace has since lost to an undo, so it is searched by its own columns. Exports
share most of their files, and each of those is read and written once.
"""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

from footfall.entities import CONTACTS, EVENTS, SUPPRESSED
from footfall.export.entities import describe, write_file
from footfall.ingest.suppression import Suppression, hashed, salt_of
from footfall.ingest.traits import (
    MENTION,
    PERSONAL_TABLES,
    Trait,
    contact_column,
    id_trait,
    may_be_an_address,
    order_trait,
    real_id,
)
from footfall.lake.manifest import ExportedFile, Manifest
from footfall.lake.place import Place
from footfall.privacy.exported_rows import ExportedRows
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit

Replacements = dict[ExportedFile, tuple[Path, ExportedFile]]

_ENTITIES = ("guests", "sessions", "events", "orders", "order_items")
_OF_THE_AGENT = ("device", "browser", "os")
_INHERITED = ("country", "region", "city", "language", "core_point_of_sale", "user_agent", *_OF_THE_AGENT)
_OF_THE_ORIGIN = ("channel", "campaign", "referring_site")
"""A session takes all these from the first of its events that has them, or derives them from an agent or a URL."""
_ORDER_ID = "ext['order_id']"
_IS_THEIRS = "meta_guest_ref in (from theirs)"


class ExportEdit:
    def __init__(self, edit: CollectionEdit, place: Place, manifests: Sequence[Manifest]) -> None:
        self._edit, self._db = edit, edit.db
        self._listed = edit.before.select(SUPPRESSED)
        self._suppression = Suppression(edit, self._listed)
        self._db.execute("set global parquet_metadata_cache = true")
        self._rows = {name: ExportedRows(edit.db, name, place, manifests, edit.worker.scratch) for name in _ENTITIES}

    def run(self) -> dict[date, Replacements]:
        """For each export that holds somebody, its files that do and what takes their place."""
        self._find_people()
        for rows in self._rows.values():
            limit = "" if self._suppression.finds_mentions else " limit 0"
            self._db.execute(f"create or replace temp table cells as from ({rows.distinct_cells()}){limit}")
            self._suppression.find_mentions("from cells")
            self._run("exported_mentions.sql", mention=sql.text(MENTION))
            rows.mark_mentions("from mentioning")
        self._clear_visits()
        self._clear_sales()
        for rows in self._rows.values():
            rows.blank_mentions(self._suppression.stand_in)
        return self._write()

    def _find_people(self) -> None:
        look_up, before = self._suppression.look_up, self._edit.before
        is_listed = f"{hashed(salt_of(self._edit), 'visitor_id')} in (select digest from ({self._listed}))"
        # The maps of all guests take long to read.
        email = "bxt['email']" if self._suppression.may_have_addresses else "null::varchar"
        self._db.execute(
            f"""create temp table guest_ids as
            select distinct meta_ref, contact_id, visitor_id, {email} as email from guests
            where contact_id is not null or email is not null;
            create temp table all_visitor_ids as select distinct visitor_id from sessions;
            create temp table visitor_ids as
            from all_visitor_ids where {is_listed} or {may_be_an_address("visitor_id")}"""
        )
        contacts = "select unnest([meta_ref, contact_id]) as id from guest_ids"
        look_up("contact", id_trait("contact", real_id("id")), f"{contacts} union select contact_id from events")
        visitor = real_id("visitor_id", is_visitor=True)
        look_up("visitor", id_trait("visitor", visitor), "from visitor_ids")
        look_up("device", Trait(("device",), visitor), "from visitor_ids")
        look_up("visitor of an event", Trait(("event",), "visitor_id"), "from visitor_ids")
        look_up("order", Trait(("order",), real_id("meta_ref")), "from orders where meta_guest_ref is null")
        look_up("order of an event", order_trait(real_id(_ORDER_ID)), "from events")
        look_up("address", Trait(("address",), "email", "['email ' || lower(value)]"), "from guest_ids")
        guests = "select contact_id, email from guest_ids"
        self._suppression.spare_names(CONTACTS.name, guests, engine.layout_of(self._db, guests))
        known = (f"select {contact_column(name)} as id from ({before.select(name)})" for name in PERSONAL_TABLES)
        self._run("exported_people.sql", known=" union all ".join(known), meta_ref=real_id("meta_ref"))

    def _clear_visits(self) -> None:
        """All sessions and events of the devices concerned are loaded, so that what is left of each is known."""
        guests, sessions, events = (self._rows[name] for name in ("guests", "sessions", "events"))
        self._db.execute(
            f"""create temp table their_order_cells as
            select value from recognised where trait = 'order of an event'
            union select digest from ({self._listed}) where kind = 'order key';
            create temp table concerned as
            select value as visitor_id from recognised where trait in ('visitor', 'device', 'visitor of an event')
            union select visitor_id from events where contact_id in (from theirs)
            union select visitor_id from events where {events.has_a_mention}
            union select visitor_id from events where {_ORDER_ID} in (from their_order_cells)
            union select visitor_id from guest_ids where contact_id in (from theirs)"""
        )
        is_concerned = "visitor_id in (from concerned)"
        events.load(is_concerned)
        sessions.load(is_concerned)
        is_named = "meta_ref in (from theirs union select contact_id from old_events)"
        guests.load(is_concerned, is_named, "contact_id in (from theirs)")
        salt, moment = salt_of(self._edit), "visitor_id || ' ' || epoch_us(meta_created_at)"
        self._run(
            "exported_events.sql",
            collected=self._edit.before.select(EVENTS.name),
            visitor_id=real_id("visitor_id", is_visitor=True),
            moment=hashed(salt, moment),
            event=hashed(salt, f"{moment} || ' ' || meta_ref"),
        )
        names = (*_INHERITED, *_OF_THE_ORIGIN)
        self._run(
            "exported_sessions.sql",
            inherited=sql.names(names),
            firsts=", ".join(f"arg_min({name}, place) as {name}" for name in names),
            without_theirs=", ".join(map(_without_theirs, names)),
        )
        self._run("exported_guests.sql")
        for table in ("new_events", "new_sessions"):
            others = "map_from_entries([entry for entry in map_entries(ext) if entry.key <> 'order_id'])"
            self._db.execute(f"update {table} set ext = {others} where {_ORDER_ID} in (from their_order_cells)")

    def _clear_sales(self) -> None:
        orders, lines = self._rows["orders"], self._rows["order_items"]
        self._db.execute(
            """create temp table their_order_ids as
            select value as id, with_orders from recognised where trait = 'order'
            union select meta_ref, with_orders from orders inner join their_contacts on meta_guest_ref = id"""
        )
        lines.load(_IS_THEIRS, "meta_order_ref in (select id from their_order_ids)")
        concerned = "select id from their_order_ids union select meta_order_ref from old_order_items"
        orders.load(f"meta_ref in ({concerned})")
        describes = self._suppression.describes_the_sale
        for entity, order_id in (("order_items", "meta_order_ref"), ("orders", "meta_ref")):
            keys = engine.values_of(self._db, f"select distinct unnest(map_keys(ext)) from old_{entity}")
            kept = [f"(entry.key = {sql.text(key)} and {describes(key, 'entry.value')})" for key in keys]
            self._run(
                "exported_sales.sql",
                entity=entity,
                order_id=order_id,
                has_no_buyer=f"{real_id('meta_guest_ref')} is null",
                describes_the_sale=" or ".join(kept) or "false",
            )
        self._run("exported_orders.sql")

    def _write(self) -> dict[date, Replacements]:
        changes = [change for rows in self._rows.values() for change in rows.changes()]
        queries, scratch = {change.key: change.query for change in changes}, self._edit.worker.scratch
        self._db.execute("set global preserve_insertion_order = true")
        with ThreadPoolExecutor(engine.value_of(self._db, "select current_setting('threads')")) as threads:
            files = threads.map(lambda query: write_file(self._db, scratch, query), queries.values())
            written = dict(zip(queries, files, strict=True))
        found: dict[date, Replacements] = defaultdict(dict)
        for change in changes:
            (path, rows), old = written[change.key], change.file
            found[change.export_date][old] = describe(path, old.entity, old.day, rows, change.number)
        return found

    def _run(self, script: str, **fragments: str) -> None:
        shared = {"listed": self._listed, "contact_id": real_id("contact_id")}
        self._db.execute(sql.script(__package__, script, **shared, **fragments))


def _without_theirs(name: str) -> str:
    """Sets a column of a session that has lost events."""
    is_derived = "false"
    if name in _OF_THE_ORIGIN:
        is_derived = "has_lost_arrival"
    elif name in _OF_THE_AGENT:
        is_derived = "sessions.user_agent in only_theirs"
    kept = "coalesce(kept.channel, 'direct')" if name == "channel" else f"kept.{name}"
    return f"{name} = if(sessions.{name} in only_theirs or {is_derived}, {kept}, sessions.{name})"
