"""Every use of dbt's private API, and every patch to it. test_dbt_internals.py and test_package.py check each one."""

import copy
import os
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import duckdb
import jinja2
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.environments.local import LocalEnvironment
from dbt.adapters.duckdb.impl import DuckDBAdapter
from dbt.adapters.factory import FACTORY
from dbt.cli.main import dbtRunner
from dbt.clients.jinja import MacroGenerator
from dbt.compilation import Compiler, Linker
from dbt.config.runtime import RuntimeConfig
from dbt.constants import PARTIAL_PARSE_FILE_NAME as PARTIAL_PARSE_FILE_NAME
from dbt.context import providers
from dbt.context.context_config import ContextConfig
from dbt.context.macros import MacroNamespace, MacroNamespaceBuilder
from dbt.context.manifest import ManifestContext
from dbt.contracts.graph.manifest import Manifest as Manifest
from dbt.contracts.graph.nodes import GraphNode, ParsedNode
from dbt.flags import get_flags
from dbt.graph.graph import Graph
from dbt.graph.queue import GraphQueue
from dbt.parser import read_files
from dbt.parser.manifest import ManifestLoader
from dbt.plugins.manager import PluginManager
from dbt.task.build import BuildTask
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment, NativeSandboxEnvironment, get_environment
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.base_types import BaseEvent
from dbt_common.events.event_manager import EventManager
from dbt_common.exceptions import DbtRuntimeError
from jinja2.sandbox import SandboxedEnvironment

from dbt import selected_resources
from footfall.dbt.project import PACKAGE, Amendments, bundled_project, user_cache
from footfall.errors import FootfallError, summary_of

_plain_compile: Any = MacroFuzzEnvironment.compile
_COMPILERS = f"{version('dbt-common')} {version('jinja2')}"
_parsing: dict[str, Any] = {}
_one_at_a_time = threading.Lock()
"""dbt keeps its flags, adapter and database in globals."""


class Invocation:
    """The dbt command that is running, as a dbt-duckdb plugin can learn of it."""

    def __init__(self) -> None:
        flags = get_flags()
        adapter: Any = next(iter(FACTORY.adapters.values()))
        self._adapter = adapter
        self.build: Any = getattr(adapter.config, "footfall_build", None)
        """None for dbt in a terminal."""
        self.selected = set(selected_resources.SELECTED_RESOURCES)
        self.builds = flags.WHICH in ("run", "build", "seed")
        self.reads_rows = flags.WHICH not in ("compile", "generate")
        self.stores = self.builds and not (getattr(flags, "EMPTY", False) or getattr(flags, "SAMPLE", None))
        # `dbt debug` opens a connection with a profile and no project.
        self.folder = Path(getattr(adapter.config, "project_root", flags.PROJECT_DIR))
        self.vars = adapter.config.vars.to_dict() if hasattr(adapter.config, "vars") else {}

    @property
    def manifest(self) -> Any:
        """Under `dbt debug`, it has only macros."""
        return self._adapter.get_macro_resolver()

    def compile(self, node_id: str) -> str:
        node = copy.copy(self.manifest.nodes[node_id])
        node.extra_ctes = []
        return str(Compiler(self._adapter.config).compile_node(node, self.manifest, {}, write=False).compiled_code)

    def seed_columns(self, seed: Any) -> dict[str, str]:
        """With the types that `dbt seed` would give them."""
        declared = seed.config.column_types
        table = agate_helper.from_csv(str(seed_file(seed)), text_columns=declared, delimiter=seed.config.delimiter)
        return {n: declared.get(n) or self._adapter.convert_type(table, i) for i, n in enumerate(table.column_names)}


def seed_file(seed: Any) -> Path:
    return Path(seed.root_path, seed.original_file_path)


def contents_of(manifest: Manifest) -> dict[str, Any]:
    """What to pickle. dbt's own way mixes up the manifest's private indexes, which it can make again."""
    return {name: value for name, value in vars(manifest).items() if not name.startswith("_")}


