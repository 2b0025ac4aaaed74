"""Takes one raw table from mapped cells to typed rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from footfall.entities import ENTITIES, Entity
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.values.forms import decide_forms
from footfall.ingest.values.placeholders import count_placeholders, with_visitors_of_their_own
from footfall.ingest.values.totals import without_totals
from footfall.ingest.values.typed import TypedRows, no_id_list, type_rows
from footfall.settings.sources import Source
from footfall.storage.engine import Connection


@dataclass(frozen=True)
class TypedTable:
    groups: list[TypedRows]
    """One for each way in which its files write their values."""
    refusals: dict[int, str]
    signs: set[str]
    placeholders: int


def type_table(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], name: str, source: Source, entity: Entity | None = None
) -> TypedTable:
    """`entity` has the columns to be typed, if they are not those of the source's own."""
    entity = entity or ENTITIES[source.entity]
    decisions = decide_forms(db, raw, cells, source, no_id_list(source), entity)
    groups = [type_rows(raw, cells, forms, some, name, source, entity) for forms, some in decisions.deliveries.items()]
    placeholders = count_placeholders(db, raw, cells, entity)
    if placeholders.get("visitor_id"):
        groups = [with_visitors_of_their_own(group, source) for group in groups]
    if not source.format:
        groups = without_totals(db, raw, cells, groups, source)
    return TypedTable(groups, decisions.refusals, decisions.signs, sum(placeholders.values()))
