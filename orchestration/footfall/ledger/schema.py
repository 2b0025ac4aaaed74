"""The ledger's tables. Times are seconds since 1970; a revision numbers a write transaction."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, MetaData, String, Table, Text

metadata = MetaData()

revision = Table("revision", metadata, Column("number", BigInteger, nullable=False))

state = Table("state", metadata, Column("key", String, primary_key=True), Column("value", JSON))

layouts = Table("layouts", metadata, Column("id", String, primary_key=True), Column("columns", JSON, nullable=False))

files = Table(
    "files",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("area", String, nullable=False),
    Column("table_name", String, nullable=False),
    Column("part", String, nullable=False),
    Column("path", String, nullable=False, index=True),
    Column("layout_id", String, nullable=False),
    Column("row_count", BigInteger, nullable=False),
    Column("currencies", Text, nullable=False),
    Column("added_in", BigInteger, nullable=False),
    Column("removed_in", BigInteger, index=True),
    Column("removed_at", Double),
    Column("bytes", BigInteger),
    Column("checksum", String),
    Column("changed_ns", BigInteger),
    Column("shared_rows", BigInteger),
    Index("files_by_part", "area", "table_name", "part"),
)

models = Table(
    "models",
    metadata,
    Column("area", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("schema_name", String, nullable=False),
    Column("alias", String, nullable=False),
    Column("layout_id", String, nullable=False),
    Column("view_sql", Text),
    Column("depth", Integer, nullable=False),
    Column("built_in", BigInteger, nullable=False),
)

publications = Table(
    "publications",
    metadata,
    Column("path", String, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("published_at", Double, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("id", String, primary_key=True),
    Column("host", String, nullable=False),
    Column("job", String, nullable=False),
    Column("started_in", BigInteger, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("is_fenced", Boolean, nullable=False),
)

pool = Table(
    "pool",
    metadata,
    Column("target", String, primary_key=True),
    Column("kind", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("generation", BigInteger, nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("retry_at", Double),
    Column("error", Text),
    Column("worker_id", String),
    Column("details", JSON),
)

builds = Table(
    "builds",
    metadata,
    Column("target", String, primary_key=True),
    Column("model", String, primary_key=True),
    Column("part", String, primary_key=True),
    Column("version", String, nullable=False),
    Column("built_in", BigInteger, nullable=False),
    Column("built_at", Double, nullable=False),
    Column("entry_point", String, nullable=False),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("source", String, nullable=False),
    Column("entity", String, nullable=False),
    Column("digest", String, nullable=False),
    Column("path", Text, nullable=False),
    Column("loaded", BigInteger, nullable=False),
    Column("known", BigInteger, nullable=False),
    Column("rejected", BigInteger, nullable=False),
    Column("replaced", BigInteger, nullable=False),
    Column("ingested_at", Double, nullable=False),
    Column("superseded", BigInteger, nullable=False, server_default="0"),
    Column("erased", BigInteger, nullable=False, server_default="0"),
    Index("deliveries_by_content", "source", "digest", unique=True),
)

input_files = Table(
    "input_files",
    metadata,
    Column("source", String, primary_key=True),
    Column("location", Text, primary_key=True),
    Column("digest", String, primary_key=True, index=True),
    Column("path", Text, nullable=False),
    Column("size", BigInteger),
    Column("delivery_id", BigInteger, nullable=False, index=True),
    Column("state", String, nullable=False),
    Column("noted_in", BigInteger, nullable=False),
)

landing_files = Table(
    "landing_files",
    metadata,
    Column("path", Text, primary_key=True),
    Column("stamp", String, nullable=False),
    Column("digest", String),
    Column("refusal", Text),
)
