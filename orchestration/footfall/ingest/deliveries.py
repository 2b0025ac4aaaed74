"""What has been delivered, and what came of it. A delivery's id is also its place in their order."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa

from footfall.ingest import input_files
from footfall.ledger.database import Transaction
from footfall.ledger.schema import deliveries, landing_files

_LAST_ID = "last_delivery_id"
OUTCOMES = ("loaded", "replaced", "known", "superseded", "erased", "rejected")
"""What can become of a row."""


@dataclass(frozen=True)
class Delivery:
    id: int
    source: str
    entity: str
    """What it added to. A ready source's file can add to several, which are named here with spaces between."""
    digest: str
    path: str
    loaded: int
    known: int
    rejected: int
    replaced: int
    superseded: int = 0
    """Rows that share an id with a different row, which is the current one."""
    erased: int = 0
    ingested_at: float = 0

    @property
    def entities(self) -> list[str]:
        return self.entity.split()

    @property
    def rows(self) -> int:
        return sum(getattr(self, outcome) for outcome in OUTCOMES)


@dataclass(frozen=True)
class LandingFile:
    """How a landing file looked when it was last read, which saves hashing it again."""

    path: str
    stamp: str
    digest: str | None
    refusal: str | None


def next_id(tx: Transaction) -> int:
    return int(tx.get(_LAST_ID, 0)) + 1


def with_digests(tx: Transaction, source: str, digests: Iterable[str]) -> dict[str, Delivery]:
    rows = tx.among(sa.select(deliveries).where(deliveries.c.source == source), deliveries.c.digest, digests)
    return {row["digest"]: Delivery(**row) for row in rows}


def with_ids(tx: Transaction, ids: Iterable[int]) -> dict[int, Delivery]:
    return {row["id"]: Delivery(**row) for row in tx.among(sa.select(deliveries), deliveries.c.id, ids)}


def digest_between(tx: Transaction, source: str, lowest: str, highest: str) -> str | None:
    is_there = (deliveries.c.source == source) & deliveries.c.digest.between(lowest, highest)
    digest: str | None = tx.db.scalar(sa.select(deliveries.c.digest).where(is_there).limit(1))
    return digest


def with_rejects(tx: Transaction) -> list[Delivery]:
    query = sa.select(deliveries).where(deliveries.c.rejected > 0).order_by(deliveries.c.id)
    return [Delivery(**row) for row in tx.db.execute(query).mappings()]


def paths_of(tx: Transaction, delivery_ids: Collection[int]) -> list[str]:
    """Of every file that brought these deliveries, copies included."""
    return sorted({file.path for file in input_files.loaded_in(tx, delivery_ids)})


def last_ingested_at(tx: Transaction) -> float | None:
    moment: float | None = tx.db.scalar(sa.select(sa.func.max(deliveries.c.ingested_at)))
    return moment


def take_ids_up_to(tx: Transaction, last: int) -> None:
    tx.set(_LAST_ID, max(last, next_id(tx) - 1))


def record(tx: Transaction, new: Sequence[Delivery], retracted: Collection[int] = ()) -> None:
    """A new one may have the id of one that is retracted. The files of the others count as undone."""
    if retracted:
        removal = sa.delete(deliveries).where(deliveries.c.id == sa.bindparam("each"))
        tx.db.execute(removal, [{"each": delivery_id} for delivery_id in retracted])
        orphans = input_files.loaded_in(tx, set(retracted) - {delivery.id for delivery in new})
        input_files.note(tx, [replace(file, state=input_files.State.UNDONE) for file in orphans])
    if new:
        tx.db.execute(sa.insert(deliveries), [asdict(delivery) | {"ingested_at": tx.now} for delivery in new])


def landing(tx: Transaction) -> dict[str, LandingFile]:
    rows = tx.db.execute(sa.select(landing_files).order_by(landing_files.c.path)).mappings()
    return {row["path"]: LandingFile(**row) for row in rows}


def note_landing(tx: Transaction, seen: Sequence[LandingFile], gone: Collection[str] = ()) -> None:
    tx.upsert(landing_files, [asdict(file) for file in seen])
    if gone:
        removal = sa.delete(landing_files).where(landing_files.c.path == sa.bindparam("each"))
        tx.db.execute(removal, [{"each": path} for path in gone])
