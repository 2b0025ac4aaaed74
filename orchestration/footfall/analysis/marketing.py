"""Visits, spend and the credit for orders, by channel, campaign or any attribute of the visits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from footfall.analysis.conditions import alternatives, row_condition
from footfall.analysis.dimensions import NONE, Dimension, dimension_named
from footfall.analysis.metrics import Metric, select_list
from footfall.analysis.reports import Query, Reports, Row
from footfall.analysis.selection import Extent, Selection, extent_of
from footfall.days import ONE_DAY
from footfall.errors import UsageError, did_you_mean
from footfall.storage import sql

MARKETING, TOUCHES = "marketing_daily", "attribution_touches"
MODELS = {
    "last_non_direct": "Last non-direct",
    "first_touch": "First touch",
    "last_touch": "Last touch",
    "linear": "Linear",
    "position_based": "Position-based",
    "time_decay": "Time decay",
}
USUAL_MODEL = "last_non_direct"
OF_SPEND = ("channel", "campaign")
_TIMES = ("marketing_date", "day", "week", "month")
_OWN_KEYS = {
    **{name: name for name in (*OF_SPEND, "marketing_date")},
    **{grain: f"date_trunc('{grain}', marketing_date)::date" for grain in _TIMES[1:]},
}


def loaded_for_marketing(reports: Reports) -> Row:
    """Its `first_date` is missing if there are no visits, sales or spend."""
    query = Query.of("marketing_loaded", today=reports.workspace.today(), model=USUAL_MODEL)
    return reports.row(query) if reports.has(MARKETING) else {}


def marketing_extent(reports: Reports) -> Extent | None:
    """The days of the visits, sales and spend together."""
    loaded, today = loaded_for_marketing(reports), reports.workspace.today()
    if not loaded.get("first_date"):
        return None
    days = {name: loaded[name] for name in ("first_date", "newest_date")}
    if (visits := extent_of(reports)) is None:
        return Extent(**days, unfinished_from=today)
    return replace(visits, **days, visit_dates=(visits.first_date, visits.newest_date))


def needs_spend(metric: Metric) -> bool:
    return bool(re.search(r"\bspend\b", metric.expression))


def unknown_to_spend(selection: Selection, by: Sequence[str] = ()) -> list[str]:
    """What is filtered on or asked for that only visits have."""
    names = [*(["site"] if selection.sites else []), *(each.name for each in selection.conditions)]
    return list(dict.fromkeys([*(n for n in names if n not in OF_SPEND), *(n for n in by if n not in _OWN_KEYS)]))


def marketing_figures(
    reports: Reports, selection: Selection, model: str | None, metrics: Sequence[Metric], by: Sequence[str] = ()
) -> Query:
    """A column for each name in `by` and each metric. With no `model`, `by` must hold "model"."""
    if model is not None:
        _check_model(model)
    # Otherwise "model" can only be a column of the user's own.
    own_keys = _OWN_KEYS | ({"model": "model"} if model is None else {})
    of_visits = [name for name in by if name not in own_keys]
    if unknown := unknown_to_spend(selection, of_visits):
        if of_spend := [metric.name for metric in metrics if needs_spend(metric)]:
            raise UsageError(
                f"Spend is known by day, channel and campaign, so {of_spend[0]} cannot be split by {unknown[0]}."
            )
        dimensions = [_of_visits(reports, name) for name in of_visits]
        by_visits = _by_visits(reports, selection, dimensions, any(name in _TIMES for name in by))
        inputs: tuple[tuple[str, Query], ...] = (("by_visits", by_visits),)
        # A row of visits has no model, since it belongs to all.
        models = f"if(model is null, {_list_of([model] if model else MODELS)}, [model])"
        rows = f"(select * replace (unnest({models}) as model) from by_visits)"
        condition = "true"
    else:
        rows, inputs = MARKETING, ()
        condition = _daily_condition(reports, selection)
    of_model = "true" if model is None else f"model = {sql.text(model)}"
    keys = [own_keys.get(name) or _column_of(name) for name in by]
    columns = "".join(f"{key} as {sql.name(name)}, " for key, name in zip(keys, by, strict=True))
    groups = f"group by {', '.join(keys)}" if by else ""
    return Query(
        f"select {columns}{select_list(metrics)} from {rows} where {condition} and {of_model} {groups}", inputs
    )


def touches(reports: Reports, selection: Selection, model: str) -> Query:
    """The rows of attribution_touches that meet the filters and get any credit, with that as `weight`."""
    _check_model(model)
    if not unknown_to_spend(selection):
        return _touches(reports, selection, [model])
    sessions = f"select session_id from fct_sessions where {_visits_condition(reports, selection)}"
    return _touches(reports, selection, [model], f"{TOUCHES} semi join ({sessions}) using (session_id)")


def advertised(reports: Reports, selection: Selection, model: str) -> Query:
    """The rows of marketing_daily for the campaigns that had spend in the dates, each with a `name` to show."""
    condition = f"model = {sql.text(model)} and {_daily_condition(reports, selection)}"
    return Query.of("marketing_advertised", condition=condition)


def _check_model(model: str) -> None:
    if model not in MODELS:
        raise UsageError(f'There is no attribution model "{model}". {did_you_mean(model, MODELS)}')


def _list_of(names: Iterable[str]) -> str:
    return f"[{', '.join(map(sql.text, names))}]"


def _of_visits(reports: Reports, name: str) -> Dimension:
    dimension = dimension_named(reports, name)
    if dimension.is_of_events:
        raise UsageError(f'A visit can have more than one "{name}", so orders cannot be split by it. Filter on it.')
    return dimension


def _column_of(dimension: str) -> str:
    """A column of the user's own may be named like one of the figures."""
    return sql.name(f"by {dimension}")


