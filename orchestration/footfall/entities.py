"""The native entities: their columns, and what makes two rows the same thing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    """How a column's values are read."""

    ID = "id"
    TEXT = "text"
    CODE = "code"
    INSTANT = "instant"
    DATE = "date"
    INTEGER = "integer"
    AMOUNT = "amount"
    RATE = "rate"

    @property
    def sql_type(self) -> str:
        return {
            Kind.INSTANT: "TIMESTAMP WITH TIME ZONE",
            Kind.DATE: "DATE",
            Kind.INTEGER: "BIGINT",
            Kind.AMOUNT: "DECIMAL(18,4)",
            Kind.RATE: "DECIMAL(18,10)",
        }.get(self, "VARCHAR")

    @property
    def is_number(self) -> bool:
        return self in (Kind.INTEGER, Kind.AMOUNT, Kind.RATE)

    @property
    def is_time(self) -> bool:
        return self in (Kind.INSTANT, Kind.DATE)


# Beside its own columns, every stored row says where it came from.
ROW_ID = "_row_id"  # the delivery's id in the high bits, the line in the low ones
LINE_BITS = 32
SOURCE = "_source"
SENT = "_sent"  # the columns that the row was sent with, as ",a,b,"
ALL_SENT = ",*,"  # for a row that takes the place of an earlier one in every column
ERASED_AS = "_erased_as"  # keeps a line that has lost its buyer apart from an equal one of somebody else
PLACE = "_place"  # its place in the order of deliveries, where that is not its delivery's id
LINEAGE = {ROW_ID: "BIGINT", PLACE: "BIGINT", ERASED_AS: "VARCHAR", SOURCE: "VARCHAR", SENT: "VARCHAR"}

DISCOUNT = re.compile(
    r"(?!(.*_)?(pct|percent|percentage|rate|code|id|type|card|number|has|is)(_|$))"
    r"(discount_.+|.+_discount)"
)
"""The names of the columns that hold amounts of discount."""


@dataclass(frozen=True)
class Entity:
    name: str
    columns: Mapping[str, Kind]
    required: tuple[tuple[str, ...], ...]
    """Each group needs a value in at least one of its columns."""
    key: tuple[str, ...]
    time_column: str | None = None
    partition_by: str | None = None
    """`day` or `month` of the time column, in UTC so that a change of zone moves no file."""
    amount: tuple[str, str] | None = None
    """What a row's amount of money is called, and the SQL for it."""

    def kind_of(self, column: str) -> Kind:
        """Other columns are text, so that no two files can disagree about their type."""
        return self.columns.get(column, Kind.TEXT)

    @property
    def stored_columns(self) -> dict[str, str]:
        return {name: kind.sql_type for name, kind in self.columns.items()} | LINEAGE

    @property
    def versions_table(self) -> str:
        """Where all delivered rows of a thing are kept, once it has been delivered more than once."""
        return f"{self.name}_versions"


def _columns(**names_by_kind: str) -> dict[str, Kind]:
    return {name: Kind(kind) for kind, names in names_by_kind.items() for name in names.split()}


EVENTS = Entity(
    "events",
    _columns(
        instant="occurred_at",
        id="visitor_id event_id contact_id session_id",
        integer="session_number sequence engagement_value",
        amount="monetary_value duration_seconds",
        code="currency",
        text="type site page name referrer referring_site channel campaign country region city "
        "device browser os language user_agent email identifiers",
    ),
    required=(("occurred_at",), ("visitor_id",)),
    key=("event_id",),
    time_column="occurred_at",
    partition_by="day",
    amount=("monetary_value", "monetary_value"),
)
ORDER_ITEMS = Entity(
    "order_items",
    _columns(
        instant="ordered_at updated_at",
        id="order_id line_id customer_id product_id",
        amount="revenue unit_price quantity cost margin list_price",
        code="currency",
        text="customer_name customer_group product_name status email identifiers refund_basis",
    ),
    required=(("ordered_at",), ("revenue", "unit_price")),
    key=("order_id", "line_id"),
    time_column="ordered_at",
    partition_by="month",
    amount=("revenue", "coalesce(revenue, round(unit_price::decimal(28, 4) * coalesce(quantity, 1), 4))"),
)
ORDERS = Entity(
    "orders",
    _columns(
        instant="ordered_at updated_at",
        id="order_id customer_id",
        amount="price",
        code="currency",
        text="status channel point_of_sale email identifiers",
    ),
    required=(("order_id",), ("ordered_at",)),
    key=("order_id",),
    time_column="ordered_at",
    partition_by="month",
    amount=("price", "price"),
)
CONTACTS = Entity(
    "contacts",
    _columns(id="contact_id merged_into", text="name email identifiers customer_group", instant="updated_at"),
    required=(("contact_id", "identifiers", "email"),),
    key=("contact_id",),
)
PRODUCTS = Entity(
    "products",
    _columns(id="product_id", text="product_name category", amount="unit_cost", instant="updated_at"),
    required=(("product_id",),),
    key=("product_id",),
)
EXPERIENCE_DEFINITIONS = Entity(
    "experience_definitions",
    _columns(id="experience_id", text="name type status variants", instant="updated_at"),
    required=(("experience_id",),),
    key=("experience_id",),
)
GOALS = Entity(
    "goals",
    _columns(text="name", integer="engagement_value", instant="updated_at"),
    required=(("name",),),
    key=("name",),
)
CAMPAIGNS = Entity(
    "campaigns",
    _columns(text="campaign campaign_group channel", instant="updated_at"),
    required=(("campaign",),),
    key=("campaign",),
)
LABELS = Entity("labels", _columns(text="id label", instant="updated_at"), required=(("id",), ("label",)), key=("id",))
CHANNEL_RULES = Entity(
    "channel_rules",
    _columns(text="source medium referring_site channel", instant="updated_at"),
    required=(("channel",),),
    key=("source", "medium", "referring_site"),
)
EXCHANGE_RATES = Entity(
    "exchange_rates",
    _columns(date="valid_from", code="currency", rate="rate", instant="updated_at"),
    required=(("valid_from",), ("currency",), ("rate",)),
    key=("valid_from", "currency"),
)

