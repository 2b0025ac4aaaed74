"""How a ready source describes the fields that it reads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from footfall.entities import Kind, heading_key
from footfall.ingest.reading.reader import PLAIN, Framing

TEXT, JSON = "VARCHAR", "JSON"
Shape = str | Mapping[str, "Shape"] | list["Shape"]
"""As `json_transform` takes it. Every value is text until the entity's own rules type it."""


class Column(NamedTuple):
    kind: Kind
    headings: Sequence[str]
    """The vendor's names for it. The first that a file has is read."""


@dataclass(frozen=True)
class ReadyFormat:
    fields: Mapping[str, Shape]
    """A name that ends in `_` reads the same heading again, in another shape."""
    needs: str
    """The fields by which its files are known. `a|b` asks for either."""
    framing: Framing = PLAIN
    is_in_utc: bool = True
    """Whether times without a zone are known to be UTC."""
    helpers: tuple[str, ...] = ()
    """Scripts that run before its own."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    """Only for a flat table, each row of which makes at most one row of one entity. See `flat.py`."""
    required: str = ""
    """Those of the columns that every row must fill."""
    gathered: Mapping[str, str] = field(default_factory=dict)
    """Further fields. Each lists the cells under all headings that match its pattern, as `schema` and JSON `data`."""

    def lacks(self, headings: Collection[str]) -> str | None:
        keys = set(map(heading_key, headings))
        groups = [group.split("|") for group in self.needs.split()]
        return next((" or ".join(group) for group in groups if keys.isdisjoint(map(heading_key, group))), None)


def fields(texts: str = "", **others: Shape) -> dict[str, Shape]:
    return {**dict.fromkeys(texts.split(), TEXT), **others}
