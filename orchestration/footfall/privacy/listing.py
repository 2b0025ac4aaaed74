"""Turns the table `subjects` into rows of the suppression list, which hold only hashes."""

import pyarrow as pa

from footfall.ingest.mentions import Finder
from footfall.ingest.suppression import hashed
from footfall.ingest.traits import MENTION
from footfall.storage import sql
from footfall.storage.engine import Connection

_ANCHORS = pa.schema({"digest": pa.string(), "with_orders": pa.bool_()})


def hashed_subjects(salt: str) -> str:
    subjects = "from subjects union all select 'anchored', value, false from subjects where kind in ('contact', 'key')"
    digest = hashed(salt, "value")
    return f"select kind, {digest} as digest, bool_or(with_orders) as with_orders from ({subjects}) group by all"


def anchored_subjects(db: Connection, salt: str) -> str:
    """Also with what finds them inside a text."""
    db.execute(sql.script(__package__, "searched_names.sql"))
    finder, names = Finder(salt), db.execute("from searched_names").fetchall()
    rows = [{"digest": finder.entry_for(name), "with_orders": with_orders} for name, with_orders in names]
    db.register("anchors", pa.Table.from_pylist(rows, _ANCHORS))
    return (
        f"{hashed_subjects(salt)} union all select 'anchor', digest, with_orders from anchors where digest is not null"
    )


def add_signs_for_exports(db: Connection, erased_events: str) -> None:
    db.execute(sql.script(__package__, "signs_for_exports.sql", events=erased_events, mention=sql.text(MENTION)))
