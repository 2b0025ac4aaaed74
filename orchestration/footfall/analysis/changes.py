"""What changed: the few dimension values that explain most of a metric's change between two periods.

The best cause is taken first. Its visits are then left out, so that the same cause is not found again under another
name, such as its channel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from footfall.analysis import causes
from footfall.analysis.addends import Addends, addends_of
from footfall.analysis.causes import SUMS, Periods, Sums
from footfall.analysis.dimensions import NONE, Dimension, dimensions_of, obstacle_to
from footfall.analysis.metrics import Metric
from footfall.analysis.reports import Query, Reports
from footfall.analysis.selection import Selection
from footfall.storage import sql

# Only what is known when a visit begins. Its exit page and goals follow from a change, and do not cause it.
_SUSPECTS = (
    "campaign channel device site referring_site country browser os entry_page language region city campaign_group"
)
_LAST_RESORT = "visitor_type"
"""New visitors turn into returning ones all the time, which would hide every other cause."""
_MOST_CAUSES = 4
_MOST_VALUES = 100
_NEAR_TIE = 0.97
_WHOLE = -1


@dataclass(frozen=True)
class Cause:
    dimension: Dimension
    value: str
    before: float | None
    now: float | None
    effect: float
    """On the metric, in its unit."""
    mix: float | None = None
    rate: float | None = None
    shares: tuple[float, float] | None = None
    """Of a ratio's denominator, before and now."""


@dataclass(frozen=True)
class Explanation:
    before: float | None
    now: float | None
    is_ratio: bool
    is_beyond_chance: bool = False
    causes: Sequence[Cause] = ()
    is_comparable: bool = True


def explain(reports: Reports, now: Selection, before: Selection, metric: Metric, model: str) -> Explanation:
    """`model` is the attribution model for revenue and margin."""
    known = dimensions_of(reports)
    own = [name for name, each in known.items() if each.is_own and not each.is_of_events]
    suspects = [known[name] for name in dict.fromkeys([*_SUSPECTS.split(), *own, _LAST_RESORT]) if name in known]
    suspects = [each for each in suspects if not (each.is_of_events or obstacle_to(reports, each))]
    periods = [addends_of(reports, each, metric, suspects, model) for each in (before, now)]
    is_ratio = periods[0].y is not None
    whole, segments = _sums(reports, periods, suspects, ())
    if not whole.before.rows or (is_ratio and not (whole.before.y and whole.now.y)):
        return Explanation(*whole.values(is_ratio), is_ratio, is_comparable=False)
    least, needed = causes.least_effect(whole, is_ratio), causes.threshold(len(segments))
    found: dict[tuple[Dimension, str], Periods] = {}
    rest, left = whole, segments
    while len(found) < _MOST_CAUSES and rest.both.rows:
        # A ratio of the remaining visits counts for the whole only as far as they do.
        scaled = least * whole.both.y / rest.both.y if is_ratio and rest.both.y else least
        scores = {key: causes.evidence(each, rest, is_ratio, scaled, needed) for key, each in left.items()}
        likely = {key: score for key, score in scores.items() if key[0].name != _LAST_RESORT}
        if (best := _best(likely) or (None if found else _best(scores))) is None:
            break
        found[best] = segments.get(best, left[best])
        # A dimension with one value cannot tell any visits apart.
        varied = [each for each in suspects if any(d == each and s != rest for (d, _), s in left.items())]
        rest, left = _sums(reports, periods, varied, tuple(found))
        if is_ratio and not (rest.before.y and rest.now.y):
            break
    named = [_cause(*key, segment, whole, is_ratio) for key, segment in found.items()]
    named = sorted((cause for cause in named if abs(cause.effect) >= least), key=lambda cause: -abs(cause.effect))
    is_real = causes.is_beyond_chance(whole, is_ratio)
    return Explanation(*whole.values(is_ratio), is_ratio, is_real, named)


def _best(scores: dict[tuple[Dimension, str], float]) -> tuple[Dimension, str] | None:
    """Of values that stand for nearly the same visits, the first suspect's. A missing value says little."""
    weighed = {key: score / 2 if key[1] == NONE else score for key, score in scores.items() if score}
    highest = max(weighed.values(), default=0)
    return next((key for key, score in weighed.items() if score >= _NEAR_TIE * highest), None)


def _cause(dimension: Dimension, value: str, segment: Periods, whole: Periods, is_ratio: bool) -> Cause:
    before, now = segment.values(is_ratio)
    if not is_ratio:
        return Cause(dimension, value, before, now, segment.change(is_ratio))
    mix, rate = causes.mix_and_rate(segment, whole)
    shares = segment.before.y / whole.before.y, segment.now.y / whole.now.y
    return Cause(dimension, value, before, now, mix + rate, mix, rate, shares)


def _sums(
    reports: Reports, periods: list[Addends], suspects: list[Dimension], without: Sequence[tuple[Dimension, str]]
) -> tuple[Periods, dict[tuple[Dimension, str], Periods]]:
    """Of all visits but those with these values, and of the largest segments of each suspect."""
    where = " and ".join(f"not coalesce({d.where} and {d.key} = {sql.text(value)}, false)" for d, value in without)
    before, now = (_by_segment(each, suspects, where or "true") for each in periods)
    query = Query.of(
        "largest_segments", {"before": before, "now": now}, fewest=causes.FEWEST_ROWS, most=_MOST_VALUES, whole=_WHOLE
    )
    whole, segments = Periods(Sums(), Sums()), {}
    for row in reports.rows(query):
        sums = Periods(*(Sums(**{n: value or 0 for n, value in (row[p] or {}).items()}) for p in ("before", "now")))
        if row["suspect"] == _WHOLE:
            whole = sums
        else:
            segments[suspects[row["suspect"]], row["value"]] = sums
    return whole, segments


def _by_segment(addends: Addends, suspects: list[Dimension], where: str) -> Query:
    x, y = "_x", "_y" if addends.y else None
    terms = {"rows": "1", "rows_with_x": f"({x} <> 0)::integer", "x": x, "xx": f"{x} * {x}"}
    terms |= {"y": y, "xy": f"{x} * {y}", "yy": f"{y} * {y}"} if y else {}
    sums = ", ".join(f"{name}: {f'sum({terms[name]})::double' if name in terms else '0::double'}" for name in SUMS)
    keys = [f"_key_{n}" for n in range(len(suspects))]
    values = [f"if({d.where}, {d.key}, null)" if d.is_own else d.key for d in suspects]
    return Query.of(
        "segment_sums",
        dict(addends.rows.inputs),
        rows=addends.rows.text,
        where=where,
        x=addends.x,
        y=addends.y or "null",
        values="".join(f", {value} as {key}" for value, key in zip(values, keys, strict=True)),
        suspect=" ".join(f"when grouping({key}) = 0 then {n}" for n, key in enumerate(keys)),
        whole=_WHOLE,
        keys="".join(f"{key}, " for key in keys),
        sets="".join(f", ({key})" for key in keys),
        sums=f"{{{sums}}}",
    )
