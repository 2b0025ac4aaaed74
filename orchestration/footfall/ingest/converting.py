"""Makes an entity's stored rows what a changed declaration asks for. If that would lose a value, it changes nothing."""

from dataclasses import replace

from footfall.entities import LINE_BITS, LINEAGE, ROW_ID, SOURCE, Entity, Kind
from footfall.errors import UsageError
from footfall.ingest import deliveries
from footfall.ingest.affected import Affected
from footfall.ingest.declarations import MisfitError
from footfall.ingest.mapping import Cell
from footfall.ingest.merging.identity import delivered_rows
from footfall.ingest.merging.rewrite import rewrite, sent_layout
from footfall.ingest.reading.raw import DELIVERY, FAULT, FAULTY_LINE, RawTable
from footfall.ingest.screening import screen
from footfall.ingest.values.forms import decide_forms, define_readers
from footfall.ingest.values.typed import PROBLEM, TypedRows, no_id_list, type_rows
from footfall.settings.sources import Source
from footfall.storage import sql
from footfall.storage.edit import CollectionEdit


def convert(edit: CollectionEdit, entity: Entity) -> Affected:
    """Each column whose type has changed is read again from its stored values, with its source's settings."""
    db, old = edit.db, edit.before.entities[entity.name]
    stored = dict(sent_layout(edit.before, old))
    required = tuple(group for group in entity.required if group not in old.required)
    changed = {name for name in stored.keys() - LINEAGE.keys() if entity.kind_of(name) is not old.kind_of(name)}
    changed |= {name for name, default in entity.defaults.items() if default != old.defaults.get(name)}
    changed |= {name for group in required for name in group}
    types = {name: entity.kind_of(name).sql_type for name in sorted(changed)}
    rows, layout = delivered_rows(edit.before, old, tuple(stored.items())), tuple((stored | types).items())
    if changed:
        defaults = {name: default for name, default in entity.defaults.items() if name in changed}
        checked = replace(entity, required=required, defaults=defaults)
        cells = {name: _cell(name, stored.get(name), entity.kind_of(name)) for name in types}
        columns = ", ".join(f"{sql.name(name)} {type_}" for name, type_ in types.items())
        db.execute(f"create temp table converted ({ROW_ID} bigint, {PROBLEM} varchar, {columns})")
        query = f"select {SOURCE}, list(distinct {DELIVERY}) from ({rows}) group by all order by 1"
        for source, ids in db.execute(query).fetchall():
            own = f"select *, null::varchar as {FAULT}, null::varchar as {FAULTY_LINE} from ({rows})"
            raw = RawTable(f"{own} where {SOURCE} = {sql.text(source)}", [], {}, ids, usual_decimal=None)
            _read_again(edit, raw, cells, source, checked)
        db.execute("set TimeZone = 'UTC'")
        kept = sql.names(name for name in stored if name not in changed)
        rows = f"select {kept}, {sql.names(types)} from (select {kept} from ({rows})) join converted using ({ROW_ID})"
    # Columns may have become a way to name people who were erased earlier.
    group = TypedRows(f"select *, null::varchar as {PROBLEM} from ({rows})", [], "", layout)
    (screened,) = screen(edit, entity, [group]).groups
    return rewrite(edit, entity, f"select {sql.names(dict(layout))} from ({screened.query})", layout)


def _cell(column: str, stored_type: str | None, kind: Kind) -> Cell:
    value = sql.name(column) if stored_type else "null::varchar"
    if stored_type and stored_type.startswith("DECIMAL") and kind.sql_type == "VARCHAR":
        return Cell(rf"regexp_replace({value}::varchar, '\.?0+$', '')", "VARCHAR", (), column)
    return Cell(value, stored_type or "VARCHAR", (), column)


def _read_again(edit: CollectionEdit, raw: RawTable, cells: dict[str, Cell], name: str, entity: Entity) -> None:
    """Adds one source's rows to the table `converted`."""
    db, settings = edit.db, edit.worker.workspace.settings
    try:
        source = settings.source(name)
    except UsageError:
        source = Source(entity=entity.name)
    define_readers(db, source.timezone or settings.timezone)
    old = edit.before.entities[entity.name]
    # The ids that it has already have their prefix.
    ids = {column: cell for column, cell in cells.items() if old.kind_of(column) is Kind.ID is entity.kind_of(column)}
    entity = replace(entity, columns={**entity.columns, **dict.fromkeys(ids, Kind.TEXT)})
    decisions = decide_forms(db, raw, cells, source, no_id_list(source), entity)
    for delivery, reason in decisions.refusals.items():
        raise MisfitError(f"In {_path_of(edit, delivery)}, {reason}")
    for forms, some in decisions.deliveries.items():
        typed = type_rows(raw, cells, forms, some, name, source, entity).query
        db.execute(f"insert into converted by name select {ROW_ID}, {PROBLEM}, {sql.names(cells)} from ({typed})")
    problems = [f"select {ROW_ID}, {PROBLEM} from converted where {PROBLEM} is not null"]
    for column, cell in cells.items():
        if not cell.is_text and (is_same := _keeps_value(cell, entity.kind_of(column))):
            pairs = f"select {ROW_ID}, {cell.expression} as _old from ({raw.query})"
            said = f"{sql.text(column + ': ')} || _old || {sql.text(' would lose its last digits or its time of day')}"
            problems.append(
                f"select {ROW_ID}, {said} from ({pairs}) join converted using ({ROW_ID}) where not {is_same}"
            )
    for row_id, problem in db.execute(f"from ({' union all '.join(problems)}) order by 1, 2 limit 1").fetchall():
        delivery, line = divmod(row_id, 1 << LINE_BITS)
        raise MisfitError(f"{_path_of(edit, delivery)}, line {line}: {problem}.")


def _keeps_value(cell: Cell, kind: Kind) -> str | None:
    """SQL that compares the converted value with `_old`, where a conversion can drop decimals or a time of day."""
    is_comparable = kind.is_number if cell.type.startswith("DECIMAL") else kind.is_time and "TIME" in cell.type
    return f"({cell.expression}::{cell.type} = _old)" if is_comparable else None


def _path_of(edit: CollectionEdit, delivery: int) -> str:
    with edit.worker.workspace.ledger.read() as tx:
        return deliveries.with_ids(tx, [delivery])[delivery].path
