"""Counts who reaches each step of a funnel. The rules are the dbt macros in macros/funnels/."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from footfall.analysis.conditions import Condition, session_condition
from footfall.analysis.dimensions import EVENTS, SESSIONS, Dimension, dimension_named
from footfall.analysis.funnel_macros import Macros
from footfall.analysis.reports import Query, Reports, Row
from footfall.analysis.session_keys import Span, between, session_key, spans
from footfall.errors import FootfallError, UsageError
from footfall.settings.funnels import Funnel
from footfall.storage import sql

PEOPLE, ENTRIES = "session_people", "funnel_entries"
TABLES = (EVENTS, SESSIONS, PEOPLE)
# A session can begin on the day before its event, and its stored date can be of an earlier time zone.
_SESSION_MARGIN = timedelta(days=2)
_MOST_PARTS = 4


@dataclass(frozen=True)
class Step:
    step: int
    name: str
    reached: int
    share_of_first: float | None
    share_of_previous: float | None
    median_seconds: float | None


@dataclass(frozen=True)
class Counts:
    total: list[Step]
    by_value: dict[str, list[Step]]
    """The value with the most entrants comes first."""


@dataclass(frozen=True)
class Question:
    reports: Reports
    funnel: Funnel
    start: date | None = None
    end: date | None = None
    """The day after the last on which a chain may start."""
    conditions: Sequence[Condition] = ()
    by: str | None = None

    def counts(self) -> Counts:
        if not self.reports.has(*TABLES):
            raise FootfallError("Funnels need tables that are not built yet. Load events, and run `footfall run`.")
        total, *others = self.reports.rows(self._query())
        return Counts(self._steps(total), {row["value"]: self._steps(row) for row in others})

    def unmatched(self, counts: Counts) -> list[str]:
        """The steps that no event of any day matches."""
        unreached = {step.name: self._step_conditions[step.step - 1] for step in counts.total if not step.reached}
        return [
            name
            for name, condition in unreached.items()
            if not self.reports.rows(Query(f"select 1 from {EVENTS} where {condition['exact']} limit 1"))
        ]

    @cached_property
    def stored_as(self) -> str | None:
        """The funnel's name in funnel_entries, if that has rows for it as the settings now define it."""
        saved = [name for name, each in self.reports.workspace.settings.funnels.items() if each == self.funnel]
        if not (saved and self.reports.has(ENTRIES)):
            return None
        rows = f"funnel = {sql.text(saved[0])} and definition = {self._macros('funnel_definition', self.funnel)}"
        return saved[0] if self.reports.rows(Query(f"select 1 from {ENTRIES} where {rows} limit 1")) else None

    @cached_property
    def _macros(self) -> Macros:
        return Macros(self.reports)

    @cached_property
    def _step_conditions(self) -> list[dict[str, str]]:
        has_query = any(kind == "page" and "?" in value for kind, value in self.funnel.parts)
        return list(self._macros("funnel_conditions", self.funnel, self._macros("url_parameters") if has_query else []))

    def _query(self) -> Query:
        numbers = range(1, len(self.funnel.steps) + 1)
        reached = ", ".join(f"count(*) filter (steps_reached >= {n})" for n in numbers)
        medians = ", ".join(f"median(seconds_{n})" if n > 1 else "null::double" for n in numbers)
        figures, best = f"[{reached}] as reached, [{medians}] as medians", self._best_chains()
        if not (self.conditions or self.by):
            return best.then(figures)
        key = "session_id" if self.stored_as else session_key(self.reports)
        value = f"if({by.where}, {by.key}, null)" if (by := self._dimension()) else "null"
        sessions = f"select {key} as session, {value} as value from {SESSIONS} where {self._sessions()}"
        figures += f" from best inner join ({sessions}) using (session)"
        if self.by:
            figures = (
                f"value, {figures} group by rollup (value) having value is not null or grouping(value) = 1 "
                "order by grouping(value) desc, count(*) desc, value"
            )
        # Filters do not change anyone's best chain, so the next ones find the chains remembered.
        return Query(f"select {figures}", (("best", best.then("* exclude (entrant)")),))

    def _best_chains(self) -> Query:
        macros, funnel, dates = self._macros, self.funnel, (self.start, self.end)
        if self.stored_as:
            return Query(macros("funnel_best_entries", self.stored_as, funnel, ENTRIES, *dates))
        key = session_key(self.reports)
        matches = macros("funnel_matches", funnel, self._step_conditions, *TABLES, key, self._spans(), *dates)
        # Sorted rows stream through one thread, so each thread gets some of the entrants.
        (found,) = self.reports.facts(Query(f"select least(current_setting('threads'), {_MOST_PARTS}) as parts"))
        parts = (f"from matches where hash(entrant) % {found['parts']} = {n}" for n in range(found["parts"]))
        chains = (macros("funnel_chains", funnel, self._step_conditions, part, key, self.end) for part in parts)
        run = "-entrant::bigint" if funnel.per == "person" or key != "session_id" else None
        best = (macros("funnel_best", each, ["entrant"], run) for each in chains)
        return Query(f"with matches as ({matches}) ({') union all ('.join(best)})")

    def _spans(self) -> list[Span]:
        if self.funnel.per != "person":
            return [Span("true", session_key(self.reports), ("true",))]
        after = timedelta(seconds=self.funnel.within_seconds) + _SESSION_MARGIN
        end = self.end and self.end + min(after, date.max - self.end)
        return spans(self.reports, self.start and self.start - _SESSION_MARGIN, end, copy=PEOPLE)

    def _dimension(self) -> Dimension | None:
        dimension = dimension_named(self.reports, self.by) if self.by else None
        if dimension and dimension.is_of_events:
            raise UsageError(
                f'A visit can have many values of "{self.by}", so a funnel cannot be broken down by it. '
                "Make it a step or a filter, or break down by something like entry_page, channel or device."
            )
        return dimension

    def _sessions(self) -> str:
        start = self.start - _SESSION_MARGIN if self.start else date.min
        end = self.end + _SESSION_MARGIN if self.end else date.max
        return f"{between(start, end)} and {session_condition(self.reports, self.conditions, start, end)}"

    def _steps(self, row: Row) -> list[Step]:
        reached = row["reached"]
        return [
            Step(n + 1, name, count, _share(count, reached[0]), _share(count, n and reached[n - 1]), row["medians"][n])
            for n, (name, count) in enumerate(zip(self.funnel.steps, reached, strict=True))
        ]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
