"""Compares a changed file with the earlier ones from its path, to tell whether it replaces them or adds to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

import pyarrow as pa

from footfall.entities import Entity
from footfall.ingest.inputs import RefusedFilesError
from footfall.ingest.merging.identity import Identity, day_of, delivered_rows
from footfall.ingest.reading.raw import DELIVERY
from footfall.ingest.readings import OnChange, Reading
from footfall.ingest.staging import Staged
from footfall.ingest.values.typed import PROBLEM, TypedRows
from footfall.settings import Settings
from footfall.storage import sql
from footfall.storage.engine import Connection
from footfall.storage.snapshot import Snapshot, conform


@dataclass
class Verdict:
    replaced: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def judge_changes(
    db: Connection,
    settings: Settings,
    source_name: str,
    collection: Snapshot,
    staged: Staged,
    readings: Sequence[Reading],
    asked: OnChange | None,
    as_stored: Callable[[str, list[TypedRows]], list[TypedRows]] = lambda _, groups: groups,
) -> Verdict:
    """Refuses the files for which nobody has said, and the numbers would differ.

    `as_stored` takes erased people out of an entity's rows, as they are out of the earlier files'.
    """
    source, verdict = settings.source(source_name), Verdict()
    on_change = asked or source.on_change or ("add" if source.format else None)
    # A forced reading does not ask again what was settled at the first.
    changed = {each.id: each for each in readings if each.earlier and (asked or not each.is_again)}
    if on_change == "add" or not changed:
        return verdict
    pairs = [{"new_id": each.id, "old_id": old} for each in changed.values() for old in each.earlier]
    db.register("changed_paths", pa.Table.from_pylist(pairs))
    entities = [settings.all_entities[name] for name, groups in staged.groups.items() if groups]
    dated = [entity for entity in entities if entity.time_column]
    overlapping = {(pair["new_id"], pair["old_id"]) for pair in pairs} if not dated else set()
    for entity in dated or entities:
        _compare(db, settings.timezone, collection, entity, as_stored(entity.name, staged.groups[entity.name]))
        overlapping.update(db.execute("select new_id, old_id from overlapping").fetchall())
    if on_change == "replace":
        verdict.replaced = {old for _, old in overlapping} - {each.id for each in readings}
        for each in changed.values():
            if verdict.replaced.intersection(each.earlier):
                verdict.notes.append(f"{each.file.name} took the place of the earlier file at its path.")
            elif asked:
                verdict.notes.append(f"{each.file.name} was added: the earlier file at its path has other dates.")
        return verdict
    refusals = {}
    for new_id, rows, is_unclear, first, last in db.execute("from dropped_rows").fetchall() if entities else ():
        lacks = f"lacks {rows:,} of the rows that an earlier file at its path had"
        if is_unclear:
            dates = f"Both cover {first} to {last}, and no" if date.min < first <= last < date.max else "No"
            refusals[new_id] = (
                f"has changed, and {lacks}. {dates} ids tell what became of those. "
                "Ingest it with --replace to take the earlier file back, or with --add to keep the rows of both. "
                f'To settle it for good, set on_change = "replace" or "add" under [sources.{source_name}].'
            )
        else:
            verdict.notes.append(f"{changed[new_id].file.name} {lacks}. They stay; `ingest --replace` takes them back.")
    if refusals:
        raise RefusedFilesError(refusals)
    return verdict


def _compare(db: Connection, zone: str, collection: Snapshot, entity: Entity, groups: Sequence[TypedRows]) -> None:
    tables = (entity.name, entity.versions_table)
    layouts = [*map(collection.layout, tables), *(group.layout for group in groups)]
    layout = tuple(dict(column for each in layouts for column in each).items())
    arriving = (f"select {conform(g.layout, layout)} from ({g.query}) where {PROBLEM} is null" for g in groups)
    identity, is_earlier = Identity(entity, layout), f"{DELIVERY} in (select old_id from changed_paths)"
    db.execute(
        sql.script(
            __package__,
            "changed_files.sql",
            old_rows=delivered_rows(collection, entity, layout, is_earlier),
            new_rows=" union all ".join(arriving),
            day=day_of(entity, zone),
            key=identity.key,
            is_anonymous=identity.is_anonymous,
            order=identity.order_without_line_ids,
        )
    )
