import hashlib

import pytest
import sqlalchemy as sa

from footfall.ledger.database import FORMAT_VERSION
from footfall.ledger.postgres import Postgres
from helpers import read_landing, revenue, view

SESSIONS = "select visitor_id, events, plan from fct_sessions order by 1"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_workspace_of_every_released_format_opens_whole(shop, version):
    shop.unpack(f"format-{version}")
    assert "0 loaded" in shop.ingest("events", [view("2024-01-06 10:00", "b", contact_id="erased")]).out
    shop("run")
    assert shop.rows(SESSIONS) == [("a", 2, "gold"), ("waiting", 1, None)]
    assert shop.rows("select customer_id, revenue from customer_insights") == [("c", 7)]
    assert shop.rows("select visitor_id, count(*) from fct_events group by 1 order by 1") == [("a", 2), ("waiting", 1)]
    assert '"never"' in shop("rejects").out

    shop("ingest", "order_items", shop.root / "landing/order_items/2.csv", "--undo")
    shop("switch", "--back")
    assert shop.rows(SESSIONS) == [("a", 2, "gold"), ("waiting", 1, None)]
    assert shop.rows("select customer_id, revenue from customer_insights") == [("c", 5)]


def test_a_new_table_gets_its_history_while_a_secondary_of_format_1_is_attached(shop):
    shop.unpack("format-1")
    shop.ledger("update or replace state set key = 'secondary' where key = 'previous'")
    shop("run")
    assert shop.rows("select visitor_id, count(*) from fct_events group by 1 order by 1") == [("a", 2), ("waiting", 1)]


def test_a_ledger_of_format_1_in_postgresql_is_migrated(shop, ledger_url):
    shop.unpack("format-1")
    ((salt,),) = shop.ledger("select value ->> '$' from state where key = 'salt'")
    file, server, tables = shop.root / "state/ledger.sqlite", Postgres(ledger_url, 60), sa.MetaData()
    with sa.create_engine(sa.URL.create("sqlite", database=str(file))).connect() as old, server.migrating() as new:
        sa.event.listen(tables, "column_reflect", lambda _, __, column: column.update(type=column["type"].as_generic()))
        tables.reflect(old)
        tables.create_all(new)
        for table in tables.sorted_tables:
            if rows := [dict(row) for row in old.execute(table.select()).mappings()]:
                new.execute(table.insert(), rows)
        new.exec_driver_sql("select setval(pg_get_serial_sequence('files', 'id'), max(id)) from files")
    server.engine.dispose()
    file.unlink()
    file.with_name("ledger.elsewhere").write_text(hashlib.sha256(salt.encode()).hexdigest())
    shop.configure(f'timezone = "Europe/Berlin"\n[cluster]\nledger_url = "{ledger_url}"')

    assert revenue(shop) == 7
    shop("ingest", "order_items", shop.root / "landing/order_items/2.csv", "--undo")
    assert revenue(shop) == 5
    shop("verify")


def test_format_1_keeps_an_undone_landing_file_out_and_knows_a_path_as_it_was_typed(shop):
    shop.unpack("format-1")
    path = shop.file("order_id,line_id,ordered_at,customer_id,revenue\no,1,2024-01-02,c,7\n", "sales.csv")
    typed = str(shop.inputs / ".." / shop.inputs.name / path.name).replace("'", "''")
    shop.ledger(f"update deliveries set path = '{typed}' where path like '%order_items/2.csv'")
    undone = shop.land("order_items", "ordered_at,revenue\n2024-01-03,999\n", "undone.csv").read_bytes()
    shop.ledger(f"insert into landing_files values ('order_items/undone.csv', '', {len(undone)}, '{hashlib.sha256(undone).hexdigest()}', null)")  # fmt: skip

    assert read_landing(shop).loaded == 0
    path.unlink()
    shop("ingest", "order_items", path, "--undo")
    shop("ingest", "order_items", shop.root / "landing/order_items/2.csv", "--undo")
    assert revenue(shop) == 5
