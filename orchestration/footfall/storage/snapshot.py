"""The files of one area as of one revision, and the SQL that reads them."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from footfall.entities import ENTITIES, INTERNAL_COLUMNS, VERSIONS, Entity
from footfall.ledger import files as ledger_files
from footfall.ledger.database import Transaction
from footfall.ledger.files import COLLECTION, DataFile, Layout, StoredModel
from footfall.storage import sql
from footfall.storage.integrity import require_sound

PINNED = "collection."
"""In a target, the prefix of the collection's tables as its views saw them."""
DAY = "_footfall_day"
"""In a file that days share, the column that has each row's day."""
DECLARATIONS = "entities"
"""In the ledger's state, the declarations that the stored rows of the user's entities follow."""


@dataclass(frozen=True)
class Snapshot:
    store: Path
    area: str
    revision: int
    tables: Mapping[str, Sequence[DataFile]]
    models: Mapping[str, StoredModel]
    entities: Mapping[str, Entity] = field(default_factory=ENTITIES.copy)

    @classmethod
    def take(
        cls, tx: Transaction, store: Path, area: str = COLLECTION, entities: Mapping[str, Entity] | None = None
    ) -> "Snapshot":
        """`entities` are those of the settings, for a reader that needs one to which nothing was delivered yet."""
        models = {} if area == COLLECTION else ledger_files.stored_models(tx, area)
        known = {**ENTITIES, **stored_entities(tx), **(entities or {})}
        return cls(store, area, tx.revision, ledger_files.live(tx, area), models, known)

    def files(self, table: str, parts: Collection[str] | None = None) -> list[DataFile]:
        return [file for file in self.tables.get(table, ()) if parts is None or file.part in parts]

    def rows(self, table: str, parts: Collection[str] | None = None) -> int:
        return sum(file.rows for file in self.files(table, parts))

    def parts(self, table: str) -> set[str]:
        return {file.part for file in self.files(table)}

    def currencies(self, *tables: str) -> set[str]:
        return {code for table in tables for file in self.files(table) for code in file.currencies.splitlines()}

    def layout(self, table: str) -> Layout:
        """A model's columns as last built; for the collection, the native ones and all others that were sent."""
        if table in self.models:
            return self.models[table].layout
        name = table.removeprefix(PINNED)
        entity = self.entities.get(name.removesuffix(VERSIONS))
        native = entity.stored_columns if entity else INTERNAL_COLUMNS.get(name, {})
        sent = {name: type_ for layout in {file.layout for file in self.files(table)} for name, type_ in layout}
        if entity and entity.is_own:
            # A changed type holds once ingest has converted the rows. A cast here could round them.
            native = {column: sent.get(column, type_) for column, type_ in native.items()}
        return (*native.items(), *sorted(column for column in sent.items() if column[0] not in native))

    def select(self, table: str, parts: Collection[str] | None = None) -> str:
        return select_files(self.store, self.files(table, parts), self.layout(table))


def stored_entities(tx: Transaction) -> dict[str, Entity]:
    """Also those that the settings no longer declare, whose rows are still there."""
    declarations = tx.get(DECLARATIONS, {})
    return {name: Entity.declared(name, json.loads(declaration)) for name, declaration in declarations.items()}


def select_files(store: Path, files: Iterable[DataFile], layout: Layout) -> str:
    """Read files by name into a layout. Left alone, DuckDB would force them all into the first one's.

    Raises DamagedStoreError for a file that is not as it was written.
    """
    groups: dict[tuple[Layout, str], list[str]] = defaultdict(list)
    # DuckDB estimates a list's rows from its first file. A small one has it build joins on the wrong side.
    for path, listed in sorted(by_path(files).items(), key=lambda each: -sum(file.rows for file in each[1])):
        require_sound(store, first := listed[0])
        where = f" where {DAY} in ({', '.join(sql.text(file.part) for file in listed)})" if is_partly(listed) else ""
        groups[first.layout, where].append(sql.path(os.path.join(store, path)))
    if not groups:
        return f"select {conform((), layout)} where false"
    return " union all ".join(
        f"select {conform(found, layout)} from read_parquet([{', '.join(paths)}], hive_partitioning = false){where}"
        for (found, where), paths in groups.items()
    )


def by_path(files: Iterable[DataFile]) -> dict[str, list[DataFile]]:
    found = defaultdict(list)
    for file in files:
        found[file.path].append(file)
    return found


def is_partly(listed: Sequence[DataFile]) -> bool:
    """Whether a file holds days besides these."""
    return listed[0].shared_rows not in (None, sum(file.rows for file in listed))


def conform(found: Layout, wanted: Layout) -> str:
    """The select list that turns one layout into another."""
    types = dict(found)

    def column(name: str, type_: str) -> str:
        if types.get(name) == type_:
            return sql.name(name)
        return f"cast({sql.name(name) if name in types else 'null'} as {type_}) as {sql.name(name)}"

    return ", ".join(column(name, type_) for name, type_ in wanted)
