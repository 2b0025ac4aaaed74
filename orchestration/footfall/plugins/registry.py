"""Finds plug-ins by entry point and in the settings."""

import importlib
import sys
from functools import cache
from importlib.metadata import entry_points
from types import ModuleType

import pluggy

from footfall.plugins import hooks
from footfall.settings import Settings
from footfall.workspace import Workspace

WEBHOOK = "footfall.plugins.webhook"


def plugin_names(settings: Settings) -> list[str]:
    """Nothing is imported here, so a plug-in that cannot even load still has its calls kept for it."""
    return sorted({*_installed(), *settings.plugins.modules, *([WEBHOOK] if settings.plugins.webhook else [])})


def load(workspace: Workspace, name: str) -> pluggy.PluginManager:
    """A manager for one plug-in alone, so that its failure repeats no call to another."""
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    if not manager.load_setuptools_entrypoints(hooks.PROJECT, name):
        manager.register(import_user_module(workspace, name))
    manager.check_pending()
    return manager


def import_user_module(workspace: Workspace, name: str) -> ModuleType:
    """An installed module, or one that lies in the workspace."""
    if str(workspace.root) not in sys.path:
        sys.path.append(str(workspace.root))
    importlib.invalidate_caches()
    return importlib.import_module(name)


@cache
def _installed() -> list[str]:
    return [point.name for point in entry_points(group=hooks.PROJECT)]
