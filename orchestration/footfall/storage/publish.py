"""Publishes the primary target: a small DuckDB file of views, pinned to file lists, behind a symlink."""

import os
import shutil
import uuid
from pathlib import Path

import duckdb
import sqlalchemy as sa

from footfall.digests import digest
from footfall.errors import FootfallError
from footfall.ledger import files, targets
from footfall.ledger.database import Transaction
from footfall.ledger.schema import publications
from footfall.storage import engine, sql
from footfall.storage.damage import find_damage, known_damage
from footfall.storage.engine import Connection
from footfall.storage.integrity import DAMAGED, MISSING, checksum_of
from footfall.storage.snapshot import Snapshot
from footfall.storage.spare import spare_connection
from footfall.storage.views import create_views_for_readers, shapes_of
from footfall.storage.writer import flush
from footfall.workspace import Workspace

PUBLISH_LOCK = "publish"
_WAY_OF_PUBLISHING = 1
"""Raise it when views are written differently, so that stored workspaces are published again."""
_LATEST = "latest_publication"


def publish(workspace: Workspace) -> bool:
    """Point `reporting.duckdb` at the primary as it stands. Returns False if it already did."""
    ledger = workspace.ledger
    with workspace.lock(PUBLISH_LOCK):
        with ledger.read() as tx:
            signature = _signature(workspace, tx)
            current = current_publication(workspace)
            sound = current if current and not fault_of_publication(workspace, tx) else None
            if sound and sound.name.startswith(signature):
                return False
            latest = tx.get(_LATEST, {})
            snapshots = [Snapshot.take(tx, workspace.store, area) for area in (files.TASKS, targets.primary(tx))]
        path, revision = workspace.publications / f"{signature}-{uuid.uuid4().hex[:8]}.duckdb", tx.revision
        with ledger.write() as tx:
            tx.db.execute(sa.insert(publications).values(path=path.name, revision=revision, published_at=tx.now))
        shapes, present = [shape for snapshot in snapshots for shape in shapes_of(snapshot)], []
        # Binding views takes most of the time. While none has gone or changed its columns, a copy spares most of it.
        if sound and sound.name == latest.get("name") and {*latest.get("shapes", [None])} <= {*shapes}:
            shutil.copyfile(sound, path)
            present = latest["views"]
        views = _write_views(workspace, snapshots, path, present)
        link = workspace.state / "next.duckdb"
        # A publisher that has stalled can have lost its lock on a server, and must not put older reports back.
        with ledger.write() as tx:
            if tx.db.scalar(sa.select(sa.func.max(publications.c.revision))) > revision:
                return False
            tx.set(_LATEST, {"name": path.name, "checksum": checksum_of(path), "shapes": shapes, "views": views})
            link.unlink(missing_ok=True)
            link.symlink_to(path.relative_to(workspace.root))
            os.replace(link, workspace.reporting)
        flush([workspace.root])
        return True


def republish(workspace: Workspace) -> None:
    """Like `publish`, but it leaves a workspace alone that has never been published."""
    if workspace.exists:
        with workspace.ledger.read() as tx:
            was_published = tx.db.scalar(sa.select(publications.c.path).limit(1))
        if was_published:
            publish(workspace)


def fault_of_publication(workspace: Workspace, tx: Transaction) -> str | None:
    """MISSING or DAMAGED, if `reporting.duckdb` is."""
    path, latest = workspace.reporting.resolve(), tx.get(_LATEST)
    if not path.exists():
        return MISSING if latest else None
    return DAMAGED if latest and latest["name"] == path.name and latest["checksum"] != checksum_of(path) else None


def current_publication(workspace: Workspace) -> Path | None:
    """None also where copying the workspace has turned the link into a plain file."""
    path = workspace.reporting.resolve()
    return path if path.parent == workspace.publications.resolve() and path.exists() else None


def open_reports(workspace: Workspace) -> Connection:
    """The published reports, read-only, with times shown in the reporting zone."""
    if not ((current := current_publication(workspace)) and current.name.startswith(_place(workspace))):
        # After a move or a copy, the views name the files in the old folder.
        republish(workspace)
    if not (workspace.exists and workspace.reporting.exists()):
        raise FootfallError(f"Nothing is published in {workspace.root} yet. Load data and run `footfall run`.")
    options = engine.options(workspace.settings.processing, workspace.scratch)
    db = duckdb.connect(config=options | {"preserve_insertion_order": True})
    db.execute(f"attach {sql.text(workspace.reporting.resolve())} as reporting (read_only); use reporting")
    db.execute(f"set TimeZone = {sql.text(workspace.settings.timezone)}; set enable_progress_bar = false")
    return db


def _place(workspace: Workspace) -> str:
    """Begins a publication's name. Its views hold absolute paths, so that they work from any folder."""
    return digest(str(workspace.store), _WAY_OF_PUBLISHING)[:8]


def _signature(workspace: Workspace, tx: Transaction) -> str:
    """Differs whenever the views would."""
    areas = (files.TASKS, targets.primary(tx))
    revisions = [(area, [(m.name, m.built_in) for m in files.stored_models(tx, area).values()]) for area in areas]
    # Erasure rewrites files without building their models.
    return _place(workspace) + digest(revisions, files.last_added_in(tx, areas), sorted(known_damage(tx)))


def _write_views(workspace: Workspace, snapshots: list[Snapshot], path: Path, present: list[str]) -> list[str | None]:
    name = sql.name(path.stem)
    with spare_connection() as db:

        def create() -> list[str | None]:
            return [view for snapshot in snapshots for view in create_views_for_readers(db, snapshot, present)]

        # The oldest storage format, so that the DuckDB inside a BI tool can open it too.
        db.execute(f"attach {sql.text(path)} as {name} (storage_version 'v1.0.0'); use {name}; begin")
        try:
            views = create()
            db.execute("commit")
        except duckdb.TransactionException:
            # One transaction is quicker, but a view that does not bind ends it.
            db.execute("rollback")
            views = create()
        db.execute(f"checkpoint {name}; use memory; detach {name}")
    flush([path, path.parent])
    if None in views:
        # Once it is noted, the file's return changes the signature.
        find_damage(workspace)
    return views
