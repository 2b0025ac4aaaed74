"""Plug-ins: code that is told of collected records and forgotten contacts."""

from footfall.plugins.hooks import hookimpl

__all__ = ["hookimpl"]
