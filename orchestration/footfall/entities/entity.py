"""An entity, and how a declaration in TOML becomes one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from footfall.entities.columns import LINEAGE, UPDATED_AT, Kind

VERSIONS = "_versions"


class Role(Enum):
    """How a column tells whose a row is."""

    CONTACT = "contact"
    VISITOR = "visitor"
    EMAIL = "email"
    IDENTIFIERS = "identifiers"
    ORDER = "order"
    NOBODY = "nobody"


class OnForget(Enum):
    """What erasing a person does to an entity."""

    DELETE_ROWS = "delete_rows"
    CLEAR_MENTIONS = "clear_mentions"
    CLEAR_BUYER = "clear_buyer"
    IGNORE = "ignore"


# Not `user_id`: it is as often another system's, and there the same number is somebody else.
_USUAL_NAMES = {
    Role.CONTACT: "contact_id|customer_id",
    Role.VISITOR: "visitor_id",
    Role.EMAIL: "((buyer|client|contact|customer|guest|member|requester|subscriber|user)_)?e_?mail(_address)?",
    Role.IDENTIFIERS: "identifiers",
    Role.ORDER: "order_id",
}


@dataclass(frozen=True)
class Entity:
    name: str
    columns: Mapping[str, Kind]
    required: tuple[tuple[str, ...], ...]
    """Each group needs a value in at least one of its columns."""
    key: tuple[str, ...]
    description: str = ""
    ignore_case: tuple[str, ...] = ()
    defaults: Mapping[str, object] = field(default_factory=dict)
    time_column: str | None = None
    partition_by: str | None = None
    """`day` or `month` of the time column, in UTC so that a change of zone moves no file."""
    amount: tuple[str, str] | None = None
    """What a row's amount of money is called, and the SQL for it."""
    alternatives: Mapping[str, str] = field(default_factory=dict)
    first_row_wins: bool = False
    has_corrections: bool = True
    people: Mapping[str, Role] = field(default_factory=dict)
    on_forget: OnForget = OnForget.DELETE_ROWS
    is_own: bool = False
    """Whether the user declared it."""
    declaration: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def declared(cls, name: str, declaration: Mapping[str, Any], is_own: bool = True) -> "Entity":
        """From a table under `[entities]`. The settings check a user's before it comes here."""
        get = declaration.get
        key, defaults, amount = tuple(get("key", ())), get("defaults", {}), get("amount")
        columns = {column: Kind(type_) for column, type_ in declaration["columns"].items()}
        required = [(column,) for column in key if column not in (*get("may_be_empty", ()), *defaults)]
        required += [(group,) if isinstance(group, str) else tuple(group) for group in get("required", ())]
        # Dates tell whether a changed file without a key repeats the earlier one or follows it.
        times = [] if key else [column for column, kind in columns.items() if kind.is_time and column != UPDATED_AT]
        entity = cls(
            name,
            columns,
            tuple(dict.fromkeys(required)) or (tuple(column for column in columns if column not in defaults),),
            key,
            description=get("description") or f"The rows that were ingested as {name}.",
            ignore_case=tuple(get("ignore_case", ())),
            defaults=defaults,
            time_column=get("time", times[0] if len(times) == 1 else None),
            partition_by=get("partition"),
            amount=amount and (amount, get("amount_sql", f'"{amount}"')),
            alternatives={one: other for pair in get("alternatives", ()) for one, other in (pair, pair[::-1])},
            first_row_wins=get("first_row_wins", False),
            has_corrections=get("has_corrections", True),
            people={column: Role(role) for column, role in get("people", {}).items()},
            on_forget=OnForget(get("on_forget", OnForget.DELETE_ROWS)),
            is_own=is_own,
            declaration=declaration,
        )
        return replace(entity, columns=entity._with_implied_types())

    def _with_implied_types(self) -> dict[str, Kind]:
        """Ids are read alike in all entities, so that they can be joined."""
        ids = self.columns_for(self.columns, Role.CONTACT, Role.VISITOR, Role.ORDER)
        columns = {
            column: Kind.ID if kind is Kind.TEXT and (column.endswith("_id") or column in ids) else kind
            for column, kind in self.columns.items()
        }
        if self.key and self.has_corrections:
            columns.setdefault(UPDATED_AT, Kind.INSTANT)
        return columns

    def kind_of(self, column: str) -> Kind:
        """Other columns are text, so that no two files can disagree about their type."""
        return self.columns.get(column, Kind.TEXT)

    def role_of(self, column: str) -> Role:
        """In an entity of the user's own a usual name is enough, whether or not the column is declared."""
        if column in self.people or not self.is_own:
            return self.people.get(column, Role.NOBODY)
        return next((role for role, names in _USUAL_NAMES.items() if re.fullmatch(names, column)), Role.NOBODY)

    def columns_for(self, among: Iterable[str], *roles: Role) -> list[str]:
        return [column for column in among if self.role_of(column) in roles]

    @property
    def stored_columns(self) -> dict[str, str]:
        return {name: kind.sql_type for name, kind in self.columns.items()} | LINEAGE

    @property
    def versions_table(self) -> str:
        """Where all delivered rows of a thing are kept, once it has been delivered more than once."""
        return self.name + VERSIONS
