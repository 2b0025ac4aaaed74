"""Takes people out of the messages that the ledger, dbt and Dagster have kept. An error can quote a failing value."""

import json
import re
from collections.abc import Collection
from pathlib import Path

import sqlalchemy as sa

from footfall.dbt.project import Project
from footfall.ingest import refusals
from footfall.ingest.spellings import decoded
from footfall.ingest.suppression import ERASED
from footfall.ledger.database import Transaction
from footfall.ledger.schema import landing_files, pool
from footfall.storage import sql
from footfall.workspace import Workspace

_SHORTEST_BARE_WORD = 5
_FAILING_VALUE = r"""(?<=string )('[^']*'|"[^"]*")"""
_SHORTEST_JOINED_WORD = 8
_UNBROKEN = re.compile(r"""[^\s'"]+""")
_JSON_TEXT = re.compile(r'("(?:message|user_message|description|text)": )("(?:[^"\\]|\\.)*")')
_JSON_REQUEST = re.compile(r'("forget_(?:contact_ids|emails|visitor_ids)": )\[(?:\s*"(?:[^"\\]|\\.)*",?)*\s*\]')


class Redactor:
    def __init__(self, words: Collection[str]) -> None:
        patterns = map(_pattern_for, sorted(words, key=len, reverse=True))
        self._pattern = re.compile("|".join([_FAILING_VALUE, *patterns]), re.IGNORECASE)

    def text(self, text: str) -> str:
        def redact_encoded(found: re.Match[str]) -> str:
            plain = decoded(found[0])
            return ERASED if plain != found[0] and self._pattern.search(plain) else found[0]

        text = self._pattern.sub(ERASED, text)
        return text if decoded(text) == text else _UNBROKEN.sub(redact_encoded, text)

    def record(self, record: str) -> str:
        """In JSON only messages and requests are touched, so that no id can break what Dagster reads back."""

        def redact(found: re.Match[str]) -> str:
            message = json.loads(found[2])
            return found[0] if (clean := self.text(message)) == message else found[1] + json.dumps(clean)

        return _JSON_REQUEST.sub(r"\1[]", _JSON_TEXT.sub(redact, record))


def _pattern_for(word: str) -> str:
    """An id such as 7 would match all over, so a short one counts only in quotes."""
    escaped = re.escape(word).replace(r"\ ", "[ +]")
    if len(word) < _SHORTEST_BARE_WORD:
        return rf"""['"]{escaped}['"]"""
    if "@" in word or (len(word) >= _SHORTEST_JOINED_WORD and not word.isalpha() and not word.isdigit()):
        return escaped
    return rf"(?<![^\W_]){escaped}(?![^\W_])"


def redact_ledger(tx: Transaction, redactor: Redactor) -> None:
    refusals.erase_reasons(tx, redactor.text)
    for column in (pool.c.error, landing_files.c.refusal):
        for message in set(tx.db.scalars(sa.select(column).where(column.is_not(None)))):
            tx.db.execute(sa.update(column.table).where(column == message).values({column: redactor.text(message)}))


def delete_dbt_logs(workspace: Workspace) -> None:
    """Those of dbt in a terminal, which can hold whole rows."""
    folder = Project.of(workspace).folder
    for path in (*folder.glob("logs/dbt.log*"), *folder.glob("target/run_results.json")):
        path.unlink(missing_ok=True)


def redact_dagster_home(home: Path, redactor: Redactor) -> None:
    for path in home.rglob("*.db"):
        redact_dagster_storage(sa.URL.create("sqlite", database=str(path), query={"timeout": "60"}), redactor)
    for path in (path for suffix in ("out", "err", "log") for path in home.rglob(f"*.{suffix}") if path.is_file()):
        text = path.read_text(encoding="utf-8", errors="surrogateescape")
        if (clean := redactor.text(text)) != text:
            path.write_text(clean, encoding="utf-8", errors="surrogateescape")


def redact_dagster_storage(url: str | sa.URL, redactor: Redactor) -> None:
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as db:
        is_sqlite, tables = db.dialect.name == "sqlite", sa.MetaData()
        tables.reflect(db)
        changed = {table.name for table in tables.sorted_tables if _redact_table(db, table, redactor)}
        for name in () if is_sqlite else changed:
            db.exec_driver_sql(f"vacuum full {sql.name(name)}")
        if changed and is_sqlite:
            db.exec_driver_sql("vacuum")
        # While Dagster has the database open, its log can hold rows that have since been deleted.
        if is_sqlite:
            db.exec_driver_sql("pragma wal_checkpoint(truncate)")


def _redact_table(db: sa.Connection, table: sa.Table, redactor: Redactor) -> bool:
    is_changed = False
    for column in table.columns if "id" in table.c else ():
        if isinstance(column.type, sa.Text):
            rows = db.execute(sa.select(table.c.id, column).where(column.like("{%")))
            for row_id in [row_id for row_id, record in rows if redactor.record(record) != record]:
                # Read again, since a run that is under way keeps changing its record.
                record = db.scalar(sa.select(column).where(table.c.id == row_id)) or ""
                db.execute(sa.update(table).where(table.c.id == row_id).values({column: redactor.record(record)}))
                is_changed = True
    return is_changed
