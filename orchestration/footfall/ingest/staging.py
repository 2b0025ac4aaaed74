"""Takes a batch of files as far as typed rows, without touching the workspace."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from footfall.entities import ENTITIES, Entity, heading_key
from footfall.ingest.inputs import RefusedFileError
from footfall.ingest.mapping import map_columns, wanted_headings
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.reading.reader import Reader
from footfall.ingest.ready import context, feed, flat
from footfall.ingest.ready.context import Known
from footfall.ingest.ready.formats import FORMATS
from footfall.ingest.ready.outcomes import Outcomes, typed_once
from footfall.ingest.values.forms import define_readers
from footfall.ingest.values.table import TypedTable, type_table
from footfall.ingest.values.typed import TypedRows
from footfall.settings import Settings
from footfall.settings.sources import Source
from footfall.storage import engine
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
    placeholders: int = 0
    outcomes: Outcomes | None = None
    """For a tracker, whose records are counted and rejected rather than the rows made of them."""

    def add(self, entity: str, typed: TypedTable) -> None:
        self.refusals |= typed.refusals
        self.signs |= typed.signs
        self.placeholders += typed.placeholders
        self.hints += typed.hints
        self.groups.setdefault(entity, []).extend(typed.groups)


def stage(
    db: Connection,
    settings: Settings,
    source_name: str,
    paths: Mapping[int, Path],
    scratch: Path,
    known: Known,
    salt: str | None = None,
) -> Staged:
    """`salt` is the workspace's secret. Without one, the ids that are made with it are good only for a preview."""
    source = settings.source(source_name)
    is_in_utc = source.format and FORMATS[source.format].is_in_utc
    define_readers(db, source.timezone or ("UTC" if is_in_utc else settings.timezone))
    if source.format:
        context.prepare(db, settings, source_name, paths, known)
        db.execute("set variable salt = ?", [salt or secrets.token_hex(16)])
        db.execute("set variable has_own_hosts = ?", [bool(settings.own_hosts)])
        return _stage_records(db, source_name, source, paths, scratch)
    entity = settings.all_entities[source.entity]
    raw_tables, refusals = Reader(db, source, wanted_headings(source, entity), scratch).read(paths)
    staged = Staged({source.entity: []}, refusals)
    for raw in raw_tables:
        _add_typed(db, raw, source_name, source, entity, staged)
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
    staged = Staged({}, refusals, reader.notes)
    if ready.columns:
        staged.add(source.feeds[0], flat.type_records(db, name, source, fitting))
    else:
        _add_records(db, name, source, fitting, list(paths), staged)
    if feed.has_mapped(db, "hints"):
        staged.hints += engine.values_of(db, "select hint from mapped.hints order by hint")
    return staged


def _add_records(
    db: Connection, name: str, source: Source, tables: Sequence[RawTable], deliveries: Sequence[int], staged: Staged
) -> None:
    staged.refusals = feed.run_script(db, source, tables) | staged.refusals
    for entity in source.feeds:
        if rows := feed.feed(db, source, entity, deliveries):
            _add_typed(db, rows, name, source, ENTITIES[entity], staged)
            staged.groups[entity] = typed_once(db, entity, staged.groups.get(entity, []))
    staged.outcomes = Outcomes(db, name, tables, staged.groups, staged.refusals)


def _add_typed(db: Connection, raw: RawTable, name: str, source: Source, entity: Entity, staged: Staged) -> None:
    try:
        cells = map_columns(db, raw, source, entity)
    except RefusedFileError as error:
        staged.refusals |= dict.fromkeys(raw.deliveries, str(error))
        return
    staged.add(entity.name, type_table(db, raw, cells, name, source, entity))
