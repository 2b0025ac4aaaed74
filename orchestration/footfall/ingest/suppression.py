"""Recognises the rows of erased people, in what is stored and in what arrives, by a list of salted hashes."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from footfall.entities import CONTACTS, DISCOUNT, ERASED_AS, EVENTS, ORDER_ITEMS, REJECTS, SOURCE, Entity, Role
from footfall.ingest.mentioning import MentionSearch
from footfall.ingest.mentions import Finder
from footfall.ingest.owners import Owners
from footfall.ingest.traits import (
    MENTION,
    PERSONAL_TABLES,
    SALES,
    Trait,
    cells_of,
    id_cells_of,
    id_columns,
    is_anonymous,
    names_in,
    placed_order,
    text_columns,
    traits_of,
    whole_names_in,
    words_of_rejects,
)
from footfall.ledger.database import SALT
from footfall.ledger.files import Layout
from footfall.reports.identity import define_identity
from footfall.settings import Settings
from footfall.storage import engine, sql
from footfall.storage.edit import CollectionEdit
from footfall.storage.snapshot import Snapshot

ERASED = "(erased)"
_NAMES_THE_BUYER = {"customer_id", "customer_name", "email", "identifiers"}


class Suppression:
    """The list has these kinds: `contact` ids and `key`s; a `visitor` that was named; each device that they `used`,
    and each `moment` at which they did; a `device` of theirs alone; an `order`, and its `order key` for events; the
    key of a `row` of another entity; and any other `word` for them. An `anchor` finds one of these inside a text.
    Contacts and keys that were listed with theirs are `anchored`. Exports have less to go by, so for them there are
    also each erased `event` and each `cell` with a mention.
    """

    def __init__(self, edit: CollectionEdit, listed: str, redeclared: Entity | None = None) -> None:
        self._db, self._listed, settings, stored = edit.db, listed, edit.worker.workspace.settings, edit.before
        self._entities = {**stored.entities, **({redeclared.name: redeclared} if redeclared else {})}
        self._words = words_of_rejects(_headings_of_ids(self._entities.values(), settings))
        exclude = settings.insights.exclude
        self._excluded = exclude if isinstance(exclude, dict) else {}
        self._salt, self._after_sale_words = salt_of(edit), settings.attribution.after_sale_words
        self._kinds = set(engine.values_of(self._db, f"select distinct kind from ({listed})"))
        self._kinds |= {"address"} if "key" in self._kinds else set()
        self._found: set[str] = set()
        define_identity(self._db)
        self._db.execute("create temp table if not exists recognised (trait text, value text, with_orders boolean)")

        anchored = f"select digest from ({listed}) where kind = 'anchored'"
        self._unanchored = f"from ({listed}) where kind in ('contact', 'key') and digest not in ({anchored})"
        self._has_unanchored = bool(engine.value_of(self._db, f"select count(*) {self._unanchored}"))
        anchors = self._db.execute(f"select digest, with_orders from ({listed}) where kind = 'anchor'").fetchall()
        self._search = MentionSearch(self._db, Finder(self._salt, anchors))
        for table, entity in self._entities.items():
            if table in PERSONAL_TABLES or (entity.is_own and stored.files(table)):
                # Only when needed, or a damaged file of sales would hold back events.
                self._search.spare(partial(self._stored_names, stored, table))

    def recognise(self, table: str, rows: str, layout: Layout, suspects: str = "") -> bool:
        """Look up what these rows hold, which the methods below rest on. Returns whether anything is on the list.

        `suspects` has at least those of the rows whose own ids may be listed.
        """
        owners = self.owners(table, layout)
        traits = owners.traits() if owners else {"words": self._words} if table == REJECTS else traits_of(table, layout)
        found = [self.look_up(name, trait, suspects or rows) for name, trait in traits.items()]
        columns, ids = self._searched(table, layout)
        if table != REJECTS and self._entities[table].is_own:
            # Any of its ids may be a person's, even a random one.
            columns, ids = columns + ids, []
        if columns:
            found.append(self.find_mentions(cells_of(columns, rows)))
        if ids:
            found.append(self.find_mentions(id_cells_of(ids, rows)))
        for name in columns if self._has_unanchored else ():
            if name in ("page", "referrer", "name", "customer_name", "content") or self._is_sent(table, name):
                found.append(self.look_up(MENTION + name, whole_names_in(sql.name(name)), rows, self._unanchored))
        for name, trait in owners.sole_traits().items() if owners else ():
            self.look_up(name, trait, rows)
        return any(found)

    @property
    def finds_mentions(self) -> bool:
        return not self._kinds.isdisjoint(("anchor", "cell"))

    @property
    def may_have_addresses(self) -> bool:
        return self.finds_mentions or "key" in self._kinds

    def owners(self, table: str, layout: Layout) -> Owners | None:
        """For an entity that has no rules of its own."""
        return None if table in (*PERSONAL_TABLES, REJECTS) else Owners(self._entities[table], layout, self.has)

    def recognise_names(self, table: str, rows: str, layout: Layout) -> bool:
        """Only as much as `is_named` needs."""
        found = [self.look_up(name, traits_of(table, layout)[name], rows) for name in ("contact", "keys")]
        return any(found)

    def look_up(self, name: str, trait: Trait, rows: str, listed: str = "") -> bool:
        """Notes the listed values that the trait has in these rows, under a name for `has`."""
        if not self._kinds.intersection(trait.kinds):
            return False
        query = sql.script(
            __package__,
            "suppression.sql",
            trait=sql.text(name),
            value=trait.value,
            rows=rows,
            tokens=trait.tokens,
            digest=hashed(self._salt, "token"),
            listed=listed or self._listed,
            kinds=sql.texts(trait.kinds),
        )
        if is_found := bool(engine.value_of(self._db, query)):
            self._found.add(name)
        return is_found

    def find_mentions(self, cells: str) -> bool:
        """Of a query's `column_name`s and `value`s, notes those with a mention, under `MENTION` and the column."""
        if "anchor" not in self._kinds or not (found := self._search.among(cells)):
            return False
        self._db.register("mentions", found)
        self._db.execute(f"insert into recognised select '{MENTION}' || column_name, value, with_orders from mentions")
        self._db.unregister("mentions")
        self._found.update(MENTION + name for name in found["column_name"].to_pylist())
        return True

    def has(self, name: str, value: str, only: str = "true") -> str:
        if name not in self._found:
            return "false"
        return f"coalesce({value} in (select value from recognised where trait = {sql.text(name)} and {only}), false)"

    def spare_names(self, table: str, rows: str, layout: Layout) -> None:
        """An erased address or id that is only a part of one of these rows' own is no mention."""
        self._search.spare(partial(self._names_in, table, rows, layout))

    def spare_devices(self, visitors: str) -> None:
        """Somebody else has identified themselves on these, so only the erased people's own moments are dropped."""
        self._db.execute(f"delete from recognised where trait = 'device' and value in ({visitors})")

    def is_named(self, table: str, layout: Layout, only: str = "true") -> str:
        """True for a row that carries an erased person's id, address or identifier."""
        traits = traits_of(table, layout)
        conditions = [self.has(name, traits[name].value, only) for name in ("contact", "keys")]
        if "email" in dict(layout):
            # As in `Jane <jane@example.com>`.
            conditions.append(f"({traits['contact'].value} is null and {self._mentions(['email'], only)})")
        return f"({' or '.join(conditions)})"

    def placed_order(self, layout: Layout) -> str:
        return placed_order(layout, self._after_sale_words)

    def has_placed_their_order(self, layout: Layout, only: str = "true") -> str:
        """True for an event that is theirs by its order alone, as it would be by a sign-in."""
        if (is_their_order := self.has("order", self.placed_order(layout), only)) == "false":
            return "false"
        return f"({is_anonymous(EVENTS.name, layout)} and {is_their_order})"

    def is_theirs(self, table: str, layout: Layout, only: str = "true") -> str:
        if owners := self.owners(table, layout):
            return owners.is_theirs
        has_a_mention = self._mentions(self._searched(table, layout)[0], only)
        if table == REJECTS:
            return f"({self.has('words', self._words.value)} or {has_a_mention})"
        traits = traits_of(table, layout)
        others = {EVENTS.name: ("visitor", "device", "moment"), CONTACTS.name: ("merged_into",)}
        conditions = [self.has(name, traits[name].value, only) for name in others.get(table, ("order",))]
        conditions.append(f"({is_anonymous(table, layout)} and {has_a_mention})")
        if table == EVENTS.name:
            conditions.append(self.has_placed_their_order(layout, only))
        return f"({' or '.join([self.is_named(table, layout, only), *conditions])})"

    def is_touched(self, table: str, layout: Layout) -> str:
        """True also for somebody else's row that mentions them."""
        names_their_order = self._names_their_order(table, layout)
        return f"({self.is_theirs(table, layout)} or {self.has_a_mention(table, layout)} or {names_their_order})"

    def has_a_mention(self, table: str, layout: Layout) -> str:
        texts, ids = self._searched(table, layout)
        return self._mentions(texts + ids)

    def is_dropped(self, table: str, layout: Layout) -> str:
        """A sale stays without its buyer, unless it was erased too."""
        if owners := self.owners(table, layout):
            return owners.is_dropped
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
        (texts, ids), present = self._searched(table, layout), dict(layout)
        for name in present:
            conditions = [self._mentions([name])] if name in texts else []
            if name in texts and table not in PERSONAL_TABLES:
                conditions.append("_is_theirs")
            if table in SALES and (name in _NAMES_THE_BUYER or name == "customer_group" or self._is_sent(table, name)):
                conditions.append(f"(_is_theirs and not {self.describes_the_sale(name, sql.name(name))})")
            if conditions:
                yield name, f"if({' or '.join(conditions)}, null, {sql.name(name)})"
        for name in ids:
            value = f"if({self._mentions([name])}, {self.stand_in(sql.name(name))}, {sql.name(name)})"
            yield name, f"if({self._names_their_order(table, layout)}, null, {value})" if name == "order_id" else value
        if ERASED_AS in dict(added_to(table, layout)) and table == ORDER_ITEMS.name:
            traits = traits_of(table, layout)
            buyer = f"concat({traits['contact'].value}, {traits['keys'].value}, epoch_us(ordered_at))"
            before = ERASED_AS if ERASED_AS in present else "null"
            yield ERASED_AS, f"coalesce({before}, if(_is_theirs, {hashed(self._salt, buyer)}[:16], null))"

    def _names_their_order(self, table: str, layout: Layout) -> str:
        """Somebody else's event must lose the id, or the order would pass to that person."""
        return self.has("order", "order_id") if table == EVENTS.name and "order_id" in dict(layout) else "false"

    def stand_in(self, old_id: str) -> str:
        """For an id with a mention. It is always the same, so that an order keeps its lines and its corrections."""
        return f"'erased-' || {hashed(self._salt, old_id)}[:24]"

    def _mentions(self, columns: Collection[str], only: str = "true") -> str:
        return f"({' or '.join(['false', *(self.has(MENTION + name, sql.name(name), only) for name in columns)])})"

    def _searched(self, table: str, layout: Layout) -> tuple[list[str], list[str]]:
        """The columns of text, and those of ids, in which somebody can be mentioned."""
        if table == REJECTS:
            return ["reason", "content"], []
        return text_columns(self._entities[table], layout), id_columns(self._entities[table], layout)

    def _is_sent(self, table: str, column: str) -> bool:
        """Whether it is a column of the user's, which may hold anything."""
        entity = self._entities.get(table)
        return entity is not None and (entity.is_own or column not in entity.stored_columns)

    def _names_in(self, table: str, rows: str, layout: Layout) -> str:
        owners = self.owners(table, layout)
        return owners.names(rows) if owners else names_in(table, rows, layout)

    def _stored_names(self, collection: Snapshot, table: str) -> str:
        return self._names_in(table, collection.select(table), collection.layout(table))

    def describes_the_sale(self, name: str, value: str) -> str:
        """An amount of discount, or a value that keeps the line out of the insights."""
        if DISCOUNT.fullmatch(name):
            return f"(try_cast({value} as double) is not null)"
        values = [] if name in _NAMES_THE_BUYER else self._excluded.get(name, [])
        return f"coalesce({value} in {sql.texts(values)}, false)" if values else "false"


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


def _headings_of_ids(entities: Iterable[Entity], settings: Settings) -> Iterator[str]:
    """Those under which the files of the user's entities have people's ids."""
    for entity in (entity for entity in entities if entity.is_own):
        columns = entity.columns_for(entity.columns, Role.CONTACT, Role.VISITOR)
        yield from columns
        for source in (source for source in settings.sources.values() if source.entity == entity.name):
            yield from (mapped for column in columns if isinstance(mapped := source.columns.get(column), str))
