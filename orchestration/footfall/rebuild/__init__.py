"""Rebuilding history into the secondary target, comparing the two, and switching between them."""
