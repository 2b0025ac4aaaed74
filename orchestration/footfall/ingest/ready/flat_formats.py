"""What the ready sources for shops and web servers read of their files. No other column is kept, even in rejects."""

from dataclasses import replace

from footfall.entities import Kind
from footfall.ingest.reading.log_lines import LOG_LINE
from footfall.ingest.reading.reader import Framing
from footfall.ingest.ready.shapes import TEXT, Column, ReadyFormat

_TABLE = Framing(drops_other_columns=True)


def _of(kind: Kind, **headings: str) -> dict[str, Column]:
    return {name: Column(kind, either.split("|")) for name, either in headings.items()}


def _flat(columns: dict[str, Column], needs: str, required: str, framing: Framing = _TABLE) -> ReadyFormat:
    fields = {heading: TEXT for column in columns.values() for heading in column.headings}
    return ReadyFormat(fields, needs, framing, columns=columns, required=required)


_SHOPIFY = {
    **_of(Kind.INSTANT, ordered_at="Created at"),
    **_of(Kind.CODE, currency="Currency", financial_status="Financial Status", cancelled_at="Cancelled at"),
    **_of(
        Kind.TEXT,
        order_id="Name",
        internal_id="Id",
        email="Email",
        customer_name="Billing Name",
        fulfillment_status="Fulfillment Status",
        product_id="Lineitem sku",
        product_name="Lineitem name",
        **{f"tax_{number}": f"Tax {number} Name" for number in range(1, 6)},
    ),
    **_of(
        Kind.AMOUNT,
        quantity="Lineitem quantity",
        price="Lineitem price",
        line_discount="Lineitem discount",
        subtotal="Subtotal",
        discount="Discount Amount",
        shipping="Shipping",
        taxes="Taxes",
        duties="Duties",
        total="Total",
        refunded="Refunded Amount",
    ),
}

_STRIPE = {
    **_of(Kind.INSTANT, ordered_at="Created date (UTC)|Created (UTC)"),
    **_of(Kind.CODE, currency="Currency", captured="Captured", dispute_status="Dispute Status"),
    **_of(
        Kind.TEXT,
        order_id="id",
        status="Status",
        mode="Mode",
        customer_id="Customer ID",
        email="Customer Email",
        description="Description",
    ),
    **_of(
        Kind.AMOUNT,
        amount="Amount",
        refunded="Amount Refunded",
        disputed="Disputed Amount",
        tax="Tax Amount|Amount Tax",
        shipping="Shipping Amount|Amount Shipping",
        fee="Fee",
        unnamed_tax="Tax",
    ),
}

_AMAZON = {
    **_of(Kind.INSTANT, ordered_at="purchase-date", updated_at="last-updated-date"),
    **_of(Kind.CODE, currency="currency"),
    **_of(
        Kind.TEXT,
        order_id="amazon-order-id|order-id",
        item_id="order-item-id",
        order_status="order-status",
        item_status="item-status",
        sales_channel="sales-channel",
        product_id="sku|asin",
        product_name="product-name|item-name",
        email="buyer-email",
        customer_name="buyer-name",
    ),
    **_of(
        Kind.AMOUNT,
        quantity="quantity|quantity-purchased",
        price="item-price",
        tax="item-tax",
        price_without_vat="vat-exclusive-item-price",
        promotion="item-promotion-discount",
    ),
}

FLAT_FORMATS = {
    "shopify": replace(
        _flat(_SHOPIFY, "Name Created_at Financial_Status Lineitem_quantity Lineitem_price", "order_id quantity price"),
        is_in_utc=False,
        helpers=("shopify_rows", "shopify_orders"),
    ),
    "stripe": _flat(
        _STRIPE,
        "Created_date_(UTC)|Created_(UTC) Amount Currency Status Amount_Refunded|Captured",
        required="ordered_at amount status",
    ),
    "amazon": _flat(
        _AMAZON,
        "amazon-order-id|order-id purchase-date item-price quantity|quantity-purchased sku|asin "
        "amazon-order-id|order-item-id|quantity-purchased",
        required="order_id",
        framing=_TABLE._replace(has_bare_quotes=True),
    ),
    "access_log": replace(
        _flat(_of(Kind.TEXT, line=LOG_LINE), LOG_LINE, "line", Framing(is_log=True)), helpers=("access_log_rules",)
    ),
}
