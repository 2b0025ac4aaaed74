"""Finds a workspace's ledger: in its file, or in PostgreSQL."""

import hashlib
import uuid
from pathlib import Path

from footfall.errors import FootfallError
from footfall.ledger.backend import Backend
from footfall.ledger.database import SALT, Ledger, Transaction
from footfall.ledger.files import COLLECTION
from footfall.ledger.sqlite import Sqlite
from footfall.settings import SETTINGS_FILE, Settings

NO_CLUSTER_EXTRA = "This needs Footfall's `cluster` extra. In its checkout, run `make install`."
LEDGER_FILE = "ledger.sqlite"
_MARKER = "ledger.elsewhere"
"""Names the ledger in PostgreSQL that lists this folder's files. With any other they would be taken for strays."""


def has_ledger(state: Path) -> bool:
    """True for one that is lost too, since opening it says what to do."""
    return (state / LEDGER_FILE).exists() or (state / _MARKER).exists() or _has_rows(state)


def open_ledger(state: Path, settings: Settings) -> Ledger:
    marker, file = state / _MARKER, state / LEDGER_FILE
    if _has_rows(state) and not (file.exists() and file.stat().st_size) and not marker.exists():
        # A new ledger would publish empty reports, and let erased people back in.
        raise FootfallError(
            f"The ledger, {file}, is missing or empty, so the stored rows cannot be read. Restore the whole workspace "
            f"from a backup. To start afresh, delete {state}, ingest your files again, and repeat each `forget`."
        )
    if not settings.cluster.ledger_url:
        if marker.exists():
            raise FootfallError(
                f"This workspace's ledger is in PostgreSQL. Set [cluster] ledger_url in {SETTINGS_FILE}."
            )
        return Ledger(Sqlite(file))
    if file.exists():
        raise FootfallError("This workspace's ledger is still in its file. Move it with `footfall ledger move`.")
    ledger = Ledger(server_of(settings))
    with ledger.read() as tx:
        if not marker.exists() and tx.revision == 0:
            write_marker(state, tx)
        if not marker.exists() or marker.read_text() != _identity(tx):
            raise FootfallError(f"{ledger.backend.name} does not hold this workspace's ledger. Give each a database.")
    return ledger


def _has_rows(state: Path) -> bool:
    return any(state.glob(f"store/{COLLECTION}/*/*"))


def server_of(settings: Settings) -> Backend:
    try:
        from footfall.ledger.postgres import Postgres
    except ModuleNotFoundError:
        raise FootfallError(NO_CLUSTER_EXTRA) from None
    return Postgres(settings.cluster.ledger_url or "", settings.processing.lease_seconds)


def _identity(tx: Transaction) -> str:
    return hashlib.sha256(tx.get(SALT).encode()).hexdigest()


def write_marker(state: Path, tx: Transaction) -> None:
    draft = state / f"{_MARKER}.{uuid.uuid4().hex}"
    draft.write_text(_identity(tx))
    draft.replace(state / _MARKER)
