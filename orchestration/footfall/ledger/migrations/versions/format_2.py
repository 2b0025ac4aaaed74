"""Notes each input file apart from its delivery, counts replaced rows apart, and makes room for checksums."""

import os
from pathlib import Path

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("files", sa.Column("bytes", sa.BigInteger))
    op.add_column("files", sa.Column("checksum", sa.String))
    op.add_column("files", sa.Column("changed_ns", sa.BigInteger))
    for name in ("superseded", "erased"):
        op.add_column("deliveries", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    op.execute("update deliveries set loaded = case when loaded > replaced then loaded - replaced else 0 end")
    input_files = op.create_table(
        "input_files",
        sa.Column("source", sa.String, primary_key=True),
        sa.Column("location", sa.Text, primary_key=True),
        sa.Column("digest", sa.String, primary_key=True, index=True),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger),
        sa.Column("delivery_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("noted_in", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(input_files, _input_files(op.get_bind()))
    with op.batch_alter_table("landing_files") as landing_files:
        landing_files.drop_column("size")


def _input_files(db: sa.Connection) -> list[dict[str, object]]:
    """Format 1 kept the first path of each delivery, and what each landing file held when it was last read."""
    delivered = db.exec_driver_sql("select id, source, digest, path from deliveries where path <> '(HTTP)'").all()
    landed = db.exec_driver_sql("select path, size, digest from landing_files where digest is not null").all()
    ids = {(row.source, row.digest): row.id for row in delivered}
    found: dict[tuple[str, str, str], dict[str, object]] = {}
    # Below zero, these come before all that is noted from now on, and keep their order.
    newest = max(ids.values(), default=0) + 1
    for row in delivered:
        _, landing, name = row.path.rpartition(f"/landing/{row.source}/")
        location = landing[1:] + name
        if location.startswith("/"):
            # Format 1 kept a path as it was typed, with any `..` and links to folders.
            real = Path(os.path.realpath(Path(location).parent), Path(location).name)
            location = str(real).encode(errors="backslashreplace").decode()
        rest = {"path": row.path, "size": None, "delivery_id": row.id, "state": "loaded", "noted_in": row.id - newest}
        found[row.source, location, row.digest] = rest
    for row in landed:
        source = row.path.partition("/")[0]
        key, delivery_id = (source, f"landing/{row.path}", row.digest), ids.get((source, row.digest), 0)
        rest = {"path": key[1], "delivery_id": delivery_id, "state": "loaded" if delivery_id else "undone"}
        found[key] = found.get(key, rest) | {"size": row.size, "noted_in": 0}
    return [dict(zip(("source", "location", "digest"), key, strict=True)) | rest for key, rest in found.items()]
