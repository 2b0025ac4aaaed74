"""Lets small days share a file. Those that are stored keep their own."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("files", sa.Column("shared_rows", sa.BigInteger))
