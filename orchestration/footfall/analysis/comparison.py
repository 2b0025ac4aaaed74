"""Sets figures beside those of the earlier period. An unfinished day is in the figures, and in no comparison."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date

from footfall.analysis.metrics import Metric
from footfall.analysis.reports import Query
from footfall.analysis.selection import Extent, Selection
from footfall.analysis.traffic import key_column
from footfall.days import ONE_DAY
from footfall.storage import sql

Figures = Callable[[Selection, Sequence[Metric]], Query]
"""Gives a column for each key, named by `key_column`, and one for each metric."""
BEFORE, WHOLE_DAYS, DIFFERENCE, CHANGE = "_before", "_of_whole_days", "_difference", "_change"
"""Suffixes of a compared metric's further columns. A share's change is its difference; any other is relative."""


def value_of_nothing(metric: Metric) -> int | None:
    """A total of no visits is 0, and their rate is unknown."""
    return 0 if metric.unit in ("count", "quantity", "money") and "/" not in metric.expression else None


def why_not_compared(selection: Selection, written: Callable[[date], str] = str) -> str:
    if selection.start >= selection.unfinished_from:
        return "No whole day to compare yet"
    return f"Nothing to compare with: the data begins on {written(selection.first_date)}"


def caveats(selection: Selection, extent: Extent, written: Callable[[date], str] = str) -> Iterator[str]:
    """A sentence for each reason why a change may come from the dates, and not from the visits."""
    if selection.compared is None:
        return
    now, before = selection.compared
    if before.start < extent.first_date:
        yield f"The data begins on {written(extent.first_date)}, so the earlier period is incomplete."
    if now.end > extent.newest_date + ONE_DAY:
        yield f"The data ends on {written(extent.newest_date)}, so this period is incomplete."
    first, newest = extent.visit_dates or (extent.first_date, extent.newest_date)
    if first > max(before.start, extent.first_date) or newest < min(now.end - ONE_DAY, extent.newest_date):
        yield f"The visits run from {written(first)} to {written(newest)}, and do not cover both periods."
    if now.days != before.days:
        yield f"Because of 29 February, the {'earlier' if before.days > now.days else 'later'} period is a day longer."


def with_earlier(
    figures: Figures, selection: Selection, keys: int, metrics: Sequence[Metric], compared: Sequence[Metric]
) -> Query:
    """A key that only the earlier period has gets a row too, since the largest loss may be there."""
    periods = {"now": figures(selection, metrics)}
    whole, earlier = "now", None
    if selection.compared:
        if selection.compared[0] != selection:
            periods[whole := "whole"] = figures(selection.compared[0], compared)
        periods[earlier := "earlier"] = figures(selection.compared[1], compared)
    columns = [f"{_value('now', metric)} as {sql.name(metric.name)}" for metric in metrics]
    for metric in compared:
        now, before = (_value(whole, metric), _value(earlier, metric)) if earlier else ("null::double",) * 2
        base = "1" if metric.unit == "share" else f"nullif(abs({before}), 0)"
        more = {
            WHOLE_DAYS: now,
            BEFORE: before,
            DIFFERENCE: f"{now} - {before}",
            CHANGE: f"({now} - {before}) / {base}",
        }
        columns += [f"{value} as {sql.name(metric.name + suffix)}" for suffix, value in more.items()]
    return _joined(periods, keys, columns)


def side_by_side(sources: Sequence[tuple[Query, Sequence[Metric]]], keys: int) -> Query:
    """Figures from different tables, with a row for each key that any of them has."""
    columns = [
        f"{_value(f'part_{n}', m)} as {sql.name(m.name)}" for n, (_, metrics) in enumerate(sources) for m in metrics
    ]
    return _joined({f"part_{n}": query for n, (query, _) in enumerate(sources)}, keys, columns)


def _joined(sources: dict[str, Query], keys: int, columns: Sequence[str]) -> Query:
    names = list(map(key_column, range(keys)))
    first, *others = (f"(select *, true as _is_found from {name}) as {name}" for name in sources)
    joins = [f"full join {each} using ({', '.join(names)})" if keys else f"cross join {each}" for each in others]
    return Query(f"select {', '.join([*names, *columns])} from {first} {' '.join(joins)}", tuple(sources.items()))


def _value(source: str, metric: Metric) -> str:
    column = f"{source}.{sql.name(metric.name)}"
    return column if value_of_nothing(metric) is None else f"if({source}._is_found, {column}, 0)"
