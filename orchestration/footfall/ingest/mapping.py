"""Matches a file's headings to an entity's columns."""

import re
from dataclasses import dataclass

import duckdb

from footfall.entities import Entity, Kind, column_name, heading_key
from footfall.errors import did_you_mean, summary_of
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.reading.raw import RawTable
from footfall.settings.sources import Source, SqlExpression
from footfall.storage import engine, sql
from footfall.storage.engine import Connection


@dataclass(frozen=True)
class Cell:
    """Where a column's value is found in a raw row."""

    expression: str
    type: str
    headings: tuple[str, ...]
    label: str
    """What messages call it."""
    is_tidy: bool = False

    @property
    def is_text(self) -> bool:
        return self.type == "VARCHAR"


def wanted_headings(source: Source, entity: Entity) -> set[str]:
    """The keys of all headings that would mean something to this source."""
    wanted = list(entity.columns)
    for mapped in source.columns.values():
        if isinstance(mapped, SqlExpression):
            wanted += [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|([^\W\d]\w*)', mapped.sql)]
        else:
            wanted += [mapped] if isinstance(mapped, str) else mapped
    return {heading_key(heading) for heading in wanted} - {""}


def map_columns(db: Connection, raw: RawTable, source: Source, entity: Entity) -> dict[str, Cell]:
    cells = {}
    for column, mapped in source.columns.items():
        if isinstance(mapped, SqlExpression):
            cells[column] = _computed(db, raw, column, mapped.sql)
        else:
            headings = [_find(raw, name, column) for name in ([mapped] if isinstance(mapped, str) else mapped)]
            cells[column] = _joined(raw, headings, entity.kind_of(column))
    used = {heading for cell in cells.values() for heading in cell.headings}
    native = {heading_key(column): column for column in entity.columns}
    for position, heading in enumerate(raw.types, start=1):
        if heading in used:
            continue
        column = native.get(heading_key(heading), "")
        if column and column not in source.columns:
            cells[column] = _joined(raw, [_find(raw, column, column)], entity.kind_of(column))
            continue
        column = column_name(heading) or f"column_{position}"
        while column in cells or column in entity.columns:
            column += "_2"
        cells[column] = _joined(raw, [heading], Kind.TEXT)
    _check_required(entity, cells, raw)
    return cells


def _find(raw: RawTable, name: str, column: str) -> str:
    matches = [name] if name in raw.types else [h for h in raw.types if heading_key(h) == heading_key(name)]
    if not matches:
        raise RefusedFileError(f'has no heading "{name}", which is mapped to {column}. {did_you_mean(name, raw.types)}')
    if len(matches) > 1 or matches[0].lower() in map(str.lower, raw.repeated_headings):
        raise RefusedFileError(f'has more than one heading "{name}". Rename those that are not {column}.')
    return matches[0]


def _joined(raw: RawTable, headings: list[str], kind: Kind) -> Cell:
    label = " + ".join(headings)
    if len(headings) == 1:
        return Cell(
            sql.name(headings[0]), raw.types[headings[0]], (*headings,), label, headings[0] in raw.tidy_headings
        )
    parts = [f"nullif(trim({sql.name(heading)}::varchar), '')" for heading in headings]
    if kind is Kind.ID:
        # Escaped, and with empty parts in place, so that different parts never make the same id.
        escaped = ", ".join(rf"coalesce(replace(replace({part}, '\', '\\'), '|', '\|'), '')" for part in parts)
        joined = f"case when coalesce({', '.join(parts)}) is not null then concat_ws('|', {escaped}) end"
    else:
        joined = f"concat_ws(' ', {', '.join(parts)})"
    return Cell(joined, "VARCHAR", (*headings,), label)


def _computed(db: Connection, raw: RawTable, column: str, expression: str) -> Cell:
    try:
        ((_, type_),) = engine.layout_of(db, f"select ({expression}\n) from ({raw.query})")
    except (duckdb.Error, ValueError) as error:
        raise RefusedFileError(
            f"does not fit the SQL that is mapped to {column}: {summary_of(error, lines=1)} "
            "Cells of CSV, Excel and JSON files are text until you cast them."
        ) from error
    return Cell(f"({expression}\n)", type_, (), column)


def _check_required(entity: Entity, cells: dict[str, Cell], raw: RawTable) -> None:
    for group in entity.required:
        if not cells.keys() & group:
            found = ", ".join(list(raw.types)[:12])[:300]
            raise RefusedFileError(
                f"has no column {' or '.join(group)}, which {entity.name} needs. Its headings are: {found}. "
                "Map one in [sources.<name>.columns]."
            )
