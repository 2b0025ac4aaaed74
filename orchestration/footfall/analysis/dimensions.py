"""What visits can be filtered and broken down by."""

from collections.abc import Sequence
from dataclasses import dataclass

from footfall.analysis.reports import Query, Reports
from footfall.errors import UsageError, did_you_mean
from footfall.storage import sql

SESSIONS, EVENTS, DAILY = "fct_sessions", "fct_events", "traffic_daily"
NONE = "(none)"
EVENT_PREFIX = "event."
_NAMED_EVENTS = ("goal", "outcome", "download", "search")
_FIRST = (
    "channel campaign campaign_group referring_site traffic_source traffic_medium page entry_page exit_page goal "
    "outcome download search country region city device browser os language visitor_type"
)
# These work when they are named, and would only lengthen a list to choose from.
_UNLISTED = (
    "session_id session_date started_at ended_at source_session_id contact_lookup is_channel_sent amounts_without_rate "
    "visitor_id contact_id event_id order_id occurred_at position session_in_day view_number previous_page "
    "seconds_on_page"
)


@dataclass(frozen=True)
class Dimension:
    name: str
    expression: str
    where: str = "true"
    """The rows that have the dimension at all."""
    is_of_events: bool = False
    """A visit has one value of the others, and any number of these."""
    type: str = "VARCHAR"
    is_own: bool = False
    """Defined in footfall.toml."""

    @property
    def key(self) -> str:
        """The value as it is shown."""
        return f"coalesce({self.expression}::varchar, '{NONE}')"

    @property
    def table(self) -> str:
        if not self.is_of_events:
            return SESSIONS
        return f"(select *, type = 'page_view' as is_page_view from {EVENTS})" if self.is_own else EVENTS

    @property
    def is_listed(self) -> bool:
        return self.is_own or self.name.removeprefix(EVENT_PREFIX) not in _UNLISTED.split()


PAGE = Dimension("page", "page", "type = 'page_view'", is_of_events=True)


def dimensions_of(reports: Reports) -> dict[str, Dimension]:
    """The columns of the sessions, pages and named events, those in the settings, and the columns of the events."""

    def columns(table: str, prefix: str) -> list[Dimension]:
        types = reports.types(table) if reports.has(table) else {}
        return [Dimension(prefix + n, sql.name(n), is_of_events=bool(prefix), type=t) for n, t in types.items()]

    every = [
        *columns(SESSIONS, ""),
        PAGE,
        *(Dimension(type_, "name", f"type = '{type_}'", is_of_events=True) for type_ in _NAMED_EVENTS),
        *columns(EVENTS, EVENT_PREFIX),
    ]
    own = [
        Dimension(name, f"({each.key})::varchar", f"({each.where or 'true'})", each.level == "event", is_own=True)
        for name, each in reports.workspace.settings.traffic.dimensions.items()
    ]
    found = {each.name: each for each in [*every, *own]}
    return {name: found[name] for name in [*_FIRST.split(), *(each.name for each in own)] if name in found} | found


def known_dimension(reports: Reports, name: str, others: Sequence[str] = ()) -> Dimension:
    """`others` are further names that the user may have meant."""
    if name not in (known := dimensions_of(reports)):
        raise UsageError(f'Visits have no "{name}". {did_you_mean(name, [*known, *others])}')
    return known[name]


def dimension_named(reports: Reports, name: str) -> Dimension:
    """Raises UsageError unless single visits can be asked for it."""
    dimension = known_dimension(reports, name)
    if obstacle := obstacle_to(reports, dimension):
        raise UsageError(obstacle)
    return dimension


def obstacle_to(reports: Reports, dimension: Dimension) -> str | None:
    """Why single visits cannot be asked for it. Its rows of traffic_daily may still exist."""
    table = EVENTS if dimension.is_of_events else SESSIONS
    if not reports.has(table):
        return f'"{dimension.name}" needs the table {table}, which is not built yet. Run `footfall run`.'
    trial = Query(f"select {dimension.key} from {dimension.table} where {dimension.where}")
    if dimension.is_own and (fault := reports.fault_in(trial)):
        return f'The dimension "{dimension.name}" cannot be read from {table}. {fault}'
    return None
