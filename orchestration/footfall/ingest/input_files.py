"""Each file that was delivered, by where it lay and what it held. Copies of a file share one delivery."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from footfall.ledger.database import Transaction
from footfall.ledger.schema import deliveries, input_files, landing_files

LANDING = "landing/"
"""How the locations of landing files begin. They do not name the workspace, so they hold in a copy of it."""


class State(StrEnum):
    LOADED = "loaded"
    UNDONE = "undone"
    OUTGROWN = "outgrown"
    """A longer file has taken its place."""


@dataclass(frozen=True)
class KnownFile:
    source: str
    location: str
    digest: str
    path: str
    """As it is shown."""
    size: int | None
    delivery_id: int
    state: State = State.LOADED

    @property
    def is_loaded(self) -> bool:
        return self.state == State.LOADED


def at(tx: Transaction, source: str, locations: Iterable[str]) -> dict[str, list[KnownFile]]:
    """For each location, what has lain there, oldest first."""
    found = defaultdict(list)
    for file in _files(tx.among(_select(input_files.c.source == source), input_files.c.location, locations)):
        found[file.location].append(file)
    return found


def under(tx: Transaction, source: str, folder: str) -> list[KnownFile]:
    prefix = folder.rstrip("/") + "/"
    is_there = sa.func.substr(input_files.c.location, 1, len(prefix)) == prefix
    return _files(tx.db.execute(_select(input_files.c.source == source, is_there)).mappings())


def with_digests(tx: Transaction, source: str, digests: Iterable[str]) -> list[KnownFile]:
    return _files(tx.among(_select(input_files.c.source == source), input_files.c.digest, digests))


def loaded_in(tx: Transaction, delivery_ids: Iterable[int]) -> list[KnownFile]:
    return _files(tx.among(_select(input_files.c.state == State.LOADED), input_files.c.delivery_id, delivery_ids))


def last_copies(tx: Transaction, leaving: Collection[KnownFile]) -> set[int]:
    """The deliveries of which no file would be left."""
    ids, gone = {file.delivery_id for file in leaving}, {(file.location, file.digest) for file in leaving}
    return ids - {file.delivery_id for file in loaded_in(tx, ids) if (file.location, file.digest) not in gone}


def note(tx: Transaction, files: Sequence[KnownFile]) -> None:
    """Each loaded file becomes the newest at its location. The others keep their place in its history."""
    loaded, others = [file for file in files if file.is_loaded], [file for file in files if not file.is_loaded]
    tx.upsert(input_files, [asdict(file) | {"noted_in": tx.revision} for file in others], update=["state"])
    tx.upsert(input_files, [asdict(file) | {"noted_in": tx.revision} for file in loaded])
    # Rejects are shown under a file of their delivery that is still loaded.
    if staying := [{"each": f.delivery_id, "shown": f.path} for f in loaded_in(tx, {f.delivery_id for f in others})]:
        renaming = sa.update(deliveries).where(deliveries.c.id == sa.bindparam("each"))
        tx.db.execute(renaming.values(path=sa.bindparam("shown")), staying[::-1])
    # A refused landing file is tried again once it is loaded by hand, or what lay there before is taken back.
    if landed := [{"each": f.location.removeprefix(LANDING)} for f in files if f.location.startswith(LANDING)]:
        is_refused = (landing_files.c.path == sa.bindparam("each")) & landing_files.c.refusal.is_not(None)
        tx.db.execute(sa.delete(landing_files).where(is_refused), landed)


def _select(*conditions: sa.ColumnElement[bool]) -> sa.Select[Any]:
    columns = [column for column in input_files.c if column is not input_files.c.noted_in]
    return sa.select(*columns).where(*conditions).order_by(input_files.c.noted_in, input_files.c.location)


def _files(rows: Iterable[sa.RowMapping]) -> list[KnownFile]:
    return [KnownFile(**{**row, "state": State(row["state"])}) for row in rows]