def manifest_of(contents: Mapping[str, Any]) -> Manifest:
    vars(manifest := Manifest()).update(contents)
    return manifest


@contextmanager
def dbt_build(
    manifest: Manifest, ids: Collection[Any], arguments: list[str], build: object
) -> Iterator[tuple[Any, list[Exception]]]:
    """`dbt build` of exactly these nodes. Yields dbt's results and the exceptions, of which it keeps only the text.

    The plugin is told of the `build`. The database lasts until the block ends.
    """
    raised: list[Exception] = []

    def noting(plain: Any, error: Exception, context: Any) -> Any:
        raised.append(error)
        return plain(error, context)

    class Task(BuildTask):
        def compile_manifest(self) -> None:
            vars(self.config)["footfall_build"] = build
            if "_kept" not in vars(manifest):
                vars(manifest)["_kept"] = _linked(manifest), self.config.load_dependencies()
            self.graph, self.config.dependencies = vars(manifest)["_kept"]

        def get_graph_queue(self) -> GraphQueue:
            selected = {each for each in ids if not manifest.nodes[each].empty}
            selected_resources.set_selected_resources(selected)
            assert self.graph
            return GraphQueue(self.graph.get_subset_graph(selected).graph, manifest, selected)

        def create_schemas(self, adapter: Any, schemas: Any) -> None:
            adapter.connections.query_header = None
            adapter.execute("".join(f"create schema if not exists {schema};" for schema in schemas))
            plugins: Any = vars(DuckDBConnectionManager.env())["_plugins"]
            plugins[PACKAGE].provide_parents()

        def get_runner(self, node: Any) -> Any:
            runner: Any = super().get_runner(node)
            runner.before_execute = runner.after_execute = lambda *_: None
            _patch(runner, "handle_exception")(noting)
            return runner

    with _one_at_a_time:
        _reset(manifest)
        try:
            # Nobody reads the compiled files, and the parse has validated the project's.
            unwritten, unchecked = patch.object(ParsedNode, "write_node"), patch.object(dbtClassMixin, "validate")
            with patch("dbt.task.build.BuildTask", Task), unwritten, unchecked:
                result = dbtRunner(manifest).invoke(["build", "--no-populate-cache", *arguments])
            error = result.exception
            if isinstance(error, Exception) and not isinstance(error, FootfallError | OSError | duckdb.Error):
                raise FootfallError(f"dbt could not run: {summary_of(error)}") from error
            if error:
                raise error
            yield result.result, raised
        finally:
            _reset(manifest)


def _linked(manifest: Manifest) -> Graph:
    linker = Linker()
    for node in manifest.nodes.values():
        linker.link_node(node, manifest)
    manifest.build_parent_and_child_maps()
    linker.add_test_edges(manifest)
    return Graph(linker.graph)


def _reset(manifest: Manifest) -> None:
    """A warm dbt would reuse its database, and each ephemeral model as it was compiled for the last scope."""
    DuckDBConnectionManager.close_all_connections()
    for node in manifest.nodes.values():
        if getattr(node, "compiled", False):
            vars(node).update(compiled=False, compiled_code=None, extra_ctes_injected=False, extra_ctes=[])


