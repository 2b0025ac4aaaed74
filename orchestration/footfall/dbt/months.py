"""Tells which months of sales have changed, so that a refresh builds only those."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from typing import TYPE_CHECKING

from footfall import days
from footfall.dbt.graph import BY_BATCH, BY_MONTH, PINNED_VIEW, digest
from footfall.entities import ORDER_ITEMS, ORDERS
from footfall.ledger.rounds import Signatures
from footfall.storage import engine, sql
from footfall.storage.snapshot import Snapshot

if TYPE_CHECKING:
    from footfall.dbt.build import Build

_LINES_WORTH_A_QUERY = 1_000_000
_FACTS_THAT_SHAPE = ("customer_attributes", "discount_columns", "sales_money", "tracker_sources")


def signatures_by_month(build: "Build") -> Signatures:
    """A month rests on its own files of lines, and on the small tables that any line may be joined to."""
    graph, collection = build.graph, build.scope.collection
    views = [node for node in graph.ancestors(graph.of_kind(BY_MONTH)) if node.kind == PINNED_VIEW]
    sources = sorted({source for view in views for source in view.sources} - {ORDER_ITEMS.name})
    joined = [graph.nodes[parent] for view in views for parent in view.parents]
    with build.db.cursor() as db:
        contents = [
            engine.value_of(db, f"select sum(hash(rows)) from {node.relation} as rows")
            for node in joined
            if node.kind != PINNED_VIEW
        ]
    shared = digest(_shape(build), contents, [[file.path for file in collection.files(source)] for source in sources])
    paths = defaultdict(list)
    for file in (*collection.files(ORDER_ITEMS.name), *collection.files(ORDERS.name)):
        first, following = days.bounds_of(file.part[:7])
        ends = days.covered_by_all([str(first), str(following - days.ONE_DAY)], build.workspace.zone)
        for month in set(map(days.month_of, ends)):
            paths[month].append(file.path)
    return {month: digest(shared, found) for month, found in paths.items()}


def signatures_by_batch(build: "Build") -> tuple[Signatures, dict[str, int]]:
    """Each month of the window goes by the content of its lines there, so moving the window changes only its ends.

    Also returns how many lines each has.
    """
    relations = {name: build.graph.named(name).relation for name in ("int_sales_days", "insights_window")}
    months = build.db.execute(sql.script(__package__, "window_months.sql", **relations)).fetchall()
    shape = _shape(build)
    return (
        {month: digest(shape, lines, checksum) for month, lines, checksum in months},
        {month: lines for month, lines, _ in months},
    )


def changed(now: Signatures, before: Signatures) -> list[str]:
    return sorted(month for month, signature in now.items() if before.get(month) != signature)


def in_shares(due: Collection[str], collection: Snapshot) -> list[list[date]]:
    """The months' first days, in runs that are each worth a query of their own. There is always a run."""
    shares: list[list[date]] = [[]]
    lines = 0
    for first_day in sorted(map(days.first_day_of, due)):
        if lines >= _LINES_WORTH_A_QUERY:
            shares, lines = [*shares, []], 0
        shares[-1].append(first_day)
        lines += collection.rows(ORDER_ITEMS.name, [str(first_day)])
    return shares


def _shape(build: "Build") -> str:
    graph, settings = build.graph, build.workspace.settings
    models = graph.ancestors([*graph.of_kind(BY_MONTH), *graph.of_kind(BY_BATCH)])
    return digest(
        sorted(node.digest for node in models),
        settings.timezone,
        settings.currency,
        settings.insights.model_dump_json(exclude={"batch_by", "batch_rows"}),
        [build.facts[name] for name in _FACTS_THAT_SHAPE],
    )
