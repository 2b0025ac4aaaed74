"""Recognises the rows of erased people, in what is stored and in what arrives, by a list of salted hashes."""

from collections.abc import Iterator

from footfall.entities import CONTACTS, DISCOUNT, ENTITIES, ERASED_AS, EVENTS, ORDER_ITEMS, ORDERS, REJECTS, SOURCE
from footfall.ingest.traits import MENTION, SALES, Trait, is_anonymous, traits_of
from footfall.ledger.database import SALT
from footfall.ledger.files import Layout
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit

PERSONAL_TABLES = (EVENTS.name, CONTACTS.name, ORDER_ITEMS.name, ORDERS.name)
ERASED = "(erased)"
_NAMES_THE_BUYER = {"customer_id", "customer_name", "email", "identifiers"}


class Suppression:
    """The list has these kinds: `contact` ids and `key`s; a `visitor` that was named; each device that they `used`,
    and each `moment` at which they did; a `device` of theirs alone; an `order`; and any other `word` for them.
    """

    def __init__(self, edit: CollectionEdit, listed: str) -> None:
        self._db, self._listed = edit.db, listed
        exclude = edit.worker.workspace.settings.insights.exclude
        self._excluded = exclude if isinstance(exclude, dict) else {}
        self._salt = salt_of(edit)
        self._kinds = set(engine.values_of(self._db, f"select distinct kind from ({listed})"))
        engine.define_identity(self._db)
        self._db.execute("create temp table if not exists recognised (trait text, value text, with_orders boolean)")

    def recognise(self, table: str, rows: str, layout: Layout) -> bool:
        """Look up what these rows hold, which the methods below rest on. Returns whether anything is on the list."""
        is_found = False
        for name, trait in traits_of(table, layout).items():
            if self._kinds.intersection(trait.kinds):
                query = sql.script(
                    __package__,
                    "suppression.sql",
                    trait=sql.text(name),
                    value=trait.value,
                    rows=rows,
                    tokens=trait.tokens,
                    digest=hashed(self._salt, "token"),
                    listed=self._listed,
                    kinds=sql.texts(trait.kinds),
                )
                is_found |= bool(engine.value_of(self._db, query))
        return is_found

    def spare_devices(self, visitors: str) -> None:
        """Somebody else has identified themselves on these, so only the erased people's own moments are dropped."""
        self._db.execute(f"delete from recognised where trait = 'device' and value in ({visitors})")

    def is_named(self, table: str, layout: Layout, only: str = "true") -> str:
        """True for a row that carries an erased person's id, address or identifier."""
        traits = traits_of(table, layout)
        return f"({_has(traits, 'contact', only)} or {_has(traits, 'keys', only)})"

    def is_theirs(self, table: str, layout: Layout, only: str = "true") -> str:
        traits = traits_of(table, layout)
        if table == REJECTS:
            return _has(traits, "words")
        others = {EVENTS.name: ("visitor", "device", "moment"), CONTACTS.name: ("merged_into",)}
        conditions = [_has(traits, name, only) for name in others.get(table, ("order",))]
        conditions.append(f"({is_anonymous(table, layout)} and {_mentions(traits, only)})")
        return f"({' or '.join([self.is_named(table, layout, only), *conditions])})"

    def is_touched(self, table: str, layout: Layout) -> str:
        """True also for somebody else's row that mentions them."""
        return f"({self.is_theirs(table, layout)} or {_mentions(traits_of(table, layout))})"

    def is_dropped(self, table: str, layout: Layout) -> str:
        """A sale stays without its buyer, unless it was erased too."""
        return self.is_theirs(table, layout, "with_orders" if table in SALES else "true")

    def cleared(self, table: str, rows: str, layout: Layout, spared: str = "false") -> str:
        """The rows without what is theirs. They have the columns of `added_to`, and any others that they had."""
        if table == REJECTS:
            values = {name: f"if(_is_theirs, {sql.text(ERASED)}, {name})" for name in ("reason", "content")}
        else:
            values = dict(self._blanks(table, layout))
            rows = f"from ({rows}) where {spared} or not {self.is_dropped(table, layout)}"
        replaced = sql.names(["_is_theirs", *values.keys() & dict(layout).keys()])
        columns = "".join(f", {value} as {sql.name(name)}" for name, value in values.items())
        marked = f"select *, {self.is_theirs(table, layout)} as _is_theirs from ({rows})"
        return f"select * exclude ({replaced}){columns} from ({marked})"

    def _blanks(self, table: str, layout: Layout) -> Iterator[tuple[str, str]]:
        traits, present = traits_of(table, layout), dict(layout)
        for name in present:
            conditions = [_has(traits, MENTION + name)] if MENTION + name in traits else []
            is_native = name in ENTITIES[table].stored_columns
            if table in SALES and (name in _NAMES_THE_BUYER or name == "customer_group" or not is_native):
                conditions.append(f"(_is_theirs and not {self._describes_the_sale(name)})")
            if conditions:
                yield name, f"if({' or '.join(conditions)}, null, {sql.name(name)})"
        if ERASED_AS in dict(added_to(table, layout)) and table == ORDER_ITEMS.name:
            buyer = f"concat({traits['contact'].value}, {traits['keys'].value}, epoch_us(ordered_at))"
            before = ERASED_AS if ERASED_AS in present else "null"
            yield ERASED_AS, f"coalesce({before}, if(_is_theirs, {hashed(self._salt, buyer)}[:16], null))"

    def _describes_the_sale(self, name: str) -> str:
        """An amount of discount, or a value that keeps the line out of the insights."""
        if DISCOUNT.fullmatch(name):
            return f"(try_cast({sql.name(name)} as double) is not null)"
        values = [] if name in _NAMES_THE_BUYER else self._excluded.get(name, [])
        return f"coalesce({sql.name(name)} in {sql.texts(values)}, false)" if values else "false"


def added_to(table: str, layout: Layout) -> Layout:
    """The layout of cleared rows."""
    names = dict(layout)
    is_lacking = table == ORDER_ITEMS.name and SOURCE in names and ERASED_AS not in names
    return (*layout, (ERASED_AS, "VARCHAR")) if is_lacking else layout


def salt_of(edit: CollectionEdit) -> str:
    with edit.worker.workspace.ledger.read() as tx:
        return str(tx.get(SALT))


def hashed(salt: str, token: str) -> str:
    return f"sha256({sql.text(salt)} || {token})"


def _has(traits: dict[str, Trait], name: str, only: str = "true") -> str:
    found = f"select value from recognised where trait = {sql.text(name)} and {only}"
    return f"coalesce({traits[name].value} in ({found}), false)"


def _mentions(traits: dict[str, Trait], only: str = "true") -> str:
    return f"({' or '.join(['false', *(_has(traits, name, only) for name in traits if name.startswith(MENTION))])})"
