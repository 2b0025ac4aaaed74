"""Writes all rows of an entity anew, and works out again which of them are current."""

from footfall.entities import LINEAGE, Entity
from footfall.ingest.affected import Affected, follow_change
from footfall.ingest.merging.merge import Merge
from footfall.ingest.reading.raw import slices_of
from footfall.ingest.values.typed import PROBLEM, TypedRows
from footfall.ledger.files import WHOLE, DataFile, Layout
from footfall.storage import sql, writer
from footfall.storage.edit import CollectionEdit
from footfall.storage.snapshot import Snapshot, select_files


def sent_layout(collection: Snapshot, entity: Entity) -> Layout:
    """The columns that any of its stored rows was sent with."""
    files = (*collection.files(entity.name), *collection.files(entity.versions_table))
    return tuple((dict(column for file in files for column in file.layout) | LINEAGE).items())


def rewrite(edit: CollectionEdit, entity: Entity, rows: str, layout: Layout) -> Affected:
    """`rows` takes the place of every version that is stored. `entity` may be a new declaration."""
    db, old, is_redeclared = edit.db, edit.before.select(entity.name), entity != edit.before.entities[entity.name]
    old_columns = dict(edit.before.layout(entity.name))
    db.execute(f"create or replace temp table rewritten as select *, null::varchar as {PROBLEM} from ({rows})")
    edit.start_afresh(entity)
    group = TypedRows("from rewritten", slices_of(db, "rewritten"), rejects_query="", layout=layout)
    Merge(edit, entity, [group], retracted=(), readings=()).run(is_ready_source=False)
    if not edit.files(entity.name):
        # Models may name a column that only these rows had.
        edit.adopt([writer.write_empty(db, edit.worker, DataFile(entity.name, WHOLE, "", layout, rows=0))])

    columns = tuple((entity.stored_columns | dict(layout)).items())
    new = select_files(edit.store, edit.files(entity.name), columns)
    as_new = ", ".join(
        f"try_cast({sql.name(name) if name in old_columns else 'null'} as {type_}) as {sql.name(name)}"
        for name, type_ in columns
    )
    sides = new, f"select {as_new} from ({old})"
    for view, (ours, theirs) in (("rows_added", sides), ("rows_removed", sides[::-1])):
        db.execute(f"create or replace view {view} as ({ours})" + ("" if is_redeclared else f" except all ({theirs})"))
    return follow_change(edit, entity)
