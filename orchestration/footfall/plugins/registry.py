"""Finds plug-ins by entry point and in the settings."""

import importlib
import sys
from functools import cache
from importlib.metadata import entry_points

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
    if str(workspace.root) not in sys.path:
        sys.path.append(str(workspace.root))
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    if not manager.load_setuptools_entrypoints(hooks.PROJECT, name):
        manager.register(importlib.import_module(name))
    manager.check_pending()
    return manager


@cache
def _installed() -> list[str]:
    return [point.name for point in entry_points(group=hooks.PROJECT)]
