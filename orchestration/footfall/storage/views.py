"""Shows a target's models as views in a database."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

import duckdb

from footfall.digests import digest
from footfall.errors import DamagedStoreError, summary_of
from footfall.ledger.files import Layout
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.portable import portable_view
from footfall.storage.snapshot import PINNED, Snapshot, conform

SOURCE_SCHEMA = "collection"


def create_views(db: Connection, snapshot: Snapshot) -> None:
    for schema, alias, _, query in _views(snapshot):
        engine.create_view(db, schema, alias, query())


def create_views_for_readers(db: Connection, snapshot: Snapshot, present: Collection[str]) -> list[str | None]:
    """Returns a digest of each view. Those that are `present` are left as they are.

    A table that cannot be read holds back no other: its view gives the reason, and has no digest.
    """
    digests: list[str | None] = []
    for schema, alias, layout, select in _views(snapshot):
        try:
            version = digest(schema, alias, query := select())
            if version not in present:
                engine.create_view(db, schema, alias, query)
            digests.append(version)
        except (DamagedStoreError, duckdb.BinderException, duckdb.CatalogException) as error:
            reason = sql.text(f"{alias} cannot be read. {summary_of(error)}")
            # Without the limit, a reader's filter on a column would find no row before the error is raised.
            failing = f"from (select {conform((), layout)} limit 1) where error({reason}) is null"
            engine.create_view(db, schema, alias, failing)
            digests.append(None)
    return digests


def shapes_of(snapshot: Snapshot) -> list[str]:
    """A digest of each view's name and columns."""
    return [digest(*shape) for *shape, _ in _views(snapshot)]


def source_name(table: str) -> str:
    """As it is written in compiled SQL."""
    return f"{sql.name(SOURCE_SCHEMA)}.{sql.name(table)}"


def _views(snapshot: Snapshot) -> Iterator[tuple[str, str, Layout, Callable[[], str]]]:
    """Pinned views come last, after the tables and pinned sources that they read."""
    for table in snapshot.entities:
        if any(source_name(table) in (model.view_sql or "") for model in snapshot.models.values()):
            yield SOURCE_SCHEMA, table, snapshot.layout(PINNED + table), partial(snapshot.select, PINNED + table)
    for model in sorted(snapshot.models.values(), key=lambda model: (model.view_sql is not None, model.depth)):
        query = partial(snapshot.select, model.name)
        if model.view_sql:
            query = partial(portable_view, model.view_sql, model.layout)
        yield model.schema, model.alias, model.layout, query
