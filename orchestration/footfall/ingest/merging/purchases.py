"""Settles a purchase that a tracker reports more than once, as it does when a confirmation page is opened again.

Each report is stored as it was sent, so that taking one back leaves no trace of it in the others.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from footfall.entities import ALL_SENT, EVENTS, ORDER_ITEMS, ORDERS, SENT, SOURCE
from footfall.ingest.merging.identity import Identity
from footfall.ingest.reading.raw import DELIVERY
from footfall.storage import engine, sql
from footfall.storage.engine import Connection

_REPORT = f"row(updated_at, {DELIVERY})"
# Refunds that 0.2.0 stored have no basis.
_IS_NO_REFUND = r"refund_basis is null and not regexp_matches(line_id, 'refund-\d+-')"


@dataclass(frozen=True)
class Purchases:
    db: Connection
    identity: Identity
    trackers: Collection[str]
    has_order_ids: bool
    """Whether any row, stored or new, was sent with the column."""

    def days_of_copies(self, changing: str, stored: Callable[[], str]) -> list[str]:
        """The days with an event of the same order as one of those that arrive or are taken back."""
        if self.identity.entity is not EVENTS or not self.has_order_ids:
            return []
        self.db.execute(
            f"create or replace temp table purchased as select order_id from ({changing}) where {self._is_reported}"
        )
        if not engine.value_of(self.db, "select count(*) from purchased"):
            return []
        days = f"select distinct {self.identity.part}::varchar from ({stored()}) semi join purchased using (order_id)"
        return engine.values_of(self.db, days)

    def contest_whole_orders(self, arriving: str, stored: Callable[[], str]) -> None:
        """Adds to the table `contested`, since a report also bears on those lines of its order that it lacks."""
        if self.identity.entity is ORDER_ITEMS:
            slots = {"fingerprint": self.identity.fingerprint, "report": _REPORT, "is_reported": self._is_reported}
            self.db.execute(sql.script(__package__, "whole_orders.sql", arriving=arriving, stored=stored(), **slots))

    def in_force(self, versions: str) -> str:
        """These versions, with each order at the time of its first report and with the lines of its latest."""
        entity, is_reported = self.identity.entity, self._is_reported
        if entity is EVENTS and self.has_order_ids:
            first = "min(occurred_at) over (partition by visitor_id, event_id, order_id)"
            others = f"from {versions} where {is_reported} is not true"
            return f"({others} union all (from {versions} where {is_reported} qualify occurred_at = {first}))"
        if entity not in (ORDERS, ORDER_ITEMS):
            return versions
        # A bare status is dated by its own time only for want of a sale.
        is_sale = "price is not null or status is null" if entity is ORDERS else "true"
        is_whole = f"{SENT} = {sql.text(ALL_SENT)}" if entity is ORDER_ITEMS else "false"
        slots = {"is_reported": is_reported, "is_sale": is_sale, "is_whole": is_whole, "report": _REPORT}
        return f"({sql.script(__package__, 'reports_in_force.sql', versions=versions, **slots)})"

    @property
    def _is_reported(self) -> str:
        """A refund is a fact of its own, with its own time."""
        is_no_refund = _IS_NO_REFUND if self.identity.entity is ORDER_ITEMS else "true"
        return f"({SOURCE} in {sql.texts(self.trackers)} and order_id is not null and {is_no_refund})"
