"""Tells whose a row is from its entity's declaration. Events, contacts and sales have rules of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from footfall.entities import Entity, Kind, OnForget, Role
from footfall.ingest.spellings import decoded_once
from footfall.ingest.traits import MENTION, Trait, id_columns, id_trait, real_id, text_columns
from footfall.ledger.files import Layout
from footfall.storage import sql

_ADDRESS = r"[^\s<>@,;:/?=&]+@[^\s<>@,;:/?=&]+"
_ONLY_AN_ADDRESS = rf"^(?:[^<>@]*<)?(?:mailto:)?({_ADDRESS})>?$"


class Lookup(Protocol):
    def __call__(self, name: str, value: str, only: str = "true") -> str:
        """SQL that is true where a value was found on the suppression list under this name."""


@dataclass(frozen=True)
class Owners:
    entity: Entity
    layout: Layout
    has: Lookup

    def traits(self) -> dict[str, Trait]:
        return {name: trait for role in Role for name, trait in self._traits(role)} | self._key_trait()

    def sole_traits(self) -> dict[str, Trait]:
        """For the cells that hold an erased address or id and nothing else. Mentions must have been found first."""
        address = f"regexp_extract({decoded_once('value')}, {sql.text(_ONLY_AN_ADDRESS)}, 1)"
        # A plain word, such as `portland`, may be a person's id by chance.
        tokens = rf"[if(regexp_matches(value, '\PL'), value, null), 'email ' || lower({address})]"
        kinds = ("contact", "visitor", "device", "address")
        return {
            f"only {column}": Trait(kinds, f"if({mention}, {sql.name(column)}, null)", tokens)
            for column in (self._searched if self._has_owners else ())
            if (mention := self._mention(column)) != "false"
        }

    @property
    def key(self) -> str | None:
        """SQL for the text by which the suppression list remembers an erased row, whatever the time zone."""
        parts = []
        for column in self.entity.key:
            value = sql.name(column) if column in dict(self.layout) else "null"
            value = f"epoch_us({value}::timestamptz)" if self.entity.kind_of(column) is Kind.INSTANT else value
            value = f"lower({value}::varchar)" if column in self.entity.ignore_case else f"{value}::varchar"
            parts.append(f"coalesce({value}, '')")
        return f"concat_ws(chr(31), {sql.text(self.entity.name)}, {', '.join(parts)})" if parts else None

    @property
    def is_dropped(self) -> str:
        return _any([self._is_owned, self._is_of_their_order("with_orders")])

    @property
    def is_theirs(self) -> str:
        """True also for a row that stays without its text, as their sales do."""
        return _any([self._is_owned, self._is_of_their_order()])

    def names(self, rows: str) -> str:
        """A query for the ids and addresses of these rows' own people, of which an erased one may be a part."""
        names = [id_as_text(self.entity, column) for column in self._columns(Role.CONTACT, Role.VISITOR, Role.EMAIL)]
        values = f"select unnest([{', '.join(names)}]::varchar[]) as value from ({rows})"
        return rf"from ({values}) where not regexp_matches(value, '[\s<>:;,]')"

    @property
    def _is_owned(self) -> str:
        if not self._has_owners:
            return "false"
        contacts, emails, soles = self._columns(Role.CONTACT), self._columns(Role.EMAIL), self.sole_traits()
        named = [
            *self._found(self._traits(Role.CONTACT, Role.EMAIL, Role.IDENTIFIERS)),
            *self._found((name, trait) for name, trait in self._traits(Role.VISITOR) if "visitor" in trait.kinds),
            *self._found((name, soles[name]) for column in self.entity.key if (name := f"only {column}") in soles),
            *map(self._mention, contacts),
            # As in `Jane <jane@example.com>`.
            f"({self._lacks(Role.CONTACT)} and {_any(map(self._mention, emails))})",
        ]
        # Without a column that says whose the row is, it is theirs only if no other address has a cell to itself.
        others = _any(
            f"coalesce(regexp_matches({sql.name(c)}, {sql.text(_ONLY_AN_ADDRESS)}) and not {self._mention(c)}, false)"
            for c in self._searched
        )
        by_key = f"({self._lacks(Role.VISITOR)} and {_any(self._found(self._key_trait().items()))})"
        implied = [
            *self._found(self._traits(Role.VISITOR)),
            f"({_any([*self._found(soles.items()), by_key])} and not {others})",
        ]
        return _any([*named, f"({self._is_unnamed} and {_any(implied)})"])

    def _is_of_their_order(self, only: str = "true") -> str:
        return f"({self._is_unnamed} and {_any(self._found(self._traits(Role.ORDER), only))})"

    def _traits(self, *roles: Role) -> Iterator[tuple[str, Trait]]:
        for column in self._columns(*roles):
            role, value = self.entity.role_of(column), id_as_text(self.entity, column)
            if role is Role.CONTACT:
                yield f"contact in {column}", id_trait("contact", real_id(value))
            elif role is Role.VISITOR:
                yield f"visitor in {column}", id_trait("visitor", real_id(value, is_visitor=True))
                yield f"device in {column}", Trait(("device",), real_id(value, is_visitor=True))
            elif role is Role.EMAIL:
                yield f"address in {column}", Trait(("key",), value, "['email ' || lower(value)]")
            elif role is Role.IDENTIFIERS:
                yield f"keys in {column}", Trait(("key",), value, "contact_keys(value, null)")
            elif role is Role.ORDER:
                yield f"order in {column}", Trait(("order",), value)

    def _key_trait(self) -> dict[str, Trait]:
        return {"row": Trait(("row",), self.key)} if self.key and self._has_owners else {}

    def _found(self, traits: Iterable[tuple[str, Trait]], only: str = "true") -> list[str]:
        return [self.has(name, trait.value, only) for name, trait in traits]

    def _mention(self, column: str) -> str:
        return self.has(MENTION + column, sql.name(column)) if column in self._searched else "false"

    def _lacks(self, role: Role) -> str:
        values = [real_id(id_as_text(self.entity, column), role is Role.VISITOR) for column in self._columns(role)]
        if role is Role.EMAIL:
            values = [f"if(contains({value}, '@'), {value}, null)" for value in values]
        return f"(coalesce({', '.join([*values, 'null'])}) is null)"

    def _columns(self, *roles: Role) -> list[str]:
        return self.entity.columns_for(dict(self.layout), *roles) if self._has_owners else []

    @property
    def _is_unnamed(self) -> str:
        return f"({' and '.join(map(self._lacks, (Role.CONTACT, Role.EMAIL, Role.IDENTIFIERS)))})"

    @property
    def _searched(self) -> list[str]:
        return [*text_columns(self.entity, self.layout), *id_columns(self.entity, self.layout)]

    @property
    def _has_owners(self) -> bool:
        return self.entity.on_forget is OnForget.DELETE_ROWS


def id_as_text(entity: Entity, column: str) -> str:
    """An id that was not read as one may be a number, or look like one."""
    name = sql.name(column)
    return name if entity.kind_of(column) is Kind.ID else rf"regexp_replace({name}::varchar, '\.0+$', '')"


def _any(conditions: Iterable[str]) -> str:
    return f"({' or '.join(['false', *conditions])})"
