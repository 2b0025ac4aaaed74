"""Alembic's entry point: migrates the connection that the ledger hands it, inside that transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
