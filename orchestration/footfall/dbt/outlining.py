"""Works out from dbt's manifest how each model is stored, by which stage, and when it has changed."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from typing import Any

from footfall.dbt.graph import (
    BY_BATCH,
    BY_DAY,
    BY_MONTH,
    LIST,
    NOT_STORED,
    ON_DEMAND,
    PINNED_VIEW,
    SEED,
    STAGES,
    TEST,
    Graph,
    Node,
    digest,
)
from footfall.dbt.internals import Manifest, seed_file
from footfall.dbt.project import bundled_project
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.errors import FootfallError
from footfall.ledger.pool import Work

_INSIGHTS_TAG = "footfall_insights"
_STAGE_TAGS = {_INSIGHTS_TAG: Work.INSIGHTS, "footfall_profiles": Work.PROFILES}
_CONFIG_THAT_SHAPES_NOTHING = ("docs", "persist_docs", "group", "access", "grants")
_DBTS_OWN = ("dbt", "dbt_duckdb")
_SETTING = re.compile(r"""\bsetting\(\s*['"]([\w.]+)""")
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
    bundled = {path.stem for path in bundled_project().glob("models/**/*.sql")}
    core_days = [n for n in found.values() if n.config.materialized == BY_DAY and n.name in bundled]
    views = [n for n in found.values() if n.config.materialized == PINNED_VIEW and _INSIGHTS_TAG in n.tags]
    under_views, of_the_day = _with_ancestors(views, parents), _with_ancestors(core_days, parents)
    names, macros_by_name = _names(ordered, manifest.metadata.project_name), _macros_by_name(manifest)
    nodes: dict[str, Node] = {}
    for node_id, node in ordered.items():
        reads = [nodes[parent] for parent in parents[node_id]]
        sources = sorted(manifest.sources[each].name for each in node.depends_on_nodes if each in manifest.sources)
        macros = _macros_of(manifest, node, macros_by_name)
        code = " ".join([node.raw_code, *macros])
        kind = TEST if node.resource_type == TEST else node.config.materialized
        # A published view cannot be read without its parents, so a user's model among them is stored with it.
        tags = [*node.tags, _INSIGHTS_TAG] if node_id in under_views else node.tags
        if kind in (BY_DAY, *NOT_STORED) and _reads_only(sources, reads, of_the_day):
            of_the_day.add(node_id)
        if kind == SEED and LIST in node.tags and node_id not in under_views:
            kind = LIST
        elif kind == BY_DAY and node_id not in of_the_day:
            # Nothing tells which days its other inputs bear on.
            kind = "table"
        elif kind in (PINNED_VIEW, BY_MONTH, BY_BATCH) and _INSIGHTS_TAG not in tags:
            # Only the insights have months, batches and pinned rows. And a view's SQL may be too new for its readers.
            kind = "table"
        nodes[node_id] = Node(
            id=node_id,
            name=names[node_id],
            selector=".".join(node.fqn),
            kind=kind,
            stage=_stage_of(kind, tags, reads),
            schema=node.schema,
            alias=node.alias,
            day_column=node.config.meta.get("day_column", "session_date"),
            parents=parents[node_id],
            sources=sources,
            settings=sorted(set(_SETTING.findall(code))),
            meta=json.loads(json.dumps(node.config.meta, default=str)),
            digest=digest(_definition(node), kind, parents[node_id], macros, "var(" in code and project_vars),
        )
    return Graph(nodes)


def _with_ancestors(nodes: Iterable[Any], parents: Mapping[str, list[str]]) -> set[str]:
    found, waiting = set(), [node.unique_id for node in nodes]
    while waiting:
        if (node_id := waiting.pop()) not in found:
            found.add(node_id)
            waiting += parents[node_id]
    return found


def _reads_only(sources: list[str], reads: list[Node], of_the_day: set[str]) -> bool:
    """Whether a model reads nothing but events, and models whose changes have their days built again."""
    return set(sources) <= {EVENTS.name, FIRST_EVENTS} and all(
        node.id in of_the_day and node.stage in (None, Work.DAY) and node.kind != LIST for node in reads
    )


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


def _definition(node: Any) -> object:
    """Config can stand outside the model's file, and dbt knows a seed of over 1 MB only by its path."""
    is_seed = node.resource_type == SEED
    content = hashlib.sha256(seed_file(node).read_bytes()).hexdigest() if is_seed else node.checksum.checksum
    config = {key: value for key, value in node.config.to_dict().items() if key not in _CONFIG_THAT_SHAPES_NOTHING}
    is_held_to_columns = getattr(getattr(node, "contract", None), "enforced", False)
    columns = [(c.name, c.data_type, c.constraints) for c in node.columns.values()] if is_held_to_columns else []
    return node.relation_name, content, json.dumps(config, sort_keys=True, default=str), columns


def _stage_of(kind: str, tags: list[str], parents: list[Node]) -> Work | None:
    if kind == TEST:
        stages = [Work(parent.stage) for parent in parents if parent.stage]
        return max(stages, key=STAGES.index) if stages else None if parents else Work.CUSTOM
    if kind in NOT_STORED:
        return None
    if kind == BY_DAY:
        return Work.DAY
    return next((stage for tag, stage in _STAGE_TAGS.items() if tag in tags), Work.CUSTOM)


def _macros_by_name(manifest: Manifest) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for macro in manifest.macros.values():
        for name in {macro.name, macro.name.removeprefix("default__").removeprefix("duckdb__")}:
            by_name.setdefault(name, []).append(macro.unique_id)
    return by_name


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
