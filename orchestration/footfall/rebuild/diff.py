"""What a switch would change, for each table and day."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from footfall.dbt.current import current_graph
from footfall.dbt.graph import Node
from footfall.ledger import targets
from footfall.ledger.pool import Work
from footfall.storage import engine, sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import Snapshot
from footfall.storage.views import create_views
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


@dataclass(frozen=True)
class Difference:
    table: str
    day: date | None
    """None for a table that is not built by day, or for a change to the table itself."""
    rows_now: int | None
    rows_after: int | None
    rows_removed: int | None
    rows_added: int | None
    """A changed row counts as one removed and one added."""
    note: str | None


def differences(workspace: Workspace) -> Iterator[Difference]:
    declared = {node.name: node for node in current_graph(workspace).stored_by(Work.DAY)}
    with Worker(workspace, "diff") as worker, engine.connect(workspace.settings.processing, worker.scratch) as db:
        with workspace.ledger.read() as tx:
            other = tx.get(targets.PREVIOUS) or targets.in_role(tx, targets.SECONDARY)
            now, after = (Snapshot.take(tx, workspace.store, target) for target in (targets.primary(tx), other))
        for snapshot in (now, after):
            db.execute(f"attach ':memory:' as {snapshot.area}; use {snapshot.area}")
            create_views(db, snapshot)
        db.execute("use memory")
        for name in sorted(now.models.keys() | after.models.keys()):
            if name not in now.models or name not in after.models:
                note = "new table" if name in after.models else "the table goes"
                yield Difference(name, None, now.rows(name), after.rows(name), now.rows(name), after.rows(name), note)
            elif after.models[name].schema != "main_internal":
                yield from _compare(db, name, now, after, declared.get(name))


def _compare(db: Connection, name: str, now: Snapshot, after: Snapshot, by_day: Node | None) -> Iterator[Difference]:
    old, new = now.layout(name), after.layout(name)
    if changes := [
        f"{sign}{column}"
        for sign, ours, theirs in (("+", new, old), ("-", old, new))
        for column, type_ in ours
        if (column, type_) not in theirs
    ]:
        yield Difference(name, None, None, None, None, None, f"columns: {', '.join(changes)}")
    shared = [column for column, type_ in new if (column, type_) in old]
    day_column, kind = (by_day.partition_column, by_day.meta.get("diff_column")) if by_day else (None, None)
    query = sql.script(
        __package__,
        "diff.sql",
        now=_rows(name, now, after),
        after=_rows(name, after, now),
        day=sql.name(day_column) if day_column in shared and day_column else "null::date",
        kind=sql.name(kind) if kind and kind in shared else "null::varchar",
        columns=sql.names(shared) or "1",
    )
    for row in db.execute(query).fetchall():
        yield Difference(name, *row)


def _rows(name: str, ours: Snapshot, theirs: Snapshot) -> str:
    """Leaves out carried days, which are the same files in both."""
    model = ours.models[name]
    if model.view_sql:
        return f"from {ours.area}.{sql.name(model.schema)}.{sql.name(model.alias)}"
    carried = {(file.path, file.part) for file in theirs.files(name)}
    return ours.select(name, {file.part for file in ours.files(name) if (file.path, file.part) not in carried})
