"""Keeps what dbt would work out again for every build in a process, which is much of a small build's time."""

from functools import cache, lru_cache
from typing import Any

from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt.plugins.manager import PluginManager
from dbt_common.clients.jinja import MacroFuzzEnvironment, NativeSandboxEnvironment, get_environment

_plain_compile: Any = MacroFuzzEnvironment.compile
_node_is_match: Any = QualifiedNameSelectorMethod.node_is_match


@cache
def install_caches() -> None:
    """Templates and selectors are looked up by their text, so an edit to the project is seen at once."""
    for owner, name, replacement in (
        (MacroFuzzEnvironment, "compile", _compile),
        (
            QualifiedNameSelectorMethod,
            "node_is_match",
            lambda _, name, fqn, versioned: _match(name, (*fqn,), versioned),
        ),
        # This one lists every folder on Python's path.
        (PluginManager, "get_prefixed_modules", staticmethod(cache(PluginManager.get_prefixed_modules))),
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
