"""The settings of a source: what its files hold, and how they are written."""

import codecs
from difflib import get_close_matches
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from footfall.entities import ENTITIES, EVENTS, READY_FORMATS, Entity, column_name
from footfall.errors import did_you_mean
from footfall.settings.section import Currency, Section, Zone

_PAGE_VIEWS = ("page_view", "screen_view", "page", "screen", "view")


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f'"{name}" is not an encoding. Try "utf-8" or "cp1252".') from None


def _known_format(name: str) -> str:
    if name not in READY_FORMATS:
        raise ValueError(f'"{name}" is not a ready source. Choose from: {", ".join(READY_FORMATS)}.')
    return name


class SqlExpression(Section):
    sql: str


class Source(Section):
    entity: str = ""
    format: Annotated[str, AfterValidator(_known_format)] = ""
    entities: Annotated[list[str], Field(min_length=1)] | None = None
    goals: list[str] = []
    item_price: Literal["unit", "line"] | None = None
    columns: dict[str, str | Annotated[list[str], Field(min_length=1)] | SqlExpression] = {}
    date_format: str | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    delimiter: Annotated[str, Field(pattern=r"^[\t -~]$")] | None = None
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    timezone: Zone | None = None
    currency: Currency | None = None
    null_values: list[str] = []
    id_prefix: str = ""
    on_change: Literal["replace", "add"] | None = None

    @property
    def feeds(self) -> tuple[str, ...]:
        """The entities that its files can add to."""
        if not self.format:
            return (self.entity,)
        return tuple(entity for entity in READY_FORMATS[self.format] if entity in (self.entities or ENTITIES))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.entity) == bool(self.format):
            raise ValueError('set either entity, such as "order_items", or format, such as "ga4".')
        if self.format:
            self._check_ready_options()
        else:
            self._check_own_options()
        return self

    def _check_ready_options(self) -> None:
        if self.columns:
            raise ValueError(f"{self.format} has a mapping of its own, and takes no columns.")
        if others := set(self.entities or ()) - set(READY_FORMATS[self.format]):
            raise ValueError(f"{self.format} has no {min(others)}, only {', '.join(READY_FORMATS[self.format])}.")
        if self.item_price and not self.format.startswith("cdp_"):
            raise ValueError("item_price is only for cdp_batch, cdp_stream and cdp_export.")
        if self.goals and EVENTS.name not in self.feeds:
            raise ValueError("goals names events, and this source has none.")
        if views := [goal for goal in self.goals if goal.lower() in _PAGE_VIEWS]:
            raise ValueError(f'"{views[0]}" cannot be a goal, since it would no longer count as a page view.')

    def _check_own_options(self) -> None:
        if misplaced := self.model_fields_set & {"entities", "goals", "item_price"}:
            raise ValueError(f"{min(misplaced)} is only for a source with a format, such as ga4.")

    def check_columns(self, entity: Entity) -> None:
        native = entity.columns
        for name in self.columns.keys() - native.keys():
            # Any other name makes a column of the user's own, but a near miss would silently lose data.
            if get_close_matches(name.lower(), native, cutoff=0.88):
                raise ValueError(f'unknown column "{name}". {did_you_mean(name, native)}')
            if name != column_name(name):
                raise ValueError(f'write the column "{name}" as "{column_name(name)}".')
