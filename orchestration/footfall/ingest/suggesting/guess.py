"""A mapping in the making, with what must be said about it."""

from dataclasses import dataclass, field

from footfall.entities import Entity
from footfall.settings.sources import SqlExpression


@dataclass
class Guess:
    entity: Entity
    columns: dict[str, list[str]]
    """The headings of each column. For one that is computed, those that it mainly rests on."""
    computed: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    choices: list[tuple[str, str]] = field(default_factory=list)
    """Settings, each with a value, of which the user must pick one."""
    notes: list[str] = field(default_factory=list)
    open_points: list[str] = field(default_factory=list)

    @property
    def lacking(self) -> list[tuple[str, ...]]:
        return [group for group in self.entity.required if self.columns.keys().isdisjoint(group)]

    @property
    def mapping(self) -> dict[str, str | list[str] | SqlExpression]:
        plain = {column: headings[0] if len(headings) == 1 else headings for column, headings in self.columns.items()}
        return {**plain, **{column: SqlExpression(sql=text) for column, text in self.computed.items()}}

    @property
    def taken(self) -> set[str]:
        """The headings that ingest will not also keep under their own names."""
        return {each for column, headings in self.columns.items() if column not in self.computed for each in headings}

    def heading(self, column: str) -> str | None:
        return self.columns[column][0] if column in self.columns else None

    def compute(self, column: str, heading: str, expression: str) -> None:
        self.columns[column], self.computed[column] = [heading], expression


def quoted(*headings: str) -> str:
    return " and ".join(f'"{heading}"' for heading in headings)
