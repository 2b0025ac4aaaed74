"""The settings of a source: what its files hold, and how they are written."""

import codecs
from difflib import get_close_matches
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from footfall.entities import ENTITIES, column_name
from footfall.errors import did_you_mean
from footfall.settings.section import Currency, EntityName, Section, Zone


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f'"{name}" is not an encoding. Try "utf-8" or "cp1252".') from None


class SqlExpression(Section):
    sql: str


class Source(Section):
    entity: EntityName
    columns: dict[str, str | Annotated[list[str], Field(min_length=1)] | SqlExpression] = {}
    date_format: str | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    delimiter: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    timezone: Zone | None = None
    currency: Currency | None = None
    null_values: list[str] = []
    id_prefix: str = ""

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        native = ENTITIES[self.entity].columns
        for name in self.columns.keys() - native.keys():
            # Any other name makes a column of the user's own, but a near miss would silently lose data.
            if get_close_matches(name.lower(), native, cutoff=0.88):
                raise ValueError(f'unknown column "{name}". {did_you_mean(name, native)}')
            if name != column_name(name):
                raise ValueError(f'write the column "{name}" as "{column_name(name)}".')
        return self
