"""Proposes a source for a file, from its headings and values."""
