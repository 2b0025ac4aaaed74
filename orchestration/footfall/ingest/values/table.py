"""Takes one raw table from mapped cells to typed rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from footfall.entities import AD_SPEND, EVENTS, NUMBER_PLACES, Entity, Kind
from footfall.ingest.inputs import RefusedFilesError
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.values.forms import decide_forms
from footfall.ingest.values.placeholders import count_placeholders, with_visitors_of_their_own
from footfall.ingest.values.spend import checked_spend, with_spend_defaults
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
    hints: list[str] = field(default_factory=list)


def type_table(
    db: Connection, raw: RawTable, cells: Mapping[str, Cell], name: str, source: Source, entity: Entity
) -> TypedTable:
    if entity is AD_SPEND:
        cells = with_spend_defaults(cells, name)
    decisions = decide_forms(db, raw, cells, source, no_id_list(source), entity)
    groups = [type_rows(raw, cells, forms, some, name, source, entity) for forms, some in decisions.deliveries.items()]
    placeholders = count_placeholders(db, raw, cells, entity)
    if entity is EVENTS and placeholders.get("visitor_id"):
        groups = [with_visitors_of_their_own(group, source) for group in groups]
    hints = [
        hint
        for column, cell in cells.items()
        if entity.kind_of(column) is Kind.NUMBER
        for hint in _rounded(db, raw, cell)
    ]
    if entity is AD_SPEND:
        checked = [checked_spend(db, raw, cells, group, is_mapped=bool(source.columns)) for group in groups]
        if refusals := {delivery: reason for each in checked for delivery, reason in each.refusals.items()}:
            raise RefusedFilesError(refusals)
        groups = [each.rows for each in checked]
        if totals := sum(each.totals for each in checked):
            hints.append(f"Passed over {totals:,} {'row' if totals == 1 else 'rows'} of totals.")
    elif not source.format:
        groups = without_totals(db, raw, cells, groups, source, entity)
    return TypedTable(groups, decisions.refusals, decisions.signs, sum(placeholders.values()), hints)


def _rounded(db: Connection, raw: RawTable, cell: Cell) -> list[str]:
    """A sentence if the column has more decimal places than are kept, as the result of a division has."""
    cells = f"select {cell.expression}::varchar as _cell from ({raw.query})"
    ((count, example),) = db.execute(
        f"select count(*), max(_cell) from ({cells}) where has_more_places(_cell)"
    ).fetchall()
    said = f'Numbers are rounded to {NUMBER_PLACES} decimal places. "{cell.label}" has {count:,} with more'
    return [f"{said}, such as {example[:40]}."] if count else []