@cache
def speed_up() -> None:
    """Spares dbt what it would work out again for each node, or for nobody. No result changes."""
    lock: Any = DuckDBAdapter._acquire_foreign_key_lock
    for owner, name, replacement in (
        # This one lists every folder on Python's path, and the next searches every module to word a warning.
        (PluginManager, "get_prefixed_modules", staticmethod(cache(PluginManager.get_prefixed_modules))),
        (BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt")),
        (agate_helper, "empty_table", cache(agate_helper.empty_table)),
        # These ask the catalog about a file or a table that an earlier command has left. There is none in memory.
        (DuckDBAdapter, "_clean_up_temp_relation_for_incremental", lambda *_: None),
        (LocalEnvironment, "_is_native_file_database", lambda _: False),
        (DuckDBAdapter, "_acquire_foreign_key_lock", lambda a, m: bool(a._key_constraint_types(m)) and lock(a, m)),
        # A protocol, which is slow to test. The nodes that follow it have this class.
        (providers, "IsFQNResource", GraphNode),
        (MacroFuzzEnvironment, "call", _call),
    ):
        setattr(owner, name, replacement)

    @_patch(MacroFuzzEnvironment, "compile")
    def _(plain: Any, environment: Any, source: Any, *arguments: Any, **options: Any) -> Any:
        if arguments or options or not isinstance(source, str):
            return plain(environment, source, *arguments, **options)
        return _code_of(source, isinstance(environment, NativeSandboxEnvironment))

    @_patch(providers.ModelContext, "_build_namespace")
    def _(plain: Any, context: Any) -> Any:
        # dbt would bind each of 800 macros to each node, twice. Nodes share them, and bind those that they call.
        if type(context) is not providers.ModelContext:
            return plain(context)
        builder, manifest = context._get_namespace_builder(), context.manifest
        context._ctx["_bind"] = lambda macro: MacroGenerator(macro, context._ctx, builder.node, builder.thread_ctx)
        shared, key = vars(manifest).setdefault("_namespaces", {}), (context.search_package, len(manifest.macros))
        if key not in shared:
            shared[key] = builder.build_namespace(manifest.get_macros_by_package(), None)
        return shared[key]

    @_patch(ManifestContext, "to_dict")
    def _(plain: Any, context: Any) -> Any:
        # dbt would look up each name in five places.
        if not isinstance(context.namespace, MacroNamespace):
            return plain(context)
        members = super(ManifestContext, context).to_dict()
        for macros in reversed([*context.namespace._search_order()]):
            members.update(macros)
        return members

    @_patch(BaseEvent, "__init__")
    def _(plain: Any, event: Any, *arguments: Any, **fields: Any) -> None:
        vars(event)["_fill"] = lambda: plain(event, *arguments, **fields)

    @_patch(BaseEvent, "__getattr__")
    def _(plain: Any, event: Any, name: str) -> Any:
        vars(event).pop("_fill", lambda: None)()
        return plain(event, name)

    @_patch(EventManager, "fire_event")
    def _(plain: Any, manager: Any, event: Any, level: Any = None, **options: Any) -> None:
        # With no log, only a warning matters, since a project can ask to fail on it.
        if manager.loggers or (level or event.level_tag()) == "warn" or options.get("force_warn_or_error_handling"):
            plain(manager, event, level, **options)


def _call(environment: Any, caller: Any, called: Any, /, *arguments: Any, **options: Any) -> Any:
    if type(called) is MacroGenerator and called.context is None:
        called = caller.parent["_bind"](called.macro)
    return SandboxedEnvironment.call(environment, caller, called, *arguments, **options)


@lru_cache(maxsize=2000)
def _code_of(source: str, is_native: bool) -> Any:
    """Looked up by its text, so an edit is seen at once. Values of YAML are native, and may be secrets."""
    environment, folder = get_environment(native=is_native), None if is_native else user_cache("templates")
    if not folder:
        return _plain_compile(environment, source)
    kept = jinja2.FileSystemBytecodeCache(str(folder))
    bucket = kept.get_bucket(environment, source, _COMPILERS, source)
    if bucket.code is None:
        bucket.code = _plain_compile(environment, source)
        # An inline query may name a person, and would outlast their erasure.
        if not getattr(get_flags(), "INLINE", None):
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                kept.set_bucket(bucket)
    return bucket.code


@contextmanager
def parsing_with(entities: tuple[object, ...], left_out: set[Path]) -> Iterator[None]:
    """Have dbt parse with a source for each entity, and as if some files were not there."""
    _parsing.update(entities=entities, left_out=left_out)
    try:
        yield
    finally:
        _parsing.clear()


def _patch(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """The replacement is handed dbt's function first."""
    plain = getattr(owner, name)
    return lambda new: setattr(owner, name, wraps(plain)(lambda *args, **options: new(plain, *args, **options)))


def import_package(amend: Callable[..., Amendments]) -> None:
    """Has a project with Footfall's profile import the package, whose macros then count like dbt's built-in ones."""
    amendments = Amendments()

    @_patch(RuntimeConfig, "load_dependencies")
    def _(plain: Any, config: Any, base_only: bool = False) -> Any:
        projects = plain(config, base_only)
        plugins = getattr(config.credentials, "plugins", None) or ()
        if PACKAGE not in projects and any(plugin.alias == PACKAGE for plugin in plugins):
            projects[PACKAGE] = config.new_project(str(bundled_project()))
        return projects

    @_patch(ManifestLoader, "build_manifest_state_check")
    def _(plain: Any, loader: Any) -> Any:
        nonlocal amendments
        amendments, state = Amendments(), plain(loader)
        if PACKAGE in loader.all_projects and loader.root_project.project_name != PACKAGE:
            try:
                amendments = amend(**_own_files(loader.root_project))
            except FootfallError as error:
                raise DbtRuntimeError(str(error)) from error
            state.project_hashes[PACKAGE].checksum += amendments.version
        return state

    @_patch(read_files, "filesystem_search")
    def _(plain: Any, *arguments: Any) -> Any:
        skipped = amendments.left_out.union(_parsing.get("left_out", ()))
        return [found for found in plain(*arguments) if Path(found.absolute_path) not in skipped]

    @_patch(read_files, "load_file_contents")
    def _(plain: Any, path: str, strip: bool) -> Any:
        return amendments.texts.get(Path(path)) or plain(path, strip)

    @_patch(ManifestLoader, "load")
    def _(plain: Any, loader: Any) -> Any:
        # The partial parse remembers where seeds lay, and would go on reading there after a move or a copy.
        manifest = plain(loader)
        for seed in (node for node in manifest.nodes.values() if node.resource_type == "seed"):
            extended = seed.package_name == PACKAGE and amendments.seed_folders.get(seed.name)
            seed.root_path = str(extended or loader.all_projects[seed.package_name].project_root)
        return manifest

    @_patch(ContextConfig, "__init__")
    def _(plain: Any, config: Any, active_project: Any, fqn: list[str], resource_type: Any, project_name: str) -> None:
        # Where YAML describes a model of the other project, dbt would let a folder's config beat the model's own.
        plain(config, active_project, fqn, resource_type, fqn[0] if PACKAGE in (fqn[0], project_name) else project_name)

    @_patch(MacroNamespaceBuilder, "build_namespace")
    def _(plain: Any, builder: Any, *arguments: Any) -> Any:
        namespace, own = plain(builder, *arguments), builder.packages.get(builder.root_package, {})
        if builder.root_package != PACKAGE:
            for name, macro in builder.packages.get(PACKAGE, {}).items():
                dispatched = own.get(f"duckdb__{name}") or own.get(f"default__{name}")
                namespace.global_project_namespace[name] = dispatched or macro
            if builder.search_package == PACKAGE:
                namespace.local_namespace = {}
        return namespace

    @_patch(Manifest, "find_materialization_macro_by_name")
    def _(plain: Any, manifest: Any, project: str, name: str, adapter: str) -> Any:
        found = plain(manifest, project, name, adapter)
        ours = manifest.macros.get(f"macro.{PACKAGE}.materialization_{name}_{adapter}", found)
        return found if found and found.package_name == project else ours


def _own_files(root: Any) -> dict[str, Any]:
    ignored, search = read_files.generate_dbt_ignore_spec(root.project_root), vars(read_files)["filesystem_search"]

    def find(folders: list[str], *endings: str) -> list[Path]:
        return sorted(Path(found.absolute_path) for end in endings for found in search(root, folders, end, ignored))

    return {
        "folder": Path(os.path.abspath(root.project_root)),
        "target": Path(os.path.abspath(root.project_target_path)),
        "config": {"models": root.models, "seeds": root.seeds},
        "tables": find(root.model_paths, ".sql", ".py") + find(root.seed_paths, ".csv"),
        "macros": find(root.macro_paths, ".sql"),
        "properties": find(root.all_source_paths, ".yml", ".yaml"),
        "entities": _parsing.get("entities"),
    }
