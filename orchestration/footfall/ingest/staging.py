"""Takes a batch of files as far as typed rows, without touching the workspace."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from footfall.entities import heading_key
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.mapping import map_columns, wanted_headings
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.reading.reader import Reader
from footfall.ingest.ready import context, feed
from footfall.ingest.ready.context import Known
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.ready.outcomes import Outcomes, typed_once
from footfall.ingest.values.forms import decide_forms, define_readers
from footfall.ingest.values.typed import TypedRows, no_id_list, type_rows
from footfall.settings import Settings
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection


@dataclass
class Staged:
    groups: dict[str, list[TypedRows]] = field(default_factory=dict)
    """By entity."""
    refusals: dict[int, str] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    """Advice on the batch as a whole."""
    signs: set[str] = field(default_factory=set)
    outcomes: Outcomes | None = None
    """For a ready source, whose records are counted and rejected rather than the rows made of them."""


def stage(
    db: Connection, settings: Settings, source_name: str, paths: Mapping[int, Path], scratch: Path, known: Known
) -> Staged:
    source = settings.source(source_name)
    is_in_utc = source.format and FORMATS[source.format].is_in_utc
    # DuckDB reads times that carry no zone in the connection's.
    db.execute(f"set TimeZone = {sql.text(source.timezone or ('UTC' if is_in_utc else settings.timezone))}")
    define_readers(db)
    if source.format:
        context.prepare(db, settings, source_name, paths, known)
        return _stage_records(db, source_name, source, paths, scratch)
    raw_tables, refusals = Reader(db, source, wanted_headings(source), scratch).read(paths)
    staged = Staged({source.entity: []}, refusals)
    for raw in raw_tables:
        _add_typed(db, raw, source_name, source, staged)
    return staged


def _stage_records(db: Connection, name: str, source: Source, paths: Mapping[int, Path], scratch: Path) -> Staged:
    ready = FORMATS[source.format]
    reader = Reader(db, source, set(map(heading_key, ready.fields)), scratch, ready.framing)
    raw_tables, refusals = reader.read(paths)
    fitting = []
    for raw in raw_tables:
        if lacking := ready.lacks(raw.types):
            reason = f"is not a file of {source.format}: it has no {lacking}. Try `footfall source suggest` on it."
            refusals = dict.fromkeys(raw.deliveries, reason) | refusals
        else:
            fitting.append(raw)
    staged = Staged({}, feed.run_script(db, source, fitting) | refusals, reader.notes)
    if feed.has_mapped(db, "hints"):
        staged.hints += engine.values_of(db, "select hint from mapped.hints order by hint")
    for entity in source.feeds:
        if rows := feed.feed(db, source, entity, list(paths)):
            _add_typed(db, rows, name, source.model_copy(update={"entity": entity}), staged)
            staged.groups[entity] = typed_once(db, entity, staged.groups.get(entity, []))
    staged.outcomes = Outcomes(db, name, fitting, staged.groups, staged.refusals)
    return staged


def _add_typed(db: Connection, raw: RawTable, name: str, source: Source, staged: Staged) -> None:
    try:
        cells = map_columns(db, raw, source)
    except RefusedFileError as error:
        staged.refusals |= dict.fromkeys(raw.deliveries, str(error))
        return
    decisions = decide_forms(db, raw, cells, source, no_id_list(source))
    staged.refusals |= decisions.refusals
    staged.signs |= decisions.signs
    staged.groups.setdefault(source.entity, []).extend(
        type_rows(raw, cells, forms, deliveries, name, source) for forms, deliveries in decisions.deliveries.items()
    )
