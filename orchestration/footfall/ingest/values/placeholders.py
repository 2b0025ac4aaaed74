"""Counts the ids that stand for nobody, and keeps the events that carry one from joining up into one visitor."""

from collections.abc import Mapping
from dataclasses import replace

from footfall.entities import EVENTS, GUEST_ID, LINEAGE, Entity, Kind, Role
from footfall.ingest.mapping import Cell
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.values.typed import TypedRows, placeholders_for
from footfall.settings.sources import Source
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_SHORTEST_UNIQUE_ID = 16


def count_placeholders(db: Connection, raw: RawTable, cells: Mapping[str, Cell], entity: Entity) -> dict[str, int]:
    """For each column of ids."""
    counts = {}
    for column, cell in cells.items():
        words = placeholders_for(entity.role_of(column))
        if entity.kind_of(column) is Kind.ID and (cell.is_text or GUEST_ID in words):
            # Only a padded visitor has to be found, since its events are given another.
            is_padded = entity is EVENTS and column == "visitor_id" and not cell.is_tidy
            value = f"{'tidy' if is_padded else ''}({cell.expression}::varchar)"
            # One plain filter at a time, which a Parquet file's statistics can answer.
            is_placeholder = f"{value} in ({', '.join(map(sql.text, words))})"
            counts[column] = engine.value_of(db, f"select count(*) from ({raw.query}) where {is_placeholder}")
    return counts


def with_visitors_of_their_own(events: TypedRows, source: Source) -> TypedRows:
    """The made-up id follows from the event alone, so a copy of the event is still recognised."""
    columns = [name for name, _ in events.layout if name not in LINEAGE]
    parts = (
        f"{sql.text(name + '=')} || {sql.name(name)}::varchar" for name in sorted(columns) if name != "occurred_at"
    )
    seed = f"concat_ws(chr(31), epoch_us(occurred_at), {', '.join(parts)})"
    seed += f" || row_number() over (partition by _row_id >> 32, {seed} order by _row_id)"
    if "event_id" in columns:
        # A short id may be counted from one in each file.
        with_id = f"if(strlen(event_id) < {_SHORTEST_UNIQUE_ID}, event_id || ' ' || epoch_us(occurred_at), event_id)"
        seed = f"coalesce({with_id}, {seed})"
    is_placeholder = f"visitor_id in {sql.texts(source.id_prefix + word for word in placeholders_for(Role.VISITOR))}"
    made_up = f"{sql.text(source.id_prefix + 'anonymous-')} || md5({seed})[:20]"
    query, *slices = (
        f"from ({rows}) where ({is_placeholder}) is not true "
        f"union all select * replace ({made_up} as visitor_id) from ({rows}) where {is_placeholder}"
        for rows in (events.query, *events.slices)
    )
    return replace(events, query=query, slices=slices)
