"""A change to the collection: files to add and to take off the list, all in one commit."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import duckdb

from footfall.entities import EVENTS, Entity, Kind
from footfall.errors import LeaseLostError
from footfall.ledger import files
from footfall.ledger.database import Transaction
from footfall.ledger.files import COLLECTION, DataFile, Layout
from footfall.storage import engine, shared_days, sql, writer
from footfall.storage.damage import rule_out_damage
from footfall.storage.engine import Connection
from footfall.storage.snapshot import DAY, Snapshot, select_files
from footfall.storage.worker import Worker
from footfall.workspace import Workspace

COLLECTION_LOCK = "collection"
_LAST_EDITED_IN = "collection_edited_in"


class CollectionEdit:
    def __init__(self, db: Connection, worker: Worker, before: Snapshot) -> None:
        self.db = db
        self.worker = worker
        self.before = before
        self.store = before.store
        self._added: list[DataFile] = []
        self._removed: set[DataFile] = set()

    def files(self, table: str) -> list[DataFile]:
        """The table's files as they will be after the commit."""
        every = [*self.before.files(table), *(file for file in self._added if file.table == table)]
        return [file for file in every if file not in self._removed]

    def select(self, table: str) -> str:
        return select_files(self.store, self.files(table), self.before.layout(table))

    def append(self, table: str, query: str) -> list[DataFile]:
        return self.adopt(writer.write_scratch(self.db, self.worker, table, query))

    def adopt(self, written: Sequence[DataFile]) -> list[DataFile]:
        kept = writer.keep(self.worker, COLLECTION, [self._with_currencies(file) for file in written])
        listed = [each for file in kept for each in shared_days.listings_of(self.db, self.store, file)]
        self._added += listed
        return listed

    def delete(self, table: str, condition: str, parts: Collection[str] | None = None, layout: Layout = ()) -> None:
        """Remove matching rows that were there before this edit. `layout` has the columns that the condition needs."""
        layout, searched = layout or self.before.layout(table), set(self.before.files(table, parts))
        for old_files in shared_days.rewritten_together(f for f in self.before.files(table) if f not in self._removed):
            if inside := [file for file in old_files if file in searched]:
                rows = f"from ({select_files(self.store, inside, layout)}) where ({condition}) is not true"
                if outside := [file for file in old_files if file not in searched]:
                    rows += f" union all {select_files(self.store, outside, layout)}"
                self.replace(old_files, rows)

    def replace(
        self, old_files: Sequence[DataFile], rows: str, new_part: str | None = None, also: Sequence[str] = ()
    ) -> None:
        """Put one file in the place of some, with only their columns and `also` these. Only events may span parts."""
        columns = sql.names(dict.fromkeys([*(name for file in old_files for name, _ in file.layout), *also]))
        if len({file.part for file in old_files}) > 1:
            columns += f", {shared_days.DAY_OF_AN_EVENT} as {DAY}"
        written = writer.write_scratch(self.db, self.worker, old_files[0].table, f"select {columns} from ({rows})")
        self.adopt([file._replace(part=new_part or old_files[0].part) for file in written])
        self._removed.update(old_files)

    def drop(self, old_files: Iterable[DataFile]) -> None:
        """Take files off the list without reading them."""
        self._removed.update(old_files)

    def start_afresh(self, entity: Entity) -> None:
        """Take all its files off the list, and go on as if it had always had this declaration and no rows."""
        tables = dict(self.before.tables)
        self.drop(file for table in (entity.name, entity.versions_table) for file in tables.pop(table, ()))
        self.before = replace(self.before, tables=tables, entities={**self.before.entities, entity.name: entity})

    def keep_columns(self, table: str) -> None:
        """A sent column lasts as long as a file has it. Leave an empty file for each that would go."""
        left = {name for file in self.files(table) for name, _ in file.layout}
        left |= self.before.entities[table].stored_columns.keys()
        for file in self.before.files(table):
            if lost := dict(file.layout).keys() - left:
                self.adopt([writer.write_empty(self.db, self.worker, file)])
                left |= lost

    def apply(self, tx: Transaction) -> None:
        # A lock on a server can be lost without its holder knowing.
        if tx.get(_LAST_EDITED_IN, 0) > self.before.revision:
            raise LeaseLostError("Another process has changed the collection meanwhile. Run this again.")
        tx.set(_LAST_EDITED_IN, tx.revision)
        files.add(tx, COLLECTION, [file for file in self._added if file not in self._removed])
        files.remove(tx, COLLECTION, self._removed)

    def _with_currencies(self, file: DataFile) -> DataFile:
        columns, entity = dict(file.layout), self.before.entities.get(file.table)
        if "currency" not in columns or not entity or entity.kind_of("currency") is not Kind.CODE:
            return file
        if entity is EVENTS and "monetary_value" not in columns:
            return file
        has_amount = "monetary_value <> 0" if entity is EVENTS else "true"
        rows = select_files(self.store, [file], file.layout)
        query = f"select distinct currency from ({rows}) where {has_amount} and currency is not null order by 1"
        return file._replace(currencies="\n".join(engine.values_of(self.db, query)))


@contextmanager
def editing(workspace: Workspace, job: str) -> Iterator[CollectionEdit]:
    """The collection has one writer at a time. The caller holds its lock, and commits with `apply`."""
    with Worker(workspace, job) as worker, engine.connect(workspace.settings.processing, worker.scratch) as db:
        with workspace.ledger.read() as tx:
            before = Snapshot.take(tx, workspace.store)
        try:
            yield CollectionEdit(db, worker, before)
        except duckdb.Error as error:
            rule_out_damage(workspace, [error])
            raise
