"""What the ledger learns from a build's own tables: amounts that wait for a rate, and when the window next moves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from footfall.dbt.build import Build, staged_relation_of
from footfall.dbt.graph import Node
from footfall.ledger import pool
from footfall.ledger.database import Transaction
from footfall.ledger.pool import Work
from footfall.storage import engine

_SALES = "sales"


def next_sale_key(target: str) -> str:
    """Holds the date of the first sale that still lay in the future when the insights were built."""
    return f"next_sale_date:{target}"


@dataclass
class Notes:
    target: str
    reviewed: set[str] = field(default_factory=set)
    """`sales`, or days of events: what `waiting` speaks for."""
    waiting: dict[str, tuple[int, str]] = field(default_factory=dict)
    state: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    def read(cls, build: Build, nodes: Sequence[Node]) -> "Notes":
        notes = cls(build.scope.target.area)
        by_name = {node.name: node for node in nodes}
        if window := by_name.get("insights_window"):
            next_sale = engine.value_of(build.db, f"select next_sale_date from {window.relation}")
            notes.state[next_sale_key(notes.target)] = next_sale and str(next_sale)
        if left_out := by_name.get("sales_left_out"):
            rows = f"select '{_SALES}', reason, currency, source, sum(line_count) from {left_out.relation}"
            notes._add([_SALES], "lines", build, f"{rows} where reason in ('no_rate', 'no_currency') group by all")
        if sessions := by_name.get("fct_sessions"):
            rows = "select session_date::varchar, 'no_rate', null, null, sum(amounts_without_rate)"
            query = f"{rows} from {staged_relation_of(sessions)} where amounts_without_rate > 0 group by all"
            notes._add(build.scope.leases[Work.DAY], "event amounts", build, query)
        return notes

    def record(self, tx: Transaction) -> None:
        for key, value in self.state.items():
            tx.set(key, value)
        shown = {item.key for item in pool.items(tx, self.target, Work.RATE) if item.key.split()[0] in self.reviewed}
        pool.remove(tx, self.target, Work.RATE, shown - self.waiting.keys())
        for key, (count, reason) in self.waiting.items():
            pool.set_aside(tx, self.target, Work.RATE, {key: reason}, details={"count": count})

    def _add(self, reviewed: Collection[str], things: str, build: Build, query: str) -> None:
        self.reviewed.update(reviewed)
        for subject, reason, currency, source, count in build.db.execute(query).fetchall():
            if reason == "no_currency":
                remedy = f"have no currency. Set currency under [sources.{source}]."
            elif currency:
                remedy = f"in {currency} have no exchange rate for their date. Ingest exchange_rates."
            else:
                remedy = "cannot be converted. Ingest exchange_rates, and set currency for the reports and each source."
            key = " ".join(filter(None, (subject, currency, source)))
            self.waiting[key] = (int(count), f"{count:,} {things} {remedy}")
