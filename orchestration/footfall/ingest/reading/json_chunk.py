"""Splits one chunk of JSON records into cells."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import duckdb
import pyarrow as pa

from footfall.ingest.limits import MAX_COLUMNS
from footfall.ingest.reading.json_records import BATCH_ROWS, IS_FLAT, RECORD, is_record, nested_too_deeply, pointer_to
from footfall.ingest.reading.raw import DELIVERY, FAULT, FAULTY_LINE, KEYS
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

Keys = tuple[str, ...]
_ROWS_WORTH_A_SHORT_CUT = 10_000


@dataclass
class Split:
    keys: dict[int, Keys]
    """Of each file that has a line in the chunk."""
    cells: dict[Keys, pa.Table]
    refusals: dict[int, str] = field(default_factory=dict)


def cell_name(position: int) -> str:
    """Keys may differ only in case, and columns may not."""
    return f"cell_{position}"


@dataclass(frozen=True)
class Chunk:
    db: Connection
    records: pa.Table
    notes_keys: bool

    def split(self, known: Mapping[int, Collection[str]], refused: Collection[int]) -> Split:
        """`known` has the keys that the files have shown so far."""
        self.db.register("chunk", self.records)
        lines = f"select distinct {DELIVERY} from chunk where {RECORD} is distinct from ''"
        deliveries = sorted(set(engine.values_of(self.db, lines)).difference(refused))
        if keys := self._keys_of_all():
            with suppress(duckdb.InvalidInputException):
                cells = self._cells(keys, deliveries, are_in_order=True)
                if cells[FAULT].null_count == cells.num_rows:
                    return Split(dict.fromkeys(deliveries, keys), {keys: cells})
        refusals = nested_too_deeply(self.db, "chunk")
        found = {delivery: set(known.get(delivery, ())) for delivery in deliveries if delivery not in refusals}
        query = (
            f"select distinct {DELIVERY}, unnest(try(json_keys({RECORD}))) from chunk where {DELIVERY} in {[*found]}"
        )
        for delivery, key in self.db.execute(query).fetchall():
            found[delivery].add(key)
        split = Split({delivery: tuple(sorted(own)) for delivery, own in found.items()}, {}, refusals)
        alike: dict[Keys, list[int]] = defaultdict(list)
        for delivery, own in split.keys.items():
            alike[own].append(delivery)
        split.cells = {own: self._cells(own, some) for own, some in alike.items() if len(own) <= MAX_COLUMNS}
        return split

    def _keys_of_all(self) -> Keys:
        """If every record is flat and has the first one's keys in its order, as when a program dumps a table.

        Such records are parsed once instead of twice. Whether any has further keys shows in their number of values.
        """
        if self.records.num_rows < _ROWS_WORTH_A_SHORT_CUT or not is_record(
            first := self.records[RECORD][0].as_py() or ""
        ):
            return ()
        keys = tuple(json.loads(first))
        if not 0 < len(keys) <= MAX_COLUMNS or not all(re.fullmatch(r"\w[\w .-]*", key) for key in keys):
            return ()
        separator = ", " if f', "{keys[-1]}":' in first else ","
        pattern = "{" + separator.join(f'"{key}":%' for key in keys).replace("_", "!_")
        fits = f"{RECORD} like {sql.text(pattern)} escape '!' and {IS_FLAT}"
        return () if self.db.execute(f"select 1 from chunk where ({fits}) is not true limit 1").fetchall() else keys

    def _cells(self, keys: Keys, deliveries: Sequence[int], are_in_order: bool = False) -> pa.Table:
        cells = [
            f", if(c{n} < ':' and c{n} like '%.___', "
            f"c{n} || if(json_type(_text, {sql.text(pointer_to(key))}) = 'DOUBLE', '0', ''), c{n}) as {cell_name(n)}"
            for n, key in enumerate(keys, 1)
        ]
        pointers = sql.texts(map(pointer_to, keys or [""]))
        query = sql.script(
            __package__,
            "json_columns.sql",
            records=f"from chunk where {DELIVERY} in {deliveries}",
            notes_keys=self.notes_keys,
            values=f"{RECORD} ->> '$.*'" if are_in_order else f"try(json_extract_string({RECORD}, {pointers}))",
            count=len(keys) or 1,
            picked="".join(f", _cells[{n}] as c{n}" for n in range(1, len(keys) + 1)),
            cells="".join(cells),
            fault=FAULT,
            faulty_line=FAULTY_LINE,
            keys=KEYS,
        )
        return self.db.sql(query).to_arrow_table(BATCH_ROWS)
