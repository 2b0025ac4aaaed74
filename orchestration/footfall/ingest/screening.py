"""Keeps erased people out of what arrives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from footfall.entities import COLLECTION_COLUMNS, REJECTS, SUPPRESSED
from footfall.ingest.reading.raw import DELIVERY
from footfall.ingest.suppression import PERSONAL_TABLES, Suppression
from footfall.ingest.values.typed import PROBLEM, TypedRows
from footfall.ledger.database import SALT
from footfall.storage.edit import CollectionEdit


def screened_rows(
    edit: CollectionEdit, entity: str, groups: Sequence[TypedRows]
) -> tuple[list[TypedRows], Counter[int]]:
    """Also returns how many rows each delivery has lost. Those with a problem go on, to become rejects."""
    suppression = _suppression(edit) if entity in PERSONAL_TABLES else None
    screened, dropped = [], Counter[int]()
    for group in groups:
        if suppression and suppression.recognise(entity, group.query, group.layout):
            is_lost = f"{PROBLEM} is null and {suppression.is_dropped(entity, group.layout)}"
            lost = f"select {DELIVERY}, count(*) from ({group.query}) where {is_lost} group by all"
            dropped.update(dict(edit.db.execute(lost).fetchall()))
            query, *slices = (
                suppression.cleared(entity, rows, group.layout, spared=f"{PROBLEM} is not null")
                for rows in (group.query, *group.slices)
            )
            group = replace(group, query=query, slices=slices)
        screened.append(group)
    return screened, dropped


def screened_rejects(edit: CollectionEdit, rows: str) -> str:
    suppression, layout = _suppression(edit), tuple(COLLECTION_COLUMNS[REJECTS].items())
    if suppression and suppression.recognise(REJECTS, rows, layout):
        return suppression.cleared(REJECTS, rows, layout)
    return rows


def _suppression(edit: CollectionEdit) -> Suppression | None:
    if not edit.before.files(SUPPRESSED):
        return None
    with edit.worker.workspace.ledger.read() as tx:
        return Suppression(edit.db, tx.get(SALT), edit.before.select(SUPPRESSED))
