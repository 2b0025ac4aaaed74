"""Keeps each visitor's first event, so that a day can tell new visitors without reading all history.

The table only grows: a visitor's first event is the earliest of their rows in it.
"""

from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit


def update_first_events(edit: CollectionEdit) -> None:
    """Follow `rows_added` and `rows_removed`. Afterwards `moved_firsts` has both times of each first that moved."""
    db = edit.db
    db.execute(sql.script(__package__, "first_events.sql", stored=edit.select(FIRST_EVENTS)))
    if engine.value_of(db, "select count(*) from lost_firsts"):
        lost = "visitor_id in (select visitor_id from lost_firsts)"
        earliest = f"select visitor_id, min(occurred_at) as occurred_at from ({edit.select(EVENTS.name)}) where {lost}"
        db.execute(f"create temp table found_firsts as {earliest} group by visitor_id")
        db.execute("insert into moved_firsts select occurred_at from found_firsts")
        edit.delete(FIRST_EVENTS, lost)
        edit.append(FIRST_EVENTS, "from found_firsts")
    edit.append(FIRST_EVENTS, "select visitor_id, added_at as occurred_at from touched_visitors where is_earlier")
