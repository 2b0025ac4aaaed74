"""The declaration of an entity of the user's own."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from footfall.entities import (
    AD_SPEND,
    ENTITIES,
    INTERNAL_COLUMNS,
    READY_FORMATS,
    UPDATED_AT,
    VERSIONS,
    Entity,
    Kind,
    Role,
    column_name,
    heading_key,
)
from footfall.errors import did_you_mean
from footfall.settings.section import Section

_LONGEST_NAME = 60
_TEXTS = (Kind.TEXT, Kind.ID, Kind.CODE)


def _free_name(name: str) -> str:
    # Workspaces declared this one before it was built in.
    if name in ENTITIES and name != AD_SPEND.name:
        raise ValueError(f'"{name}" is built in, and keeps any other columns that you send. Choose another name.')
    if name in READY_FORMATS:
        raise ValueError(f'"{name}" is a ready source. Choose another name, such as my_{name}.')
    if name in INTERNAL_COLUMNS or name.endswith(VERSIONS):
        raise ValueError(f"{', '.join(INTERNAL_COLUMNS)} and names that end in {VERSIONS} are Footfall's own tables.")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) or len(name) > _LONGEST_NAME:
        raise ValueError(f"a name is up to {_LONGEST_NAME} of a-z, 0-9 and single _, and starts with a letter.")
    return name


def _plain_column(name: str) -> str:
    if not column_name(name):
        raise ValueError("a column's name needs a letter or digit.")
    if name != column_name(name):
        raise ValueError(f'write the column "{name}" as "{column_name(name)}". It still matches that heading.')
    return name


def _one_of(what: str, choices: list[str]) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f'"{value}" is not {what}. Choose from: {", ".join(choices)}.')
        return value

    return AfterValidator(check)


OwnEntityName = Annotated[str, AfterValidator(_free_name)]
Column = Annotated[str, AfterValidator(_plain_column)]


class Declaration(Section):
    columns: dict[Column, Annotated[str, _one_of("a type", [kind.value for kind in Kind])]] = Field(min_length=1)
    key: list[str] = []
    description: str = ""
    required: list[str | Annotated[list[str], Field(min_length=1)]] = []
    may_be_empty: list[str] = []
    ignore_case: list[str] = []
    defaults: dict[str, Any] = {}
    time: str | None = None
    partition: Literal["day", "month"] | None = None
    amount: str | None = None
    people: dict[Column, Annotated[str, _one_of("a way to name a person", [role.value for role in Role])]] = {}
    on_forget: Literal["delete_rows", "clear_mentions"] = "delete_rows"

    def entity(self, name: str) -> Entity:
        return Entity.declared(name, self.model_dump(mode="json", exclude_defaults=True))

    @model_validator(mode="after")
    def _check(self) -> Self:
        for setting, column in self._named_columns():
            if column not in self.columns:
                raise ValueError(f'{setting}: "{column}" is not in columns. {did_you_mean(column, self.columns)}')
        if problem := next(self._problems(self.entity("")), None):
            raise ValueError(problem)
        return self

    def _named_columns(self) -> Iterator[tuple[str, str]]:
        for setting in ("key", "required", "may_be_empty", "ignore_case", "defaults", "people"):
            for group in getattr(self, setting):
                yield from ((setting, column) for column in ([group] if isinstance(group, str) else group))
        yield from ((setting, column) for setting in ("time", "amount") if (column := getattr(self, setting)))

    def _problems(self, entity: Entity) -> Iterator[str]:
        headings: dict[str, str] = {}
        for column in entity.columns:
            if (other := headings.setdefault(heading_key(column), column)) != column:
                yield f'the columns "{other}" and "{column}" would match the same heading. Rename "{other}".'
        if len(set(self.key)) < len(self.key):
            yield "key names a column twice."
        for setting in ("may_be_empty", "ignore_case"):
            for column in set(getattr(self, setting)) - set(self.key):
                yield f'{setting} is for the columns of the key, and "{column}" is not one.'
        for column in self.ignore_case:
            if entity.kind_of(column) not in _TEXTS:
                yield f'ignore_case: "{column}" is not text.'
        if self.key and not (entity.kind_of(UPDATED_AT).is_time or entity.kind_of(UPDATED_AT).is_number):
            yield f'{UPDATED_AT} says which row of a key is the latest, so make it a "timestamp".'
        if self.time and not entity.kind_of(self.time).is_time:
            yield f'time: "{self.time}" is not a date or timestamp.'
        if self.partition and not entity.time_column:
            yield "partition needs time: the column whose day or month it goes by."
        if self.amount and not entity.kind_of(self.amount).is_number:
            yield f'amount: "{self.amount}" is not a number.'
        if self.on_forget == "clear_mentions" and set(self.people.values()) - {Role.NOBODY.value}:
            yield 'on_forget = "clear_mentions" is for rows that are nobody\'s, and people says whose they are.'
        if not all(entity.required):
            yield "at least one column must have no default."
        for column, value in self.defaults.items():
            if not _fits(value, entity.kind_of(column)):
                yield f'defaults: {column} is of the type "{self.columns[column]}", and {value!r} is not.'


def _fits(value: object, kind: Kind) -> bool:
    if isinstance(value, datetime):
        return kind is Kind.INSTANT
    kinds_by_type = {
        str: _TEXTS,
        bool: (Kind.BOOLEAN,),
        int: (Kind.INTEGER, Kind.NUMBER, Kind.AMOUNT, Kind.RATE),
        float: (Kind.NUMBER, Kind.AMOUNT, Kind.RATE),
        date: (Kind.DATE, Kind.INSTANT),
    }
    return kind in kinds_by_type.get(type(value), ())
