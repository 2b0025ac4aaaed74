"""Finds the entity and the columns that a table's headings and values point to."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from footfall.entities import ENTITIES, Entity, Kind, heading_key
from footfall.ingest.reading.raw import RawTable
from footfall.ingest.values.typed import NO_ID
from footfall.storage import sql
from footfall.storage.engine import Connection

_SAMPLE_ROWS = 2_000
_MOST = 0.8


@dataclass(frozen=True)
class Profile:
    """What most of a column's values can be read as."""

    is_empty: bool
    is_number: bool
    is_time: bool
    is_clock: bool
    """Times of day without a date."""
    example: str | None

    def suits(self, kind: Kind) -> bool:
        return self.is_empty or (self.is_time if kind.is_time else self.is_number if kind.is_number else True)


@dataclass(frozen=True)
class Match:
    entity: Entity
    columns: dict[str, list[str]]

    @property
    def lacking(self) -> list[tuple[str, ...]]:
        return [group for group in self.entity.required if self.columns.keys().isdisjoint(group)]


@cache
def _synonyms() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("synonyms.toml").read_text(encoding="utf-8"))


def _keys_for(entity: Entity, column: str) -> list[str]:
    return [heading_key(word) for word in (column, *_synonyms().get(entity.name, {}).get(column, "").split())]


def known_headings() -> set[str]:
    return {key for entity in ENTITIES.values() for column in entity.columns for key in _keys_for(entity, column)}


def profiles_of(db: Connection, raw: RawTable) -> dict[str, Profile]:
    query = sql.script(
        __package__,
        "profile.sql",
        cells=", ".join(f"{sql.name(heading)}::varchar" for heading in raw.types),
        rows=f"from ({raw.query}) limit {_SAMPLE_ROWS}",
        no_value=sql.texts(NO_ID),
        most=_MOST,
    )
    found = {position: Profile(False, *facts) for position, *facts in db.execute(query).fetchall()}
    empty = Profile(True, False, False, False, None)
    return {heading: found.get(position, empty) for position, heading in enumerate(raw.types, start=1)}


def best_match(profiles: Mapping[str, Profile], entity: str | None) -> Match:
    """The entity that lacks least, and of those the one that has a use for most headings."""
    matches = [_match(ENTITIES[name], profiles) for name in ([entity] if entity else ENTITIES)]
    return max(matches, key=lambda match: len(match.columns) - len(match.lacking))


def _match(entity: Entity, profiles: Mapping[str, Profile]) -> Match:
    required = [column for group in entity.required for column in group]
    candidates = [
        # A heading that is a column's own name goes to it. Otherwise the required columns choose first.
        (rank > 0, column not in required, rank, position, column, heading)
        for column, kind in entity.columns.items()
        for rank, key in enumerate(_keys_for(entity, column))
        for position, (heading, profile) in enumerate(profiles.items())
        if heading_key(heading) == key and (profile.suits(kind) or (rank == 0 and column not in required))
    ]
    columns: dict[str, list[str]] = {}
    for *_, column, heading in sorted(candidates):
        if column not in columns and [heading] not in columns.values():
            columns[column] = [heading]
    free = {heading: profile for heading, profile in profiles.items() if [heading] not in columns.values()}
    if time := entity.time_column:
        dates = [heading for heading, profile in free.items() if profile.is_time and not profile.is_number]
        if time not in columns and len(dates) == 1:
            columns[time] = dates
        clocks = [heading for heading, profile in free.items() if profile.is_clock]
        if time in columns and len(clocks) == 1 and ":" not in (profiles[columns[time][0]].example or ":"):
            columns[time] += clocks
    return Match(entity, {column: columns[column] for column in entity.columns if column in columns})
