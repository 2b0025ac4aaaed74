"""Provides the models that an invocation reads but does not build, so that any selection can run."""

import copy
from collections.abc import Collection
from typing import Any

import duckdb
from dbt.compilation import Compiler
from dbt_common.exceptions import DbtBaseException

from footfall.dbt.build import Build
from footfall.dbt.graph import SEED, TEST, WORKING_TABLE, Node
from footfall.storage import engine, sql
from footfall.storage.faults import is_machine_fault


def provide(
    build: Build, adapter: Any, read: Collection[str], run: Collection[str], built: Collection[str], is_repeatable: bool
) -> None:
    """Show the stored ones as they are stored, and compute the others. `run` names those whose own SQL is to run.

    Without `is_repeatable`, working tables are only views: quick to make, and slow to read twice.
    """
    graph = build.graph
    needed = set(read)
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
            _provide_one(build, adapter, node, is_repeatable)
        except (duckdb.Error, DbtBaseException) as error:
            # Otherwise whatever reads the model fails, with dbt's usual report.
            if is_machine_fault(error):
                raise


def _provide_one(build: Build, adapter: Any, node: Node, is_repeatable: bool) -> None:
    if build.is_stored(node):
        build.show_stored(node)
        return
    manifest = adapter.get_macro_resolver()
    definition = manifest.nodes[node.id]
    if node.kind == SEED:
        query = f"from read_csv({sql.path(f'{definition.root_path}/{definition.original_file_path}')})"
    else:
        compiled = Compiler(adapter.config).compile_node(copy.deepcopy(definition), manifest, {}, write=False)
        query = build.view_queries[node.id] = str(compiled.compiled_code)
    if is_repeatable and node.kind == WORKING_TABLE:
        build.db.execute(
            f"create schema if not exists {sql.name(node.schema)}; create table {node.relation} as {query}"
        )
    else:
        engine.create_view(build.db, node.schema, node.alias, query)