SALES_INPUTS = {entity.name for entity in (ORDER_ITEMS, ORDERS, CONTACTS, PRODUCTS, EXCHANGE_RATES)}
"""Ingesting any of these queues the insights."""
ENTITIES = {
    entity.name: entity
    for entity in (
        EVENTS,
        ORDER_ITEMS,
        ORDERS,
        CONTACTS,
        PRODUCTS,
        EXPERIENCE_DEFINITIONS,
        GOALS,
        CAMPAIGNS,
        LABELS,
        CHANNEL_RULES,
        EXCHANGE_RATES,
    )
}

_WITH_SALES = (EVENTS.name, ORDERS.name, ORDER_ITEMS.name)
READY_FORMATS = {
    "ga4": (*_WITH_SALES, PRODUCTS.name),
    "snowplow": (*_WITH_SALES, PRODUCTS.name),
    "segment": (CONTACTS.name, *_WITH_SALES, PRODUCTS.name),
    "xconnect": (EVENTS.name,),
    "cdp_batch": (CONTACTS.name, ORDERS.name, ORDER_ITEMS.name),
    "cdp_stream": (CONTACTS.name, *_WITH_SALES),
    "cdp_export": (CONTACTS.name, *_WITH_SALES, EXPERIENCE_DEFINITIONS.name),
    "shopify": (ORDER_ITEMS.name,),
    "stripe": (ORDER_ITEMS.name,),
    "amazon": (ORDER_ITEMS.name,),
    "access_log": (EVENTS.name,),
}
"""The other tools' formats that need no mapping, and the entities that each feeds."""
TRACKERS = ("ga4", "snowplow", "segment", "cdp_stream")
"""The formats whose sales a browser or an app reported. A shop's own record of a sale outranks theirs."""

PLACEHOLDER_IDS = ("anonymous", "none", "[object object]", "00000000-0000-0000-0000-000000000000")
"""What systems send, in any case, for a visitor, contact or customer whom they do not know."""
GUEST_ID = "0"
"""A placeholder too, but only for a contact or customer."""

# The other tables of the collection, which ingest keeps itself.
FIRST_EVENTS = "first_events"
REJECTS = "rejects"
OUTBOX = "outbox"
SUPPRESSED = "suppressed"

COLLECTION_COLUMNS: dict[str, dict[str, str]] = {
    **{entity.name: entity.stored_columns for entity in ENTITIES.values()},
    **{entity.versions_table: entity.stored_columns for entity in ENTITIES.values()},
    SUPPRESSED: {"kind": "VARCHAR", "digest": "VARCHAR", "with_orders": "BOOLEAN"},
    FIRST_EVENTS: {"visitor_id": "VARCHAR", "occurred_at": Kind.INSTANT.sql_type},
    REJECTS: {ROW_ID: "BIGINT", SOURCE: "VARCHAR", "reason": "VARCHAR", "content": "VARCHAR"},
}


def column_name(heading: str) -> str:
    """`Order ID`, `orderId` and `ORDER-ID` are all `order_id`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", heading.strip())
    return re.sub(r"[\W_]+", "_", spaced.lower()).strip("_")


def heading_key(heading: str) -> str:
    """What is left of a heading when case, spacing and punctuation are ignored."""
    return column_name(heading).replace("_", "")
