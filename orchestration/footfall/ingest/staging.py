"""Takes a batch of files as far as typed rows, without touching the workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.mapping import map_columns, wanted_headings
from footfall.ingest.reading.reader import Reader
from footfall.ingest.values.forms import decide_forms, define_readers
from footfall.ingest.values.typed import TypedRows, no_id_list, type_rows
from footfall.settings import Settings
from footfall.storage import sql
from footfall.storage.engine import Connection


@dataclass(frozen=True)
class Staged:
    groups: list[TypedRows]
    refusals: dict[int, str]


def stage(db: Connection, settings: Settings, source_name: str, paths: Mapping[int, Path], scratch: Path) -> Staged:
    source = settings.source(source_name)
    # DuckDB reads times that carry no zone in the connection's.
    db.execute(f"set TimeZone = {sql.text(source.timezone or settings.timezone)}")
    define_readers(db)
    raw_tables, refusals = Reader(db, source, wanted_headings(source), scratch).read(paths)
    groups = []
    for raw in raw_tables:
        try:
            cells = map_columns(db, raw, source)
        except RefusedFileError as error:
            refusals |= dict.fromkeys(raw.deliveries, str(error))
            continue
        decisions = decide_forms(db, raw, cells, source, no_id_list(source))
        refusals |= decisions.refusals
        groups += [
            type_rows(raw, cells, forms, ids, source_name, source) for forms, ids in decisions.deliveries.items()
        ]
    return Staged(groups, refusals)
