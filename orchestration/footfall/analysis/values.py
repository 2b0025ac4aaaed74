"""The values that a dimension has, to choose from and to suggest."""

from collections.abc import Iterable

from footfall.analysis.conditions import Condition, row_condition
from footfall.analysis.dimensions import Dimension, dimension_named
from footfall.analysis.reports import Query, Reports
from footfall.errors import did_you_mean

_MOST_SUGGESTED_FROM = 2000


def commonest_values(reports: Reports, dimension: Dimension, days: str, most: int) -> list[str]:
    query = Query(
        f"select {dimension.key} as _key from {dimension.table} where {days} and {dimension.where} "
        f"group by all order by count(*) desc, _key limit {most}"
    )
    return [row["_key"] for row in reports.rows(query)]


def unknown_values(reports: Reports, conditions: Iterable[Condition]) -> list[str]:
    """A sentence for each condition whose value no visit of any day has, since that is probably a slip."""
    sentences = []
    for each in conditions:
        dimension = dimension_named(reports, each.name)
        if not reports.rows(Query(f"select 1 from {dimension.table} where {row_condition(dimension, [each])} limit 1")):
            if each.operator.endswith("~"):
                sentences.append(f'No visit\'s {each.name} contains "{each.value}".')
                continue
            nearest = did_you_mean(each.value, commonest_values(reports, dimension, "true", _MOST_SUGGESTED_FROM))
            sentences.append(f'No visit has the {each.name} "{each.value}". {nearest}'.strip())
    return sentences
