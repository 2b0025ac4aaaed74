"""Every use of dbt's private API, and every patch to it. tests/unit/test_dbt_internals.py checks each one."""

import copy
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from dbt import selected_resources
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.factory import FACTORY
from dbt.compilation import Compiler
from dbt.contracts.graph.manifest import Manifest as Manifest
from dbt.flags import get_flags
from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt.plugins.manager import PluginManager
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment, NativeSandboxEnvironment, get_environment

FAILURE_EVENTS = ("CatchableExceptionOnRun", "InternalErrorOnRun", "GenericExceptionOnRun")
"""dbt fires these while it is still handling a node's exception."""
_plain_compile: Any = MacroFuzzEnvironment.compile
_node_is_match: Any = QualifiedNameSelectorMethod.node_is_match


class Invocation:
    """The dbt command that is running, as a dbt-duckdb plugin can learn of it."""

    def __init__(self) -> None:
        flags = get_flags()
        adapter: Any = next(iter(FACTORY.adapters.values()))
        self._adapter = adapter
        self.selected = set(selected_resources.SELECTED_RESOURCES)
        self.builds = flags.WHICH in ("run", "build", "seed")
        self.stores = self.builds and not (getattr(flags, "EMPTY", False) or getattr(flags, "SAMPLE", None))
        self.folder, self.vars = Path(adapter.config.project_root), adapter.config.vars.to_dict()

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


def find_seeds_in(manifest: Manifest, folder: Path) -> None:
    """dbt's partial parse remembers where seeds lay, and would go on reading there after a move or a copy."""
    for node in manifest.nodes.values():
        is_in_root = node.package_name == manifest.metadata.project_name
        home = folder if is_in_root else folder / "dbt_packages" / node.package_name
        if str(node.resource_type) == "seed" and (home / node.original_file_path).exists():
            vars(node)["root_path"] = str(home)


def contents_of(manifest: Manifest) -> dict[str, Any]:
    """What to pickle. dbt's own way mixes up the manifest's private indexes, which it can make again."""
    return {name: value for name, value in vars(manifest).items() if not name.startswith("_")}


def manifest_of(contents: Mapping[str, Any]) -> Manifest:
    vars(manifest := Manifest()).update(contents)
    return manifest


def as_dict(manifest: Manifest) -> dict[str, Any]:
    # A process that has only unpickled the manifest has not set dbt's flags, and this reads one.
    vars(get_flags()).setdefault("SEND_ANONYMOUS_USAGE_STATS", False)
    return manifest.writable_manifest().to_dict()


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
        (
            QualifiedNameSelectorMethod,
            "node_is_match",
            lambda _, name, fqn, versioned: _match(name, (*fqn,), versioned),
        ),
        # This one lists every folder on Python's path, and the next searches every module to word a warning.
        (PluginManager, "get_prefixed_modules", staticmethod(cache(PluginManager.get_prefixed_modules))),
        (BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt")),
    ):
        setattr(owner, name, replacement)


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
