"""Lets small days share a file in the collection too. An older Footfall would erase from one of its days only."""

revision = "5"
down_revision = "4"


def upgrade() -> None:
    """The tables stay as they are. Upkeep merges the days that are stored."""
