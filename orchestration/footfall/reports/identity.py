"""The SQL macros by which people are recognised without an id. The models and erasure share them."""

from footfall.storage import sql
from footfall.storage.engine import Connection


def define_identity(db: Connection) -> None:
    db.execute(sql.script(__package__, "identity.sql"))
