"""Holds a built model to its contract. Unlike dbt's own check, it can admit the columns that users send."""

from collections.abc import Mapping

from footfall.errors import FootfallError
from footfall.storage import engine, sql
from footfall.storage.engine import Connection


def check_contract(db: Connection, relation: str, declared: Mapping[str, str], is_open: bool) -> None:
    # DuckDB spells each type its own way.
    columns = ", ".join(f"null::{type_} as {sql.name(name.lower())}" for name, type_ in declared.items())
    wanted = dict(engine.layout_of(db, f"select {columns}"))
    found = {name.lower(): type_ for name, type_ in engine.layout_of(db, f"from {relation}")}
    breaches = [
        f"{name} is {found.get(name, 'missing')}, and the contract says {wanted.get(name, 'nothing of it')}"
        for name in (wanted if is_open else wanted | found)
        if found.get(name) != wanted.get(name)
    ]
    if breaches:
        raise FootfallError(f"The model breaks its contract: {'; '.join(breaches)}.")
