"""Provides the models that an invocation reads but does not build, so that any selection can run."""

import copy
from collections.abc import Collection
from typing import Any

import duckdb
from dbt.compilation import Compiler
from dbt_common.clients import agate_helper
from dbt_common.exceptions import DbtBaseException

from footfall.dbt.build import Build
from footfall.dbt.graph import LIST, SEED, TEST, WORKING_TABLE, Node
from footfall.dbt.internals import seed_file
from footfall.errors import FootfallError, summary_of
from footfall.storage import engine, sql
from footfall.storage.faults import is_machine_fault

_SEED_OPTIONS = """header = true, auto_detect = false, quote = '"', escape = '"', null_padding = true,
    nullstr = ['', 'null', 'NULL', 'Null'], hive_partitioning = false"""


def provide(
    build: Build,
    adapter: Any,
    read: Collection[str],
    run: Collection[str],
    built: Collection[str],
    reloaded: Collection[str],
    is_repeatable: bool,
) -> None:
    """Show the stored ones as they are stored, and compute the others.

    `run` names those whose own SQL is to run, and `reloaded` the seeds that are read from their files even if stored.
    Without `is_repeatable`, working tables are only views: quick to make, and slow to read twice.
    """
    graph = build.graph
    needed = {*read, *reloaded}
    for node in reversed(graph.nodes.values()):
        is_a_file = build.is_stored(node) and not build.scope.target.models[node.name].view_sql
        if node.id in needed and (node.id in run or not is_a_file):
            needed.update(node.parents)
    nodes = [node for node in graph.nodes.values() if node.id in needed]
    build.show_sources({source for node in nodes for source in node.sources})
    for node in nodes:
        if node.id in built or node.kind in (TEST, "ephemeral"):
            continue
        try:
            if build.is_stored(node) and node.id not in reloaded:
                build.show_stored(node)
            elif node.kind in (SEED, LIST):
                _load_seed(build, adapter, node)
            else:
                _compute(build, adapter, node, is_repeatable)
        except (duckdb.Error, DbtBaseException, ValueError) as error:
            if is_machine_fault(error):
                raise
            if node.kind == LIST or node.id in reloaded:
                raise FootfallError(f"The seed {node.name} cannot be read. {summary_of(error, lines=3)}") from error
            # Whatever reads the model now fails, with dbt's usual report.


def _load_seed(build: Build, adapter: Any, node: Node) -> None:
    """With the types that `dbt seed` gives it, in a fraction of the time."""
    seed = adapter.get_macro_resolver().nodes[node.id]
    path, declared, delimiter = seed_file(seed), seed.config.column_types, seed.config.delimiter
    table = agate_helper.from_csv(str(path), text_columns=declared, delimiter=delimiter)
    columns = ", ".join(
        f"{sql.text(name)}: {sql.text(declared.get(name) or adapter.convert_type(table, position))}"
        for position, name in enumerate(table.column_names)
    )
    options = f"columns = {{{columns}}}, delim = {sql.text(delimiter)}, {_SEED_OPTIONS}"
    _create_table(build, node, f"from read_csv({sql.path(path)}, {options})")


def _compute(build: Build, adapter: Any, node: Node, is_repeatable: bool) -> None:
    manifest = adapter.get_macro_resolver()
    compiled = Compiler(adapter.config).compile_node(copy.deepcopy(manifest.nodes[node.id]), manifest, {}, write=False)
    query = build.view_queries[node.id] = str(compiled.compiled_code)
    if is_repeatable and node.kind == WORKING_TABLE:
        _create_table(build, node, query)
    else:
        engine.create_view(build.db, node.schema, node.alias, query)


def _create_table(build: Build, node: Node, query: str) -> None:
    build.db.execute(f"create schema if not exists {sql.name(node.schema)}; create table {node.relation} as {query}")
