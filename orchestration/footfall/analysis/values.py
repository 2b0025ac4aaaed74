"""The values that a dimension has, to choose from and to suggest."""

from collections.abc import Collection, Iterable

from footfall.analysis.conditions import ANY, IS, Condition, row_condition
from footfall.analysis.dimensions import NONE, Dimension, dimension_named
from footfall.analysis.reports import Query, Reports
from footfall.errors import UsageError, did_you_mean

_MOST_SUGGESTED_FROM = 2000


def commonest_values(reports: Reports, dimension: Dimension, days: str, most: int) -> list[str]:
    query = Query(
        f"select {dimension.key} as _key from {dimension.table} where {days} and {dimension.where} "
        f"group by all order by count(*) desc, _key limit {most}"
    )
    return [row["_key"] for row in reports.rows(query)]


def require_plain_meaning(reports: Reports, conditions: Iterable[Condition]) -> None:
    """`goal=(none)` is the row of the goals with no name. Where there is no such row, it was meant as "no goal"."""
    for each in conditions:
        is_of_none = each.value == NONE and each.operator.endswith(IS)
        if is_of_none and dimension_named(reports, each.name).is_of_events and not _is_found(reports, each):
            raise UsageError(
                f'"{each}" is about events whose {each.name} is {NONE}, and there are none. '
                f"Write {each.name}={ANY} for the visits that have one, or {each.name}!={ANY} for the others."
            )


def unknown_values(reports: Reports, conditions: Iterable[Condition], in_any_case: Collection[str] = ()) -> list[str]:
    """A sentence for each condition whose value no visit of any day has, since that is probably a slip."""
    sentences = []
    for each in (each for each in conditions if not _is_found(reports, each)):
        if each.operator.endswith("~"):
            sentences.append(f'No visit\'s {each.name} contains "{each.value}".')
        elif each.value == ANY:
            sentences.append(f"No visit has any {each.name}.")
        else:
            known = commonest_values(reports, dimension_named(reports, each.name), "true", _MOST_SUGGESTED_FROM)
            if each.name not in in_any_case or each.value.lower() not in map(str.lower, known):
                nearest = did_you_mean(each.value, known)
                sentences.append(f'No visit has the {each.name} "{each.value}". {nearest}'.strip())
    return sentences


def _is_found(reports: Reports, condition: Condition) -> bool:
    dimension = dimension_named(reports, condition.name)
    matching = row_condition(dimension, [condition])
    return bool(reports.rows(Query(f"select 1 from {dimension.table} where {matching} limit 1")))
