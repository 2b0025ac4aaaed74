"""The first workspace format. A new ledger is made from schema.py, so there is nothing to upgrade from."""

revision = "1"
down_revision = None
