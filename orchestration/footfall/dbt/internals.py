"""Every use of dbt's private API, and every patch to it. test_dbt_internals.py and test_package.py check each one."""

import copy
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.factory import FACTORY
from dbt.compilation import Compiler, Linker
from dbt.config.runtime import RuntimeConfig
from dbt.constants import PARTIAL_PARSE_FILE_NAME as PARTIAL_PARSE_FILE_NAME
from dbt.context.context_config import ContextConfig
from dbt.context.macros import MacroNamespace, MacroNamespaceBuilder
from dbt.context.manifest import ManifestContext
from dbt.contracts.graph.manifest import Manifest as Manifest
from dbt.flags import get_flags
from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt.parser import read_files
from dbt.parser.manifest import ManifestLoader
from dbt.plugins.manager import PluginManager
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment, NativeSandboxEnvironment, get_environment
from dbt_common.events.event_manager import EventManager
from dbt_common.exceptions import DbtRuntimeError

from dbt import selected_resources
from footfall.dbt.project import PACKAGE, Amendments, bundled_project
from footfall.errors import FootfallError

FAILURE_EVENTS = ("CatchableExceptionOnRun", "InternalErrorOnRun", "GenericExceptionOnRun")
"""dbt fires these while it is still handling a node's exception."""
_plain_compile: Any = MacroFuzzEnvironment.compile
_plain_to_dict: Any = ManifestContext.to_dict
_plain_fire: Any = EventManager.fire_event
_node_is_match: Any = QualifiedNameSelectorMethod.node_is_match
_parsing: dict[str, Any] = {}


class Invocation:
    """The dbt command that is running, as a dbt-duckdb plugin can learn of it."""

    def __init__(self) -> None:
        flags = get_flags()
        adapter: Any = next(iter(FACTORY.adapters.values()))
        self._adapter = adapter
        self.selected = set(selected_resources.SELECTED_RESOURCES)
        self.builds = flags.WHICH in ("run", "build", "seed")
        self.stores = self.builds and not (getattr(flags, "EMPTY", False) or getattr(flags, "SAMPLE", None))
        # `dbt debug` opens a connection with a profile and no project.
        self.folder = Path(getattr(adapter.config, "project_root", flags.PROJECT_DIR))
        self.vars = adapter.config.vars.to_dict() if hasattr(adapter.config, "vars") else {}

    @property
    def manifest(self) -> Any:
        """Under `dbt debug`, it has only macros."""
        return self._adapter.get_macro_resolver()

    def compile(self, node_id: str) -> str:
        node = copy.deepcopy(self.manifest.nodes[node_id])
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


def reset(manifest: Manifest) -> None:
    """A warm dbt would reuse its database, and each ephemeral model as it was compiled for the last scope."""
    DuckDBConnectionManager.close_all_connections()
    for node in manifest.nodes.values():
        if getattr(node, "compiled", False):
            vars(node).update(compiled=False, compiled_code=None, extra_ctes_injected=False, extra_ctes=[])


@cache
def install_caches() -> None:
    """Keeps what dbt would work out again for each build. All is looked up by its text, so an edit is seen at once."""
    for owner, name, replacement in (
        (MacroFuzzEnvironment, "compile", _compile),
        (QualifiedNameSelectorMethod, "node_is_match", lambda _, name, fqn, is_v: _match(name, (*fqn,), is_v)),
        # This one lists every folder on Python's path, and the next searches every module to word a warning.
        (PluginManager, "get_prefixed_modules", staticmethod(cache(PluginManager.get_prefixed_modules))),
        (BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt")),
        (ManifestContext, "to_dict", _with_macros),
        (EventManager, "fire_event", _fire_if_wanted),
        (Linker, "get_graph_summary", lambda *_: {}),
    ):
        setattr(owner, name, replacement)


def _with_macros(context: Any) -> Any:
    """dbt would look up each of 600 names in five places, twice for every node."""
    if not isinstance(context.namespace, MacroNamespace):
        return _plain_to_dict(context)
    members = super(ManifestContext, context).to_dict()
    for macros in reversed([*context.namespace._search_order()]):
        members.update(macros)
    return members


def _fire_if_wanted(manager: Any, event: Any, level: Any = None, **options: Any) -> None:
    """dbt would word each debugging event even when it has no log."""
    if manager.loggers or (level or event.level_tag()) != "debug" or type(event).__name__ in FAILURE_EVENTS:
        _plain_fire(manager, event, level, **options)


def _compile(environment: MacroFuzzEnvironment, source: Any, *arguments: Any, **options: Any) -> Any:
    if arguments or options or not isinstance(source, str):
        return _plain_compile(environment, source, *arguments, **options)
    return _code_of(source, isinstance(environment, NativeSandboxEnvironment))


@lru_cache(maxsize=2000)
def _code_of(source: str, is_native: bool) -> Any:
    return _plain_compile(get_environment(native=is_native), source)


@lru_cache(maxsize=50_000)
def _match(selector: str, fqn: tuple[str, ...], is_versioned: bool) -> bool:
    return bool(_node_is_match(None, selector, list(fqn), is_versioned))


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
