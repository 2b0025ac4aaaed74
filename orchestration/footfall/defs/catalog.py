"""The assets and checks of one workspace: their keys, descriptions and lineage. Nothing here runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator

from footfall.dbt.graph import BY_BATCH, BY_DAY, LIST, TEST, Node
from footfall.dbt.parsing import parse
from footfall.dbt.project import PACKAGE, Project
from footfall.dbt.scope import Scope
from footfall.dbt.versions import Versions
from footfall.defs.partitions import BATCHES, export_days, traffic_days
from footfall.entities import EVENTS, FIRST_EVENTS
from footfall.lake.manifest import DAILY_ENTITIES, WHOLE_ENTITIES
from footfall.ledger.pool import Work
from footfall.storage.views import SOURCE_SCHEMA
from footfall.workspace import Workspace

LANDING = dg.AssetKey("landing_files")
REPORTING = dg.AssetKey("reporting_database")
INSIGHT_BATCH = dg.AssetKey("insight_batch")
PUBLISHED_INSIGHTS = dg.AssetKey("published_insights")
REBUILD_CURSOR = dg.AssetKey("rebuild_cursor")
SECONDARY = dg.AssetKey("secondary_target")
LAKE_EXPORT = dg.AssetKey("lake_export")
EXPORT_READY = dg.AssetKey("export_ready")
POOL_RETRY = dg.AssetKey("pool_retry")

_GROUPS = {Work.DAY: "traffic", Work.INSIGHTS: "customers"}
_GENERIC_TESTS = {
    "unique": "No two rows have the same {}.",
    "not_null": "Every row has a {}.",
    "accepted_values": "Every {} is one of the listed values.",
    "relationships": "Every {} is also in the table that it refers to.",
}


@dataclass(frozen=True)
class DbtTest:
    node: Node
    spec: dg.AssetCheckSpec
    can_warn: bool
    edited_at: float
    """0 for one of Footfall's own."""


def collection_key(table: str) -> dg.AssetKey:
    return dg.AssetKey([SOURCE_SCHEMA, table])


