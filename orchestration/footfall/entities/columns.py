"""The types that a column can have, the columns that every stored row has, and how headings become names."""

import re
from enum import Enum

NUMBER_PLACES = 10
"""Places add up in a product, so more would leave no room to multiply three numbers."""


class Kind(Enum):
    """How a column's values are read. Each value is the type's name in a declaration."""

    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"
    INSTANT = "timestamp"
    ID = "id"
    AMOUNT = "money"
    CODE = "currency"
    RATE = "rate"

    @property
    def sql_type(self) -> str:
        return {
            Kind.INSTANT: "TIMESTAMP WITH TIME ZONE",
            Kind.DATE: "DATE",
            Kind.BOOLEAN: "BOOLEAN",
            Kind.INTEGER: "BIGINT",
            Kind.NUMBER: f"DECIMAL(38,{NUMBER_PLACES})",
            Kind.AMOUNT: "DECIMAL(18,4)",
            Kind.RATE: "DECIMAL(18,10)",
        }.get(self, "VARCHAR")

    @property
    def is_number(self) -> bool:
        return self in (Kind.INTEGER, Kind.NUMBER, Kind.AMOUNT, Kind.RATE)

    @property
    def is_time(self) -> bool:
        return self in (Kind.INSTANT, Kind.DATE)


UPDATED_AT = "updated_at"
"""Says which of the rows with one key is the latest."""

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


def column_name(heading: str) -> str:
    """`Order ID`, `orderId` and `ORDER-ID` are all `order_id`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", heading.strip())
    return re.sub(r"[\W_]+", "_", spaced.lower()).strip("_")


def heading_key(heading: str) -> str:
    """What is left of a heading when case, spacing and punctuation are ignored."""
    return column_name(heading).replace("_", "")
