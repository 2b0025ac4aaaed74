"""Holds a built model to its contract. Unlike dbt's own check, it can admit the columns that users send."""

from footfall.dbt.graph import Node
from footfall.errors import FootfallError
from footfall.ledger.files import Layout
from footfall.storage import engine
from footfall.storage.engine import Connection

_spellings: dict[str, str] = {}


def declared_layout(db: Connection, node: Node) -> Layout:
    """With each type as DuckDB spells it."""
    for type_ in set(node.contract.values()) - _spellings.keys():
        _spellings[type_] = engine.value_of(db, f"select typeof(null::{type_})")
    return tuple((name.lower(), _spellings[type_]) for name, type_ in node.contract.items())


def check_contract(db: Connection, node: Node, relation: str) -> None:
    wanted = dict(declared_layout(db, node))
    found = {name.lower(): type_ for name, type_ in engine.layout_of(db, f"from {relation}")}
    breaches = [
        f"{name} is {found.get(name, 'missing')}, and the contract says {wanted.get(name, 'nothing of it')}"
        for name in (wanted if node.meta.get("keeps_sent_columns") else wanted | found)
        if found.get(name) != wanted.get(name)
    ]
    if breaches:
        raise FootfallError(f"The model breaks its contract: {'; '.join(breaches)}.")
