"""For each entity, the SQL that says which rows are the same thing and which of them are current."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from footfall.entities import (
    AD_SPEND,
    ALL_SENT,
    CONTACTS,
    ERASED_AS,
    EVENTS,
    LINE_BITS,
    LINEAGE,
    ORDER_ITEMS,
    ROW_ID,
    SENT,
    SOURCE,
    SPEND_FIGURES,
    UPDATED_AT,
    Entity,
    Kind,
)
from footfall.ingest.reading.raw import DELIVERY
from footfall.ledger.files import Layout
from footfall.storage import sql
from footfall.storage.shared_days import utc_day
from footfall.storage.snapshot import Snapshot, select_files

_IS_RETURN = "coalesce(coalesce(revenue, unit_price) < 0 or quantity < 0, false)"
PRODUCT = "coalesce(product_id, product_name)"
_IS_WHOLE_ORDER = f"(line_id is null and order_id is not null and {SENT} = {sql.text(ALL_SENT)})"
"""A source that has no line ids can state all the lines of an order at once."""


@dataclass(frozen=True)
class Identity:
    entity: Entity
    layout: Layout

    @property
    def content_columns(self) -> list[str]:
        return sorted(name for name, _ in self.layout if name not in LINEAGE)

    @property
    def content(self) -> str:
        """What readers see of a row. Where the first row wins, that includes their order."""
        return f"row({sql.names([*self.content_columns, *([ROW_ID] if self.entity.first_row_wins else [])])})"

    @property
    def values(self) -> str:
        """Equal for identical rows."""
        return f"hash(row({sql.names(self.content_columns)}))"

    @property
    def fingerprint(self) -> str:
        """Equal for all rows that may be the same thing. It only narrows the search, so a collision is harmless."""
        if self.entity is EVENTS:
            return "if(event_id is null, hash(visitor_id, occurred_at), hash(visitor_id, event_id))"
        if self.entity is ORDER_ITEMS:
            has_id = f"line_id is not null or {_IS_WHOLE_ORDER}"
            return f"if({has_id}, hash(order_id, line_id), hash(order_id, product_id, ordered_at))"
        return f"hash({self.key})"

    @property
    def version(self) -> str:
        """Rows that share a fingerprint are compared only if they differ in this."""
        return f"if({self._is_identified}, {ROW_ID}, {DELIVERY})"

    @property
    def part(self) -> str:
        if not (self.entity.partition_by and self.entity.time_column):
            return "null::date"
        day = utc_day(self.entity.time_column)
        return day if self.entity.partition_by == "day" else f"date_trunc('month', {day})::date"

    def context_parts(self, parts: Collection[str]) -> set[str] | None:
        """Where other versions of rows in these parts can lie; None for anywhere."""
        return _shifted(parts, (-1, 0, 1)) if self.entity is EVENTS else None

    def decided_parts(self, parts: Collection[str]) -> set[str] | None:
        """Where rows in these parts can change which rows are current. An event only ever displaces later copies."""
        return _shifted(parts, (0, 1)) if self.entity is EVENTS else None

    def current(self, versions: str, trackers: Collection[str]) -> str:
        """The current rows, of all the delivered ones in a table. `trackers` names sources."""
        columns = sql.names(name for name, _ in self.layout)
        content = sql.names(self.content_columns)
        if self.entity is EVENTS:
            return sql.script(__package__, "current_events.sql", versions=versions, columns=columns, content=content)
        is_identified = self._is_identified
        if self.entity is AD_SPEND:
            versions, is_identified = self._parts_of_spend(versions), "false"
        merged = [f"{self._latest(name)} as {sql.name(name)}" for name, _ in self.layout]
        return sql.script(
            __package__,
            "current_records.sql",
            versions=versions,
            key=self.key,
            updated_at=UPDATED_AT if self.entity.key else "null::timestamptz",
            is_outranked=f"{SOURCE} in {sql.texts(trackers)}" if self.entity.amount and trackers else "false",
            is_identified=is_identified,
            is_anonymous=self.is_anonymous,
            line=f"{'-' if self.entity.first_row_wins else ''}({ROW_ID} & {(1 << LINE_BITS) - 1})",
            merged=", ".join(merged),
        )

    def _parts_of_spend(self, versions: str) -> str:
        """A file's rows for one key, such as those of a campaign's ad groups, count together. Each counts once."""
        part = sql.names(name for name in self.content_columns if name not in (*SPEND_FIGURES, UPDATED_AT))
        latest = f"partition by {DELIVERY}, {part} order by {UPDATED_AT} desc nulls last, {ROW_ID}"
        return f"(from {versions} qualify row_number() over ({latest}) = 1)"

    def _latest(self, column: str) -> str:
        """Its value in the latest version that was sent with it. A default gives way to any that was."""
        latest = f"arg_max_null({sql.name(column)}, _rank)"
        if column in LINEAGE:
            return latest
        sent = f"{latest} filter ({_was_sent(column)})"
        return f"coalesce({sent}, {latest})" if column in self.entity.defaults else sent

    @property
    def _is_identified(self) -> str:
        """Whether a row has an id of its own. Rows without one are separate facts inside their file."""
        return {EVENTS.name: "event_id is not null", ORDER_ITEMS.name: "line_id is not null"}.get(
            self.entity.name, "true" if self.entity.key else "false"
        )

    @property
    def is_anonymous(self) -> str:
        """Whether a row has no id at all."""
        conditions = {EVENTS.name: "event_id is null", ORDER_ITEMS.name: "order_id is null and line_id is null"}
        return f"({conditions.get(self.entity.name, 'false' if self.entity.key else 'true')})"

    @property
    def order_without_line_ids(self) -> str:
        """Equal for an order's sales, and for its returns, where they have no ids of their own. Else null."""
        is_such = "line_id is null and order_id is not null"
        return f"if({is_such}, hash(order_id, {_IS_RETURN}), null)" if self.entity is ORDER_ITEMS else "null::ubigint"

    @property
    def key(self) -> str:
        """Equal for the versions of one thing."""
        if self.entity is EVENTS:
            return f"row(visitor_id, event_id, case when event_id is null then {self.content} end)"
        if self.entity is ORDER_ITEMS:
            # The returns that carry their sale's id have only their times to tell them apart.
            has_sale = f"bool_or(not {_IS_RETURN}) over (partition by {self.fingerprint}, order_id, line_id)"
            has_own_time = f"line_id is null or ({_IS_RETURN} and {has_sale})"
            line = f"row({_IS_RETURN}, if(line_id is null, {PRODUCT}, null), if({has_own_time}, ordered_at, null))"
            anonymous = f"case when {self.is_anonymous} then row(_source, {ERASED_AS}, {self.content}) end"
            return f"row(order_id, line_id, case when {_IS_WHOLE_ORDER} is not true then {line} end, {anonymous})"
        if self.entity is CONTACTS:
            return "row(contact_id, case when contact_id is null then coalesce(identifiers, lower(email)) end)"
        if not self.entity.key:
            return f"row({SOURCE}, {self.content})"
        return f"row({', '.join(key_parts(self.entity))})"


