"""How a ready source describes the fields that it reads."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from footfall.entities import heading_key
from footfall.ingest.reading.reader import PLAIN, Framing

TEXT, JSON = "VARCHAR", "JSON"
Shape = str | Mapping[str, "Shape"] | list["Shape"]
"""As `json_transform` takes it. Every value is text until the entity's own rules type it."""


@dataclass(frozen=True)
class ReadyFormat:
    fields: Mapping[str, Shape]
    needs: str
    """The fields by which its files are known. `a|b` asks for either."""
    framing: Framing = PLAIN
    is_in_utc: bool = True
    """Whether times without a zone are known to be UTC."""
    helpers: tuple[str, ...] = ()
    """Scripts that run before its own."""

    def lacks(self, headings: Collection[str]) -> str | None:
        keys = set(map(heading_key, headings))
        groups = [group.split("|") for group in self.needs.split()]
        return next((" or ".join(group) for group in groups if keys.isdisjoint(map(heading_key, group))), None)


def fields(texts: str = "", **others: Shape) -> dict[str, Shape]:
    return {**dict.fromkeys(texts.split(), TEXT), **others}
