"""Refuses the files in which one id stands for two things, so that neither takes the other's place."""

from footfall.entities import ORDER_ITEMS, ORDERS
from footfall.ingest.inputs import RefusedFilesError
from footfall.ingest.merging.identity import PRODUCT, Identity
from footfall.storage import sql
from footfall.storage.engine import Connection


def refuse_shared_ids(db: Connection, identity: Identity, arrived: str, earlier: str) -> None:
    """`arrived` and `earlier` are queries for the new rows, and for the versions that are loaded already."""
    reasons = {}
    if identity.entity is ORDER_ITEMS:
        query = sql.script(__package__, "shared_line_ids.sql", rows=arrived, key=identity.key, product=PRODUCT)
        reasons = {
            delivery: f"gives lines {first} and {last} the same order_id and line_id ({ids}), but different products. "
            'If both are sales, map order_id to headings that tell them apart, as in order_id = ["Store", "Receipt"]. '
            "If one corrects the other, add updated_at or remove the wrong one."
            for delivery, first, last, ids in db.execute(query).fetchall()
        }
    elif identity.entity is ORDERS:
        query = sql.script(__package__, "shared_order_ids.sql", arrived=arrived, earlier=earlier)
        reasons = {
            delivery: f"line {line}: order_id {order_id} is that of both a sale and a return, and an order has one "
            "price. Ingest such rows as order_items, with the price as revenue, or give the return an id of its own. "
            "If one corrects the other, take the wrong one back first."
            for delivery, line, order_id in db.execute(query).fetchall()
        }
    if reasons:
        raise RefusedFilesError(reasons)