class Catalog:
    """A model that is never stored is no asset. Lineage runs through it, to the tables and sources that it reads."""

    def __init__(self, workspace: Workspace) -> None:
        parsed = parse(Project.of(workspace))
        self.graph, self._workspace, self._folder = parsed.graph, workspace, parsed.folder
        self._declared: Mapping[str, Any] = parsed.manifest.nodes
        replaced = [node for node, *_ in parsed.manifest.disabled.values()]
        core = (node for node in (*self._declared.values(), *replaced) if node.package_name == PACKAGE)
        self._folders = {node.name: node.fqn[-2] for node in core}
        self._translator, self._versions = DagsterDbtTranslator(), Versions(self.graph, Scope.empty(workspace))
        self.days, self.export_days = traffic_days(workspace), export_days(workspace)
        self.sources = {collection_key(name): name for name in (*workspace.settings.all_entities, FIRST_EVENTS)}
        self.models = {dg.AssetKey(node.name): node for node in self.graph.where(lambda node: node.is_stored)}
        self.lists = {dg.AssetKey(node.name): node for node in self.graph.where(lambda node: node.kind == LIST)}
        specs = [
            *map(self._source_spec, self.sources.values()),
            *map(self._model_spec, (*self.lists.values(), *self.models.values())),
            *self._other_specs(),
        ]
        self.specs = {spec.key: spec for spec in specs}
        """Parents first."""
        tests = map(self._test, self.graph.where(lambda node: node.kind == TEST))
        self.tests = {test.spec.key: test for test in tests}

    def _read_by(self, readers: Iterable[Node]) -> list[dg.AssetKey]:
        assets = {node.id for node in (*self.models.values(), *self.lists.values())}
        nodes = self.graph.ancestors(readers, lambda parent: parent.id not in assets)
        keys = {dg.AssetKey(self.graph.nodes[each].name) for node in nodes for each in node.parents if each in assets}
        return sorted(keys | ({collection_key(name) for node in nodes for name in node.sources} & self.sources.keys()))

    def _source_spec(self, name: str) -> dg.AssetSpec:
        entity = self._workspace.settings.all_entities.get(name)
        about = entity.description if entity else "When each visitor was first seen. Ingest keeps it with the events."
        return dg.AssetSpec(
            collection_key(name),
            deps=[LANDING],
            description=about or f"The rows that were delivered as {name}.",
            group_name="collection",
            kinds={"parquet"},
            metadata={"dbt_source": f"source('{SOURCE_SCHEMA}', '{name}')"},
        )

    def _model_spec(self, node: Node) -> dg.AssetSpec:
        declared, translator = self._declared[node.id], self._translator
        # What the translator reads. Turning dbt's whole manifest into a dict would take each run a second.
        properties = {
            **{name: getattr(declared, name) for name in ("resource_type", "name", "description", "raw_code", "tags")},
            "columns": {name: vars(column) for name, column in declared.columns.items()},
            "config": {"materialized": declared.config.materialized, "meta": node.meta},
            "meta": node.meta,
            # dbt's own database lasts for one build.
            **(
                {"database": self._workspace.reporting.stem, "schema": node.schema, "alias": node.alias}
                if node.is_stored
                else {}
            ),
        }
        return dg.AssetSpec(
            node.name,
            deps=self._read_by([node]),
            description=translator.get_description(properties),
            group_name=self._group_of(node),
            kinds={"dbt", "duckdb"} if node.is_stored else {"dbt", "csv"},
            metadata={**translator.get_metadata(properties), "dbt_file": declared.original_file_path},
            tags=translator.get_tags(properties),
            owners=translator.get_owners(properties),
            automation_condition=translator.get_automation_condition(properties),
            partitions_def=self.days if node.kind == BY_DAY else None,
            code_version=self._code_version(node) if node.is_stored else None,
        )

    def _group_of(self, node: Node) -> str:
        """The tables that join visits and sales are built together, and are grouped by their dbt folder."""
        if node.stage == Work.TABLES and node.name in self._folders:
            return self._folders[node.name]
        return _GROUPS.get(Work(node.stage), "own_models") if node.stage else "seeds"

    def _code_version(self, node: Node) -> str:
        return self._versions.of_days[node.name] if node.kind == BY_DAY else self._versions.of(node, {}).split()[0]

    def _other_specs(self) -> list[dg.AssetSpec]:
        daily = [key for key, node in self.models.items() if node.kind == BY_DAY]
        exported = {f"export_{entity}" for entity in (*WHOLE_ENTITIES, *DAILY_ENTITIES)}
        day_before = dg.TimeWindowPartitionMapping(
            start_offset=-1, end_offset=-1, allow_nonexistent_upstream_partitions=True
        )
        return [
            dg.AssetSpec(LANDING, group_name="collection", description="The files dropped into landing/<source>/."),
            dg.AssetSpec(
                REPORTING,
                deps=list(self.models),
                group_name="reports",
                kinds={"duckdb"},
                description="`reporting.duckdb`, which has every table. Materializing it builds all that waits.",
            ),
            dg.AssetSpec(
                POOL_RETRY,
                deps=[REPORTING],
                group_name="reports",
                description="Unsynced while failed work waits. Materializing it tries all of that again.",
            ),
            dg.AssetSpec(
                INSIGHT_BATCH,
                deps=self._read_by(self.graph.where(lambda node: node.kind == BY_BATCH)),
                group_name="batches",
                partitions_def=BATCHES,
                description="Some customers' monthly sales. The partitions are the batches of the latest refresh.",
            ),
            dg.AssetSpec(
                PUBLISHED_INSIGHTS,
                deps=[INSIGHT_BATCH],
                group_name="batches",
                description="The figures that need all customers, published together with all batches.",
            ),
            dg.AssetSpec(
                LAKE_EXPORT,
                deps=[
                    dg.AssetDep(key, partition_mapping=day_before if key in daily else None)
                    for key in self._read_by(self.graph.where(lambda node: node.name in exported))
                ],
                group_name="export",
                kinds={"parquet"},
                partitions_def=self.export_days,
                description="A complete Parquet snapshot up to the midnight that begins this day, marked by _SUCCESS.",
            ),
            dg.AssetSpec(
                EXPORT_READY,
                deps=[LAKE_EXPORT],
                group_name="export",
                description="Materialized when a _SUCCESS appears at the destination. Hang your own jobs on it.",
            ),
            dg.AssetSpec(
                REBUILD_CURSOR,
                deps=[collection_key(EVENTS.name)],
                group_name="rebuild",
                description="The runs of days that the attached rebuild has built so far.",
            ),
            dg.AssetSpec(
                SECONDARY,
                deps=[REBUILD_CURSOR],
                group_name="rebuild",
                description="Materialized while a complete rebuild waits for the `switch` job.",
            ),
        ]

    def _test(self, node: Node) -> DbtTest:
        declared = self._declared[node.id]
        generic, config = getattr(getattr(declared, "test_metadata", None), "name", node.name), declared.config
        wording = _GENERIC_TESTS.get(generic, f"dbt's test {generic} finds no wrong row.")
        spec = dg.AssetCheckSpec(
            node.name,
            asset=self._tested_by(node, getattr(declared, "attached_node", None)),
            description=declared.description or wording.format(f"`{getattr(declared, 'column_name', '')}`"),
        )
        file = self._folder / declared.original_file_path
        edited_at = file.stat().st_mtime if declared.package_name != PACKAGE and file.exists() else 0
        return DbtTest(node, spec, config.severity.lower() != "error" or config.warn_if != config.error_if, edited_at)

    def _tested_by(self, test: Node, attached_id: str | None) -> dg.AssetKey:
        """The asset that it names, else the last table that it reads, else the first that is built from those."""
        named = test.meta.get("dagster", {}).get("ref", {}).get("name")
        parents = self.graph.where(lambda node: node.id in test.parents)
        candidates = [
            *(node for node in parents if node.name == named or node.id == attached_id),
            *reversed(parents),
            *self.graph.descendants(parents),
        ]
        keys = [*(dg.AssetKey(node.name) for node in candidates), *map(collection_key, test.sources)]
        return next((key for key in keys if key in self.models or key in self.sources), REPORTING)