def key_parts(entity: Entity) -> list[str]:
    return [f"lower({sql.name(name)})" if name in entity.ignore_case else sql.name(name) for name in entity.key]


def currency_of(entity: Entity) -> str:
    return "currency::varchar" if "currency" in entity.columns else "null::varchar"


def day_of(entity: Entity, zone: str) -> str:
    if not (time := entity.time_column):
        return "null::date"
    is_a_date = entity.kind_of(time) is Kind.DATE
    return sql.name(time) if is_a_date else f"timezone({sql.text(zone)}, {sql.name(time)})::date"


def delivered_rows(collection: Snapshot, entity: Entity, layout: Layout, condition: str = "true") -> str:
    """The stored rows as they were delivered: every version, and none that was put together from several."""
    tables = (entity.name, entity.versions_table)
    current, versions = (select_files(collection.store, collection.files(table), layout) for table in tables)
    return (
        f"from ({versions}) where {condition} union all "
        f"from (from ({current}) where {condition}) anti join ({versions}) using ({ROW_ID})"
    )


def _was_sent(column: str) -> str:
    return f"{SENT} = {sql.text(ALL_SENT)} or contains({SENT}, {sql.text(f',{column},')})"


def _shifted(parts: Collection[str], shifts: tuple[int, ...]) -> set[str]:
    return {str(date.fromisoformat(part) + timedelta(days=shift)) for part in parts for shift in shifts}
