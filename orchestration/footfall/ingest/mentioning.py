"""Picks out the cells that mention an erased person."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from footfall.ingest.mentions import SHORTEST_NAME, Finder, LongerNames, Mention
from footfall.ingest.spellings import decoded_once
from footfall.ingest.traits import IDS_OF_THINGS
from footfall.storage.engine import Connection

_CELLS_AT_ONCE = 50_000
_FOUND = pa.schema({"column_name": pa.string(), "value": pa.string(), "with_orders": pa.bool_()})
_VOCABULARIES = {
    *("type", "site", "channel", "referring_site", "traffic_source", "traffic_medium", "status", "customer_group"),
    *("country", "region", "city", "device", "browser", "os", "language", "user_agent", "point_of_sale"),
    *("core_channel", "core_point_of_sale", "core_status", "visitor_type", "left_out_reason"),
    *(*IDS_OF_THINGS, "meta_ref", "meta_order_ref", "core_reference_id", "core_item_id", "source_session_id"),
}
"""In these columns an id that is a plain word, such as `portland`, is only that word."""


class MentionSearch:
    def __init__(self, db: Connection, finder: Finder) -> None:
        self._db, self._finder = db, finder
        self._longer = LongerNames()
        self._unread_names: list[Callable[[], str]] = []

    def spare(self, names: Callable[[], str]) -> None:
        """Gives a query whose `value`s are people's addresses and ids, if a mention could be part of one of those."""
        self._unread_names.append(names)

    def among(self, cells: str) -> pa.Table:
        """Of a query's `column_name`s and `value`s, those with a mention, and whether that person's orders go too."""
        found = [
            (cell, mention)
            for cell, mention in self._search(cells)
            if mention.is_whole and not (mention.is_a_word and cell["column_name"] in _VOCABULARIES)
        ]
        while self._unread_names and any(mention.is_joined for _, mention in found):
            for _, mention in self._search(f"select distinct value from ({self._unread_names.pop()()})"):
                self._longer.add(mention)
        with_orders: dict[tuple[str, str], bool] = {}
        for cell, mention in found:
            if not self._longer.explain(mention):
                key = cell["column_name"], cell["value"]
                with_orders[key] = with_orders.get(key, False) or mention.with_orders
        rows = [dict(zip(_FOUND.names, (*key, goes), strict=True)) for key, goes in with_orders.items()]
        return pa.Table.from_pylist(rows, _FOUND)

    def _search(self, cells: str) -> Iterator[tuple[Mapping[str, Any], Mention]]:
        query = f"select *, {decoded_once('value')} as _text from ({cells}) where strlen(value) >= {SHORTEST_NAME}"
        for batch in self._db.sql(query).to_arrow_reader(_CELLS_AT_ONCE):
            row, cell = -1, {}
            for mention in self._finder.find(batch["_text"]):
                if mention.row != row:
                    row, cell = mention.row, batch.drop_columns("_text").slice(mention.row, 1).to_pylist()[0]
                yield cell, mention
