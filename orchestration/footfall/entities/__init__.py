"""The entities: the kinds of row that can be ingested. The built-in ones are declared in `built_in.toml`."""

import tomllib
from pathlib import Path

from footfall.entities.columns import (
    ALL_SENT,
    DISCOUNT,
    ERASED_AS,
    LINE_BITS,
    LINEAGE,
    NUMBER_PLACES,
    PLACE,
    ROW_ID,
    SENT,
    SOURCE,
    UPDATED_AT,
    Kind,
    column_name,
    heading_key,
)
from footfall.entities.entity import VERSIONS, Entity, OnForget, Role

__all__ = [
    "ALL_SENT",
    "DISCOUNT",
    "ERASED_AS",
    "LINEAGE",
    "LINE_BITS",
    "NUMBER_PLACES",
    "PLACE",
    "ROW_ID",
    "SENT",
    "SOURCE",
    "UPDATED_AT",
    "VERSIONS",
    "Entity",
    "Kind",
    "OnForget",
    "Role",
    "column_name",
    "heading_key",
]

_DECLARATIONS = tomllib.loads(Path(__file__).with_name("built_in.toml").read_text(encoding="utf-8"))["entities"]
ENTITIES = {name: Entity.declared(name, declaration, is_own=False) for name, declaration in _DECLARATIONS.items()}
"""The built-in ones. `Settings.all_entities` and `Snapshot.entities` have the user's too."""
EVENTS = ENTITIES["events"]
ORDER_ITEMS = ENTITIES["order_items"]
ORDERS = ENTITIES["orders"]
CONTACTS = ENTITIES["contacts"]
PRODUCTS = ENTITIES["products"]
EXPERIENCE_DEFINITIONS = ENTITIES["experience_definitions"]
GOALS = ENTITIES["goals"]
CAMPAIGNS = ENTITIES["campaigns"]
AD_SPEND = ENTITIES["ad_spend"]
LABELS = ENTITIES["labels"]
CHANNEL_RULES = ENTITIES["channel_rules"]
EXCHANGE_RATES = ENTITIES["exchange_rates"]

SPEND_FIGURES = ("spend", "clicks", "impressions")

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

INTERNAL_COLUMNS: dict[str, dict[str, str]] = {
    SUPPRESSED: {"kind": "VARCHAR", "digest": "VARCHAR", "with_orders": "BOOLEAN"},
    FIRST_EVENTS: {"visitor_id": "VARCHAR", "occurred_at": Kind.INSTANT.sql_type},
    REJECTS: {ROW_ID: "BIGINT", SOURCE: "VARCHAR", "reason": "VARCHAR", "content": "VARCHAR"},
    OUTBOX: {},
}
