"""Merges typed rows into the collection's files.

A row whose key is new is written without being compared. The others are contested: they are loaded and compared, and
all their versions are kept, so that the outcome never depends on the order in which they came.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

import pyarrow as pa

from footfall.entities import EVENTS, LINE_BITS, PLACE, REJECTS, ROW_ID, Entity
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.merging.identity import Identity, currency_of
from footfall.ingest.merging.purchases import Purchases
from footfall.ingest.merging.shared_ids import refuse_shared_ids
from footfall.ingest.merging.tally import Tally, counted_as, tally_of
from footfall.ingest.reading.raw import DELIVERY, count_by_delivery
from footfall.ingest.readings import Reading
from footfall.ingest.screening import screened_rejects
from footfall.ingest.values.typed import PROBLEM, TypedRows
from footfall.ledger.files import WHOLE, DataFile, Layout
from footfall.storage import engine, sql, writer
from footfall.storage.edit import CollectionEdit
from footfall.storage.shared_days import with_small_days_together
from footfall.storage.snapshot import conform, select_files

# Rows that do not go straight to the collection are written aside, as if to months that no row can have.
_REJECTED, _CONTESTED = "0001-01-01", "0002-01-01"
_SLICES_OF_A_BULK_LOAD = 10
_MOST_ROWS_HELD = 20_000
_PLACINGS = pa.schema({"delivery": pa.int64(), "place": pa.int64(), "is_again": pa.bool_(), "follows": pa.int64()})


class Merge:
    """Afterwards the views `rows_added` and `rows_removed` show how the entity's table changed."""

    def __init__(
        self,
        edit: CollectionEdit,
        entity: Entity,
        groups: Sequence[TypedRows],
        retracted: Collection[int],
        readings: Sequence[Reading],
    ) -> None:
        self._placings = [each for each in readings if (each.is_again or each.follows) and entity.has_corrections]
        self._edit = edit
        self._db = edit.db
        self._entity = entity
        self._groups = groups
        self._retracted = sorted(retracted)
        self._is_retracted = f"({DELIVERY} in {self._retracted})" if retracted else "false"
        columns = {name: type_ for layout in self._layouts() for name, type_ in layout}
        self._layout = tuple(columns.items())
        self._identity = Identity(entity, self._layout)
        layouts = {file.layout for table in (entity.name, entity.versions_table) for file in edit.before.files(table)}
        self._sent = {name for layout in layouts | {group.layout for group in groups} for name, _ in layout}
        trackers = edit.worker.workspace.settings.tracker_sources
        self._purchases = Purchases(edit.db, self._identity, trackers, has_order_ids="order_id" in self._sent)
        self._tally: Tally = Counter()
        self.outcomes = ""
        """After the run, a query for the id of each valid row that arrived, and what became of it."""
        self.replaced_amounts: list[tuple[str | None, Decimal]] = []
        """For each currency, by how much the replacements changed the total."""

    def run(self, is_ready_source: bool) -> Tally:
        if self._entity is EVENTS and sum(len(group.slices) for group in self._groups) > _SLICES_OF_A_BULK_LOAD:
            engine.spill_early(self._db)
        self._groups = [self._held_if_small(group, number) for number, group in enumerate(self._groups)]
        touched = self._touched_parts()
        context = self._identity.context_parts(touched)
        self._find_contested(context)
        added = [self._route(group) for group in self._groups]
        fresh = [file for files, _ in added for file in files]
        contested = [file for _, files in added for file in files]
        fresh_rows = select_files(self._edit.store, fresh, self._layout)
        self.outcomes = f"select {ROW_ID}, 'loaded' as outcome from ({fresh_rows})"
        if contested or self._retracted:
            self._load_contested(contested, context)
            # A ready source's script gives its lines their ids, and knows what a repeated one means.
            if not is_ready_source:
                earlier = f"from (from old_current union all from old_versions) where not {self._is_retracted}"
                refuse_shared_ids(self._db, self._identity, "from arrived", earlier)
            self._settle(self._identity.decided_parts(touched) if touched else None)
            self._count_contested()
            self._db.execute(f"create or replace view rows_added as {fresh_rows} union all from added")
            self._db.execute("create or replace view rows_removed as from removed")
        else:
            self._db.execute(f"create or replace view rows_added as {fresh_rows}")
            self._db.execute("create or replace view rows_removed as from rows_added where false")
        return self._tally + tally_of(self._db, self.outcomes)

    def _held_if_small(self, group: TypedRows, number: int) -> TypedRows:
        """The rows are read several times, and for a few of them it is planning their query that takes the time."""
        if len(group.slices) != 1:
            return group
        table = f"typed_rows_{number}"
        create = f"create or replace temp table {table} as from ({group.query}) limit {_MOST_ROWS_HELD + 1}"
        if engine.value_of(self._db, create) > _MOST_ROWS_HELD:
            return group
        return replace(group, query=f"from {table}", slices=[f"from {table}"])

    def _layouts(self) -> list[Layout]:
        stored = [self._edit.before.layout(table) for table in (self._entity.name, self._entity.versions_table)]
        return stored + [group.layout for group in self._groups]

    def _stored(self, table: str, parts: Collection[str] | None) -> str:
        return select_files(self._edit.store, self._edit.before.files(table, parts), self._layout)

    def _arriving(self) -> str:
        selects = [f"select {conform(group.layout, self._layout)} from ({group.query})" for group in self._groups]
        return " union all ".join(selects) or select_files(self._edit.store, (), self._layout)

    def _everything(self) -> str:
        return " union all ".join(self._stored(t, None) for t in (self._entity.name, self._entity.versions_table))

    def _taken_back(self) -> str:
        return f"from ({self._everything()}) where {self._is_retracted}"

    def _touched_parts(self) -> list[str]:
        if self._identity.context_parts(()) is None or not self._edit.before.files(self._entity.name):
            return []
        rows = self._arriving() + (f" union all ({self._taken_back()})" if self._retracted else "")
        parts = [part for part in self._parts_of(f"({rows})") if part != WHOLE]
        return parts + self._purchases.days_of_copies(rows, self._everything)

    def _find_contested(self, context: Collection[str] | None) -> None:
        fingerprint, version = self._identity.fingerprint, self._identity.version
        arriving = f"select {fingerprint} as fingerprint, {version} as version from ({self._arriving()})"
        found = [sql.script(__package__, "repeated.sql", arriving=arriving)]
        for table in (self._entity.name, self._entity.versions_table):
            if self._edit.before.files(table, context):
                stored = f"select {fingerprint} as fingerprint from ({self._stored(table, context)})"
                found.append(f"from ({stored}) semi join ({arriving}) using (fingerprint)")
        if self._retracted:
            found.append(f"select {fingerprint} from ({self._taken_back()})")
        self._db.execute(f"create or replace temp table contested as {' union '.join(f'({query})' for query in found)}")
        self._purchases.contest_whole_orders(self._arriving(), self._everything)

    def _route(self, group: TypedRows) -> tuple[list[DataFile], list[DataFile]]:
        """One pass over the rows. Returns the files that joined the collection, and those of contested rows."""
        is_contested = f"{self._identity.fingerprint} in (from contested)"
        part = self._identity.part
        route = f"if({PROBLEM} is not null, date '{_REJECTED}', if({is_contested}, date '{_CONTESTED}', {part}))"
        columns = sql.names(name for name, _ in group.layout)
        # An event's ids are nearly unique within a file, and a line's customer and product are not.
        written, options = [], writer.FEW_DICTIONARIES if self._entity is EVENTS else writer.DICTIONARIES
        for rows in group.slices:
            widened = f"select {conform(group.layout, self._layout)}, {PROBLEM} from ({rows})"
            routed = self._into_files(f"select {columns}, {route} as {writer.PART} from ({widened})", widened)
            written += writer.write_scratch(self._db, self._edit.worker, self._entity.name, routed, options)
        if any(file.part == _REJECTED for file in written):
            self._tally += keep_rejects(self._edit, group.rejects_query)
        ordinary = [file for file in written if file.part not in (_REJECTED, _CONTESTED)]
        return self._edit.adopt(ordinary), [file for file in written if file.part == _CONTESTED]

    def _load_contested(self, contested: Sequence[DataFile], context: set[str] | None) -> None:
        is_contested = f"{self._identity.fingerprint} in (from contested)"
        for name, table in (("old_current", self._entity.name), ("old_versions", self._entity.versions_table)):
            rows = f"from ({self._stored(table, context)}) where {is_contested}"
            self._db.execute(f"create or replace temp table {name} as {rows}")
        arrived = select_files(self._edit.store, contested, self._layout)
        if self._placings:
            placings = [(each.id, each.place, each.is_again, each.follows) for each in self._placings]
            self._db.register("placings", pa.table(list(zip(*placings, strict=True)), schema=_PLACINGS))
            placed = sql.script(__package__, "placed.sql", arrived=arrived, values=self._identity.values)
            self._db.execute(f"create or replace temp table placed as {placed}")
            arrived = "from placed"
        self._db.execute(f"create or replace temp view arrived as {arrived}")

    def _settle(self, decided: set[str] | None) -> None:
        identity, table, versions = self._identity, self._entity.name, self._entity.versions_table
        is_decided = "true" if decided is None else f"{identity.part}::varchar in {sql.texts(sorted(decided))}"
        self._db.execute(
            sql.script(
                __package__,
                "compare.sql",
                current=identity.current(self._purchases.in_force("all_versions"), self._purchases.trackers),
                fingerprint=identity.fingerprint,
                content=identity.content,
                is_retracted=self._is_retracted,
                is_decided=is_decided,
            )
        )
        is_changed = f"{identity.fingerprint} in (select fingerprint from differences)"
        self._edit.delete(table, is_changed, self._parts_of("removed"), self._layout)
        self._edit.append(table, self._to_store("added"))
        self._edit.delete(versions, self._is_retracted, self._parts_of(f"old_versions where {self._is_retracted}"))
        self._edit.append(versions, self._to_store("new_versions", also=[PLACE] * self._entity.has_corrections))

    def _count_contested(self) -> None:
        identity = self._identity
        slots = {"fingerprint": identity.fingerprint, "content": identity.content, "values": identity.values}
        self._db.execute(sql.script(__package__, "outcomes.sql", **slots))
        self.outcomes += f" union all select {ROW_ID}, outcome from contested_outcomes"
        if self._entity.amount:
            replaced = "select fingerprint from contested_outcomes where outcome = 'replaced'"
            self.replaced_amounts = self._db.execute(
                f"select {currency_of(self._entity)} as _currency, sum(_side * ({self._entity.amount[1]})) as _change "
                "from (select *, 1 as _side from added union all select *, -1 from removed) "
                f"where {identity.fingerprint} in ({replaced}) "
                "group by _currency having _change is not null"
            ).fetchall()

    def _to_store(self, rows: str, also: Collection[str] = ()) -> str:
        """Leaves out columns that were never sent: they read as constants, so DuckDB skips the rules that use them."""
        columns = sql.names(name for name, _ in self._layout if name in (self._sent - {PLACE}) | {*also})
        return self._into_files(f"select {columns}, {self._identity.part} as {writer.PART} from {rows}", f"from {rows}")

    def _into_files(self, by_part: str, rows: str) -> str:
        return with_small_days_together(self._db, by_part, rows) if self._entity is EVENTS else by_part

    def _parts_of(self, rows: str) -> list[str]:
        parts = engine.values_of(self._db, f"select distinct {self._identity.part} from {rows}")
        return [str(part or WHOLE) for part in parts]


def keep_rejects(edit: CollectionEdit, query: str) -> Tally:
    kept = edit.append(REJECTS, screened_rejects(edit, query))
    rows = select_files(edit.store, kept, ((ROW_ID, "BIGINT"), ("content", "VARCHAR")))
    is_a_header = "try(list_sort(json_keys(content)) = list_sort(content ->> '$.*') and len(json_keys(content)) > 1)"
    if line := engine.value_of(edit.db, f"select min({ROW_ID} % {1 << LINE_BITS}) from ({rows}) where {is_a_header}"):
        raise RefusedFileError(f"line {line} has the headings again, in another order. Split the file there.")
    return counted_as("rejected", count_by_delivery(edit.db, rows))
