"""Reads from dbt's manifest what each model declares and reads, and a digest that changes whenever it does."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from typing import Any

from footfall.dbt.graph import LIST, ON_DEMAND, PINNED_VIEW, SEED, TEST, Graph, Node
from footfall.dbt.internals import Manifest, seed_file
from footfall.dbt.project import PACKAGE
from footfall.dbt.stages import with_stages
from footfall.digests import digest
from footfall.errors import FootfallError
from footfall.reports.facts import SHAPING_FACTS

_INSIGHTS_TAG = "footfall_insights"
_CONFIG_THAT_SHAPES_NOTHING = ("docs", "persist_docs", "group", "access", "grants")
_DBTS_OWN = ("dbt", "dbt_duckdb")
_SETTING = re.compile(r"""(?<!macro )\bsetting\(\s*(?:['"]([\w.]*))?""")
_QUOTED_WORD = re.compile(r"""['"](\w+)""")
_CALL = re.compile(r"(\w+)\s*\(")


def outline(manifest: Manifest, project_vars: object = None) -> Graph:
    found: dict[str, Any] = {
        node_id: node
        for node_id, node in manifest.nodes.items()
        if node.resource_type in ("model", "snapshot", SEED, TEST) and ON_DEMAND not in node.tags
    }
    parents = {node_id: sorted(set(node.depends_on_nodes) & found.keys()) for node_id, node in sorted(found.items())}
    ordered = {node_id: found[node_id] for node_id in TopologicalSorter(parents).static_order()}
    _refuse_shared_relations(ordered.values())
    names, macros_by_name = _names(ordered, manifest.metadata.project_name), defaultdict(list)
    for macro in manifest.macros.values():
        for name in {macro.name, macro.name.removeprefix("default__").removeprefix("duckdb__")}:
            macros_by_name[name].append(macro.unique_id)
    # A model that takes the place of a disabled one of Footfall's keeps its standing and its declarations.
    replaced = {n.name: n.config.meta for n, *_ in manifest.disabled.values() if n.package_name == PACKAGE}
    nodes = {}
    for node_id, node in ordered.items():
        macros = _macros_of(manifest, node, macros_by_name)
        code, meta = " ".join([node.raw_code, *macros]), {**replaced.get(node.name, {}), **node.config.meta}
        # A name that is worked out at run time may be any, unless the model says which.
        settings = {name.rstrip(".") for name in _SETTING.findall(code) if name or "settings" not in meta}
        is_held = getattr(getattr(node, "contract", None), "enforced", False)
        kind = LIST if node.resource_type == SEED and LIST in node.tags else node.config.materialized
        nodes[node_id] = Node(
            id=node_id,
            name=names[node_id],
            kind=TEST if node.resource_type == TEST else kind,
            schema=node.schema,
            alias=node.alias,
            parents=parents[node_id],
            sources=sorted(manifest.sources[each].name for each in node.depends_on_nodes if each in manifest.sources),
            settings=sorted(settings.union(meta.get("settings", ()))),
            facts=sorted(SHAPING_FACTS.intersection(_QUOTED_WORD.findall(code))),
            contract={column.name: column.data_type for column in node.columns.values() if is_held},
            meta=json.loads(json.dumps(meta, default=str)),
            digest=digest(_definition(node, is_held), parents[node_id], macros, "var(" in code and project_vars),
        )
    own = {node_id for node_id, node in found.items() if node.package_name != PACKAGE}
    core = {node_id for node_id, node in found.items() if node_id not in own or node.name in replaced}
    graph = Graph(nodes)
    # What the user has put under one of Footfall's models may give it rows of its own.
    for node in graph.descendants(graph.where(lambda node: node.id in own and node.kind != SEED)):
        if node.id in core and not _awaits_a_parent(graph, node):
            node.meta.pop("needs", None)
    return with_stages(graph, core, {node_id for node_id, node in found.items() if _INSIGHTS_TAG in node.tags})


def _awaits_a_parent(graph: Graph, node: Node) -> bool:
    """A view cannot be published without its parents, and one after the insights cannot store theirs with it."""
    parents = (graph.nodes[parent] for parent in node.parents)
    is_late_view = node.kind == PINNED_VIEW and "is_after_the_insights" in node.meta
    return is_late_view and any("needs" in parent.meta and not parent.contract for parent in parents)


def _names(found: Mapping[str, Any], project: str | None) -> dict[str, str]:
    """Versions of a model share its name, and so can models of different packages."""
    names = {
        node_id: node.name if getattr(node, "version", None) is None else f"{node.name}_v{node.version}"
        for node_id, node in found.items()
    }
    uses = Counter(names[node_id] for node_id, node in found.items() if node.resource_type != TEST)
    return {
        node_id: name if uses[name] <= 1 or node_id.split(".")[1:] == [project, name] else node_id.replace(".", "_")
        for node_id, name in names.items()
    }


def _refuse_shared_relations(nodes: Iterable[Any]) -> None:
    """dbt finds only those that are spelt alike. DuckDB ignores case."""
    taken: dict[tuple[str, str], Any] = {}
    for node in nodes:
        if node.resource_type != TEST and node.config.materialized != "ephemeral":
            first = taken.setdefault((node.schema.lower(), node.alias.lower()), node)
            if first is not node:
                raise FootfallError(
                    f"{first.original_file_path} and {node.original_file_path} would both be the table "
                    f'"{first.alias}". Rename one, or give it another alias.'
                )


def _definition(node: Any, is_held_to_columns: bool) -> object:
    """Config can stand outside the model's file, and dbt knows a seed of over 1 MB only by its path."""
    is_seed = node.resource_type == SEED
    content = hashlib.sha256(seed_file(node).read_bytes()).hexdigest() if is_seed else node.checksum.checksum
    config = {key: value for key, value in node.config.to_dict().items() if key not in _CONFIG_THAT_SHAPES_NOTHING}
    columns = [(c.name, c.data_type, c.constraints) for c in node.columns.values()] if is_held_to_columns else []
    return node.relation_name, content, json.dumps(config, sort_keys=True, default=str), columns


def _macros_of(manifest: Manifest, node: Any, by_name: Mapping[str, list[str]]) -> list[str]:
    """The text of the macros that a node reaches, apart from dbt's own. dbt misses a call under `if execute`."""
    reached: dict[str, str] = {}
    called = [each for name in _CALL.findall(node.raw_code) for each in by_name.get(name, ())]
    waiting = [*node.depends_on.macros, *called]
    while waiting:
        macro = manifest.macros.get(waiting.pop())
        if macro and macro.unique_id not in reached and macro.package_name not in _DBTS_OWN:
            reached[macro.unique_id] = macro.macro_sql
            waiting += [*macro.depends_on.macros, *by_name[macro.name]]
    return [code for _, code in sorted(reached.items())]
