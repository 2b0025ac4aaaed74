"""Which input files have been read, and what came of each."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from footfall.ledger import input_files
from footfall.ledger.database import Transaction
from footfall.ledger.schema import deliveries, landing_files

_LAST_ID = "last_delivery_id"


@dataclass(frozen=True)
class Delivery:
    id: int
    source: str
    entity: str
    """What it added to. A ready source's file can add to several, which stand here with spaces between."""
    digest: str
    path: str
    loaded: int
    known: int
    rejected: int
    replaced: int
    """How many of the loaded rows took the place of earlier ones."""
    superseded: int = 0
    erased: int = 0
    ingested_at: float = 0

    @property
    def entities(self) -> list[str]:
        return self.entity.split()

    @property
    def rows(self) -> int:
        return self.loaded + self.known + self.rejected


@dataclass(frozen=True)
class LandingFile:
    """How a landing file looked when it was last read, which saves hashing it again."""

    path: str
    stamp: str
    size: int
    digest: str | None
    refusal: str | None


def next_id(tx: Transaction) -> int:
    return int(tx.get(_LAST_ID, 0)) + 1


def with_digests(tx: Transaction, source: str, digests: Sequence[str]) -> dict[str, Delivery]:
    found: dict[str, Delivery] = {}
    for start in range(0, len(digests), 1000):
        chosen = deliveries.c.digest.in_(digests[start : start + 1000])
        rows = tx.db.execute(sa.select(deliveries).where(deliveries.c.source == source, chosen)).mappings()
        found |= {row["digest"]: Delivery(**row) for row in rows}
    return found


def under(tx: Transaction, source: str, location: str) -> list[Delivery]:
    """The deliveries of a file, or of all files in a folder, oldest first."""
    path, folder = deliveries.c.path, location.rstrip("/") + "/"
    is_there = (path == location) | (sa.func.substr(path, 1, len(folder)) == folder)
    query = sa.select(deliveries).where(deliveries.c.source == source, is_there).order_by(deliveries.c.id)
    return [Delivery(**row) for row in tx.db.execute(query).mappings()]


def with_rejects(tx: Transaction) -> list[Delivery]:
    query = sa.select(deliveries).where(deliveries.c.rejected > 0).order_by(deliveries.c.id)
    return [Delivery(**row) for row in tx.db.execute(query).mappings()]


def paths_of(tx: Transaction, delivery_ids: Collection[int]) -> list[str]:
    """Of every file that brought these deliveries, copies included."""
    return sorted({file.path for file in input_files.loaded_in(tx, delivery_ids)})


def last_ingested_at(tx: Transaction) -> float | None:
    moment: float | None = tx.db.scalar(sa.select(deliveries.c.ingested_at).order_by(deliveries.c.id.desc()).limit(1))
    return moment


def record(tx: Transaction, new: Sequence[Delivery], retracted: Collection[int] = ()) -> None:
    if retracted:
        removal = sa.delete(deliveries).where(deliveries.c.id == sa.bindparam("each"))
        tx.db.execute(removal, [{"each": delivery_id} for delivery_id in retracted])
    if new:
        tx.db.execute(sa.insert(deliveries), [asdict(delivery) | {"ingested_at": tx.now} for delivery in new])
        tx.set(_LAST_ID, max(delivery.id for delivery in new))


def landing(tx: Transaction) -> dict[str, LandingFile]:
    rows = tx.db.execute(sa.select(landing_files).order_by(landing_files.c.path)).mappings()
    return {row["path"]: LandingFile(**row) for row in rows}


def note_landing(tx: Transaction, seen: Sequence[LandingFile], gone: Collection[str] = ()) -> None:
    tx.upsert(landing_files, [asdict(file) for file in seen])
    if gone:
        removal = sa.delete(landing_files).where(landing_files.c.path == sa.bindparam("each"))
        tx.db.execute(removal, [{"each": path} for path in gone])
