"""Publishes the primary target: a small DuckDB file of views, pinned to file lists, behind a symlink."""

import hashlib
import os
import uuid
from pathlib import Path

import duckdb
import sqlalchemy as sa

from footfall.entities import ENTITIES
from footfall.errors import FootfallError
from footfall.ledger import files, targets
from footfall.ledger.database import Transaction
from footfall.ledger.schema import publications
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import PINNED, Snapshot
from footfall.storage.writer import flush
from footfall.workspace import Workspace

SOURCE_SCHEMA = "collection"
PUBLISH_LOCK = "publish"


def publish(workspace: Workspace) -> bool:
    """Point `reporting.duckdb` at the primary as it stands. Returns False if it already did."""
    ledger = workspace.ledger
    with workspace.lock(PUBLISH_LOCK):
        with ledger.read() as tx:
            signature = _signature(workspace, tx)
            if (current := current_publication(workspace)) and current.name.startswith(signature):
                return False
            snapshots = [Snapshot.take(tx, workspace.store, area) for area in (files.TASKS, targets.primary(tx))]
        path = workspace.publications / f"{signature}-{uuid.uuid4().hex[:8]}.duckdb"
        with ledger.write() as tx:
            tx.db.execute(
                sa.insert(publications).values(path=path.name, revision=snapshots[0].revision, published_at=tx.now)
            )
        _write_views(snapshots, path)
        link = workspace.state / "next.duckdb"
        # A publisher that has stalled can have lost its lock on a server, and must not put older reports back.
        with ledger.write() as tx:
            if tx.db.scalar(sa.select(sa.func.max(publications.c.revision))) > snapshots[0].revision:
                return False
            link.unlink(missing_ok=True)
            link.symlink_to(path.relative_to(workspace.root))
            os.replace(link, workspace.reporting)
        flush([workspace.root])
        return True


def current_publication(workspace: Workspace) -> Path | None:
    """None also where copying the workspace has turned the link into a plain file."""
    path = workspace.reporting.resolve()
    return path if path.parent == workspace.publications.resolve() and path.exists() else None


def open_reports(workspace: Workspace) -> Connection:
    """The published reports, read-only, with times shown in the reporting zone."""
    if not workspace.reporting.exists():
        raise FootfallError(f"Nothing is published in {workspace.root} yet. Load data and run `footfall run`.")
    options = engine.options(workspace.settings.processing, workspace.scratch)
    db = duckdb.connect(config=options | {"preserve_insertion_order": True})
    db.execute(f"attach {sql.text(workspace.reporting.resolve())} as reporting (read_only); use reporting")
    db.execute(f"set TimeZone = {sql.text(workspace.settings.timezone)}; set enable_progress_bar = false")
    return db


def create_views(db: Connection, snapshot: Snapshot) -> None:
    """Show a target's models in a database. Views come last, after the tables and pinned sources that they read."""
    for table in ENTITIES:
        if any(source_name(table) in (model.view_sql or "") for model in snapshot.models.values()):
            engine.create_view(db, SOURCE_SCHEMA, table, snapshot.select(PINNED + table))
    for model in sorted(snapshot.models.values(), key=lambda model: (model.view_sql is not None, model.depth)):
        engine.create_view(db, model.schema, model.alias, model.view_sql or snapshot.select(model.name))


def source_name(table: str) -> str:
    """As it stands in compiled SQL."""
    return f"{sql.name(SOURCE_SCHEMA)}.{sql.name(table)}"


def _signature(workspace: Workspace, tx: Transaction) -> str:
    """Differs whenever the views would: they hold absolute paths, so that they work from any folder."""
    areas = (files.TASKS, targets.primary(tx))
    content = (str(workspace.store), [(area, sorted(files.model_revisions(tx, area).items())) for area in areas])
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def _write_views(snapshots: list[Snapshot], path: Path) -> None:
    with duckdb.connect(config=engine.OFFLINE) as db:
        # The oldest storage format, so that the DuckDB inside a BI tool can open it too.
        db.execute(f"attach {sql.text(path)} as reporting (storage_version 'v1.0.0'); use reporting; begin")
        for snapshot in snapshots:
            create_views(db, snapshot)
        db.execute("commit")
    flush([path, path.parent])
