"""What a task reads, in parts: a day of sessions or events, or a share of the contacts."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from footfall import days
from footfall.dbt.scope import Scope
from footfall.entities import EVENTS, LINEAGE, ROW_ID
from footfall.errors import FootfallError
from footfall.processing import cursors
from footfall.storage import sql
from footfall.tasks.api import Task
from footfall.workspace import Workspace

_CONTACT_SHARES = 8
_TABLES = {"sessions": "fct_sessions", "contacts": "contact_profiles"}


@dataclass(frozen=True)
class Inputs:
    workspace: Workspace
    scope: Scope
    task: Task
    first: date | None
    last: date | None

    def __post_init__(self) -> None:
        if self.task.over in _TABLES and _TABLES[self.task.over] not in self.scope.target.models:
            raise FootfallError(f"There are no {self.task.over} to read yet. Run `footfall run` first.")

    def rows_by_part(self) -> Counter[str]:
        target = self.scope.target
        if self.task.over == "contacts":
            return Counter(
                {f"share-{n}": target.rows(_TABLES["contacts"]) // _CONTACT_SHARES + 1 for n in range(_CONTACT_SHARES)}
            )
        if self.task.over == "sessions":
            rows = Counter({day: target.rows(_TABLES["sessions"], [day]) for day in target.parts(_TABLES["sessions"])})
        else:
            rows = cursors.rows_by_day(self.scope.collection, self.workspace.zone, self.scope.all_days())
        return Counter({day: count for day, count in rows.items() if self.covers(day)})

    def covers(self, part: str) -> bool:
        return self.task.over == "contacts" or str(self.first or date.min) <= part <= str(self.last or date.max)

    def query(self, part: str) -> str:
        """In a fixed order, so that a batch that is handed over again holds the same rows."""
        rows, order, hidden = (
            self._contacts(part) if self.task.over == "contacts" else self._day(date.fromisoformat(part))
        )
        columns = sql.names(self.task.columns) if self.task.columns else f"* {hidden}"
        return f"select {columns} from ({rows}) where ({self.task.where or 'true'}\n) order by {order}"

    def _day(self, day: date) -> tuple[str, str, str]:
        if self.task.over == "sessions":
            return self.scope.target.select(_TABLES["sessions"], [str(day)]), "started_at, session_id", ""
        start, end = (days.midnight(each, self.workspace.zone) for each in (day, day + days.ONE_DAY))
        events = self.scope.collection.select(EVENTS.name, days.parts_of([(start, end)]))
        rows = f"from ({events}) where occurred_at >= {sql.text(start)} and occurred_at < {sql.text(end)}"
        return rows, f"occurred_at, {ROW_ID}", f"exclude ({sql.names(LINEAGE)})"

    def _contacts(self, part: str) -> tuple[str, str, str]:
        """With a range, those who were first seen before its end and last seen after its start."""
        target, zone = self.scope.target, self.workspace.zone
        conditions = [f"md5_number_lower(contact_id) % {_CONTACT_SHARES} = {int(part.removeprefix('share-'))}"]
        if self.first:
            conditions.append(f"greatest(last_seen_at, last_order_at) >= {sql.text(days.midnight(self.first, zone))}")
        if self.last:
            conditions.append(
                f"least(first_seen_at, first_order_at) < {sql.text(days.midnight(self.last + days.ONE_DAY, zone))}"
            )
        profiles = f"from ({target.select(_TABLES['contacts'])}) where {' and '.join(conditions)}"
        return f"from ({profiles}) left join ({target.select('dim_contacts')}) using (contact_id)", "contact_id", ""
