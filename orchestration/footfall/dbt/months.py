"""Gives each month of a model a version, so that a refresh builds only those that have changed."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import date

from footfall import days
from footfall.dbt.graph import Node, digest
from footfall.dbt.stages import month_source_of
from footfall.dbt.versions import Versions
from footfall.storage.engine import Connection

_ROWS_WORTH_A_QUERY = 1_000_000


def month_versions(
    db: Connection, versions: Versions, model: Node, content_of: Callable[[Node], object]
) -> dict[str, str]:
    """A month rests on its own files of the model's source, and on the small tables that any row may be joined to.

    Under `month_checksums` a model can name another instead, whose rows are each a month and all that it rests on.
    """
    graph, scope = versions.graph, versions.scope
    inputs, source = graph.inputs_of(model), month_source_of(graph, model)
    facts = [versions.facts[name] for node in inputs for name in node.facts]
    shared: list[object] = [versions.definition(graph.ancestors([model])), facts]
    if name := model.meta.get("month_checksums"):
        rows = db.execute(f"from {graph.named(name).relation}").fetchall()
        return {days.month_of(month): digest(shared, rest) for month, *rest in rows}
    tables = sorted({parent for node in inputs for parent in node.parents} - {node.id for node in inputs})
    shared += [versions.data(inputs, apart_from=source), [content_of(graph.nodes[table]) for table in tables]]
    paths: dict[str, list[str]] = defaultdict(list)
    for file in (f for name in sorted({s for n in inputs for s in n.sources}) for f in scope.collection.files(name)):
        for month in days.months_covered_by(file.part, scope.workspace.zone) if file.part else ():
            paths[month] += [file.path] * (file.table == source)
    return {month: digest(shared, found) for month, found in paths.items()}


def in_runs(due: Collection[str], rows_in: Callable[[list[str]], int]) -> list[list[date]]:
    """The months' first days, in runs that are each worth a query of their own. There is always a run."""
    runs: list[list[date]] = [[]]
    for first_day in sorted(map(days.first_day_of, due)):
        if rows_in(list(map(str, runs[-1]))) >= _ROWS_WORTH_A_QUERY:
            runs.append([])
        runs[-1].append(first_day)
    return runs
