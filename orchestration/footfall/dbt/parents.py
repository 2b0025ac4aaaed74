"""Provides the models that an invocation reads but does not build, so that any selection can run."""

from collections.abc import Collection

import duckdb
from dbt_common.exceptions import DbtBaseException

from footfall.dbt.build import Build
from footfall.dbt.graph import BY_MONTH, LIST, PINNED_VIEW, SEED, TEST, WORKING_TABLE, Node
from footfall.dbt.internals import Invocation, seed_file
from footfall.dbt.project import PACKAGE
from footfall.errors import FootfallError, summary_of
from footfall.storage import engine, sql
from footfall.storage.faults import is_machine_fault
from footfall.storage.snapshot import conform

_SEED_OPTIONS = """header = true, auto_detect = false, quote = '"', escape = '"', null_padding = true,
    nullstr = ['', 'null', 'NULL', 'Null'], hive_partitioning = false"""


def provide(
    build: Build, dbt: Invocation, read: Collection[str], run: Collection[str], reloaded: Collection[str]
) -> None:
    """Show the stored ones as they are stored, and compute the others.

    `run` names those whose own SQL is to run, and `reloaded` the seeds that are read from their files even if stored.
    """
    needed = {*read, *run, *reloaded}
    for model in build.graph.where(lambda node: node.id in run and node.kind == BY_MONTH):
        # Which months are due depends on the tables that the lines are joined to.
        needed.update(node.id for node in build.graph.inputs_of(model))
    for node in reversed(build.graph.nodes.values()):
        is_a_file = build.is_stored(node) and not build.scope.target.models[node.name].view_sql
        if node.id in needed and (node.id in run or node.kind == PINNED_VIEW or not is_a_file):
            needed.update(node.parents)
    nodes = build.graph.where(lambda node: node.id in needed)
    build.show_sources({source for node in nodes for source in node.sources})
    for node in nodes:
        if (dbt.builds and node.id in dbt.selected) or node.kind in (TEST, "ephemeral"):
            continue
        try:
            if build.is_stored(node) and node.id not in reloaded:
                build.show_stored(node)
            else:
                _compute(build, dbt, node)
        except (duckdb.Error, DbtBaseException, ValueError) as error:
            if is_machine_fault(error):
                raise
            if node.kind == LIST or node.id in reloaded:
                raise FootfallError(f"The seed {node.name} cannot be read. {summary_of(error, lines=3)}") from error
            # Whatever reads the model now fails, with dbt's usual report.


def _compute(build: Build, dbt: Invocation, node: Node) -> None:
    if node.kind in (SEED, LIST):
        # In a fraction of the time that `dbt seed` takes.
        seed = dbt.manifest.nodes[node.id]
        columns = ", ".join(f"{sql.text(name)}: {sql.text(type_)}" for name, type_ in dbt.seed_columns(seed).items())
        options = f"columns = {{{columns}}}, delim = {sql.text(seed.config.delimiter)}, {_SEED_OPTIONS}"
        query = f"from read_csv({sql.path(seed_file(seed))}, {options})"
    elif (model := dbt.manifest.nodes[node.id]).language == "python":
        # Only dbt can run it. Tests, and a build for which it has no input, need no more than its columns.
        if dbt.stores and not build.versions.has_no_input(node):
            return
        layout = tuple((column.name, column.data_type) for column in model.columns.values())
        query = f"select {conform((), layout)} where false"
    else:
        query = build.view_queries[node.id] = dbt.compile(node.id)
    # A view is quick to make, and slow to read twice.
    is_reread = node.kind == WORKING_TABLE and dbt.stores and dbt.selected and not build.is_lazy
    # Each view of views takes longer to plan than the last, so Footfall's own are tables where they would be stored.
    has_input = any(map(build.scope.collection.files, build.scope.collection.entities))
    would_be_stored = node.is_stored and node.kind not in (SEED, PINNED_VIEW) and not build.is_lazy
    ends_a_stack = (would_be_stored or not has_input) and dbt.manifest.nodes[node.id].package_name == PACKAGE
    if ends_a_stack and would_be_stored and not dbt.reads_rows:
        query = f"from ({query}\n) limit 0"
    as_table = bool(is_reread) or ends_a_stack or node.kind in (SEED, LIST)
    engine.create_view(build.db, node.schema, node.alias, query, as_table)
