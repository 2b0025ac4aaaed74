"""Says in SQL which customers a batch has, for `footfall insights --plan`."""

from collections.abc import Sequence

from footfall.batches.plan import Batch
from footfall.storage import sql

_MOST_VALUES_NAMED = 3


def filter_of(batch: Batch, attribute: str) -> str:
    """An SQL condition on `dim_customers` that holds for just this batch's customers."""
    by_value = _condition(attribute, list(dict.fromkeys(customer.value for customer in batch.customers)))
    if not batch.is_part_of_a_value:
        return by_value
    return f"{by_value} and {_condition('customer_id', [customer.id for customer in batch.customers])}"


def _condition(column: str, ordered: Sequence[str | None]) -> str:
    name, known = sql.name(column), [sql.text(value) for value in ordered if value is not None]
    conditions = [f"{name} is null"] if None in ordered else []
    if len(known) > _MOST_VALUES_NAMED:
        conditions.insert(0, f"{name} between {known[0]} and {known[-1]}")
    elif known:
        conditions.insert(0, f"{name} = {known[0]}" if len(known) == 1 else f"{name} in ({', '.join(known)})")
    return f"({' or '.join(conditions)})" if len(conditions) > 1 else conditions[0] if conditions else "false"