def _by_visits(reports: Reports, selection: Selection, dimensions: Sequence[Dimension], by_day: bool) -> Query:
    has_all = not unknown_to_spend(selection) and all(each.where in ("true", "(true)") for each in dimensions)
    columns = ", ".join(["session_id", *(_column_of(each.name) for each in dimensions)])
    # Orders without a visit meet no filter on visits, but a mere breakdown must still add up.
    joined = f"{TOUCHES} {'left' if has_all else 'inner'} join (select {columns} from sessions) using (session_id)"
    return Query.of(
        "marketing_by_visits",
        session_day="session_date" if by_day else "null::date",
        order_day="touches.order_date" if by_day else "null::date",
        keys="".join(f", {each.key} as {_column_of(each.name)}" for each in dimensions),
        key_names="".join(f", coalesce({_column_of(d.name)}, '{NONE}') as {_column_of(d.name)}" for d in dimensions),
        matching=" and ".join([_visits_condition(reports, selection), *(each.where for each in dimensions)]),
        dates=selection.dates(),
        marketing_dates=selection.dates("marketing_date"),
        names=_names_condition(reports, selection),
        touches=_touches(reports, selection, list(MODELS), joined).text,
    )


def _touches(reports: Reports, selection: Selection, models: Sequence[str], rows: str = TOUCHES) -> Query:
    return Query.of(
        "marketing_touches",
        touches=rows,
        models=", ".join(models),
        model_names=_list_of(models),
        order_dates=selection.dates("order_date"),
        names=_names_condition(reports, selection),
    )


def _daily_condition(reports: Reports, selection: Selection) -> str:
    return f"{selection.dates('marketing_date')} and {_names_condition(reports, selection)}"


def _names_condition(reports: Reports, selection: Selection) -> str:
    """The filters on channel and campaign, which here match in either case, as spend does."""
    lowered = [replace(each, value=each.value.lower()) for each in selection.conditions if each.name in OF_SPEND]
    terms = []
    for group in alternatives(reports, lowered):
        found = row_condition(Dimension(group[0].name, f"nullif(lower({group[0].name}), '{NONE}')"), group)
        terms.append(f"not coalesce({found}, false)" if group[0].is_negated else found)
    return " and ".join(terms) or "true"


def _visits_condition(reports: Reports, selection: Selection) -> str:
    """The other filters, on the days of the selection and of its orders' touches."""
    bounds = "min(session_date) as first, max(session_date) as last"
    found = reports.row(Query(f"select {bounds} from {TOUCHES} where {selection.dates('order_date')}"))
    start = min(found["first"] or selection.start, selection.start)
    end = max(found["last"] + ONE_DAY if found["last"] else selection.end, selection.end)
    others = tuple(each for each in selection.conditions if each.name not in OF_SPEND)
    return replace(selection, start=start, end=end, conditions=others).visits(reports)
