"""Reads `footfall.toml` and the environment. No other package does."""

from footfall.settings.file import SETTINGS_FILE, Settings, read_settings

__all__ = ["SETTINGS_FILE", "Settings", "read_settings"]
