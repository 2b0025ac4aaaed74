"""The steps that the events offer, to choose from and to suggest."""

import re
from difflib import SequenceMatcher

from footfall.analysis.reports import Query, Reports
from footfall.settings.funnels import parts_of
from footfall.storage import sql

_HOST = r"^[A-Za-z][\w+.-]*://[^/]*"
_COMPARED_OF_EACH_KIND = 50
_MOST_SUGGESTED = 3


def commonest_steps(reports: Reports, most: int) -> list[str]:
    """The `most` commonest of each kind: types, goals, other named events, then pages."""
    rank = "row_number() over (partition by kind order by sum(events) desc, value)"
    order = "kind <> 'type', kind <> 'goal', kind = 'page', sum(events) desc, step"
    rest = f"group by kind, value qualify {rank} <= {most} order by {order}"
    return [row["step"] for row in reports.rows(_steps().then("kind || ':' || value as step", rest))]


def no_match_message(reports: Reports, step: str) -> str:
    kind, value = parts_of(step)
    path = re.sub(_HOST, "", value).replace("*", "").lower()
    # A step that names a host is answered with hosts.
    shown = "full_value" if kind == "page" and re.match(_HOST, value) else "value"
    likeness = f"jaro_winkler_similarity(lower(value), {sql.text(path)})"
    rest = f"qualify row_number() over (partition by kind order by {likeness} desc, step) <= {_COMPARED_OF_EACH_KIND}"
    candidates = {row["step"] for row in reports.rows(_steps().then(f"kind || ':' || {shown} as step", rest))}
    nearest = sorted(candidates, key=lambda each: (-SequenceMatcher(None, each.lower(), step.lower()).ratio(), each))
    quoted = ", ".join(f'"{each}"' for each in nearest[:_MOST_SUGGESTED])
    return f'No event matches the step "{step}".' + (f" The nearest are {quoted}." if nearest else "")


def _steps() -> Query:
    return Query.of("funnel_steps", host=sql.text(_HOST))
