"""The version in which each part of each model was last built. A part is a day, a month or the whole table."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import sqlalchemy as sa

from footfall.ledger.database import Transaction
from footfall.ledger.schema import builds

CHANGED_IN = "changed_in"
"""In the ledger's state: for each entity, the revision that last changed its rows."""
DAY_LENGTH = len("2000-01-01")
_IS_A_DAY = sa.func.length(builds.c.part) == DAY_LENGTH


def fingerprint_key(target: str, stage: str) -> str:
    """In the ledger's state: what a stage's work was last queued for."""
    return f"fingerprint:{target}:{stage}"


def has_other_boundaries(tx: Transaction, target: str, boundaries: str) -> bool:
    """Whether the target's days were cut in another time zone, or with another timeout."""
    return bool(tx.get(fingerprint_key(target, "day"), {}).get("boundaries", boundaries) != boundaries)


def note_change(tx: Transaction, entity: str) -> None:
    tx.set(CHANGED_IN, {**tx.get(CHANGED_IN, {}), entity: tx.revision})


def record(tx: Transaction, target: str, model: str, versions: Mapping[str, str], entry_point: str) -> None:
    fixed = {"target": target, "model": model, "built_in": tx.revision, "built_at": tx.now, "entry_point": entry_point}
    tx.upsert(builds, [{**fixed, "part": part, "version": version} for part, version in versions.items()])


def rows(tx: Transaction, target: str, *conditions: sa.ColumnElement[bool]) -> list[sa.RowMapping]:
    return list(tx.db.execute(sa.select(builds).where(builds.c.target == target, *conditions)).mappings())


def versions(tx: Transaction, target: str, of_days: bool = False) -> dict[str, dict[str, str]]:
    """By model and part: those of days, or all the others."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    query = sa.select(builds.c.model, builds.c.part, builds.c.version).where(builds.c.target == target)
    for model, part, version in tx.db.execute(query.where(_IS_A_DAY if of_days else ~_IS_A_DAY)).all():
        found[model][part] = version
    return dict(found)


def days(tx: Transaction, target: str) -> set[str]:
    return set(tx.db.scalars(sa.select(builds.c.part).where(builds.c.target == target, _IS_A_DAY).distinct()))


def forget(tx: Transaction, target: str, models: Collection[str] | None, parts: Collection[str] | None = None) -> None:
    """Makes these parts stale. No `models` means every model that is not built by day."""
    of_models = ~_IS_A_DAY if models is None else builds.c.model.in_(models)
    of_parts = sa.true() if parts is None else builds.c.part.in_(parts)
    tx.db.execute(sa.delete(builds).where(builds.c.target == target, of_models, of_parts))
