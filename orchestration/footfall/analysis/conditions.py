"""Filters on visits, such as `channel=paid`, `country!=DE` and `page~/blog`, and the SQL for any number of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from footfall.analysis.dimensions import NONE, Dimension, dimension_named
from footfall.analysis.event_filters import VALUE, EventFilter
from footfall.analysis.reports import Reports
from footfall.errors import UsageError
from footfall.storage import sql

IS = "="
ANY = "(any)"
EMPTY = "(empty)"
"""Stands for a text with no characters, which a dimension of the user's own can give."""
OPERATORS = {IS: "is", "!=": "is not", "~": "contains", "!~": "does not contain"}
_WRITTEN = re.compile(r"(.+?)(!?[=~])(.*)", re.DOTALL)
_FRACTIONS = ("DECIMAL", "DOUBLE", "FLOAT")


@dataclass(frozen=True)
class Condition:
    name: str
    operator: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        # SQL can hold neither a null character nor half a character.
        found = _WRITTEN.fullmatch(text.encode(errors="replace").decode().replace("\0", "\N{REPLACEMENT CHARACTER}"))
        if not found:
            raise UsageError(f'"{text}" is not a filter. Write it as channel=paid, channel!=paid or page~/blog.')
        name, operator, value = found.groups()
        if name != name.rstrip():
            name, value = name.rstrip(), value.lstrip()
        if not value:
            raise UsageError(f'"{text}" has no value. For a missing one, write {name}={NONE}.')
        return cls(name, operator, "" if value == EMPTY and operator.endswith(IS) else value)

    @property
    def is_negated(self) -> bool:
        return self.operator.startswith("!")

    def __str__(self) -> str:
        return f"{self.name}{self.operator}{self.value or EMPTY}"


def alternatives(reports: Reports, conditions: Iterable[Condition]) -> list[list[Condition]]:
    """Groups of which a visit must meet one condition each.

    A visit has one channel, so two of them mean either. It can see two pages, so those mean both.
    """
    groups: dict[object, list[Condition]] = {}
    for each in dict.fromkeys(conditions):
        has_one_value = not dimension_named(reports, each.name).is_of_events
        groups.setdefault(each.name if has_one_value and each.operator == IS else each, []).append(each)
    return list(groups.values())


def session_condition(
    reports: Reports, conditions: Iterable[Condition], start: date = date.min, end: date = date.max
) -> str:
    """SQL for the `where` of a query on fct_sessions alone. Raises UsageError for a name that visits do not have.

    All wanted sessions lie from `start` until before `end`. That spares reading the other days' events.
    """
    terms = []
    for group in alternatives(reports, conditions):
        dimension = dimension_named(reports, group[0].name)
        if dimension.is_of_events:
            found = event_filter(dimension, group[0], start, end).condition(reports)
        else:
            found = row_condition(dimension, group)
        # "Is not" is everything that "is" leaves out, so it includes the visits that have no value.
        terms.append(f"not coalesce({found}, false)" if group[0].is_negated else found)
    return " and ".join(terms) or "true"


def event_filter(dimension: Dimension, condition: Condition, start: date, end: date) -> EventFilter:
    """For the events that have the value, whether the condition asks for them or not."""
    of_values = _match(replace(dimension, expression=f"nullif({VALUE}, '{NONE}')"), condition)
    # Among the values, a missing one looks like the text "(none)", but only the text contains anything.
    is_unclear = condition.operator.endswith("~") and condition.value.lower() in NONE
    return EventFilter(dimension, row_condition(dimension, [condition]), None if is_unclear else of_values, start, end)


def row_condition(dimension: Dimension, group: Sequence[Condition]) -> str:
    """The rows of the dimension's table that have one of these values, whether the conditions ask for them or not."""
    return f"({dimension.where} and ({' or '.join(_match(dimension, each) for each in group)}))"


def _match(dimension: Dimension, condition: Condition) -> str:
    value, column = sql.text(condition.value), dimension.expression
    if condition.operator.endswith("~"):
        return f"contains(lower({column}::varchar), lower({value}))"
    if condition.value == NONE:
        return f"{dimension.key} = {value}"
    if condition.value == ANY:
        return f"{dimension.key} <> '{NONE}'"
    if dimension.type.startswith(_FRACTIONS):
        return f"{column}::double = try_cast({value} as double)"
    return f"{column}::varchar = {f'lower({value})' if dimension.type == 'BOOLEAN' else value}"
